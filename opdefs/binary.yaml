- op: add
  summary: Add x and y
  operands: {x: Tensor, y: Tensor}
  results: {out: Tensor}
  infer: broadcast
  promote: common
  inplace: {x: out}
  traits: [pure, elementwise]

- op: subtract
  summary: Subtract y from x
  operands: {x: NumericTensor, y: NumericTensor}
  results: {out: Tensor}
  infer: broadcast
  promote: common
  inplace: {x: out}
  traits: [pure, elementwise]

- op: multiply
  summary: Multiply x by y
  operands: {x: Tensor, y: Tensor}
  results: {out: Tensor}
  infer: broadcast
  promote: common
  inplace: {x: out}
  traits: [pure, elementwise]
  api: tensor.multiply

- op: divide
  summary: Divide x by y; a call makes integers float32, but in a saved program they truncate
  operands: {x: NumericTensor, y: NumericTensor}
  results: {out: Tensor}
  infer: broadcast
  promote: float
  inplace: {x: out}
  traits: [pure, elementwise]

- op: floor_divide
  summary: Divide and round down
  operands: {x: RealTensor, y: RealTensor}
  results: {out: Tensor}
  infer: broadcast
  promote: widest
  inplace: {x: out}
  traits: [pure, elementwise]
  api: tensor.floor_divide

- op: remainder
  summary: Take what floor_divide leaves over, with the sign of y
  operands: {x: RealTensor, y: RealTensor}
  results: {out: Tensor}
  infer: broadcast
  promote: common
  inplace: {x: out}
  traits: [pure, elementwise]

- op: elementwise_pow
  summary: Raise x to the power y
  operands: {x: NumericTensor, y: NumericTensor}
  results: {out: Tensor}
  infer: broadcast
  promote: common
  traits: [pure, elementwise]

- op: maximum
  summary: Take the larger element, or NaN
  operands: {x: RealTensor, y: RealTensor}
  results: {out: Tensor}
  infer: broadcast
  promote: widest
  traits: [pure, elementwise]
  api: tensor.maximum

- op: minimum
  summary: Take the smaller element, or NaN
  operands: {x: RealTensor, y: RealTensor}
  results: {out: Tensor}
  infer: broadcast
  promote: widest
  traits: [pure, elementwise]
  api: tensor.minimum

- op: bitwise_and
  summary: Keep the bits set in both
  operands: {x: BitTensor, y: BitTensor}
  results: {out: Tensor}
  infer: broadcast
  promote: common
  inplace: {x: out}
  traits: [pure, elementwise]

- op: bitwise_or
  summary: Keep the bits set in either
  operands: {x: BitTensor, y: BitTensor}
  results: {out: Tensor}
  infer: broadcast
  promote: common
  inplace: {x: out}
  traits: [pure, elementwise]

- op: bitwise_xor
  summary: Keep the bits set in just one
  operands: {x: BitTensor, y: BitTensor}
  results: {out: Tensor}
  infer: broadcast
  promote: common
  inplace: {x: out}
  traits: [pure, elementwise]

- op: equal
  summary: Test x == y
  operands: {x: Tensor, y: Tensor}
  results: {out: Tensor}
  infer: compare
  promote: common
  inplace: {x: out}
  traits: [pure, elementwise]

- op: not_equal
  summary: Test x != y
  operands: {x: Tensor, y: Tensor}
  results: {out: Tensor}
  infer: compare
  promote: common
  inplace: {x: out}
  traits: [pure, elementwise]
  api: tensor.not_equal

- op: less_than
  summary: Test x < y
  operands: {x: Tensor, y: Tensor}
  results: {out: Tensor}
  infer: compare
  promote: common
  inplace: {x: out}
  traits: [pure, elementwise]
  api: tensor.less_than

- op: less_equal
  summary: Test x <= y
  operands: {x: Tensor, y: Tensor}
  results: {out: Tensor}
  infer: compare
  promote: common
  inplace: {x: out}
  traits: [pure, elementwise]
  api: tensor.less_equal

- op: greater_than
  summary: Test x > y
  operands: {x: Tensor, y: Tensor}
  results: {out: Tensor}
  infer: compare
  promote: common
  inplace: {x: out}
  traits: [pure, elementwise]
  api: tensor.greater_than

- op: greater_equal
  summary: Test x >= y
  operands: {x: Tensor, y: Tensor}
  results: {out: Tensor}
  infer: compare
  promote: common
  inplace: {x: out}
  traits: [pure, elementwise]
  api: tensor.greater_equal

