- op: nearest_interp
  summary: Resize images by taking the nearest pixel
  operands: &operands
    x: RealTensor
    out_size: optional SizeTensor
    size_tensor: optional list of SizeTensor
    scale_tensor: optional SizeTensor
  attrs: &attrs
    data_format: {type: str, default: NCHW, choices: [NCHW, NHWC]}
    out_d: {type: int, default: 0}
    out_h: {type: int, default: 0}
    out_w: {type: int, default: 0}
    scale: {type: list of float, default: []}
    interp_method: {type: str, default: bilinear}
    align_corners: {type: bool, default: true}
    align_mode: {type: int, default: 1, choices: [0, 1]}
  results: {output: Tensor}
  infer: interpolate
  traits: [pure]

- op: bilinear_interp
  summary: Resize images by blending the four nearest pixels
  operands: *operands
  attrs: *attrs
  results: {output: Tensor}
  infer: interpolate
  traits: [pure]
