- op: cumsum
  summary: Add up the elements so far along an axis, or along the flattened tensor
  operands: {x: NumericTensor}
  attrs:
    axis: {type: int, default: -1, mutable: static}
    flatten: {type: bool, default: false}
    exclusive: {type: bool, default: false}
    reverse: {type: bool, default: false}
  results: {out: Tensor}
  infer: cumsum
  inplace: {x: out}
  traits: [pure]

- op: cumprod
  summary: Multiply the elements so far along an axis
  operands: {x: NumericTensor}
  attrs:
    dim: int
    exclusive: {type: bool, default: false}
    reverse: {type: bool, default: false}
  results: {out: Tensor}
  infer: cumprod
  inplace: {x: out}
  traits: [pure]

- op: logcumsumexp
  summary: Take the logarithm of the running sum of exponentials, without overflow
  operands: {x: FloatTensor}
  attrs:
    axis: {type: int, default: -1}
    flatten: {type: bool, default: false}
    exclusive: {type: bool, default: false}
    reverse: {type: bool, default: false}
  results: {out: Tensor}
  infer: cumsum
  promote: float
  traits: [pure]

- op: cummax
  summary: Take the largest element so far along an axis, or NaN, and say where it last occurred
  operands: {x: RealTensor}
  attrs: &record
    axis: {type: int, default: -1}
    dtype: {type: dtype, default: int64, choices: [int32, int64]}
  results: {out: Tensor, indices: Tensor}
  infer: running_extremum
  traits: [pure]

- op: cummin
  summary: Take the smallest element so far along an axis, or NaN, and say where it last occurred
  operands: {x: RealTensor}
  attrs: *record
  results: {out: Tensor, indices: Tensor}
  infer: running_extremum
  traits: [pure]
