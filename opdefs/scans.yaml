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
