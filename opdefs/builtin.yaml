- op: data
  summary: Stand for an input; an extra attribute `dims` may name its symbolic sizes
  attrs: {name: str, shape: list of size, dtype: dtype, place: {type: place, default: null}}
  results: {out: Tensor}
  traits: [structural, internal, input]

- op: feed
  summary: Stand for the input at position col
  attrs: {name: str, col: int}
  results: {out: Tensor}
  traits: [structural, internal, input]

- op: fetch
  summary: Make x the output at position col
  operands: {x: Tensor}
  attrs: {name: str, col: int}
  results: {out: Tensor}
  traits: [structural, internal, output]

- op: builtin.shadow_output
  summary: Make x the next output
  operands: {x: Tensor}
  attrs: {output_name: str}
  traits: [structural, internal, output]

- op: builtin.parameter
  summary: Read a weight as it was when the call began
  attrs: {parameter_name: str}
  results: {out: Tensor}
  traits: [structural, internal, parameter, pure]

- op: builtin.set_parameter
  summary: Give a weight its value for later calls
  operands: {x: Tensor}
  attrs: {parameter_name: str}
  traits: [structural, internal, write]

- op: builtin.set_input
  summary: Update the tensor that the caller passed as an input
  operands: {x: Tensor}
  attrs: {name: str}
  traits: [structural, internal, write]

- op: cf.yield
  summary: End a region and hand values to the op that owns it
  traits: [structural, internal, terminator, variadic]

- op: builtin.combine
  summary: Gather tensors into one list
  infer: combine
  traits: [pure, internal, variadic]

- op: builtin.split
  summary: Give each tensor of a list
  infer: uncombine
  traits: [pure, internal, variadic]

- op: builtin.slice
  summary: Give one tensor of a list
  operands: {x: list of Tensor}
  attrs: {index: int}
  results: {out: Tensor}
  infer: list_item
  traits: [pure, internal]

- op: builtin.overwrite
  summary: Give x, but pass its gradient to the value that it replaces, as a write under no_grad does
  operands: {x: InexactTensor, replaced: InexactTensor}
  results: {out: Tensor}
  infer: same_as_input
  no_gradient: [x]
  traits: [pure, internal, elementwise]

- op: builtin.barrier
  summary: Give x once `after` is known, as a value that no compiler takes for the same as x
  operands: {x: InexactTensor, after: Tensor}
  results: {out: Tensor}
  infer: same_as_input
  no_gradient: [after]
  traits: [pure, internal]

- op: builtin.unsaved_gradient
  summary: Stand for the gradient of x through a PyLayer whose backward is not in the file; it raises
  operands: {x: InexactTensor}
  results: {out: Tensor}
  infer: same_as_input
  traits: [pure, internal]

- op: assert
  summary: Make the call raise unless the condition holds
  operands: {cond: BoolTensor, data: optional list of Tensor}
  attrs:
    summarize: {type: int64, default: -1}
    message: {type: str, default: an assertion in the program failed}
  infer: assertion
  traits: [internal]
