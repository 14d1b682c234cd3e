- op: relu
  summary: Replace negative elements by 0
  operands: {x: FloatTensor}
  results: {out: Tensor}
  infer: same_as_input
  inplace: {x: out}
  traits: [pure, elementwise]

- op: relu6
  summary: Limit x to the range from 0 to 6
  operands: {x: FloatTensor}
  results: {out: Tensor}
  infer: same_as_input
  traits: [pure, elementwise]

- op: hardswish
  summary: Multiply x by relu6(x + 3) / 6
  operands: {x: FloatTensor}
  results: {out: Tensor}
  infer: same_as_input
  traits: [pure, elementwise]

- op: silu
  summary: Multiply x by its sigmoid
  operands: {x: FloatTensor}
  results: {out: Tensor}
  infer: same_as_input
  traits: [pure, elementwise]

- op: swish
  summary: Multiply x by its sigmoid, under the older name
  operands: {x: FloatTensor}
  results: {out: Tensor}
  infer: same_as_input
  traits: [pure, elementwise]

- op: sigmoid
  summary: Apply the logistic function
  operands: {x: InexactTensor}
  results: {out: Tensor}
  infer: same_as_input
  promote: float
  inplace: {x: out}
  traits: [pure, elementwise]

- op: leaky_relu
  summary: Scale the negative elements
  operands: {x: FloatTensor}
  attrs:
    negative_slope: {type: float, default: 0.02}
  results: {out: Tensor}
  infer: same_as_input
  inplace: {x: out}
  traits: [pure, elementwise]

- op: hardsigmoid
  summary: Limit slope * x + offset to the range from 0 to 1
  operands: {x: FloatTensor}
  attrs:
    slope: {type: float32, default: 0.2}
    offset: {type: float32, default: 0.5}
  results: {out: Tensor}
  infer: same_as_input
  traits: [pure, elementwise]

- op: gelu
  summary: Multiply x by the normal distribution function at x
  operands: {x: FloatTensor}
  attrs:
    approximate: {type: bool, default: false}
  results: {out: Tensor}
  infer: same_as_input
  traits: [pure, elementwise]

- op: softmax
  summary: Exponentiate and normalise along an axis
  operands: {x: FloatTensor}
  attrs:
    axis: {type: int, default: -1}
  results: {out: Tensor}
  infer: along_axis
  inplace: {x: out}
  traits: [pure]

- op: log_softmax
  summary: Take the logarithm of the softmax
  operands: {x: FloatTensor}
  attrs:
    axis: {type: int, default: -1}
  results: {out: Tensor}
  infer: along_axis
  traits: [pure]
