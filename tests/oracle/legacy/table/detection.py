import numpy as np

from tests.oracle.legacy.case import Lod, case, f32, i32, in_paddle2, real, unit


def boxes(*shape, size=8.0):
    corners = unit(*shape, 2) * size / 2
    return np.concatenate([corners, corners + real(*shape, 2, low=size / 4, high=size / 2)], -1)


MAPS, IMAGE, BOXES = real(2, 8, 8, 8), real(2, 3, 16, 24), boxes(5)
FEATURES, SIZES, INFO = real(2, 1, 2, 3), i32((20, 30), (40, 20)), f32((7, 6, 1), (12, 14, 2))
VARIANCES = [0.1, 0.1, 0.2, 0.2]
LIMITS = {"score_threshold": 0.3, "nms_top_k": 5, "keep_top_k": 6}
CANDIDATES = {"BBoxes": boxes(2, 6), "Scores": unit(2, 3, 6), **LIMITS}
PER_CLASS = {"BBoxes": Lod(boxes(5, 3), [2, 3]), "Scores": Lod(unit(5, 3), [2, 3]), **LIMITS}
NOTHING = LIMITS | {"BBoxes": boxes(1, 6), "Scores": unit(1, 3, 6) / 4}
TUNED = {"background_label": -1, "nms_threshold": 0.6, "nms_eta": 0.7, "normalized": False}
NMS2, NMS3 = "multiclass_nms2 Out Index", "multiclass_nms3 Out Index NmsRoisNum"
STEPS = {"step_w": 5.0, "step_h": 6.0, "offset": 0.2, "clip": False}
PRIORS = {"Input": FEATURES, "Image": IMAGE, "variances": VARIANCES}
DENSE = {**PRIORS, "fixed_sizes": [4.0, 8.0], "fixed_ratios": [1.0, 2.0], "densities": [2, 1]}
ANCHORS = {
    "Input": FEATURES,
    "anchor_sizes": [8.0, 16.0],
    "aspect_ratios": [0.5, 1.0],
    "variances": VARIANCES,
}
YOLO = {"ImgSize": SIZES, "anchors": [10, 13, 16, 30]}
PROPOSALS = {
    "Scores": unit(2, 2, 2, 3),
    "BboxDeltas": real(2, 8, 2, 3) / 4,
    "Anchors": boxes(2, 3, 2),
    "Variances": unit(2, 3, 2, 4),
}
PROPOSALS |= {
    "pre_nms_topN": 10,
    "post_nms_topN": 4,
    "nms_thresh": 0.5,
    "min_size": 1.0,
    "eta": 1.0,
}
PROPOSED = "RpnRois RpnRoiProbs RpnRoisNum"
LEVELS = {"min_level": 2, "max_level": 4, "refer_level": 3, "refer_scale": 4}
SPREAD = f32((0, 0, 1, 1), (0, 0, 9, 9), (0, 0, 3.5, 3.5), (1, 1, 6, 5), (0, 0, 2, 1))
LEVEL_BOXES, LEVEL_SCORES = [BOXES, boxes(3)], [unit(5, 1), unit(3, 1)]
LEVEL_COUNTS = [[2, 3], [2, 1]]

