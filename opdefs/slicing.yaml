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
  traits: [pure, view, ranged]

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
  traits: [pure, view, ranged]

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
  infer: set_value_with_tensor
  inplace: {x: out}
  traits: [pure, ranged]

- op: set_value
  summary: Overwrite a slice of x with broadcast numbers, which are listed in row-major order
  operands: {x: Tensor}
  attrs:
    starts: *bounds
    ends: *bounds
    steps: {type: list of int, mutable: static}
    axes: list of int64
    decrease_axes: {type: list of int64, default: []}
    none_axes: {type: list of int64, default: []}
    shape: {type: list of int64, default: []}
    values: list of scalar
  results: {out: Tensor}
  infer: set_value
  inplace: {x: out}
  traits: [pure, ranged]

- op: crop
  summary: Take the block of a shape that starts at the offsets; a size of -1 reaches to the end
  operands: {x: Tensor}
  attrs:
    shape: {type: list of int, default: [], mutable: size}
    offsets: {type: list of int, default: [], mutable: size}
  results: {out: Tensor}
  infer: crop
  traits: [pure]
