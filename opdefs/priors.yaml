- op: prior_box
  summary: Lay SSD's prior boxes over each cell of a feature map, as fractions of the image
  operands: &maps {input: FloatTensor, image: Tensor}
  attrs:
    min_sizes: list of float32
    max_sizes: &numbers {type: list of float32, default: []}
    aspect_ratios: *numbers
    variances: *numbers
    flip: &enabled {type: bool, default: true}
    clip: *enabled
    step_w: &step {type: float32, default: 0.0}
    step_h: *step
    offset: &offset {type: float32, default: 0.5}
    min_max_aspect_ratios_order: &disabled {type: bool, default: false}
  results: {out: Tensor, var: Tensor}
  infer: prior_box
  no_gradient: [input, image]
  traits: [pure]

- op: legacy.density_prior_box
  summary: Lay a grid of prior boxes within each cell of a feature map, as fractions of the image
  operands: *maps
  attrs:
    variances: list of float32
    clip: *enabled
    flatten_to_2d: *disabled
    step_w: *step
    step_h: *step
    offset: *offset
    fixed_sizes: *numbers
    fixed_ratios: *numbers
    densities: {type: list of int, default: []}
  results: {boxes: Tensor, variances_out: Tensor}
  infer: density_prior_box
  no_gradient: [input, image]
  traits: [pure, internal]

- op: anchor_generator
  summary: Lay Faster R-CNN's anchors over each cell of a feature map, in pixels
  operands: {input: FloatTensor}
  attrs:
    anchor_sizes: list of float32
    aspect_ratios: list of float32
    variances: list of float32
    stride: {type: list of float32, default: [16.0, 16.0]}
    offset: *offset
  results: {anchors: Tensor, variances_out: Tensor}
  infer: anchor_generator
  no_gradient: [input]
  traits: [pure]
