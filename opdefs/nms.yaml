- op: multiclass_nms3
  summary: Suppress overlapping boxes within each class, and list the rest as label, score and box
  operands: &operands {bboxes: FloatTensor, scores: FloatTensor, rois_num: optional IndexTensor}
  attrs: &attrs
    score_threshold: float32
    nms_top_k: int
    keep_top_k: int
    nms_threshold: {type: float32, default: 0.3}
    normalized: &normalized {type: bool, default: true}
    nms_eta: {type: float32, default: 1.0}
    background_label: &background {type: int, default: 0}
  results: {out: Tensor, index: Tensor, nms_rois_num: Tensor}
  infer: detections
  no_gradient: [bboxes, scores]
  traits: [pure, sized]

- op: legacy.multiclass_nms
  summary: The first multiclass_nms, which gives [[-1]] when it detects nothing
  operands: *operands
  attrs: *attrs
  results: {out: Tensor, lengths: Tensor}
  infer: legacy_multiclass_nms
  no_gradient: [bboxes, scores]
  traits: [pure, sized, internal]

- op: matrix_nms
  summary: Lower the scores of overlapping boxes within each class, and list the best detections
  operands: {bboxes: FloatTensor, scores: FloatTensor}
  attrs:
    score_threshold: float32
    nms_top_k: int
    keep_top_k: int
    post_threshold: {type: float32, default: 0.0}
    use_gaussian: {type: bool, default: false}
    gaussian_sigma: {type: float32, default: 2.0}
    background_label: *background
    normalized: *normalized
  results: {out: Tensor, index: Tensor, roisnum: Tensor}
  infer: matrix_nms
  no_gradient: [bboxes, scores]
  traits: [pure, sized]
