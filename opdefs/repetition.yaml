- op: expand
  summary: Broadcast to a shape, in which -1 keeps a size of x
  operands: {x: Tensor}
  attrs: {shape: {type: list of int, default: [], mutable: size}}
  results: {out: Tensor}
  infer: expand
  traits: [pure]

- op: tile
  summary: Repeat x along each axis
  operands: {x: Tensor}
  attrs: {repeat_times: {type: list of int, default: [], mutable: size}}
  results: {out: Tensor}
  infer: tile
  traits: [pure]

- op: expand_as
  summary: Broadcast to the shape of y or, without y, to target_shape
  operands: {x: Tensor, y: optional Tensor}
  attrs:
    target_shape: {type: list of int64, default: []}
  results: {out: Tensor}
  infer: expand_as
  no_gradient: [y]
  traits: [pure]

- op: broadcast_tensors
  summary: Broadcast tensors to their common shape
  operands: {input: list of Tensor}
  results: {out: list of Tensor}
  infer: broadcast_tensors
  traits: [pure]
  api: tensor.broadcast_tensors
  doc:
    input: A list of tensors whose shapes broadcast together.
    out: A list with one tensor for each.

- op: meshgrid
  summary: Lay each vector along its own axis of a grid, and repeat it along the others
  operands: {inputs: list of Tensor}
  results: {out: list of Tensor}
  infer: meshgrid
  traits: [pure]

- op: repeat_interleave
  summary: Repeat each entry along an axis; output_size, unless negative, is the total
  operands: {x: Tensor}
  attrs:
    repeats: int
    axis: int
    output_size: {type: int64, default: -1}
  results: {out: Tensor}
  infer: repeat_interleave
  traits: [pure]

- op: repeat_interleave_with_tensor_index
  summary: Repeat each entry along an axis as often as its own count says
  operands: {x: Tensor, repeats: CountTensor}
  attrs:
    axis: int
    output_size: {type: int64, default: -1}
  results: {out: Tensor}
  infer: repeat_each
  traits: [pure]