- op: logical_and
  summary: Test that both are nonzero
  operands: {x: Tensor, y: Tensor}
  results: {out: Tensor}
  infer: compare
  promote: common
  inplace: {x: out}
  traits: [pure, elementwise]
  api: tensor.logical_and

- op: logical_or
  summary: Test that either is nonzero
  operands: {x: Tensor, y: Tensor}
  results: {out: Tensor}
  infer: compare
  promote: common
  inplace: {x: out}
  traits: [pure, elementwise]
  api: tensor.logical_or

- op: logical_xor
  summary: Test that just one is nonzero
  operands: {x: Tensor, y: Tensor}
  results: {out: Tensor}
  infer: compare
  promote: common
  inplace: {x: out}
  traits: [pure, elementwise]
  api: tensor.logical_xor

- op: where
  summary: Take x where the condition holds and y elsewhere
  operands: {condition: BoolTensor, x: Tensor, y: Tensor}
  results: {out: Tensor}
  infer: where
  promote: common
  traits: [pure, elementwise]

- op: add_n
  summary: Add tensors of one shape
  operands: {inputs: list of NumericTensor}
  results: {out: Tensor}
  infer: add_n
  traits: [pure]

- op: fmax
  summary: Take the larger element, or the one that is not NaN
  operands: {x: RealTensor, y: RealTensor}
  results: {out: Tensor}
  infer: broadcast
  promote: widest
  traits: [pure, elementwise]
  api: tensor.fmax

- op: fmin
  summary: Take the smaller element, or the one that is not NaN
  operands: {x: RealTensor, y: RealTensor}
  results: {out: Tensor}
  infer: broadcast
  promote: widest
  traits: [pure, elementwise]
  api: tensor.fmin

- op: atan2
  summary: Take the angle of the point (y, x); integers give float64
  operands: {x: RealTensor, y: RealTensor}
  results: {out: Tensor}
  infer: atan2
  promote: widest
  traits: [pure, elementwise]
  api: tensor.atan2

- op: heaviside
  summary: Give 1 where x is positive, y where it is 0, and 0 elsewhere
  operands: {x: RealTensor, y: RealTensor}
  results: {out: Tensor}
  infer: broadcast
  promote: common
  traits: [pure, elementwise]
  api: tensor.heaviside

- op: lerp
  summary: Go the fraction weight of the way from x to y
  operands: {x: FloatTensor, y: FloatTensor, weight: FloatTensor}
  results: {out: Tensor}
  infer: lerp
  inplace: {x: out}
  traits: [pure, elementwise]

- op: masked_fill
  summary: Take value where the mask holds and x elsewhere
  operands: {x: Tensor, mask: BoolTensor, value: Tensor}
  results: {out: Tensor}
  infer: masked_fill
  inplace: {x: out}
  traits: [pure, elementwise]

- op: trunc_divide
  summary: Divide and round toward zero
  operands: {x: RealTensor, y: RealTensor}
  results: {out: Tensor}
  infer: broadcast
  promote: common
  inplace: {x: out}
  no_gradient: [x, y, out]
  traits: [pure, elementwise]

- op: copysign
  summary: Give x the sign of y
  operands: {x: RealTensor, y: RealTensor}
  results: {out: Tensor}
  infer: broadcast
  promote: common
  inplace: {x: out}
  traits: [pure, elementwise]

- op: nextafter
  summary: Take the float that follows x on the way to y
  operands: {x: FloatTensor, y: FloatTensor}
  results: {out: Tensor}
  infer: broadcast
  promote: widest
  no_gradient: [x, y, out]
  traits: [pure, elementwise]
  api: tensor.nextafter

- op: bitwise_left_shift
  summary: Move the bits of x up by y places; a negative y moves them all out
  operands: {x: IntegerTensor, y: IntegerTensor}
  attrs:
    is_arithmetic: {type: bool, default: true}
  results: {out: Tensor}
  infer: broadcast
  promote: common
  inplace: {x: out}
  traits: [pure, elementwise]

- op: bitwise_right_shift
  summary: Move the bits of x down by y places, filling with the sign bit if is_arithmetic
  operands: {x: IntegerTensor, y: IntegerTensor}
  attrs:
    is_arithmetic: {type: bool, default: true}
  results: {out: Tensor}
  infer: broadcast
  promote: common
  inplace: {x: out}
  traits: [pure, elementwise]
