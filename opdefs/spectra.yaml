- op: svd
  summary: Factor matrices into u @ diag(s) @ vh, with s descending
  operands: {x: InexactTensor}
  attrs:
    full_matrices: {type: bool, default: false}
  results: {u: Tensor, s: Tensor, vh: Tensor}
  infer: svd
  api: linalg.svd
  doc:
    x: Matrices, [..., m, n]. Below, k is min(m, n).
    full_matrices: Make u and vh square, instead of keeping k columns and k rows.
    u: The left singular vectors as columns, [..., m, k].
    s: The singular values, [..., k].
    vh: The conjugated right singular vectors as rows, [..., k, n].
  traits: [pure]

- op: svdvals
  summary: Find the singular values of matrices, in descending order
  operands: {x: InexactTensor}
  results: {s: Tensor}
  infer: svdvals
  api: linalg.svdvals
  doc:
    x: Matrices, [..., m, n].
    s: Real numbers, [..., min(m, n)].
  traits: [pure]

- op: eig
  summary: Find the complex eigenvalues and right eigenvectors of matrices
  operands: {x: InexactTensor}
  results: {out_w: Tensor, out_v: Tensor}
  infer: eig
  api: linalg.eig
  doc:
    x: Square matrices, [..., n, n].
    out_w: The eigenvalues, in no particular order, [..., n].
    out_v: The eigenvectors as columns, [..., n, n].
  traits: [pure]

- op: eigvals
  summary: Find the complex eigenvalues of matrices
  operands: {x: InexactTensor}
  results: {out: Tensor}
  infer: eigvals
  no_gradient: [x]
  api: linalg.eigvals
  doc:
    x: Square matrices, [..., n, n].
    out: The eigenvalues, in no particular order, [..., n].
  traits: [pure]

- op: eigh
  summary: Find the ascending eigenvalues and the eigenvectors of Hermitian matrices
  operands: {x: InexactTensor}
  attrs:
    UPLO: {type: str, default: L, choices: [L, U]}
  results: {out_w: Tensor, out_v: Tensor}
  infer: eigh
  api: linalg.eigh
  doc:
    x: Hermitian matrices, [..., n, n].
    UPLO: Which triangle is read, "L" for the lower or "U" for the upper.
    out_w: The real eigenvalues, [..., n].
    out_v: The eigenvectors as columns, [..., n, n].
  traits: [pure]

- op: eigvalsh
  summary: Find the ascending eigenvalues of Hermitian matrices
  operands: {x: InexactTensor}
  attrs:
    uplo: {type: str, default: L, choices: [L, U]}
    is_test: {type: bool, default: false}
  results: {eigenvalues: Tensor, eigenvectors: Tensor}
  infer: eigh
  no_gradient: [eigenvectors]
  traits: [pure]

- op: matrix_rank
  summary: Count the singular values above tol, or by default above the rounding error
  operands: {x: InexactTensor}
  attrs:
    tol: float32
    use_default_tol: {type: bool, default: true}
    hermitian: {type: bool, default: false}
  results: {out: Tensor}
  infer: matrix_rank
  no_gradient: [x]
  traits: [pure]

- op: matrix_rank_tol
  summary: Count the singular values above a tolerance for each matrix
  operands: {x: InexactTensor, atol_tensor: FloatTensor}
  attrs:
    use_default_tol: {type: bool, default: true}
    hermitian: {type: bool, default: false}
  results: {out: Tensor}
  infer: matrix_rank
  no_gradient: [x, atol_tensor]
  traits: [pure]

- op: matrix_rank_atol_rtol
  summary: Count the singular values above both atol and rtol times the largest
  operands: {x: InexactTensor, atol: FloatTensor, rtol: optional FloatTensor}
  attrs:
    hermitian: {type: bool, default: false}
  results: {out: Tensor}
  infer: matrix_rank
  no_gradient: [x, atol, rtol]
  traits: [pure]
