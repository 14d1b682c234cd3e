- op: full
  summary: Fill a tensor of fixed shape with a number
  attrs:
    shape: list of size
    value: scalar
    dtype: {type: dtype, default: float32}
    place: {type: place, default: null}
  results: {out: Tensor}
  infer: full
  traits: [pure]

- op: full_
  summary: Replace a tensor by one of fixed shape that is filled with a number
  operands: {output: Tensor}
  attrs:
    shape: list of size
    value: scalar
    dtype: {type: dtype, default: float32}
    place: {type: place, default: null}
  results: {out: Tensor}
  infer: full
  inplace: {output: out}
  no_gradient: [output]
  traits: [pure, overwrites_leaves]

- op: full_int_array
  summary: Make a vector of the given integers
  attrs:
    value: list of int64
    dtype: {type: dtype, default: int64}
    place: {type: place, default: null}
  results: {out: Tensor}
  infer: full_int_array
  traits: [pure]

- op: full_with_tensor
  summary: Fill a tensor with the one element of another
  operands: {value: Tensor}
  attrs:
    shape: {type: list of int, mutable: size}
    dtype: {type: dtype, default: float32}
  results: {out: Tensor}
  infer: full_with_tensor
  traits: [pure]

- op: full_like
  summary: Fill a tensor shaped like x with a number
  operands: {x: Tensor}
  attrs:
    value: {type: scalar, mutable: value}
    dtype: {type: dtype, default: null}
    place: {type: place, default: null}
  results: {out: Tensor}
  infer: full_like
  no_gradient: [x]
  traits: [pure]

- op: assign_value
  summary: Make a tensor from its elements in row-major order
  attrs: &literal
    shape: list of int
    dtype: dtype
    values: list of scalar
    place: {type: place, default: null}
  results: {out: Tensor}
  infer: assign_value
  traits: [pure]

- op: assign_value_
  summary: Replace a tensor by the given elements
  operands: {output: Tensor}
  attrs: *literal
  results: {out: Tensor}
  infer: assign_value
  inplace: {output: out}
  no_gradient: [output]
  traits: [pure, overwrites_leaves]

- op: shape64
  summary: Give the shape as an int64 vector
  operands: {input: Tensor}
  results: {out: Tensor}
  infer: shape64
  traits: [pure]

- op: shape
  summary: Give the shape as an int32 vector
  operands: {input: Tensor}
  results: {out: Tensor}
  infer: shape32
  traits: [pure]

- op: numel
  summary: Count the elements
  operands: {x: Tensor}
  results: {size: Tensor}
  infer: numel
  traits: [pure]
  api: tensor.numel
  doc:
    x: A tensor of any shape and type.
    size: A 0-D int64 tensor.

- op: is_empty
  summary: Test whether there are no elements
  operands: {x: Tensor}
  results: {out: Tensor}
  infer: is_empty
  traits: [pure]
  api: tensor.is_empty
  doc:
    x: A tensor of any shape and type.
    out: A 0-D bool tensor.

- op: full_batch_size_like
  summary: Fill a shape, one of whose sizes is taken from the input, with a number
  operands: {input: Tensor}
  attrs:
    shape: list of int
    dtype: dtype
    value: scalar
    input_dim_idx: {type: int, default: 0}
    output_dim_idx: {type: int, default: 0}
    place: {type: place, default: null}
  results: {out: Tensor}
  infer: full_batch_size_like
  no_gradient: [input]
  traits: [pure]

- op: empty
  summary: Make a tensor whose elements do not matter; they are 0
  attrs:
    shape: {type: list of int, mutable: size}
    dtype: {type: dtype, default: float32}
    place: {type: place, default: null}
  results: {out: Tensor}
  infer: empty
  traits: [pure]

- op: empty_like
  summary: Make a tensor shaped like x whose elements do not matter; they are 0
  operands: {x: Tensor}
  attrs:
    dtype: {type: dtype, default: null}
    place: {type: place, default: null}
  results: {out: Tensor}
  infer: empty_like
  no_gradient: [x]
  traits: [pure]
