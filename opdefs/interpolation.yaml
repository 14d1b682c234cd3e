# As in Paddle, it is interp_method that selects the method, and not the op's name.
- op: nearest_interp
  summary: Resize images or volumes by taking the nearest pixel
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
    interp_method:
      {type: str, default: bilinear, choices: [nearest, linear, bilinear, trilinear, bicubic]}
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

- op: linear_interp
  summary: Resize signals by blending the two nearest samples
  operands: *operands
  attrs: *attrs
  results: {output: Tensor}
  infer: interpolate
  traits: [pure]

- op: trilinear_interp
  summary: Resize volumes by blending the eight nearest voxels
  operands: *operands
  attrs: *attrs
  results: {output: Tensor}
  infer: interpolate
  traits: [pure]

- op: bicubic_interp
  summary: Resize images by cubic convolution over the sixteen nearest pixels
  operands: *operands
  attrs: *attrs
  results: {output: Tensor}
  infer: interpolate
  traits: [pure]

- op: interp_antialias
  summary: Resize images with a bilinear or bicubic filter that widens as they shrink
  operands: *operands
  attrs: *attrs
  results: {output: Tensor}
  infer: interpolate_antialias
  traits: [pure]

- op: legacy.interp
  summary: Resize as the ops before `_v2` did, where a scale gives the size but not the spacing
  operands: *operands
  attrs: *attrs
  results: {output: Tensor}
  infer: legacy_interpolate
  traits: [pure, internal]
