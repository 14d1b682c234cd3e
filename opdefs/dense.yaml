- op: bilinear
  summary: Multiply each matrix of the weight by a row on either side, and add the bias
  operands: {x: FloatTensor, y: FloatTensor, weight: FloatTensor, bias: optional FloatTensor}
  results: {out: Tensor}
  infer: bilinear
  traits: [pure]
  api: nn.functional.bilinear(x1, x2, weight, bias=None)
  doc:
    x: The first rows, [batch, in1].
    y: The second rows, [batch, in2].
    weight: A matrix for each output feature, [out, in1, in2].
    bias: What is added to each row of the result, [1, out], or None.
    out: One row for each pair, [batch, out].

- op: embedding_with_scaled_gradient
  summary: Look up rows of a table, giving each row the mean of its gradients and not their sum
  operands: {x: IndexTensor, weight: FloatTensor}
  attrs:
    padding_idx: {type: int64, default: -1}
  results: {out: Tensor}
  infer: embedding
  traits: [pure]

- op: hsigmoid_loss
  summary: Add up the logistic losses of the turns on each label's path through a binary tree
  operands:
    x: FloatTensor
    label: IndexTensor
    w: FloatTensor
    bias: optional FloatTensor
    path: optional IndexTensor
    code: optional IndexTensor
  attrs:
    num_classes: int
    is_sparse: {type: bool, default: false}
  results: {out: Tensor, pre_out: Tensor, w_out: Tensor}
  infer: hsigmoid_loss
  no_gradient: [pre_out, w_out]
  traits: [pure]

- op: linear_v2
  summary: Multiply by a matrix and add a bias; Paddle's GPU builds save `nn.Linear` as this
  operands: {input: FloatTensor, weight: FloatTensor, bias: FloatTensor}
  attrs:
    transpose_weight: {type: bool, default: false}
  results: {out: Tensor}
  infer: linear
  traits: [pure]
