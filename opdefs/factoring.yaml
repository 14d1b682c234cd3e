- op: cholesky
  summary: Find the triangular factor of positive-definite matrices, reading that triangle
  operands: {x: InexactTensor}
  attrs:
    upper: {type: bool, default: false}
  results: {out: Tensor}
  infer: square_matrices
  api: linalg.cholesky
  doc:
    x: Hermitian positive-definite matrices, [..., n, n].
    upper: Give U with x = U^H @ U, instead of L with x = L @ L^H.
  traits: [pure]

- op: qr
  summary: Factor matrices into orthonormal columns and an upper triangle
  operands: {x: InexactTensor}
  attrs:
    mode: {type: str, default: reduced, choices: [reduced, complete, r]}
  results: {q: Tensor, r: Tensor}
  infer: qr
  traits: [pure]

- op: lu
  summary: Factor matrices into two triangles, packed in one, with row swaps counted from 1
  operands: {x: InexactTensor}
  attrs:
    pivot: {type: bool, default: true}
  results: {out: Tensor, pivots: Tensor, infos: Tensor}
  infer: lu
  inplace: {x: out}
  no_gradient: [pivots, infos]
  traits: [pure]

- op: lu_unpack
  summary: Turn what lu gives into a permutation matrix and two triangles
  operands: {x: InexactTensor, y: IndexTensor}
  attrs:
    unpack_ludata: {type: bool, default: true}
    unpack_pivots: {type: bool, default: true}
  results: {pmat: Tensor, l: Tensor, u: Tensor}
  infer: lu_unpack
  no_gradient: [pmat]
  api: linalg.lu_unpack
  doc:
    x: The packed triangles from `lu`, [..., m, n].
    y: The row swaps from `lu`, [..., k], where k is min(m, n).
    unpack_ludata: Whether to compute l and u. If not, they are empty.
    unpack_pivots: Whether to compute pmat. If not, it is empty.
    pmat: The permutation, [..., m, m]. The factored matrix is pmat @ l @ u.
    l: The lower triangle, with ones on its diagonal, [..., m, k].
    u: The upper triangle, [..., k, n].
  traits: [pure]
