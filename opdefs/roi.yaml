- op: roi_align
  summary: Average bilinear samples over a grid of bins in each box
  operands: {x: FloatTensor, boxes: FloatTensor, boxes_num: optional IndexTensor}
  attrs:
    pooled_height: &bins {type: int, default: 1}
    pooled_width: *bins
    spatial_scale: &scale {type: float32, default: 1.0}
    sampling_ratio: {type: int, default: -1}
    aligned: {type: bool, default: false}
  results: {out: Tensor}
  infer: roi_align
  no_gradient: [boxes]
  traits: [pure]

- op: roi_pool
  summary: Take the maximum over a grid of bins in each box, and note where it lies
  operands: {x: FloatTensor, boxes: FloatTensor, boxes_num: optional IndexTensor}
  attrs: &pooling {pooled_height: *bins, pooled_width: *bins, spatial_scale: *scale}
  results: {out: Tensor, arg_max: Tensor}
  infer: roi_pool
  intermediate: [arg_max]
  no_gradient: [boxes]
  backward: roi_pool_grad
  traits: [pure]

- op: roi_pool_grad
  summary: Send each bin's gradient to the element where roi_pool found its maximum
  operands:
    x: FloatTensor
    boxes: FloatTensor
    boxes_num: optional IndexTensor
    arg_max: IndexTensor
    out_grad: FloatTensor
  attrs: *pooling
  results: {x_grad: Tensor}
  infer: same_as_input
  no_gradient: [x, boxes]
  traits: [pure]
