- op: pool2d
  summary: Take the maximum or the average of each window; if adaptive, kernel_size is the output's
  operands: {x: FloatTensor}
  attrs:
    kernel_size: {type: list of int, mutable: size}
    strides: {type: list of int64, default: [1, 1]}
    paddings: {type: list of int64, default: [0, 0]}
    ceil_mode: {type: bool, default: false}
    exclusive: {type: bool, default: true}
    data_format: {type: str, default: NCHW, choices: [NCHW, NHWC, AnyLayout]}
    pooling_type: {type: str, choices: [max, avg]}
    global_pooling: {type: bool, default: false}
    adaptive: {type: bool, default: false}
    padding_algorithm: {type: str, default: EXPLICIT, choices: [EXPLICIT, SAME, VALID]}
  results: {out: Tensor}
  infer: pool
  traits: [pure]
