- op: conv2d
  summary: Convolve images with filters shaped [out, in / groups, height, width]
  operands: {input: FloatTensor, filter: FloatTensor}
  attrs:
    strides: &ones {type: list of int, default: [1, 1]}
    paddings: &paddings {type: list of int, default: [0, 0]}
    padding_algorithm: &algorithm {type: str, default: EXPLICIT, choices: [EXPLICIT, SAME, VALID]}
    dilations: *ones
    groups: &groups {type: int, default: 1}
    data_format: &format {type: str, default: NCHW, choices: [NCHW, NHWC, AnyLayout]}
  results: {out: Tensor}
  infer: conv
  traits: [pure]

- op: depthwise_conv2d
  summary: Convolve each channel with filters of its own
  operands: {input: FloatTensor, filter: FloatTensor}
  attrs:
    strides: *ones
    paddings: *paddings
    padding_algorithm: *algorithm
    groups: *groups
    dilations: *ones
    data_format: *format
  results: {out: Tensor}
  infer: conv
  traits: [pure]

- op: cpu.conv2d
  summary: Convolve channels-last images with filters shaped [height, width, in / groups, out]
  operands: {input: FloatTensor, filter: FloatTensor}
  attrs:
    strides: *ones
    paddings: *paddings
    padding_algorithm: *algorithm
    dilations: *ones
    groups: *groups
  results: {out: Tensor}
  infer: packed_conv
  traits: [pure, internal]

- op: conv2d_transpose
  summary: Apply the adjoint of conv2d, with filters shaped [in, out / groups, height, width]
  operands: {x: FloatTensor, filter: FloatTensor}
  attrs: &transposed
    strides: *ones
    paddings: *paddings
    output_padding: {type: list of int, default: []}
    output_size: {type: list of int, default: [], mutable: size}
    padding_algorithm: *algorithm
    groups: *groups
    dilations: *ones
    data_format: *format
  results: {out: Tensor}
  infer: conv_transpose
  traits: [pure]

- op: depthwise_conv2d_transpose
  summary: Apply the adjoint of depthwise_conv2d
  operands: {x: FloatTensor, filter: FloatTensor}
  attrs: *transposed
  results: {out: Tensor}
  infer: conv_transpose
  traits: [pure]

- op: conv3d
  summary: Convolve volumes with filters shaped [out, in / groups, depth, height, width]
  operands: {input: FloatTensor, filter: FloatTensor}
  attrs:
    strides: &ones3 {type: list of int, default: [1, 1, 1]}
    paddings: &paddings3 {type: list of int, default: [0, 0, 0]}
    padding_algorithm: *algorithm
    groups: *groups
    dilations: *ones3
    data_format: {type: str, default: NCDHW, choices: [NCDHW, NDHWC, NCHW, NHWC, AnyLayout]}
  results: {out: Tensor}
  infer: conv3d
  traits: [pure]

- op: conv3d_transpose
  summary: Apply the adjoint of conv3d
  operands: {x: FloatTensor, filter: FloatTensor}
  attrs:
    strides: *ones3
    paddings: *paddings3
    output_padding: {type: list of int, default: []}
    output_size: {type: list of int, default: []}
    padding_algorithm: *algorithm
    groups: *groups
    dilations: *ones3
    data_format: {type: str, default: NCHW, choices: [NCHW, NHWC, NCDHW, AnyLayout]}
  results: {out: Tensor}
  infer: conv3d_transpose
  traits: [pure]
