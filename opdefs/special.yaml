- op: gammaln
  summary: Take the logarithm of the gamma function's magnitude, as lgamma does
  operands: {x: FloatTensor}
  results: {out: Tensor}
  infer: same_as_input
  promote: float
  inplace: {x: out}
  traits: [pure, elementwise]
  api: tensor.gammaln
  doc: &reals
    x: Real numbers of any shape. Integers become float32.

- op: polygamma
  summary: Take the derivative of order n of digamma
  operands: {x: FloatTensor}
  attrs:
    n: int
  results: {out: Tensor}
  infer: same_as_input
  promote: float
  inplace: {x: out}
  traits: [pure, elementwise]

- op: gammaincc
  summary: Take the regularised upper incomplete gamma function of order x at y
  operands: {x: FloatTensor, y: FloatTensor}
  results: {out: Tensor}
  infer: broadcast
  inplace: {x: out}
  no_gradient: [x]
  traits: [pure, elementwise]
  api: tensor.gammaincc
  doc:
    x: The orders, as positive floats.
    y: The lower limits of the integral, 0 or more. They broadcast with x.

- op: i0
  summary: Apply the modified Bessel function of the first kind and order 0
  operands: {x: FloatTensor}
  results: {out: Tensor}
  infer: same_as_input
  promote: float
  inplace: {x: out}
  traits: [pure, elementwise]
  api: tensor.i0
  doc: *reals

- op: i0e
  summary: Take i0(x) * exp(-|x|)
  operands: {x: FloatTensor}
  results: {out: Tensor}
  infer: same_as_input
  promote: float
  traits: [pure, elementwise]
  api: tensor.i0e
  doc: *reals

- op: i1
  summary: Apply the modified Bessel function of the first kind and order 1
  operands: {x: FloatTensor}
  results: {out: Tensor}
  infer: same_as_input
  promote: float
  traits: [pure, elementwise]
  api: tensor.i1
  doc: *reals

- op: i1e
  summary: Take i1(x) * exp(-|x|)
  operands: {x: FloatTensor}
  results: {out: Tensor}
  infer: same_as_input
  promote: float
  traits: [pure, elementwise]
  api: tensor.i1e
  doc: *reals
