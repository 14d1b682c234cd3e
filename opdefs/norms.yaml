- op: p_norm
  summary: Take the vector norm of order porder along an axis, or of all elements if asvector
  operands: {x: FloatTensor}
  attrs:
    porder: {type: float32, default: 2.0}
    axis: {type: int, default: -1}
    epsilon: {type: float32, default: 1.0e-12}
    keepdim: {type: bool, default: false}
    asvector: {type: bool, default: false}
  results: {out: Tensor}
  infer: p_norm
  traits: [pure]

- op: frobenius_norm
  summary: Take the root of the sum of squares along axes
  operands: {x: FloatTensor}
  attrs:
    axis: {type: list of int, default: [], mutable: static}
    keep_dim: {type: bool, default: false}
    reduce_all: {type: bool, default: false}
  results: {out: Tensor}
  infer: frobenius_norm
  traits: [pure]

- op: squared_l2_norm
  summary: Add up the squares of all elements, as a vector of one element
  operands: {x: FloatTensor}
  results: {out: Tensor}
  infer: squared_l2_norm
  traits: [pure]

- op: dist
  summary: Take the norm of order p of all the elements of x - y
  operands: {x: FloatTensor, y: FloatTensor}
  attrs:
    p: {type: float32, default: 2.0}
  results: {out: Tensor}
  infer: dist
  api: tensor.dist
  doc:
    x: Floats of any shape.
    y: Floats that broadcast with x.
    p: The order. 0 counts the differences, inf takes the largest and -inf the smallest.
    out: A 0-D tensor.
  traits: [pure]

- op: renorm
  summary: Scale down the slices along an axis whose norm of order p exceeds max_norm
  operands: {x: FloatTensor}
  attrs: {p: float32, axis: int, max_norm: float32}
  results: {out: Tensor}
  infer: renorm
  inplace: {x: out}
  api: tensor.renorm
  doc:
    x: Floats, with one slice for each position along the axis.
    p: The order of the norm, which is taken over all the other axes.
    axis: The axis that numbers the slices.
    max_norm: The norm that larger slices are scaled to. The others stay as they are.
  traits: [pure]

- op: norm
  summary: Divide by the root of epsilon plus the sum of squares along an axis
  operands: {x: FloatTensor}
  attrs:
    axis: int
    epsilon: {type: float32, default: 1.0e-10}
    is_test: {type: bool, default: false}
  results: {out: Tensor, norm: Tensor}
  infer: norm
  no_gradient: [norm]
  traits: [pure]
