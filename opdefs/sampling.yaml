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
  doc:
    x: Images, [batch, channels, height, width], or volumes, with a depth before the height.
    grid: The points, [batch, out_height, out_width, 2] as (x, y), or for volumes [batch, out_depth,
      out_height, out_width, 3] as (x, y, z).
    mode: How to read between pixels, "bilinear" or "nearest".
    padding_mode: What lies outside the image, "zeros", "border" or "reflection".
    align_corners: &corners Whether -1 and 1 are the centres of the corner pixels, not their outer
      edges.
    out: The samples, [batch, channels, *grid.shape[1:-1]].
  traits: [pure]

- op: affine_grid
  summary: Map the pixels of images or volumes through affine matrices, for grid_sample
  operands: {input: FloatTensor}
  attrs:
    output_shape: {type: list of int, default: [], mutable: size}
    align_corners: {type: bool, default: true}
  results: {output: Tensor}
  infer: affine_grid
  api: nn.functional.affine_grid(theta, out_shape, align_corners=True)
  doc:
    input: Affine matrices, [batch, 2, 3] for images or [batch, 3, 4] for volumes.
    output_shape: The sizes [batch, channels, height, width], with a depth before the height for
      volumes.
    align_corners: *corners
    output: A grid, [batch, height, width, 2] or [batch, depth, height, width, 3].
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
