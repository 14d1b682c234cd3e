- op: box_coder
  summary: Turn boxes into offsets from prior boxes, or offsets back into boxes
  operands: {prior_box: FloatTensor, prior_box_var: optional FloatTensor, target_box: FloatTensor}
  attrs:
    code_type: {type: str, default: encode_center_size, choices: [encode_center_size, decode_center_size]}
    box_normalized: &normalized {type: bool, default: true}
    axis: {type: int, default: 0, choices: [0, 1]}
    variance: {type: list of float32, default: []}
  results: {output_box: Tensor}
  infer: box_coder
  no_gradient: [prior_box, prior_box_var, target_box]
  traits: [pure]

- op: box_clip
  summary: Clip one image's boxes to the size that it had before it was scaled
  operands: {input: FloatTensor, im_info: FloatTensor}
  results: {output: Tensor}
  infer: box_clip
  no_gradient: [input, im_info]
  traits: [pure]

- op: legacy.box_clip
  summary: Clip each image's boxes to the size that it had before it was scaled
  operands: {input: FloatTensor, im_info: FloatTensor, lengths: optional IndexTensor}
  results: {output: Tensor}
  infer: box_clip
  no_gradient: [input, im_info]
  traits: [pure, internal]

- op: legacy.iou_similarity
  summary: Give the intersection over union of each box of x with each box of y
  operands: {x: FloatTensor, y: FloatTensor}
  attrs: {box_normalized: *normalized}
  results: {out: Tensor}
  infer: iou_similarity
  no_gradient: [x, y]
  traits: [pure, internal]

- op: yolo_box
  summary: Decode a YOLO head into boxes and class scores
  operands: {x: FloatTensor, img_size: IndexTensor}
  attrs:
    anchors: {type: list of int, default: []}
    class_num: {type: int, default: 1}
    conf_thresh: {type: float32, default: 0.01}
    downsample_ratio: {type: int, default: 32}
    clip_bbox: {type: bool, default: true}
    scale_x_y: {type: float32, default: 1.0}
    iou_aware: {type: bool, default: false}
    iou_aware_factor: {type: float32, default: 0.5}
  results: {boxes: Tensor, scores: Tensor}
  infer: yolo_box
  no_gradient: [x]
  traits: [pure]

- op: yolo_loss
  summary: Give YOLOv3's loss for each image, with each cell's target and each true box's anchor
  operands: {x: FloatTensor, gt_box: FloatTensor, gt_label: IndexTensor, gt_score: optional FloatTensor}
  attrs:
    anchors: {type: list of int, default: []}
    anchor_mask: {type: list of int, default: []}
    class_num: {type: int, default: 1}
    ignore_thresh: {type: float32, default: 0.7}
    downsample_ratio: {type: int, default: 32}
    use_label_smooth: {type: bool, default: true}
    scale_x_y: {type: float32, default: 1.0}
  results: {loss: Tensor, objectness_mask: Tensor, gt_match_mask: Tensor}
  infer: yolo_loss
  intermediate: [objectness_mask, gt_match_mask]
  no_gradient: [gt_box, gt_score, objectness_mask, gt_match_mask]
  traits: [pure]

- op: psroi_pool
  summary: Average over a grid of bins in each box, each bin reading channels of its own
  operands: {x: FloatTensor, boxes: FloatTensor, boxes_num: optional IndexTensor}
  attrs:
    pooled_height: &one {type: int, default: 1}
    pooled_width: *one
    output_channels: *one
    spatial_scale: {type: float32, default: 1.0}
  results: {out: Tensor}
  infer: psroi_pool
  no_gradient: [boxes]
  traits: [pure]
