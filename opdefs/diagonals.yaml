- op: tril
  summary: Zero the elements above a diagonal of the last two axes
  operands: {x: Tensor}
  attrs:
    diagonal: {type: int, default: 0}
  results: {out: Tensor}
  infer: triangle
  inplace: {x: out}
  traits: [pure]

- op: triu
  summary: Zero the elements below a diagonal of the last two axes
  operands: {x: Tensor}
  attrs:
    diagonal: {type: int, default: 0}
  results: {out: Tensor}
  infer: triangle
  inplace: {x: out}
  traits: [pure]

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
  traits: [pure]

- op: trace
  summary: Add up a diagonal of two axes
  operands: {x: NumericTensor}
  attrs:
    offset: {type: int, default: 0}
    axis1: {type: int, default: 0}
    axis2: {type: int, default: 1}
  results: {out: Tensor}
  infer: trace
  api: [tensor.trace]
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
