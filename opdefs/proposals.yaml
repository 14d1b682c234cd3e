- op: generate_proposals
  summary: Decode the best anchors of each image, and drop the small and the overlapping boxes
  operands:
    scores: FloatTensor
    bbox_deltas: FloatTensor
    im_shape: FloatTensor
    anchors: FloatTensor
    variances: FloatTensor
  attrs:
    pre_nms_top_n: int
    post_nms_top_n: int
    nms_thresh: float32
    min_size: float32
    eta: float32
    pixel_offset: {type: bool, default: true}
  results: &proposals {rpn_rois: Tensor, rpn_roi_probs: Tensor, rpn_rois_num: Tensor}
  infer: generate_proposals
  no_gradient: [scores, bbox_deltas, im_shape, anchors, variances]
  traits: [pure, sized]

- op: legacy.generate_proposals
  summary: The first generate_proposals, whose min_size applies to the image before it was scaled
  operands:
    scores: FloatTensor
    bbox_deltas: FloatTensor
    im_info: FloatTensor
    anchors: FloatTensor
    variances: FloatTensor
  attrs: {pre_nms_top_n: int, post_nms_top_n: int, nms_thresh: float32, min_size: float32, eta: float32}
  results: *proposals
  infer: legacy_generate_proposals
  no_gradient: [scores, bbox_deltas, im_info, anchors, variances]
  traits: [pure, sized, internal]

- op: collect_fpn_proposals
  summary: Keep the best boxes of all levels and images together, and group them by image
  operands:
    multi_level_rois: list of FloatTensor
    multi_level_scores: list of FloatTensor
    multi_level_rois_num: optional list of IndexTensor
  attrs: {post_nms_topn: int}
  results: {fpn_rois: Tensor, rois_num: Tensor}
  infer: collect_fpn_proposals
  no_gradient: [multi_level_rois, multi_level_scores]
  traits: [pure]

- op: distribute_fpn_proposals
  summary: Send each box to the pyramid level that suits its size, and say where it went
  operands: {fpn_rois: FloatTensor, rois_num: optional IndexTensor}
  attrs: {min_level: int, max_level: int, refer_level: int, refer_scale: int, pixel_offset: bool}
  results: {multi_fpn_rois: list of Tensor, multi_level_rois_num: list of Tensor, restore_index: Tensor}
  infer: distribute_fpn_proposals
  no_gradient: [fpn_rois]
  traits: [pure, sized]
