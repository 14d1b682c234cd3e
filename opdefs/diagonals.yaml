- op: tril
  summary: Zero the elements above a diagonal of the last two axes
  operands: {x: Tensor}
  attrs:
    diagonal: {type: int, default: 0}
  results: {out: Tensor}
  infer: triangle
  inplace: {x: out}
  traits: [pure]
  api: tensor.tril
  doc: &triangle
    x: Matrices, [..., rows, columns].
    diagonal: The last diagonal to keep. 0 is the main one, and positive ones lie above it.

- op: triu
  summary: Zero the elements below a diagonal of the last two axes
  operands: {x: Tensor}
  attrs:
    diagonal: {type: int, default: 0}
  results: {out: Tensor}
  infer: triangle
  inplace: {x: out}
  traits: [pure]
  api: tensor.triu
  doc: *triangle

- op: eye
  summary: Make a matrix with ones on its diagonal; -1 columns make it square
  attrs:
    num_rows: {type: int, mutable: size}
    num_columns: {type: int, default: -1, mutable: size}
    dtype: {type: dtype, default: float32}
    place: {type: place, default: null}
  results: {out: Tensor}
  infer: eye
  traits: [pure]

- op: diagonal
  summary: Take a diagonal of two axes as the last axis
  operands: {x: Tensor}
  attrs:
    offset: {type: int, default: 0}
    axis1: {type: int, default: 0}
    axis2: {type: int, default: 1}
  results: {out: Tensor}
  infer: diagonal
  traits: [pure, view]

- op: trace
  summary: Add up a diagonal of two axes
  operands: {x: NumericTensor}
  attrs:
    offset: {type: int, default: 0}
    axis1: {type: int, default: 0}
    axis2: {type: int, default: 1}
  results: {out: Tensor}
  infer: trace
  api: tensor.trace
  doc:
    x: A tensor of rank 2 or more.
    offset: &offset Which diagonal. 0 is the main one, and positive ones lie above it.
    axis1: The axis that counts as the rows.
    axis2: The axis that counts as the columns.
    out: The shape of x without those two axes.
  traits: [pure]

- op: diag
  summary: Put a vector on a diagonal of a new matrix, or take a diagonal of a matrix
  operands: {x: Tensor}
  attrs:
    offset: {type: int, default: 0}
    padding_value: {type: float32, default: 0.0}
  results: {out: Tensor}
  infer: diag
  traits: [pure]
  api: tensor.diag(x, offset=0, padding_value=0)
  doc:
    x: A vector or a matrix.
    offset: *offset
    padding_value: For a vector, what fills the rest of the matrix.
    out: For a vector of n elements, a square matrix of side n + |offset|. Otherwise a vector.

- op: diag_embed
  summary: Put the last axis on a diagonal of two new axes, with zeros elsewhere
  operands: {input: Tensor}
  attrs:
    offset: {type: int, default: 0}
    dim1: {type: int, default: -2}
    dim2: {type: int, default: -1}
  results: {out: Tensor}
  infer: diag_embed
  traits: [pure]
  api: tensor.diag_embed
  doc:
    input: The diagonals, [..., n].
    offset: *offset
    dim1: The axis of the result that counts as the rows.
    dim2: The axis of the result that counts as the columns.
    out: A tensor with one more axis. dim1 and dim2 have the size n + |offset|.

- op: tril_indices
  summary: List the rows and the columns of a matrix's elements on and below a diagonal
  attrs:
    rows: int
    cols: int
    offset: int
    dtype: &index {type: dtype, choices: [int32, int64]}
    place: {type: place, default: null}
  results: {out: Tensor}
  infer: tril_indices
  traits: [pure]

- op: triu_indices
  summary: List the rows and the columns of a matrix's elements on and above a diagonal
  attrs:
    row: int
    col: int
    offset: int
    dtype: *index
    place: {type: place, default: null}
  results: {out: Tensor}
  infer: triu_indices
  traits: [pure]
