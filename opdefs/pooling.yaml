- op: pool2d
  summary: Take the maximum or the average of each window; if adaptive, kernel_size is the output's
  operands: {x: FloatTensor}
  attrs: &pool
    kernel_size: {type: list of int, mutable: size}
    strides: {type: list of int64, default: [1, 1]}
    paddings: {type: list of int64, default: [0, 0]}
    ceil_mode: &off {type: bool, default: false}
    exclusive: {type: bool, default: true}
    data_format: {type: str, default: NCHW, choices: [NCHW, NHWC, AnyLayout]}
    pooling_type: {type: str, choices: [max, avg]}
    global_pooling: *off
    adaptive: *off
    padding_algorithm: {type: str, default: EXPLICIT, choices: [EXPLICIT, SAME, VALID]}
  results: {out: Tensor}
  infer: pool
  traits: [pure]

- op: pool3d
  summary: Pool volumes as pool2d does images
  operands: {x: FloatTensor}
  attrs:
    <<: *pool
    kernel_size: list of int64
    strides: {type: list of int64, default: [1, 1, 1]}
    paddings: {type: list of int64, default: [0, 0, 0]}
    data_format: {type: str, default: NCDHW, choices: [NCDHW, NDHWC, AnyLayout]}
  results: {out: Tensor}
  infer: pool3d
  traits: [pure]

- op: lp_pool2d
  summary: Take the root of the sum of each window's powers, of degree norm_type
  operands: {x: FloatTensor}
  attrs:
    <<: *pool
    kernel_size: list of size
    pooling_type: {type: str, default: lp, choices: [lp]}
    norm_type: {type: float32, default: 0.0}
  results: {out: Tensor}
  infer: lp_pool
  traits: [pure]

- op: max_pool2d_with_index
  summary: Take each window's first maximum, and its position in the flattened image
  operands: {x: FloatTensor}
  attrs: &with_index
    kernel_size: list of int
    strides: {type: list of int, default: [1, 1]}
    paddings: {type: list of int, default: [0, 0]}
    global_pooling: *off
    adaptive: *off
    ceil_mode: *off
  results: {out: Tensor, mask: Tensor}
  infer: pool_with_index
  no_gradient: [mask]
  traits: [pure]

- op: max_pool3d_with_index
  summary: Take each window's first maximum, and its position in the flattened volume
  operands: {x: FloatTensor}
  attrs:
    <<: *with_index
    strides: &ones {type: list of int, default: [1, 1, 1]}
    paddings: &zeros {type: list of int, default: [0, 0, 0]}
  results: {out: Tensor, mask: Tensor}
  infer: pool3d_with_index
  no_gradient: [mask]
  traits: [pure]

- op: unpool
  summary: Put each element at its index in an image of zeros, whose size is output_size
  operands: {x: RealTensor, indices: IndexTensor}
  attrs:
    ksize: list of int
    strides: list of int
    padding: list of int
    output_size: {type: list of int, mutable: size}
    data_format: {type: str, default: NCHW, choices: [NCHW]}
  results: {out: Tensor}
  infer: unpool
  no_gradient: [indices]
  traits: [pure]

- op: unpool3d
  summary: Put each element at its index in a volume of zeros
  operands: {x: RealTensor, indices: IndexTensor}
  attrs:
    ksize: list of int
    strides: *ones
    paddings: *zeros
    output_size: *zeros
    data_format: {type: str, default: NCDHW, choices: [NCDHW]}
  results: {out: Tensor}
  infer: unpool3d
  no_gradient: [indices]
  traits: [pure]

- op: fractional_max_pool2d
  summary: Take the maxima of uneven bins, shifted by random_u or, if that is 0, by a random number
  operands: {x: FloatTensor}
  attrs: &fractional
    output_size: list of int
    kernel_size: {type: list of int, default: [0, 0]}
    random_u: {type: float32, default: 0.0}
    return_mask: {type: bool, default: true}
  results: {out: Tensor, mask: Tensor}
  infer: fractional_pool
  no_gradient: [mask]
  backward: fractional_max_pool2d_grad
  traits: [pure, random]

- op: fractional_max_pool3d
  summary: Pool volumes as fractional_max_pool2d does images
  operands: {x: FloatTensor}
  attrs:
    <<: *fractional
    kernel_size: *zeros
  results: {out: Tensor, mask: Tensor}
  infer: fractional_pool3d
  no_gradient: [mask]
  backward: fractional_max_pool3d_grad
  traits: [pure, random]

- &fractional_grad
  op: fractional_max_pool2d_grad
  summary: Send each bin's gradient to the element where its maximum was found
  operands: {x: FloatTensor, mask: IndexTensor, out_grad: FloatTensor}
  results: {x_grad: Tensor}
  infer: same_as_input
  no_gradient: [x]
  traits: [pure]

- <<: *fractional_grad
  op: fractional_max_pool3d_grad
