- op: matmul
  summary: Multiply matrices, broadcasting over leading axes
  operands: {x: NumericTensor, y: NumericTensor}
  attrs:
    transpose_x: {type: bool, default: false}
    transpose_y: {type: bool, default: false}
  results: {out: Tensor}
  infer: matmul
  traits: [pure]

- op: bmm
  summary: Multiply two equally long batches of matrices
  operands: {x: NumericTensor, y: NumericTensor}
  results: {out: Tensor}
  infer: bmm
  traits: [pure]

- op: mv
  summary: Multiply a matrix by a vector
  operands: {x: NumericTensor, vec: NumericTensor}
  results: {out: Tensor}
  infer: mv
  api: tensor.mv
  doc:
    x: A matrix, [m, n].
    vec: A vector, [n].
    out: A vector, [m].
  traits: [pure]

- op: dot
  summary: Take the inner product of two vectors, or of each pair of rows
  operands: {x: NumericTensor, y: NumericTensor}
  results: {out: Tensor}
  infer: dot
  traits: [pure]

- op: addmm
  summary: Add beta times input to alpha times the product of two matrices
  operands: {input: InexactTensor, x: InexactTensor, y: InexactTensor}
  attrs:
    beta: {type: float32, default: 1.0}
    alpha: {type: float32, default: 1.0}
  results: {out: Tensor}
  infer: addmm
  inplace: {input: out}
  api: tensor.addmm
  doc: &accumulate
    input: The term to add, which broadcasts to the shape of the product.
    x: A matrix, [m, k].
    y: A matrix, [k, n].
    beta: The factor for the input.
    alpha: The factor for x @ y.
  traits: [pure]

- op: baddbmm
  summary: Add beta times input to alpha times the products of two batches of matrices
  operands: {input: InexactTensor, x: InexactTensor, y: InexactTensor}
  attrs:
    beta: {type: float32, default: 1.0}
    alpha: {type: float32, default: 1.0}
  results: {out: Tensor}
  infer: baddbmm
  inplace: {input: out}
  api: tensor.baddbmm
  doc:
    <<: *accumulate
    x: Matrices, [batch, m, k].
    y: Matrices, [batch, k, n].
  traits: [pure]

- op: multi_dot
  summary: Multiply a chain of matrices in the cheapest order; the first and last may be vectors
  operands: {x: list of NumericTensor}
  results: {out: Tensor}
  infer: multi_dot
  api: linalg.multi_dot
  doc:
    x: A list of matrices, each with as many rows as the one before has columns.
  traits: [pure]

- op: kron
  summary: Take the Kronecker product, in which each element of x scales a copy of y
  operands: {x: NumericTensor, y: NumericTensor}
  results: {out: Tensor}
  infer: kron
  promote: common
  api: tensor.kron
  doc:
    x: A tensor of any rank.
    y: A tensor of any rank. The one of lower rank gets leading axes of size 1.
    out: Along each axis, the product of the two sizes.
  traits: [pure]

- op: cross
  summary: Take the cross products of the vectors along an axis; 9 means the first of size 3
  operands: {x: NumericTensor, y: NumericTensor}
  attrs:
    axis: {type: int, default: 9}
  results: {out: Tensor}
  infer: cross
  promote: common
  traits: [pure]

- op: einsum
  summary: Multiply tensors and sum over the labels that the equation leaves out of its result
  operands: {x: list of NumericTensor}
  attrs:
    equation: str
  results: {out: Tensor, inner_cache: list of Tensor, xshape: list of Tensor}
  infer: einsum
  no_gradient: [inner_cache, xshape]
  traits: [pure]

- op: cpu.softmax_matmul
  summary: Multiply y by the softmax of x's rows, as attention does
  operands: {x: FloatTensor, y: FloatTensor}
  results: {out: Tensor}
  infer: softmax_matmul
  traits: [pure, internal]
