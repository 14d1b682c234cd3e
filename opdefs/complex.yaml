- op: complex
  summary: Make complex numbers of their real and imaginary parts
  operands: {real: FloatTensor, imag: FloatTensor}
  results: {out: Tensor}
  infer: complex
  traits: [pure, elementwise]
  api: tensor.complex
  doc:
    real: The real parts, in float32 or float64.
    imag: The imaginary parts, of the same type. They broadcast with the real parts.
    out: complex64 from float32, and complex128 from float64.

- op: real
  summary: Take the real part
  operands: {x: ComplexTensor}
  results: {out: Tensor}
  infer: magnitude
  traits: [pure, elementwise, view]
  api: tensor.real
  doc: &part
    x: Complex numbers of any shape.
    out: float32 from complex64, and float64 from complex128.

- op: imag
  summary: Take the imaginary part
  operands: {x: ComplexTensor}
  results: {out: Tensor}
  infer: magnitude
  traits: [pure, elementwise, view]
  api: tensor.imag
  doc: *part

- op: conj
  summary: Negate the imaginary part
  operands: {x: NumericTensor}
  results: {out: Tensor}
  infer: same_as_input
  traits: [pure, elementwise]
  api: tensor.conj
  doc:
    x: Numbers of any shape. Real ones stay as they are.

- op: angle
  summary: Take the angle to the positive real axis, from -pi to pi
  operands: {x: InexactTensor}
  results: {out: Tensor}
  infer: magnitude
  traits: [pure, elementwise]
  api: tensor.angle
  doc:
    x: Complex numbers, or floats, which give 0 or pi.

- op: as_complex
  summary: Read the pairs along the last axis as complex numbers
  operands: {x: FloatTensor}
  results: {out: Tensor}
  infer: as_complex
  traits: [pure, view]
  api: tensor.as_complex
  doc:
    x: Floats, [..., 2], with each real part before its imaginary part.
    out: Complex numbers, without the last axis.

- op: as_real
  summary: Put the real and imaginary parts along a new last axis
  operands: {x: ComplexTensor}
  results: {out: Tensor}
  infer: as_real
  traits: [pure, view]
  api: tensor.as_real
  doc:
    x: Complex numbers of any shape.
    out: Floats, [*x.shape, 2].
