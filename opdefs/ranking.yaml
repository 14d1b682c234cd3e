- op: topk
  summary: Take the k largest or smallest elements along an axis, in order, and say where they were
  operands: {x: RealTensor}
  attrs:
    k: {type: int, default: 1, mutable: size}
    axis: {type: int, default: -1}
    largest: {type: bool, default: true}
    sorted: {type: bool, default: true}
  results: {out: Tensor, indices: Tensor}
  infer: topk
  traits: [pure]

- op: kthvalue
  summary: Take the k-th smallest element along an axis, and say where it was
  operands: {x: RealTensor}
  attrs:
    k: {type: int64, default: 1}
    axis: {type: int, default: -1}
    keepdim: {type: bool, default: false}
  results: {out: Tensor, indices: Tensor}
  infer: kthvalue
  traits: [pure]

- op: searchsorted
  summary: Find where each value would be inserted into its ascending row
  operands: {sorted_sequence: RealTensor, values: RealTensor}
  attrs:
    out_int32: {type: bool, default: false}
    right: {type: bool, default: false}
  results: {out: Tensor}
  infer: searchsorted
  traits: [pure]

- op: mode
  summary: Take the least of the commonest elements along an axis, and say where it last occurs
  operands: {x: RealTensor}
  attrs:
    axis: {type: int, default: -1}
    keepdim: {type: bool, default: false}
  results: {out: Tensor, indices: Tensor}
  infer: mode
  traits: [pure]
  api: tensor.mode
  doc:
    x: Real numbers.
    axis: The axis along which equal elements are counted.
    keepdim: Keep that axis in the results, with size 1.
    out: The values.
    indices: Their positions along the axis, in int64.

- op: median
  summary: Take the middle element along axes, or NaN; of two, their average or the lesser
  operands: {x: RealTensor}
  attrs: &middle
    axis: {type: list of size, default: []}
    keepdim: {type: bool, default: true}
    mode: {type: str, default: avg, choices: [avg, min]}
  results: {out: Tensor, medians: Tensor}
  infer: median
  traits: [pure]

- op: nanmedian
  summary: Take the median of the elements that are not NaN
  operands: {x: RealTensor}
  attrs: *middle
  results: {out: Tensor, medians: Tensor}
  infer: median
  traits: [pure]