CASES = [
    case(
        "roi_align",
        X=MAPS,
        ROIs=BOXES,
        RoisNum=i32(2, 3),
        pooled_height=2,
        sampling_ratio=2,
        aligned=True,
    ),
    case("nms KeepBoxesIdxs", Boxes=BOXES),
    case("nms KeepBoxesIdxs", Boxes=BOXES, iou_threshold=0.1),
    *(
        case(op, **options)
        for op in ("multiclass_nms", NMS3)
        for options in (CANDIDATES, CANDIDATES | TUNED)
    ),
    case(NMS3, **NOTHING),
    case(NMS3, BBoxes=boxes(5, 3), Scores=unit(5, 3), RoisNum=i32(2, 3), **LIMITS),
    *in_paddle2(
        *(
            case(NMS2, **options)
            for options in (CANDIDATES, CANDIDATES | TUNED, PER_CLASS, NOTHING)
        ),
        *(case("multiclass_nms", **options) for options in (PER_CLASS, NOTHING)),
    ),
    case("matrix_nms Out Index RoisNum", **CANDIDATES),
    case(
        "matrix_nms Out Index RoisNum",
        **CANDIDATES,
        post_threshold=0.4,
        use_gaussian=True,
        gaussian_sigma=1.0,
        background_label=-1,
        normalized=False,
    ),
    case("prior_box Boxes Variances", **PRIORS, min_sizes=[4.0], aspect_ratios=[2.0]),
    case(
        "prior_box Boxes Variances",
        **PRIORS,
        **STEPS,
        min_sizes=[4.0],
        max_sizes=[9.0],
        aspect_ratios=[2.0],
        flip=False,
        min_max_aspect_ratios_order=True,
    ),
    case("density_prior_box Boxes Variances", **DENSE).in_paddle2(),
    case("density_prior_box Boxes Variances", **DENSE, **STEPS, flatten_to_2d=True).in_paddle2(),
    case("anchor_generator Anchors Variances", **ANCHORS),
    case("anchor_generator Anchors Variances", **ANCHORS, stride=[4.0, 8.0], offset=0.2),
    case("yolo_box Boxes Scores", X=real(2, 12, 2, 2), **YOLO),
    case(
        "yolo_box Boxes Scores",
        X=real(2, 16, 2, 2),
        **YOLO,
        class_num=2,
        conf_thresh=0.4,
        downsample_ratio=8,
        clip_bbox=False,
        scale_x_y=1.1,
        iou_aware=True,
        iou_aware_factor=0.3,
    ),
    case("box_coder OutputBox", TargetBox=boxes(3), PriorBox=BOXES, PriorBoxVar=unit(5, 4)),
    case(
        "box_coder OutputBox",
        TargetBox=real(5, 2, 4),
        PriorBox=BOXES,
        code_type="decode_center_size",
        box_normalized=False,
        axis=1,
        variance=VARIANCES,
    ),
    *in_paddle2(
        case("iou_similarity", X=BOXES, Y=boxes(3)),
        case("iou_similarity", X=Lod(BOXES, [2, 3]), Y=boxes(3), box_normalized=False),
        case("box_clip Output", Input=Lod(BOXES, [2, 3]), ImInfo=INFO),
        case("box_clip Output", Input=Lod(boxes(5, 2), [2, 3]), ImInfo=INFO),
        case(f"generate_proposals {PROPOSED}", **PROPOSALS, ImInfo=INFO),
        case(
            "collect_fpn_proposals FpnRois",
            MultiLevelRois=list(map(Lod, LEVEL_BOXES, LEVEL_COUNTS)),
            MultiLevelScores=list(map(Lod, LEVEL_SCORES, LEVEL_COUNTS)),
            post_nms_topN=5,
        ),
        case(
            "distribute_fpn_proposals MultiFpnRois*3 RestoreIndex",
            FpnRois=Lod(SPREAD, [2, 3]),
            **LEVELS,
        ),
    ),
    case(f"generate_proposals_v2 {PROPOSED}", **PROPOSALS, ImShape=INFO[:, :2]),
    case(f"generate_proposals_v2 {PROPOSED}", **PROPOSALS, ImShape=INFO[:, :2], pixel_offset=False),
    case(
        "collect_fpn_proposals FpnRois RoisNum",
        MultiLevelRois=LEVEL_BOXES,
        MultiLevelScores=LEVEL_SCORES,
        MultiLevelRoIsNum=list(np.int32(LEVEL_COUNTS)),
        post_nms_topN=5,
    ),
    case(
        "distribute_fpn_proposals MultiFpnRois*3 RestoreIndex MultiLevelRoIsNum*3",
        FpnRois=SPREAD,
        RoisNum=i32(2, 3),
        **LEVELS,
        pixel_offset=False,
    ),
]
for op in ("roi_align", "roi_pool Out Argmax", "psroi_pool"):
    whole, quarter = ({"output_channels": n} if op == "psroi_pool" else {} for n in (8, 2))
    pooled = {"pooled_height": 2, "pooled_width": 2, "spatial_scale": 0.8}
    CASES += [
        case(op, X=MAPS, ROIs=Lod(BOXES, [2, 3]), **whole).in_paddle2(),
        case(op, X=MAPS, ROIs=BOXES, RoisNum=i32(4, 1), **pooled, **quarter),
    ]
