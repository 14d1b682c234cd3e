- op: tan
  summary: Take the tangent
  operands: {x: InexactTensor}
  results: {out: Tensor}
  infer: same_as_input
  promote: float
  inplace: {x: out}
  traits: [pure, elementwise]
  api: tensor.tan
  doc:
    x: Angles in radians. Integers become float32.

- op: asin
  summary: Take the inverse sine
  operands: {x: InexactTensor}
  results: {out: Tensor}
  infer: same_as_input
  promote: float
  inplace: {x: out}
  traits: [pure, elementwise]
  api: tensor.asin
  doc: &numbers
    x: Real or complex numbers of any shape. Integers become float32.

- op: acos
  summary: Take the inverse cosine
  operands: {x: InexactTensor}
  results: {out: Tensor}
  infer: same_as_input
  promote: float
  inplace: {x: out}
  traits: [pure, elementwise]
  api: tensor.acos
  doc: *numbers

- op: atan
  summary: Take the inverse tangent
  operands: {x: InexactTensor}
  results: {out: Tensor}
  infer: same_as_input
  promote: float
  inplace: {x: out}
  traits: [pure, elementwise]
  api: tensor.atan
  doc: *numbers

- op: sinh
  summary: Take the hyperbolic sine
  operands: {x: InexactTensor}
  results: {out: Tensor}
  infer: same_as_input
  promote: float
  inplace: {x: out}
  traits: [pure, elementwise]
  api: tensor.sinh
  doc: *numbers

- op: cosh
  summary: Take the hyperbolic cosine
  operands: {x: InexactTensor}
  results: {out: Tensor}
  infer: same_as_input
  promote: float
  inplace: {x: out}
  traits: [pure, elementwise]
  api: tensor.cosh
  doc: *numbers

- op: asinh
  summary: Take the inverse hyperbolic sine
  operands: {x: InexactTensor}
  results: {out: Tensor}
  infer: same_as_input
  promote: float
  inplace: {x: out}
  traits: [pure, elementwise]
  api: tensor.asinh
  doc: *numbers

- op: acosh
  summary: Take the inverse hyperbolic cosine
  operands: {x: InexactTensor}
  results: {out: Tensor}
  infer: same_as_input
  promote: float
  inplace: {x: out}
  traits: [pure, elementwise]
  api: tensor.acosh
  doc: *numbers

- op: atanh
  summary: Take the inverse hyperbolic tangent
  operands: {x: InexactTensor}
  results: {out: Tensor}
  infer: same_as_input
  promote: float
  inplace: {x: out}
  traits: [pure, elementwise]
  api: tensor.atanh
  doc: *numbers

- op: log2
  summary: Take the logarithm to base 2
  operands: {x: InexactTensor}
  results: {out: Tensor}
  infer: same_as_input
  promote: float
  inplace: {x: out}
  traits: [pure, elementwise]
  api: tensor.log2
  doc: *numbers

- op: log10
  summary: Take the logarithm to base 10
  operands: {x: InexactTensor}
  results: {out: Tensor}
  infer: same_as_input
  promote: float
  inplace: {x: out}
  traits: [pure, elementwise]
  api: tensor.log10
  doc: *numbers

- op: log1p
  summary: Take the natural logarithm of 1 + x
  operands: {x: InexactTensor}
  results: {out: Tensor}
  infer: same_as_input
  promote: float
  inplace: {x: out}
  traits: [pure, elementwise]
  api: tensor.log1p
  doc: *numbers

- op: expm1
  summary: Raise e to the power x and subtract 1
  operands: {x: InexactTensor}
  results: {out: Tensor}
  infer: same_as_input
  promote: float
  inplace: {x: out}
  traits: [pure, elementwise]
  api: tensor.expm1
  doc: *numbers

- op: erfinv
  summary: Invert the error function
  operands: {x: FloatTensor}
  results: {out: Tensor}
  infer: same_as_input
  promote: float
  inplace: {x: out}
  traits: [pure, elementwise]
  api: tensor.erfinv
  doc: &reals
    x: Real numbers of any shape. Integers become float32.

- op: lgamma
  summary: Take the logarithm of the gamma function's magnitude
  operands: {x: FloatTensor}
  results: {out: Tensor}
  infer: same_as_input
  promote: float
  inplace: {x: out}
  traits: [pure, elementwise]
  api: tensor.lgamma
  doc: *reals

- op: digamma
  summary: Take the derivative of lgamma
  operands: {x: FloatTensor}
  results: {out: Tensor}
  infer: same_as_input
  promote: float
  inplace: {x: out}
  traits: [pure, elementwise]
  api: tensor.digamma
  doc: *reals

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
