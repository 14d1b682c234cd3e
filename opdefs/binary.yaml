- op: add
  summary: Add x and y
  operands: {x: Tensor, y: Tensor}
  results: {out: Tensor}
  infer: broadcast
  promote: common
  inplace: {x: out}
  traits: [pure, elementwise, constant_jacobian]

- op: subtract
  summary: Subtract y from x
  operands: {x: NumericTensor, y: NumericTensor}
  results: {out: Tensor}
  infer: broadcast
  promote: common
  inplace: {x: out}
  traits: [pure, elementwise, constant_jacobian]

- op: multiply
  summary: Multiply x by y
  operands: {x: Tensor, y: Tensor}
  results: {out: Tensor}
  infer: broadcast
  promote: common
  inplace: {x: out}
  traits: [pure, elementwise]
  api: tensor.multiply
  doc:
    x: A tensor or a number.
    y: A tensor or a number, which broadcasts with x. Two tensors must have one type, unless both
      are floats or either is complex.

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
  doc:
    x: The dividend, a real tensor or number.
    y: The divisor, a real tensor or number that broadcasts with x.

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
  doc: &real_pair
    x: A real tensor or number.
    y: A real tensor or number, which broadcasts with x.

- op: minimum
  summary: Take the smaller element, or NaN
  operands: {x: RealTensor, y: RealTensor}
  results: {out: Tensor}
  infer: broadcast
  promote: widest
  traits: [pure, elementwise]
  api: tensor.minimum
  doc: *real_pair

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
  doc: &comparison
    x: The left side, a tensor or a number.
    y: The right side, a tensor or a number that broadcasts with x.
    out: Bools in the broadcast shape.

- op: less_than
  summary: Test x < y
  operands: {x: Tensor, y: Tensor}
  results: {out: Tensor}
  infer: compare
  promote: common
  inplace: {x: out}
  traits: [pure, elementwise]
  api: tensor.less_than
  doc: *comparison

- op: less_equal
  summary: Test x <= y
  operands: {x: Tensor, y: Tensor}
  results: {out: Tensor}
  infer: compare
  promote: common
  inplace: {x: out}
  traits: [pure, elementwise]
  api: tensor.less_equal
  doc: *comparison

- op: greater_than
  summary: Test x > y
  operands: {x: Tensor, y: Tensor}
  results: {out: Tensor}
  infer: compare
  promote: common
  inplace: {x: out}
  traits: [pure, elementwise]
  api: tensor.greater_than
  doc: *comparison

- op: greater_equal
  summary: Test x >= y
  operands: {x: Tensor, y: Tensor}
  results: {out: Tensor}
  infer: compare
  promote: common
  inplace: {x: out}
  traits: [pure, elementwise]
  api: tensor.greater_equal
  doc: *comparison

- op: logical_and
  summary: Test that both are nonzero
  operands: {x: Tensor, y: Tensor}
  results: {out: Tensor}
  infer: compare
  promote: common
  inplace: {x: out}
  traits: [pure, elementwise]
  api: tensor.logical_and
  doc: &logical
    x: A tensor or a number, in which anything but 0 counts as true.
    y: Likewise, of the type of x. It broadcasts with x.
    out: Bools in the broadcast shape.

- op: logical_or
  summary: Test that either is nonzero
  operands: {x: Tensor, y: Tensor}
  results: {out: Tensor}
  infer: compare
  promote: common
  inplace: {x: out}
  traits: [pure, elementwise]
  api: tensor.logical_or
  doc: *logical

- op: logical_xor
  summary: Test that just one is nonzero
  operands: {x: Tensor, y: Tensor}
  results: {out: Tensor}
  infer: compare
  promote: common
  inplace: {x: out}
  traits: [pure, elementwise]
  api: tensor.logical_xor
  doc: *logical

- op: where
  summary: Take x where the condition holds and y elsewhere
  operands: {condition: BoolTensor, x: Tensor, y: Tensor}
  results: {out: Tensor}
  infer: where
  promote: common
  inplace: {x: out}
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
  doc: *real_pair

- op: fmin
  summary: Take the smaller element, or the one that is not NaN
  operands: {x: RealTensor, y: RealTensor}
  results: {out: Tensor}
  infer: broadcast
  promote: widest
  traits: [pure, elementwise]
  api: tensor.fmin
  doc: *real_pair

- op: atan2
  summary: Take the angle of the point (y, x); integers give float64
  operands: {x: RealTensor, y: RealTensor}
  results: {out: Tensor}
  infer: atan2
  promote: widest
  traits: [pure, elementwise]
  api: tensor.atan2
  doc:
    x: The vertical coordinate, a real tensor or number.
    y: The horizontal coordinate, which broadcasts with x.
    out: Radians, from -pi to pi.

- op: heaviside
  summary: Give 1 where x is positive, y where it is 0, and 0 elsewhere
  operands: {x: RealTensor, y: RealTensor}
  results: {out: Tensor}
  infer: broadcast
  promote: common
  traits: [pure, elementwise]
  api: tensor.heaviside
  doc:
    x: Real numbers, whose signs choose the result.
    y: The result where x is 0, as a number or a tensor that broadcasts with x.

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
  doc:
    x: The floats to start from.
    y: The floats to step toward, which broadcast with x.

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
