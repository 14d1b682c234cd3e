- op: inverse
  summary: Invert the matrices in the last two axes
  operands: {x: InexactTensor}
  results: {out: Tensor}
  infer: square_matrices
  api: tensor.inverse
  doc: &squares
    x: Square matrices, [..., n, n].
  traits: [pure]

- op: matrix_power
  summary: Multiply n copies of each matrix, or of its inverse if n is negative
  operands: {x: InexactTensor}
  attrs: {n: int}
  results: {out: Tensor}
  infer: square_matrices
  api: linalg.matrix_power
  doc:
    x: Square matrices, [..., m, m].
    n: The exponent. 0 gives identity matrices.
  traits: [pure]

- op: det
  summary: Take the determinant of each matrix
  operands: {x: InexactTensor}
  results: {out: Tensor}
  infer: det
  api: linalg.det
  doc: *squares
  traits: [pure]

- op: slogdet
  summary: Stack the determinants' signs on the logarithms of their magnitudes
  operands: {x: InexactTensor}
  results: {out: Tensor}
  infer: slogdet
  api: linalg.slogdet
  doc:
    <<: *squares
    out: The signs and then the logarithms, [2, ...].
  traits: [pure]

- op: solve
  summary: Solve x @ out = y, where y holds matrices, one vector, or a vector for each matrix
  operands: {x: InexactTensor, y: InexactTensor}
  results: {out: Tensor}
  infer: solve
  traits: [pure]

- op: triangular_solve
  summary: Solve x @ out = y, reading one triangle of x
  operands: {x: InexactTensor, y: InexactTensor}
  attrs:
    upper: {type: bool, default: true}
    transpose: {type: bool, default: false}
    unitriangular: {type: bool, default: false}
  results: {out: Tensor}
  infer: linear_system
  api: linalg.triangular_solve
  doc:
    x: Triangular matrices, [..., n, n].
    y: The right-hand sides, [..., n, k]. The leading axes broadcast with those of x.
    upper: Read the upper triangle of x, not the lower.
    transpose: Solve with the transpose of x.
    unitriangular: Take the diagonal of x to be ones, without reading it.
  traits: [pure]

- op: cholesky_solve
  summary: Solve a @ out = x, where y is the Cholesky factor of a
  operands: {x: InexactTensor, y: InexactTensor}
  attrs:
    upper: {type: bool, default: false}
  results: {out: Tensor}
  infer: factored_system
  api: linalg.cholesky_solve
  doc:
    x: The right-hand sides, [..., n, k].
    y: The Cholesky factors, [..., n, n]. The leading axes broadcast with those of x.
    upper: Whether y is the upper factor, not the lower.
  traits: [pure]

- op: lu_solve
  summary: Solve a @ out = b, given what lu makes of a; T transposes a, and C also conjugates it
  operands: {b: InexactTensor, lu: InexactTensor, pivots: IndexTensor}
  attrs:
    trans: {type: str, default: "N", choices: ["N", T, C]}
  results: {out: Tensor}
  infer: lu_solve
  traits: [pure]

- op: lstsq
  summary: Find the shortest solution that minimises the squared error of x @ solution = y
  operands: {x: FloatTensor, y: FloatTensor}
  attrs:
    rcond: {type: scalar, default: 0.0, mutable: value}
    driver: {type: str, default: gels, choices: [gels, gelsy, gelsd, gelss]}
  results: {solution: Tensor, residuals: Tensor, rank: Tensor, singular_values: Tensor}
  infer: lstsq
  no_gradient: [x, y]
  traits: [pure]
