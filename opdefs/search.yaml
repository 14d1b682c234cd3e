- op: argsort
  summary: Sort along an axis, NaN being the largest, and say where each element came from
  operands: {x: RealTensor}
  attrs:
    axis: {type: int, default: -1}
    descending: {type: bool, default: false}
    stable: {type: bool, default: false}
  results: {out: Tensor, indices: Tensor}
  infer: argsort
  traits: [pure]

- op: nonzero
  summary: List the coordinates of the nonzero elements
  operands: {condition: Tensor}
  results: {out: Tensor}
  infer: nonzero
  traits: [pure, sized]

- op: masked_select
  summary: List the elements at which the mask holds
  operands: {x: Tensor, mask: BoolTensor}
  results: {out: Tensor}
  infer: masked_select
  traits: [pure, sized]
  api: tensor.masked_select
  doc:
    x: The tensor to read.
    mask: Bools that broadcast with x.
    out: A vector in row-major order, whose length depends on the mask.

- op: unique
  summary: List the distinct elements, or slices along an axis, in ascending order
  operands: {x: RealTensor}
  attrs:
    return_index: &flag {type: bool, default: false}
    return_inverse: *flag
    return_counts: *flag
    axis: &axis {type: list of int, default: []}
    dtype: &dtype {type: dtype, default: int64, choices: [int32, int64]}
    is_sorted: *flag
  results: {out: Tensor, indices: optional Tensor, inverse: optional Tensor, counts: optional Tensor}
  infer: unique
  no_gradient: [x]
  traits: [pure, sized]

- op: unique_consecutive
  summary: Keep the first of each run of equal elements, or slices along an axis
  operands: {x: RealTensor}
  attrs: {return_inverse: *flag, return_counts: *flag, axis: *axis, dtype: *dtype}
  results: {out: Tensor, index: optional Tensor, counts: optional Tensor}
  infer: unique_consecutive
  no_gradient: [x]
  traits: [pure, sized]

- op: nms
  summary: List the boxes that no earlier kept box overlaps by more than the threshold
  operands: {x: FloatTensor}
  attrs: {threshold: {type: float32, default: 1.0}}
  results: {out: Tensor}
  infer: nms
  traits: [pure, sized]
