- op: matmul
  summary: Multiply matrices, broadcasting over leading axes
  operands: {x: NumericTensor, y: NumericTensor}
  attrs:
    transpose_x: {type: bool, default: false}
    transpose_y: {type: bool, default: false}
  results: {out: Tensor}
  infer: matmul
  traits: [pure]
