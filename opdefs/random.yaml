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
  inplace: {x: out}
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

- op: truncated_gaussian_random
  summary: Draw from the part of a normal distribution between a and b
  attrs:
    shape: list of int
    mean: {type: float32, default: 0.0}
    std: {type: float32, default: 1.0}
    seed: {type: int, default: 0}
    a: {type: float32, default: -2.0}
    b: {type: float32, default: 2.0}
    dtype: {type: dtype, default: float32}
    place: {type: place, default: null}
  results: {out: Tensor}
  infer: draw
  traits: [pure, random]

- op: randint
  summary: Draw integers evenly from low up to, but not including, high
  attrs:
    low: int
    high: int
    shape: {type: list of int, mutable: size}
    dtype: {type: dtype, default: int64, choices: [int32, int64]}
    place: {type: place, default: null}
  results: {out: Tensor}
  infer: randint
  traits: [pure, random]

- op: randperm
  summary: Shuffle the numbers from 0 to n - 1
  attrs:
    n: int
    dtype: {type: dtype, default: int64}
    place: {type: place, default: null}
  results: {out: Tensor}
  infer: randperm
  traits: [pure, random]

- op: bernoulli
  summary: Draw 1 with probability x, and otherwise 0
  operands: {x: FloatTensor}
  results: {out: Tensor}
  infer: same_as_input
  no_gradient: [x]
  traits: [pure, random]

- op: multinomial
  summary: Draw positions in each row, in proportion to the weights there
  operands: {x: FloatTensor}
  attrs:
    num_samples: {type: int, default: 1, mutable: size}
    replacement: {type: bool, default: false}
  results: {out: Tensor}
  infer: multinomial
  no_gradient: [x]
  traits: [pure, random]
  api: tensor.multinomial
  doc:
    x: Weights, [classes] or [rows, classes]. They must not be negative, and need not sum to 1.
    num_samples: How many positions to draw from each row.
    replacement: Whether a position may be drawn more than once.
    out: int64 positions, [num_samples] or [rows, num_samples].

- op: binomial
  summary: Draw the number of successes in count trials of probability prob
  operands: {count: FloatTensor, prob: FloatTensor}
  results: {out: Tensor}
  infer: binomial
  no_gradient: [count, prob]
  traits: [pure, random]

- op: poisson
  summary: Draw from the Poisson distributions whose means are in x
  operands: {x: FloatTensor}
  results: {out: Tensor}
  infer: same_as_input
  no_gradient: [x]
  traits: [pure, random]
  api: tensor.poisson
  doc:
    x: The means, as floats that are 0 or more.
    out: Whole numbers, with the shape and type of x.

- op: standard_gamma
  summary: Draw from the gamma distributions of scale 1 whose shapes are in x
  operands: {x: FloatTensor}
  results: {out: Tensor}
  infer: same_as_input
  no_gradient: [x]
  traits: [pure, random]
  api: tensor.standard_gamma
  doc:
    x: The shape parameters, as positive floats.

- op: exponential_
  summary: Fill x from the exponential distribution with rate lam
  operands: {x: FloatTensor}
  attrs: {lam: float32}
  results: {out: Tensor}
  infer: same_as_input
  inplace: {x: out}
  no_gradient: [x]
  traits: [pure, random]

- op: random
  summary: Draw integers evenly from a range without its end, shaped and typed like x
  operands: {x: RealTensor}
  attrs: {from: int64, to: int64}
  results: {out: Tensor}
  infer: random
  inplace: {x: out}
  no_gradient: [x]
  traits: [pure, random]
