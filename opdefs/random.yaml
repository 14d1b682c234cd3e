- op: uniform
  summary: Draw evenly from min up to max
  attrs:
    shape: {type: list of int, mutable: size}
    dtype: dtype
    min: {type: scalar, mutable: value}
    max: {type: scalar, mutable: value}
    seed: {type: int, default: 0}
    place: {type: place, default: null}
  results: {out: Tensor}
  infer: draw
  traits: [pure, random]

- op: gaussian
  summary: Draw from a normal distribution
  attrs:
    shape: {type: list of int, mutable: size}
    mean: float32
    std: float32
    seed: int
    dtype: dtype
    place: {type: place, default: null}
  results: {out: Tensor}
  infer: draw
  traits: [pure, random]

- op: dropout
  summary: Zero each element with probability p
  operands: {x: FloatTensor, seed_tensor: optional IndexTensor}
  attrs:
    p: &p {type: scalar, default: 0.5, mutable: value}
    is_test: &is_test {type: bool, default: false}
    mode: &mode
      {type: str, default: downgrade_in_infer, choices: [upscale_in_train, downgrade_in_infer]}
    seed: {type: int, default: 0}
    fix_seed: {type: bool, default: false}
  results: {out: Tensor, mask: Tensor}
  infer: dropout
  intermediate: [mask]
  backward: dropout_grad
  traits: [pure, random]

- op: dropout_grad
  summary: Apply the mask that dropout drew to a gradient
  operands: {mask: Tensor, out_grad: FloatTensor}
  attrs: {p: *p, is_test: *is_test, mode: *mode}
  results: {x_grad: Tensor}
  infer: dropout_grad
  traits: [pure]
