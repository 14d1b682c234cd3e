- op: gpu.attention
  summary: Average the values, weighted by the softmax of the queries' scaled and biased products with the keys
  operands:
    query: FloatTensor
    key: FloatTensor
    value: FloatTensor
    biases: optional list of FloatTensor
  attrs:
    scale: {type: float, default: 1.0}
    is_causal: {type: bool, default: false}
  results: {out: Tensor}
  infer: attention
  traits: [pure, internal]
