- op: exp
  summary: Raise e to the power x
  operands: {x: InexactTensor}
  results: {out: Tensor}
  infer: same_as_input
  promote: float
  inplace: {x: out}
  traits: [pure, elementwise]
  api: tensor.exp
  doc: &numbers
    x: Real or complex numbers of any shape. Integers become float32.

- op: log
  summary: Take the natural logarithm
  operands: {x: InexactTensor}
  results: {out: Tensor}
  infer: same_as_input
  promote: float
  inplace: {x: out}
  traits: [pure, elementwise]
  api: tensor.log
  doc: *numbers

- op: sqrt
  summary: Take the square root
  operands: {x: InexactTensor}
  results: {out: Tensor}
  infer: same_as_input
  promote: float
  inplace: {x: out}
  traits: [pure, elementwise]
  api: tensor.sqrt
  doc: *numbers

- op: rsqrt
  summary: Take the reciprocal of the square root
  operands: {x: FloatTensor}
  results: {out: Tensor}
  infer: same_as_input
  promote: float
  inplace: {x: out}
  traits: [pure, elementwise]
  api: tensor.rsqrt
  doc: &reals
    x: Real numbers of any shape. Integers become float32.

- op: reciprocal
  summary: Divide 1 by x
  operands: {x: InexactTensor}
  results: {out: Tensor}
  infer: same_as_input
  promote: float
  inplace: {x: out}
  traits: [pure, elementwise]
  api: tensor.reciprocal
  doc: *numbers

- op: sin
  summary: Take the sine
  operands: {x: InexactTensor}
  results: {out: Tensor}
  infer: same_as_input
  promote: float
  inplace: {x: out}
  traits: [pure, elementwise]
  api: tensor.sin
  doc: &angles
    x: Angles in radians. Integers become float32.

- op: cos
  summary: Take the cosine
  operands: {x: InexactTensor}
  results: {out: Tensor}
  infer: same_as_input
  promote: float
  inplace: {x: out}
  traits: [pure, elementwise]
  api: tensor.cos
  doc: *angles

- op: tanh
  summary: Take the hyperbolic tangent
  operands: {x: InexactTensor}
  results: {out: Tensor}
  infer: same_as_input
  promote: float
  inplace: {x: out}
  traits: [pure, elementwise]
  api: tensor.tanh
  doc: *numbers

- op: erf
  summary: Apply the error function
  operands: {x: FloatTensor}
  results: {out: Tensor}
  infer: same_as_input
  promote: float
  inplace: {x: out}
  traits: [pure, elementwise]
  api: tensor.erf
  doc: *reals

- op: square
  summary: Multiply x by itself
  operands: {x: NumericTensor}
  results: {out: Tensor}
  infer: same_as_input
  inplace: {x: out}
  traits: [pure, elementwise]
  api: tensor.square
  doc:
    x: Numbers of any shape, whose type the result keeps.

- op: floor
  summary: Round down
  operands: {x: RealTensor}
  results: {out: Tensor}
  infer: same_as_input
  inplace: {x: out}
  traits: [pure, elementwise]
  api: tensor.floor
  doc: &whole
    x: Real numbers of any shape, whose type the result keeps.

- op: ceil
  summary: Round up
  operands: {x: RealTensor}
  results: {out: Tensor}
  infer: same_as_input
  inplace: {x: out}
  traits: [pure, elementwise]
  api: tensor.ceil
  doc: *whole

- op: bitwise_not
  summary: Flip every bit
  operands: {x: BitTensor}
  results: {out: Tensor}
  infer: same_as_input
  inplace: {x: out}
  traits: [pure, elementwise]

- op: sign
  summary: Give -1, 0 or 1
  operands: {x: NumericTensor}
  results: {out: Tensor}
  infer: same_as_input
  traits: [pure, elementwise]
  api: tensor.sign
  doc:
    x: Numbers of any shape. A complex one other than 0 gives x / |x|.

- op: abs
  summary: Take the magnitude
  operands: {x: NumericTensor}
  results: {out: Tensor}
  infer: magnitude
  inplace: {x: out}
  traits: [pure, elementwise]
  api: tensor.abs
  doc:
    x: Numbers of any shape. Complex ones give real results.

- op: round
  summary: Round to the nearest, ties to even
  operands: {x: Tensor}
  attrs:
    decimals: {type: int, default: 0}
  results: {out: Tensor}
  infer: same_as_input
  inplace: {x: out}
  traits: [pure, elementwise]
  api: tensor.round
  doc:
    x: Numbers of any shape, whose type the result keeps.
    decimals: How many digits to keep after the point. With -1, round to tens.

- op: isnan
  summary: Test for NaN
  operands: {x: Tensor}
  results: {out: Tensor}
  infer: predicate
  traits: [pure, elementwise]
  api: tensor.isnan
  doc: &test
    x: A tensor of any shape and type.
    out: Bools in the shape of x.

- op: isinf
  summary: Test for an infinity
  operands: {x: Tensor}
  results: {out: Tensor}
  infer: predicate
  traits: [pure, elementwise]
  api: tensor.isinf
  doc: *test

- op: isfinite
  summary: Test for neither NaN nor an infinity
  operands: {x: Tensor}
  results: {out: Tensor}
  infer: predicate
  traits: [pure, elementwise]
  api: tensor.isfinite
  doc: *test

- op: logical_not
  summary: Test for zero
  operands: {x: Tensor}
  results: {out: Tensor}
  infer: predicate
  inplace: {x: out}
  traits: [pure, elementwise]
  api: tensor.logical_not
  doc: *test

- op: pow
  summary: Raise x to a fixed power
  operands: {x: NumericTensor}
  attrs:
    y: {type: scalar, default: 1}
  results: {out: Tensor}
  infer: same_as_input
  inplace: {x: out}
  traits: [pure, elementwise]

- op: scale
  summary: Multiply by a number and add another, both in the type of x
  operands: {x: Tensor}
  attrs:
    scale: {type: scalar, default: 1, mutable: value}
    bias: {type: scalar, default: 0}
    bias_after_scale: {type: bool, default: true}
  results: {out: Tensor}
  infer: same_as_input
  inplace: {x: out}
  traits: [pure, elementwise, constant_jacobian]

- op: clip
  summary: Limit x to a range
  operands: {x: RealTensor}
  attrs:
    min: {type: scalar, mutable: value}
    max: {type: scalar, mutable: value}
  results: {out: Tensor}
  infer: clip
  inplace: {x: out}
  traits: [pure, elementwise]

- op: cast
  summary: Convert to another element type
  operands: {x: Tensor}
  attrs:
    dtype: dtype
  results: {out: Tensor}
  infer: cast
  inplace: {x: out}
  traits: [pure, elementwise]

- op: increment
  summary: Add a number to a tensor of one element
  operands: {x: RealTensor}
  attrs:
    value: {type: float32, default: 1.0}
  results: {out: Tensor}
  infer: increment
  inplace: {x: out}
  traits: [pure, elementwise]

- op: trunc
  summary: Round toward zero
  operands: {input: RealTensor}
  results: {out: Tensor}
  infer: same_as_input
  inplace: {input: out}
  traits: [pure, elementwise]
  api: tensor.trunc
  doc:
    input: Real numbers of any shape, whose type the result keeps.
