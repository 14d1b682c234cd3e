- op: relu
  summary: Replace negative elements by 0
  operands: {x: FloatTensor}
  results: {out: Tensor}
  infer: same_as_input
  inplace: {x: out}
  traits: [pure, elementwise]
  api: nn.functional.relu
  doc: &floats
    x: Floats of any shape.

- op: relu6
  summary: Limit x to the range from 0 to 6
  operands: {x: FloatTensor}
  results: {out: Tensor}
  infer: same_as_input
  traits: [pure, elementwise]
  api: nn.functional.relu6
  doc: *floats

- op: hardswish
  summary: Multiply x by relu6(x + 3) / 6
  operands: {x: InexactTensor}
  results: {out: Tensor}
  infer: same_as_input
  traits: [pure, elementwise]
  api: nn.functional.hardswish
  doc: &inexact
    x: Floating-point or complex numbers, of any shape.

- op: silu
  summary: Multiply x by its sigmoid
  operands: {x: InexactTensor}
  results: {out: Tensor}
  infer: same_as_input
  inplace: {x: out}
  traits: [pure, elementwise]

- op: swish
  summary: Multiply x by its sigmoid, under the older name
  operands: {x: FloatTensor}
  results: {out: Tensor}
  infer: same_as_input
  traits: [pure, elementwise]
  api: nn.functional.swish
  doc: *floats

- op: sigmoid
  summary: Apply the logistic function
  operands: {x: InexactTensor}
  results: {out: Tensor}
  infer: same_as_input
  promote: float
  inplace: {x: out}
  traits: [pure, elementwise]
  api: tensor.sigmoid
  doc:
    x: Numbers of any shape. Integers become float32.
    out: 1 / (1 + exp(-x)), with the shape of x.

- op: leaky_relu
  summary: Scale the negative elements
  operands: {x: FloatTensor}
  attrs:
    negative_slope: {type: float, default: 0.02}
  results: {out: Tensor}
  infer: same_as_input
  inplace: {x: out}
  traits: [pure, elementwise]
  api: nn.functional.leaky_relu(x, negative_slope=0.01)
  doc:
    x: Floats of any shape.
    negative_slope: The factor for the elements below 0. The others stay as they are.

- op: hardsigmoid
  summary: Limit slope * x + offset to the range from 0 to 1
  operands: {x: FloatTensor}
  attrs:
    slope: {type: float32, default: 0.2}
    offset: {type: float32, default: 0.5}
  results: {out: Tensor}
  infer: same_as_input
  traits: [pure, elementwise]
  api: nn.functional.hardsigmoid(x, slope=0.1666667, offset=0.5)
  doc:
    x: Floats of any shape.
    slope: The steepness of the part between 0 and 1.
    offset: The result where x is 0.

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

- op: elu
  summary: Replace negative elements by alpha * (exp(x) - 1)
  operands: {x: FloatTensor}
  attrs:
    alpha: {type: float32, default: 1.0}
  results: {out: Tensor}
  infer: same_as_input
  inplace: {x: out}
  traits: [pure, elementwise]
  api: nn.functional.elu
  doc:
    x: Floats of any shape.
    alpha: The result approaches -alpha as x falls.

- op: selu
  summary: Multiply elu by scale
  operands: {x: FloatTensor}
  attrs:
    scale: {type: float32, default: 1.0507009873554805}
    alpha: {type: float32, default: 1.6732632423543772}
  results: {out: Tensor}
  infer: same_as_input
  traits: [pure, elementwise]

- op: celu
  summary: Replace negative elements by alpha * (exp(x / alpha) - 1)
  operands: {x: FloatTensor}
  attrs:
    alpha: {type: float32, default: 1.0}
  results: {out: Tensor}
  infer: same_as_input
  traits: [pure, elementwise]

- op: softplus
  summary: Take log(1 + exp(beta * x)) / beta, or x where beta * x exceeds the threshold
  operands: {x: InexactTensor}
  attrs:
    beta: {type: float, default: 1.0}
    threshold: {type: float, default: 20.0}
  results: {out: Tensor}
  infer: same_as_input
  traits: [pure, elementwise]
  api: nn.functional.softplus
  doc:
    x: Floating-point or complex numbers, of any shape.
    beta: The larger it is, the closer the result comes to relu.
    threshold: The value of beta * x above which the result is x itself, to avoid overflow.

