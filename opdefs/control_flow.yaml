- op: if
  summary: Run the first region if the one operand holds, else the second
  traits: [structural, internal, variadic, pure, branch]

- op: while
  summary: Run the region while a condition holds; it is the first operand, and the first value yielded
  traits: [structural, internal, variadic, pure, loop]

- op: cf.region_grad
  summary: Take the region's arguments and the gradients of what it yields, and give the arguments' gradients
  traits: [structural, internal, variadic, pure, gradient, pullback]

- op: cf.custom_gradient
  summary: Pass the first operands on; from their gradients, the region computes those of the other operands
  traits: [structural, internal, variadic, pure, custom_gradient]

- op: legacy.any_rank
  summary: Pass x on as it is, where inference is to see a tensor of the given rank and unknown sizes
  operands: {x: Tensor}
  attrs: {rank: int}
  results: {out: Tensor}
  infer: any_rank
  traits: [structural, internal, pure, array]

- op: create_array
  summary: Make an empty tensor array
  attrs: {dtype: dtype}
  results: {out: TensorArray}
  infer: create_array
  traits: [structural, internal, pure, array]

- op: create_array_like
  summary: Make a tensor array whose items have the shapes of input's, and are filled with val
  operands: {input: TensorArray}
  attrs: {val: {type: float32, default: 0.0}}
  results: {out: TensorArray}
  infer: same_as_input
  no_gradient: [input]
  traits: [structural, internal, pure, array]

- op: array_write_
  summary: Replace item i of a tensor array, or append if i is its length
  operands: {array: TensorArray, x: Tensor, i: IndexTensor}
  results: {out: TensorArray}
  infer: array_write
  inplace: {array: out}
  traits: [structural, internal, pure, array]

- op: array_read
  summary: Give item i of a tensor array
  operands: {array: TensorArray, i: IndexTensor}
  results: {out: Tensor}
  infer: array_read
  traits: [structural, internal, pure, array]

- op: slice_array_dense
  summary: Give one item of a tensor array; a negative position counts from the end
  operands: {input: TensorArray}
  attrs: {starts: &bounds {type: list of int, mutable: size}}
  results: {out: Tensor}
  infer: array_item
  traits: [structural, internal, pure, array]

- op: slice_array
  summary: Give a range of a tensor array's items
  operands: {input: TensorArray}
  attrs: {starts: *bounds, ends: *bounds}
  results: {out: TensorArray}
  infer: array_range
  traits: [structural, internal, pure, array]

- op: array_pop
  summary: Take an item out of a tensor array
  operands: {input: TensorArray}
  attrs: {index: {type: int, default: -1}}
  results: {array_out: TensorArray, out: Tensor}
  infer: array_pop
  inplace: {input: array_out}
  traits: [structural, internal, pure, array]

- op: assign_array
  summary: Copy a tensor array
  operands: {x: TensorArray}
  results: {out: TensorArray}
  infer: same_as_input
  traits: [structural, internal, pure, array]

- op: array_length
  summary: Count the items of a tensor array
  operands: {x: TensorArray}
  results: {out: Tensor}
  infer: array_length
  traits: [structural, internal, pure, array]

- op: array_to_tensor
  summary: Concatenate or stack the items of a tensor array, and give each one's size on that axis
  operands: {x: TensorArray}
  attrs: {axis: {type: int, default: 0}, use_stack: {type: bool, default: false}}
  results: {out: Tensor, out_index: Tensor}
  infer: array_to_tensor
  traits: [structural, internal, pure, array]
