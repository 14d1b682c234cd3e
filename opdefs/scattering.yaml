- op: index_put
  summary: Write, or add, broadcast values where indices or masks select along the leading axes
  operands: {x: Tensor, indices: list of BitTensor, value: Tensor}
  attrs: {accumulate: {type: bool, default: false}}
  results: {out: Tensor}
  infer: index_put
  inplace: {x: out}
  traits: [pure]

- op: scatter
  summary: Replace the listed rows by the last of their updates, or by the sum of them
  operands: {x: Tensor, index: IndexTensor, updates: Tensor}
  attrs:
    overwrite: {type: bool, default: true}
  results: {out: Tensor}
  infer: scatter
  inplace: {x: out}
  traits: [pure]

- op: scatter_nd_add
  summary: Add updates to the entries whose leading coordinates are the rows of index
  operands: {x: NumericTensor, index: IndexTensor, updates: NumericTensor}
  results: {out: Tensor}
  infer: scatter_nd_add
  traits: [pure]
  api: tensor.scatter_nd_add
  doc:
    x: The tensor to start from.
    index: Integers, [..., k]. Each row holds positions along the first k axes of x.
    updates: What to add, of shape index.shape[:-1] + x.shape[k:]. Repeated rows add up.

- op: index_add
  summary: Add to the entries at the listed positions along an axis
  operands: {x: NumericTensor, index: IndexTensor, add_value: NumericTensor}
  attrs:
    axis: {type: int, default: 0}
  results: {out: Tensor}
  infer: index_add
  inplace: {x: out}
  traits: [pure]

- op: put_along_axis
  summary: Write or merge values into the elements that take_along_axis would take
  operands: {arr: Tensor, indices: IndexTensor, values: Tensor}
  attrs:
    axis: int
    reduce: {type: str, default: assign, choices: [assign, add, mul, multiply, mean, amax, amin]}
    include_self: {type: bool, default: true}
  results: {out: Tensor}
  infer: put_along_axis
  inplace: {arr: out}
  traits: [pure]

- op: fill_diagonal
  summary: Set a diagonal to a number; with wrap, that of a tall matrix starts again below
  operands: {x: Tensor}
  attrs:
    value: {type: float32, default: 0.0}
    offset: {type: int, default: 0}
    wrap: {type: bool, default: false}
  results: {out: Tensor}
  infer: triangle
  inplace: {x: out}
  traits: [pure]

- op: fill_diagonal_tensor
  summary: Replace a diagonal of two axes by the last axis of y, which for a matrix has one row
  operands: {x: Tensor, y: Tensor}
  attrs:
    offset: {type: int64, default: 0}
    dim1: {type: int, default: 0}
    dim2: {type: int, default: 1}
  results: {out: Tensor}
  infer: fill_diagonal_tensor
  inplace: {x: out}
  traits: [pure]
