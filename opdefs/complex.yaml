- op: complex
  summary: Make complex numbers of their real and imaginary parts
  operands: {real: FloatTensor, imag: FloatTensor}
  results: {out: Tensor}
  infer: complex
  traits: [pure, elementwise]
  api: tensor.complex

- op: real
  summary: Take the real part
  operands: {x: ComplexTensor}
  results: {out: Tensor}
  infer: magnitude
  traits: [pure, elementwise, view]
  api: tensor.real

- op: imag
  summary: Take the imaginary part
  operands: {x: ComplexTensor}
  results: {out: Tensor}
  infer: magnitude
  traits: [pure, elementwise, view]
  api: tensor.imag

- op: conj
  summary: Negate the imaginary part
  operands: {x: NumericTensor}
  results: {out: Tensor}
  infer: same_as_input
  traits: [pure, elementwise]
  api: tensor.conj

- op: angle
  summary: Take the angle to the positive real axis, from -pi to pi
  operands: {x: InexactTensor}
  results: {out: Tensor}
  infer: magnitude
  traits: [pure, elementwise]
  api: tensor.angle

- op: as_complex
  summary: Read the pairs along the last axis as complex numbers
  operands: {x: FloatTensor}
  results: {out: Tensor}
  infer: as_complex
  traits: [pure, view]
  api: tensor.as_complex

- op: as_real
  summary: Put the real and imaginary parts along a new last axis
  operands: {x: ComplexTensor}
  results: {out: Tensor}
  infer: as_real
  traits: [pure, view]
  api: tensor.as_real