- op: mish
  summary: Multiply x by the tanh of its softplus, whose threshold is lambda
  operands: {x: FloatTensor}
  attrs:
    lambda: {type: float32, default: 20.0}
  results: {out: Tensor}
  infer: same_as_input
  traits: [pure, elementwise]
  api: nn.functional.mish(x)
  doc:
    <<: *floats
    lambda: The value above which the softplus is x itself, to avoid overflow.

- op: softsign
  summary: Divide x by 1 + |x|
  operands: {x: InexactTensor}
  results: {out: Tensor}
  infer: same_as_input
  traits: [pure, elementwise]
  api: nn.functional.softsign
  doc: *inexact

- op: logsigmoid
  summary: Take the logarithm of the sigmoid
  operands: {x: InexactTensor}
  results: {out: Tensor}
  infer: same_as_input
  traits: [pure, elementwise]
  api: nn.functional.log_sigmoid
  doc: *inexact

- op: stanh
  summary: Take scale_b * tanh(scale_a * x)
  operands: {x: InexactTensor}
  attrs:
    scale_a: {type: float32, default: 0.67}
    scale_b: {type: float32, default: 1.7159}
  results: {out: Tensor}
  infer: same_as_input
  promote: float
  traits: [pure, elementwise]
  api: tensor.stanh
  doc:
    x: Numbers of any shape. Integers become float32.
    scale_a: The factor for x, inside the tanh.
    scale_b: The factor for the tanh, and so the limit of the result.

- op: hardtanh
  summary: Limit x to a range
  operands: {x: FloatTensor}
  attrs:
    t_min: {type: float32, default: 0.0}
    t_max: {type: float32, default: 24.0}
  results: {out: Tensor}
  infer: same_as_input
  inplace: {x: out}
  traits: [pure, elementwise]
  api: nn.functional.hardtanh(x, min=-1.0, max=1.0)
  doc:
    x: Floats of any shape.
    t_min: Smaller elements become this.
    t_max: Larger elements become this.

- op: hardshrink
  summary: Zero the elements whose magnitude is under the threshold
  operands: {x: FloatTensor}
  attrs:
    threshold: {type: float32, default: 0.5}
  results: {out: Tensor}
  infer: same_as_input
  traits: [pure, elementwise]

- op: softshrink
  summary: Move each element toward 0 by the threshold, but not past it
  operands: {x: FloatTensor}
  attrs:
    threshold: {type: float32, default: 0.5}
  results: {out: Tensor}
  infer: same_as_input
  traits: [pure, elementwise]

- op: tanh_shrink
  summary: Subtract tanh(x) from x
  operands: {x: FloatTensor}
  results: {out: Tensor}
  infer: same_as_input
  traits: [pure, elementwise]
  api: nn.functional.tanhshrink
  doc: *floats

- op: thresholded_relu
  summary: Replace the elements that do not exceed the threshold by a value
  operands: {x: FloatTensor}
  attrs:
    threshold: {type: float32, default: 1.0}
    value: {type: float32, default: 0.0}
  results: {out: Tensor}
  infer: same_as_input
  inplace: {x: out}
  traits: [pure, elementwise]
  api: nn.functional.thresholded_relu
  doc:
    x: Floats of any shape.
    threshold: Only the elements above it are kept.
    value: What replaces the other elements.

- op: rrelu
  summary: Scale each negative element by a slope drawn from a range, or in a test by its middle
  operands: {x: FloatTensor}
  attrs:
    lower: {type: float32, default: 0.125}
    upper: {type: float32, default: 0.3333333333333333}
    is_test: {type: bool, default: false}
  results: {out: Tensor, noise: Tensor}
  infer: rrelu
  intermediate: [noise]
  no_gradient: [noise]
  backward: rrelu_grad
  traits: [pure, random]

- op: rrelu_grad
  summary: Scale a gradient by the slopes that rrelu drew
  operands: {x: FloatTensor, noise: FloatTensor, out_grad: FloatTensor}
  results: {x_grad: Tensor}
  infer: same_as_input
  no_gradient: [x, noise]
  traits: [pure]

- op: swiglu
  summary: Multiply silu(x) by y; without y, the two are the halves of x's last axis
  operands: {x: FloatTensor, y: optional FloatTensor}
  results: {out: Tensor}
  infer: swiglu
  traits: [pure]
  api: nn.functional.swiglu(x, y=None)
  doc:
    x: The gate, which goes through silu. Without y, its last axis must have an even size.
    y: The values, with the shape of x. With None, they are the second half of x's last axis.
