- op: tan
  summary: Take the tangent
  operands: {x: InexactTensor}
  results: {out: Tensor}
  infer: same_as_input
  promote: float
  inplace: {x: out}
  traits: [pure, elementwise]
  api: tensor.tan

- op: asin
  summary: Take the inverse sine
  operands: {x: InexactTensor}
  results: {out: Tensor}
  infer: same_as_input
  promote: float
  inplace: {x: out}
  traits: [pure, elementwise]
  api: tensor.asin

- op: acos
  summary: Take the inverse cosine
  operands: {x: InexactTensor}
  results: {out: Tensor}
  infer: same_as_input
  promote: float
  inplace: {x: out}
  traits: [pure, elementwise]
  api: tensor.acos

- op: atan
  summary: Take the inverse tangent
  operands: {x: InexactTensor}
  results: {out: Tensor}
  infer: same_as_input
  promote: float
  inplace: {x: out}
  traits: [pure, elementwise]
  api: tensor.atan

- op: sinh
  summary: Take the hyperbolic sine
  operands: {x: InexactTensor}
  results: {out: Tensor}
  infer: same_as_input
  promote: float
  inplace: {x: out}
  traits: [pure, elementwise]
  api: tensor.sinh

- op: cosh
  summary: Take the hyperbolic cosine
  operands: {x: InexactTensor}
  results: {out: Tensor}
  infer: same_as_input
  promote: float
  inplace: {x: out}
  traits: [pure, elementwise]
  api: tensor.cosh

- op: asinh
  summary: Take the inverse hyperbolic sine
  operands: {x: InexactTensor}
  results: {out: Tensor}
  infer: same_as_input
  promote: float
  inplace: {x: out}
  traits: [pure, elementwise]
  api: tensor.asinh

- op: acosh
  summary: Take the inverse hyperbolic cosine
  operands: {x: InexactTensor}
  results: {out: Tensor}
  infer: same_as_input
  promote: float
  inplace: {x: out}
  traits: [pure, elementwise]
  api: tensor.acosh

- op: atanh
  summary: Take the inverse hyperbolic tangent
  operands: {x: InexactTensor}
  results: {out: Tensor}
  infer: same_as_input
  promote: float
  inplace: {x: out}
  traits: [pure, elementwise]
  api: tensor.atanh

- op: log2
  summary: Take the logarithm to base 2
  operands: {x: InexactTensor}
  results: {out: Tensor}
  infer: same_as_input
  promote: float
  inplace: {x: out}
  traits: [pure, elementwise]
  api: tensor.log2

- op: log10
  summary: Take the logarithm to base 10
  operands: {x: InexactTensor}
  results: {out: Tensor}
  infer: same_as_input
  promote: float
  inplace: {x: out}
  traits: [pure, elementwise]
  api: tensor.log10

- op: log1p
  summary: Take the natural logarithm of 1 + x
  operands: {x: InexactTensor}
  results: {out: Tensor}
  infer: same_as_input
  promote: float
  inplace: {x: out}
  traits: [pure, elementwise]
  api: tensor.log1p

- op: expm1
  summary: Raise e to the power x and subtract 1
  operands: {x: InexactTensor}
  results: {out: Tensor}
  infer: same_as_input
  promote: float
  inplace: {x: out}
  traits: [pure, elementwise]
  api: tensor.expm1

- op: erfinv
  summary: Invert the error function
  operands: {x: FloatTensor}
  results: {out: Tensor}
  infer: same_as_input
  promote: float
  inplace: {x: out}
  traits: [pure, elementwise]
  api: tensor.erfinv

- op: lgamma
  summary: Take the logarithm of the gamma function's magnitude
  operands: {x: FloatTensor}
  results: {out: Tensor}
  infer: same_as_input
  promote: float
  inplace: {x: out}
  traits: [pure, elementwise]
  api: tensor.lgamma

- op: digamma
  summary: Take the derivative of lgamma
  operands: {x: FloatTensor}
  results: {out: Tensor}
  infer: same_as_input
  promote: float
  inplace: {x: out}
  traits: [pure, elementwise]
  api: tensor.digamma

- op: logit
  summary: Invert the logistic function, after limiting x to the range from eps to 1 - eps
  operands: {x: FloatTensor}
  attrs:
    eps: {type: float, default: 1.0e-6}
  results: {out: Tensor}
  infer: same_as_input
  promote: float
  inplace: {x: out}
  traits: [pure, elementwise]
