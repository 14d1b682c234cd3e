"""Resizing and rearranging images, detection, and graphs."""

import numpy as np

from tests.helpers import f32, i32, i64, normal, positive

_RANDOM = np.random.default_rng(0)
_CORNERS = positive(12, 2) * 3
ARRAYS = {
    "vol": normal(1, 2, 3, 4, 5),
    "even": normal(4, 8, 4, 6),
    "hw": i32([5, 12]),
    "factors": f32([1.5, 0.75]),
    "grid": normal(2, 3, 5, 2),
    "theta": normal(2, 2, 3),
    "columns": normal(2, 12, 6),
    "boxes": np.hstack([_CORNERS, _CORNERS + positive(12, 2, seed=1) * 3]),
    "split": i32([5, 7]),
    "offsets": normal(2, 16, 6, 8),
    "masks": positive(2, 8, 6, 8),
    "w": normal(4, 2, 2, 2),
    "head": normal(2, 14, 4, 4),
    "truths": f32(_RANDOM.uniform(0.05, 0.95, (2, 3, 4))) * f32([1, 1, 0])[:, None],
    "labels": i32([[0, 1, 0], [1, 1, 0]]),
    "scores": f32(_RANDOM.uniform(size=(2, 3, 6))),
    "ids": i64([1, 1, 3]),
    "src": i64([0, 1, 2, 0]),
    "dst": i64([1, 2, 1, 0]),
    "row": i64([3, 7, 0, 9, 1, 4, 2, 9, 3]),
    "colptr": i64([0, 2, 5, 5, 9]),
    "counts": i32([2, 3, 4]),
}
LINES = """
F.interpolate(x, [7], mode="linear"); F.interpolate(x, scale_factor=2, mode="LINEAR", align_mode=1, data_format="NWC"); F.upsample(vol, [2, 6, 7], mode="trilinear", align_corners=True)
F.interpolate(vol, scale_factor=[2, 1, 0.5], data_format="NDHWC"); F.interpolate(input=img, size=hw, mode="bicubic"); F.interpolate(img, hw.astype("int64"), data_format="nhwc")
F.interpolate(img, scale_factor=factors, mode="bilinear"); F.interpolate(img, scale_factor=d0, mode="bicubic", align_corners=True); F.interpolate(img, scale_factor=[d0, 0.7])
F.interpolate(img, None, 1.7, "bilinear", False, True); F.interpolate(img, scale_factor=factors, recompute_scale_factor=True)
F.interpolate(img, [3, 4], mode="area"); F.interpolate(img, hw, mode="area"); F.interpolate(x, [3], mode="area"); F.interpolate(img, x.shape[1:]); F.interpolate(img[:0], [2, 2])
F.interpolate(img, [3, 4], mode="bilinear", antialias=True)
nn.Upsample(scale_factor=2, mode="bicubic") <- img; nn.UpsamplingNearest2D(5) <- img; nn.UpsamplingBilinear2D(None, [2, 1.5], "NHWC") <- img
[raises] F.interpolate(img); F.interpolate(x, [3]); F.interpolate(img, [3]); F.interpolate(img, [3, 3], mode="cubic"); F.interpolate(img, scale_factor=-1.0); F.interpolate(img, [3, 3], antialias=True)
F.grid_sample(img, grid); F.grid_sample(input=img, grid=grid, mode="nearest", padding_mode="reflection", align_corners=False)
F.affine_grid(theta, [2, 1, 3, 4], False); F.affine_grid(theta, paddle.shape(img))
nn.PixelShuffle(2) <- img; nn.PixelUnshuffle(2, "NHWC") <- even; nn.ChannelShuffle(2) <- img; F.temporal_shift(even, 2, 0.2, None, "NHWC")
F.unfold(img, [2, 3], 2, [1, 0, 0, 2]); nn.Unfold(2, 2, [1, 2], 3) <- img; F.fold(input=columns, output_size=[3, 4], kernel_size=2); nn.Fold([3, 4], 2, 2, 1, 2) <- columns[..., :4]
[raises] F.pixel_shuffle(img, 3); F.channel_shuffle(img, 2.0); F.unfold(img, 2, paddings=[1, 1, 1]); F.fold(columns, 4, 2)

paddle.vision.ops.deform_conv2d(img, offsets, w, c, deformable_groups=2, groups=2, mask=masks); paddle.vision.ops.DeformConv2D(4, 2, 2, 2, 1) <- img, offsets[:, :8, :4, :5]
paddle.vision.ops.ConvNormActivation(4, 2, dilation=2) <- img; paddle.vision.ops.ConvNormActivation(4, 2, 1, norm_layer=None, activation_layer=nn.Tanh) <- img
paddle.vision.ops.PSRoIPool((2, 1), 0.5) <- img, boxes.detach(), split
paddle.vision.ops.prior_box(img, even, 2, [4], [2.0], flip=True, clip=True, steps=[1, 2])
paddle.vision.ops.box_coder(boxes, [0.1, 0.1, 0.2, 0.2], boxes[:3]); paddle.vision.ops.box_coder(boxes[:3], p, x, "decode_center_size", False)
paddle.vision.ops.yolo_box(head, labels[:, :2] + 30, [3, 4, 8, 6], 2, 0.3, 8, False, None, 1.1)
[values] paddle.vision.ops.yolo_loss(head, truths, labels, [5, 9, 14, 12, 20, 24], [1, 2], 2, 0.3, 8)  # Paddle's gradient fails without gt_score
paddle.vision.ops.yolo_loss(head, truths.detach(), labels, [5, 9, 20, 24], [1, 0], 2, 0.2, 8, scores[:, 0, :3].detach(), False, None, 1.2)  # Paddle fails if the targets want gradients
paddle.vision.ops.matrix_nms(boxes.reshape([2, 6, 4]), scores, 0.2, 0.3, 5, 4, return_index=True); paddle.vision.ops.matrix_nms(boxes.reshape([2, 6, 4]), scores, 0.2, 0.1, -1, -1, True, return_rois_num=False)
paddle.vision.ops.generate_proposals(img[:, :1, :3, :4], img[:, :, 3:6, :4] / 4, p[:2, :2] + 9, boxes.reshape([3, 4, 1, 4]), paddle.ones([3, 4, 1, 4]), 9, 4, return_rois_num=True)
paddle.vision.ops.distribute_fpn_proposals(boxes, 2, 4, 3, 3, rois_num=split)

paddle.geometric.segment_sum(m, ids); paddle.geometric.segment_mean(m[:, 0], ids.astype("int32")); paddle.geometric.segment_max(m.sign(), ids); paddle.geometric.segment_min(i[:3], ids)
paddle.geometric.send_ue_recv(m, c, src, dst, "sub", "mean", i0 + 2); paddle.geometric.send_ue_recv(m, vol[0, :, 0, :, :1].transpose([1, 0, 2]), src, dst, "mul", "max")
paddle.geometric.send_uv(m, p, src, dst, "div"); paddle.geometric.send_uv(c, d.astype("float32"), src, dst)
paddle.geometric.reindex_graph(src[:3], row, counts); paddle.geometric.reindex_heter_graph(src[:3], [row, row + 1], [counts, counts[::-1]])
paddle.geometric.sample_neighbors(row, colptr, src, 3); paddle.geometric.sample_neighbors(row, colptr, ids, 4, row * 2, True)
[types] paddle.geometric.weighted_sample_neighbors(row, colptr, paddle.ones([9]), ids, 2, row, True)
[raises] paddle.geometric.segment_sum(m, src[1:]); paddle.geometric.segment_sum(m, src); paddle.geometric.send_uv(m, m, src, dst, "pow"); paddle.geometric.send_ue_recv(m, m, src, dst)
"""
