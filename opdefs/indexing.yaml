- op: slice
  summary: Take a range along some axes; those in decrease_axis are then removed
  operands: {input: Tensor}
  attrs:
    axes: list of int64
    starts: &bounds {type: list of int, mutable: size}
    ends: *bounds
    infer_flags: {type: list of int64, default: []}
    decrease_axis: {type: list of int64, default: []}
  results: {out: Tensor}
  infer: slice
  traits: [pure, view]

- op: strided_slice
  summary: Take a range with a step along some axes
  operands: {x: Tensor}
  attrs:
    axes: list of int
    starts: *bounds
    ends: *bounds
    strides: {type: list of int, mutable: static}
  results: {out: Tensor}
  infer: slice
  traits: [pure, view]

- op: set_value_with_tensor
  summary: Overwrite a slice of x with broadcast values
  operands: {x: Tensor, values: Tensor}
  attrs:
    starts: *bounds
    ends: *bounds
    steps: {type: list of int, mutable: static}
    axes: list of int64
    decrease_axes: {type: list of int64, default: []}
    none_axes: {type: list of int64, default: []}
  results: {out: Tensor}
  infer: set_value
  inplace: {x: out}
  traits: [pure]

- op: gather
  summary: Take the entries at some positions along an axis
  operands: {x: Tensor, index: IndexTensor}
  attrs: {axis: {type: int, default: 0, mutable: static}}
  results: {out: Tensor}
  infer: gather
  traits: [pure]

- op: gather_nd
  summary: Take the entries whose leading coordinates are the rows of index
  operands: {x: Tensor, index: IndexTensor}
  results: {out: Tensor}
  infer: gather_nd
  traits: [pure]

- op: index_put
  summary: Write, or add, broadcast values where the leading coordinates are the given ones
  operands: {x: Tensor, indices: list of IndexTensor, value: Tensor}
  attrs: {accumulate: {type: bool, default: false}}
  results: {out: Tensor}
  infer: index_put
  inplace: {x: out}
  traits: [pure]

- op: one_hot
  summary: Give each index a float32 row that is 1 at that position and 0 elsewhere
  operands: {x: IndexTensor}
  attrs: {num_classes: {type: int, mutable: size}}
  results: {out: Tensor}
  infer: one_hot
  traits: [pure]
