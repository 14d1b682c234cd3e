- op: grid_sample
  summary: Read images or volumes at the grid's points, whose x, y and z run from -1 to 1
  operands: {x: FloatTensor, grid: FloatTensor}
  attrs:
    mode: {type: str, default: bilinear, choices: [bilinear, nearest]}
    padding_mode: {type: str, default: zeros, choices: [zeros, border, reflection]}
    align_corners: {type: bool, default: true}
  results: {out: Tensor}
  infer: grid_sample
  api: nn.functional.grid_sample
  traits: [pure]

- op: affine_grid
  summary: Map the pixels of images or volumes of output_shape through matrices, for grid_sample
  operands: {input: FloatTensor}
  attrs:
    output_shape: {type: list of int, default: [], mutable: size}
    align_corners: {type: bool, default: true}
  results: {output: Tensor}
  infer: affine_grid
  api: nn.functional.affine_grid(theta, out_shape, align_corners=True)
  traits: [pure]

- op: deformable_conv
  summary: Convolve with each tap moved by an offset in y and x, and weighed by the mask
  operands: {x: FloatTensor, offset: FloatTensor, filter: FloatTensor, mask: optional FloatTensor}
  attrs:
    strides: {type: list of int, default: [1, 1]}
    paddings: {type: list of int, default: [0, 0]}
    dilations: {type: list of int, default: [1, 1]}
    deformable_groups: {type: int, default: 1}
    groups: {type: int, default: 1}
    im2col_step: {type: int, default: 64}
  results: {out: Tensor}
  infer: deformable_conv
  traits: [pure]
