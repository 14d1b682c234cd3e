"""Rows for convolution, pooling, normalisation, resizing and the RoI ops."""

from functools import partial

import numpy as np

from pirjax.testing import OpCase as Row
from tests.compiler.ops.table import references as ref
from tests.helpers import f32, i32, i64, normal, positive

IMAGES, FILTER = normal(2, 4, 5, 7), normal(6, 4, 3, 3) / 4
VOLUMES = normal(1, 2, 2, 3, 4)
MAPS = normal(3, 2, 9, 12)
# Inside, across the border, thinner than a pixel, a point, outside, and larger than the map.
BOXES = f32(
    [
        [1.3, 2.1, 9.4, 7.7],
        [-3.2, 4.4, 4.9, 12.3],
        [5.2, 3.1, 5.6, 8.2],
        [4.2, 4.2, 4.2, 4.2],
        [20, 20, 30, 30],
        [-9.1, -7.3, 31.2, 22.9],
    ]
)
COUNTS = i32([2, 0, 4])
INVERTED = f32([[7.2, 1.3, 2.1, 6.4], [8.3, 7.1, 1.2, 2.4]])
STATISTICS = [normal(4), positive(4), normal(4, seed=1), normal(4, seed=2)]


def channels_last(reference):
    return lambda x, *rest: reference(x.transpose(0, 3, 1, 2), *rest).transpose(0, 2, 3, 1)


def pool(kind, kernel, reference, label, **attrs):
    return Row(
        "pool2d",
        [IMAGES],
        {"pooling_type": kind, "kernel_size": kernel, **attrs},
        reference,
        label=label,
    )


def windows(reduce, rows, columns):
    return partial(ref.pool, reduce, rows=rows, columns=columns)


def padded_average(x):
    """Kernel 3, stride 2, padding 1 and ceil_mode on 5×7, counting the padding."""
    x = np.pad(x, [(0, 0), (0, 0), (1, 1), (1, 1)])
    return ref.pool(np.mean, x, [(i, i + 3) for i in (0, 2, 4)], [(i, i + 3) for i in (0, 2, 4, 6)])


def resizing(method, **attrs):
    return {"interp_method": method, "align_corners": False, "align_mode": 0, **attrs}


def resize(op, rows, columns, label, sizes=(), **attrs):
    return Row(
        f"{op}_interp",
        [IMAGES, *sizes],
        resizing(op, **{"out_h": -1, "out_w": -1, **attrs}),
        lambda x, *_: ref.resize(x, rows, columns),
        label=label,
    )


def standardized(x):
    return ref.normalize(x, x.mean(-1, keepdims=True), x.var(-1, keepdims=True))


def training_batch_norm(x, mean, variance, scale, bias):
    centre, spread = x.mean((0, 2, 3)), x.var((0, 2, 3))
    out = ref.normalize(x, *(v[:, None, None] for v in (centre, spread, scale, bias)))
    return (
        out,
        0.9 * mean + 0.1 * centre,
        0.9 * variance + 0.1 * spread,
        centre,
        (spread + 1e-5) ** -0.5,
    )


def roi_align(
    label, boxes=BOXES, counts=COUNTS, maps=MAPS, bins=(2, 3), scale=1.0, ratio=-1, aligned=False
):
    attrs = {"pooled_height": bins[0], "pooled_width": bins[1], "spatial_scale": scale}
    attrs |= {"sampling_ratio": ratio, "aligned": aligned}
    reference = partial(ref.roi_align, bins=bins, scale=scale, ratio=ratio, aligned=aligned)
    return Row("roi_align", [maps, boxes, counts], attrs, reference, label=label)


def roi_pool(label, boxes=BOXES, counts=COUNTS, maps=MAPS, bins=(2, 3), scale=1.0, **more):
    attrs = {"pooled_height": bins[0], "pooled_width": bins[1], "spatial_scale": scale}
    return Row(
        "roi_pool",
        [maps, boxes, counts],
        attrs,
        partial(ref.roi_pool, bins=bins, scale=scale),
        label=label,
        **more,
    )


ROWS = [
    Row("conv2d", [IMAGES, FILTER], want=ref.conv2d),
    Row(
        "conv2d",
        [IMAGES, normal(6, 2, 2, 3)],
        {"strides": [2, 1], "paddings": [1, 0, 2, 1], "dilations": [1, 2], "groups": 2},
        partial(ref.conv2d, strides=(2, 1), pads=(1, 0, 2, 1), dilations=(1, 2), groups=2),
        label="everything",
    ),
    Row(
        "conv2d",
        [IMAGES, normal(6, 4, 2, 3)],
        {"strides": [2, 2], "padding_algorithm": "SAME", "dilations": [2, 2]},
        partial(ref.conv2d, strides=(2, 2), pads=(0, 1, 1, 1)),
        label="same",
    ),
    Row(
        "conv2d",
        [normal(2, 5, 7, 4), FILTER],
        {"data_format": "NHWC", "paddings": [1, 2]},
        channels_last(partial(ref.conv2d, pads=(1, 1, 2, 2))),
        label="channels-last",
    ),
    Row(
        "depthwise_conv2d",
        [IMAGES, normal(8, 1, 3, 3)],
        {"groups": 4, "paddings": [1, 1]},
        partial(ref.conv2d, pads=(1, 1, 1, 1), groups=4),
    ),
    Row(
        "cpu.conv2d",
        [normal(2, 5, 7, 4), FILTER.transpose(2, 3, 1, 0)],
        {"paddings": [1, 2]},
        lambda x, _: channels_last(partial(ref.conv2d, pads=(1, 1, 2, 2)))(x, FILTER),
    ),
    Row(
        "conv2d_transpose",
        [IMAGES, normal(4, 3, 2, 2)],
        {"strides": [2, 2]},
        partial(ref.conv2d_transpose, size=(10, 14), strides=(2, 2)),
    ),
    Row(
        "conv2d_transpose",
        [IMAGES, normal(4, 3, 3, 2)],
        {
            "strides": [2, 3],
            "paddings": [1, 2],
            "output_padding": [1, 2],
            "dilations": [1, 2],
            "groups": 2,
        },
        partial(
            ref.conv2d_transpose,
            size=(10, 19),
            strides=(2, 3),
            pads=(1, 2),
            dilations=(1, 2),
            groups=2,
        ),
        label="everything",
    ),
    Row(
        "conv2d_transpose",
        [IMAGES, normal(4, 3, 3, 3)],
        {"strides": [2, 2], "output_size": [12, 15]},
        partial(ref.conv2d_transpose, size=(12, 15), strides=(2, 2)),
        label="output-size",
    ),
    Row(
        "depthwise_conv2d_transpose",
        [IMAGES, normal(4, 1, 3, 3)],
        {"groups": 4},
        partial(ref.conv2d_transpose, size=(7, 9), groups=4),
    ),
    pool(
        "max",
        [2, 3],
        windows(np.max, [(0, 2), (2, 4)], [(0, 3), (2, 5), (4, 7)]),
        "max",
        strides=[2, 2],
    ),
    pool(
        "avg",
        [2, 2],
        windows(np.mean, [(0, 2), (2, 4), (4, 5)], [(0, 2), (2, 4), (4, 6), (6, 7)]),
        "ceil",
        strides=[2, 2],
        ceil_mode=True,
    ),
    pool(
        "avg",
        [3, 3],
        windows(np.mean, [(0, 2), (1, 4), (3, 5)], [(0, 2), (1, 4), (3, 6), (5, 7)]),
        "exclusive",
        strides=[2, 2],
        paddings=[1, 1],
    ),
    pool(
        "avg",
        [3, 3],
        padded_average,
        "inclusive",
        strides=[2, 2],
        paddings=[1, 1],
        exclusive=False,
        ceil_mode=True,
    ),
    pool(
        "max",
        [2, 2],
        windows(np.max, [(0, 2), (2, 4), (4, 5)], [(0, 2), (2, 4), (4, 6), (6, 7)]),
        "same",
        strides=[2, 2],
        padding_algorithm="SAME",
    ),
    pool(
        "avg",
        [3, 2],
        windows(np.mean, [(0, 2), (1, 4), (3, 5)], [(0, 4), (3, 7)]),
        "adaptive",
        adaptive=True,
    ),
    pool(
        "max",
        [2, 7],
        windows(np.max, [(0, 3), (2, 5)], [(i, i + 1) for i in range(7)]),
        "adaptive-max",
        adaptive=True,
    ),
    pool(
        "avg", [2, 2], partial(np.mean, axis=(2, 3), keepdims=True), "global", global_pooling=True
    ),
    Row(
        "pool2d",
        [np.ones((1, 1, 2, 2), np.float32)],
        {"pooling_type": "max", "kernel_size": [2, 2]},
        f32([[[[1]]]]),
        want_grads={"x": [[[[1, 0], [0, 0]]]]},
        label="tie",
    ),
    Row(
        "batch_norm",
        [IMAGES, *STATISTICS],
        {"is_test": True},
        lambda x, *vs: (ref.normalize(x, *(v[:, None, None] for v in vs)), *vs[:2]),
    ),
    Row("batch_norm", [IMAGES, *STATISTICS], want=training_batch_norm, label="training"),
    Row(
        "batch_norm",
        [normal(3, 5, 4), *STATISTICS[:2]],
        {"use_global_stats": True, "data_format": "NHWC"},
        lambda x, m, v, *_: ref.normalize(x, m, v),
        label="channels-last",
    ),
    Row(
        "layer_norm",
        [normal(2, 3, 4), normal(12), normal(12, seed=1)],
        want=lambda x, s, b: (
            ref.normalize(
                x,
                x.mean((1, 2), keepdims=True),
                x.var((1, 2), keepdims=True),
                s.reshape(3, 4),
                b.reshape(3, 4),
            ),
            x.mean((1, 2)),
            x.var((1, 2)),
        ),
    ),
    Row(
        "layer_norm",
        [normal(2, 3, 4)],
        {"begin_norm_axis": 2},
        lambda x, *_: ref.normalize(x, x.mean(2, keepdims=True), x.var(2, keepdims=True)),
        label="plain",
    ),
    resize("nearest", np.arange(10) // 2, np.arange(10) * 2 // 3, "scale", scale=[2, 1.5]),
    resize("nearest", [0, 1, 3], [0, 1, 3, 5], "size", out_h=3, out_w=4),
    resize("nearest", [0, 2, 4], [0, 2, 4, 6], "corners", [i32([3, 4])], align_corners=True),
    resize(
        "bilinear",
        (np.arange(8) + 0.5) * 5 / 8 - 0.5,
        (np.arange(3) + 0.5) * 7 / 3 - 0.5,
        "half-pixel",
        out_h=8,
        out_w=3,
    ),
    resize(
        "bilinear",
        np.arange(8) * 5 / 8,
        np.arange(3) * 7 / 3,
        "asymmetric",
        [None, [i32([8]), i32([3])]],
        align_mode=1,
    ),
    resize(
        "bilinear",
        np.linspace(0, 4, 7),
        np.linspace(0, 6, 4),
        "corners",
        out_h=7,
        out_w=4,
        align_corners=True,
    ),
    resize(
        "bilinear",
        (np.arange(7) + 0.5) / 1.5 - 0.5,
        (np.arange(10) + 0.5) / 1.5 - 0.5,
        "scale-tensor",
        [None, None, f32([1.5])],
    ),
    Row(
        "linear_interp",
        [f32([[[0, 4, 2]]])],
        resizing("linear", out_w=6),
        f32([[[0, 1, 3, 3.5, 2.5, 2]]]),
    ),
    Row(
        "trilinear_interp",
        [normal(1, 2, 2, 4, 2)],
        resizing("trilinear", out_d=1, out_h=2, out_w=1),
        lambda x, *_: x.reshape(1, 2, 1, 2, 2, 2, 1, 2).mean((3, 5, 7)),
    ),
    Row(
        "bicubic_interp",
        [f32([[[[0, 0, 32, 0, 0, 0]]]])],
        resizing("bicubic", out_h=1, out_w=3),
        f32([[[[-3, 19, 0]]]]),
    ),
    Row(
        "interp_antialias",
        [f32([[[[7, 0, 8, 0, 0, 14]]]])],
        resizing("bilinear", out_h=1, out_w=3),
        f32([[[[3 + 8 / 7, 3, 6]]]]),
    ),
    Row(
        "legacy.interp",
        [f32([[[[0, 4, 8]]]])],
        resizing("bilinear", scale=[1.5], align_mode=1),
        f32([[[[0, 3, 6, 8]]]]),
    ),
    Row(
        "sync_batch_norm_",
        [normal(2, 4, 1, 3), *STATISTICS],
        want=training_batch_norm,
    ),
    Row(
        "conv3d",
        [VOLUMES, normal(3, 2, 2, 2, 2)],
        want=lambda x, w: sum(ref.conv2d(x[:, :, d], w[:, :, d]) for d in (0, 1))[:, :, None],
    ),
    Row(
        "conv3d_transpose",
        [normal(1, 2, 1, 2, 3), normal(2, 3, 2, 2, 2)],
        want=lambda x, w: np.stack(
            [ref.conv2d_transpose(x[:, :, 0], w[:, :, d], (3, 4)) for d in (0, 1)], 2
        ),
    ),
    Row(
        "pool3d",
        [VOLUMES],
        {"pooling_type": "avg", "kernel_size": [2, 3, 2], "strides": [1, 1, 2]},
        lambda x: x.reshape(1, 2, 1, 1, 6, 2, 2).mean((4, 6)),
    ),
    Row(
        "lp_pool2d",
        [f32([[[[3, -4, 5, 12]]]])],
        {"kernel_size": [1, 2], "strides": [1, 2], "norm_type": 2},
        f32([[[[5, 13]]]]),
    ),
    Row(
        "max_pool2d_with_index",
        [f32([[[[1, 7, 2], [4, 3, 8]]]])],
        {"kernel_size": [2, 2]},
        (f32([[[[7, 8]]]]), i32([[[[1, 5]]]])),
    ),
    Row(
        "max_pool3d_with_index",
        [f32([[[[[1, 7, 2]], [[4, 3, 8]]]]])],
        {"kernel_size": [1, 1, 2], "adaptive": True},
        (f32([[[[[7, 8]]]]]), i32([[[[[1, 5]]]]])),
    ),
    Row(
        "unpool",
        [f32([[[[7, 8]]]]), i32([[[[1, 5]]]])],
        {"ksize": [2, 2], "strides": [1, 1], "padding": [0, 0], "output_size": [2, 3]},
        f32([[[[0, 7, 0], [0, 0, 8]]]]),
    ),
    Row(
        "unpool3d",
        [f32([[[[[7, 8]]]]]), i32([[[[[1, 5]]]]])],
        {"ksize": [2, 1, 2], "output_size": [2, 1, 3]},
        f32([[[[[0, 7, 0]], [[0, 0, 8]]]]]),
    ),
    Row(
        "group_norm",
        [normal(2, 4, 3), *STATISTICS[2:]],
        {"groups": 2},
        lambda x, scale, bias: (
            standardized(x.reshape(2, 2, 6)).reshape(x.shape) * scale[:, None] + bias[:, None],
            x.reshape(2, 2, 6).mean(2),
            x.reshape(2, 2, 6).var(2),
        ),
    ),
    Row(
        "instance_norm",
        [normal(2, 3, 4)],
        want=lambda x, *_: (standardized(x), x.mean(2).ravel(), (x.var(2).ravel() + 1e-5) ** -0.5),
    ),
    Row(
        "lrn",
        [f32([1, -2, 3]).reshape(1, 3, 1, 1)],
        {"n": 3, "alpha": 0.5, "beta": 2},
        lambda x: (x / (mid := f32([4.5, 9, 8.5]).reshape(x.shape)) ** 2, mid),
    ),
    roi_align("adaptive"),
    roi_align("adaptive-aligned", BOXES[[0, 1, 2, 4, 5]], i64([1, 1, 3]), aligned=True, scale=0.75),
    roi_align(
        "adaptive-degenerate", np.concatenate([INVERTED, BOXES[3:4]]), i32([1, 1, 1]), aligned=True
    ),
    *(
        roi_align(f"ratio-{ratio}", ratio=ratio, aligned=ratio > 2, scale=0.5)
        for ratio in (1, 2, 3, 4)
    ),
    roi_align("inverted", INVERTED, i32([0, 2, 0]), ratio=2, aligned=True),
    roi_align("no-boxes", BOXES[:0], i32([0, 0, 0])),
    roi_align("one-image", counts=None, maps=MAPS[:1]),
    roi_align("float64", BOXES.astype(np.float64), maps=MAPS.astype(np.float64)),
    roi_pool("mixed"),
    roi_pool(
        "halves", f32([[5, 3, 21, 17], [-5, -3, 9, 7]]), i32([1, 0, 1]), scale=0.5, bins=(3, 3)
    ),
    roi_pool("inverted", INVERTED, i32([0, 2, 0])),
    roi_pool("no-boxes", BOXES[:0], i32([0, 0, 0])),
    roi_pool(
        "tie",
        f32([[0, 0, 1, 1]]),
        None,
        np.ones((1, 1, 2, 2), np.float32),
        (1, 2),
        want_grads={"x": [[[[1, 1], [0, 0]]]]},
    ),
    Row(
        "roi_pool_grad",
        [
            normal(2, 1, 2, 2),
            normal(2, 4),
            i32([0, 2]),
            i64([3, -1, 3, 0]).reshape(2, 1, 1, 2),
            f32([1, 2, 4, 8]).reshape(2, 1, 1, 2),
        ],
        {"pooled_width": 2},
        f32([0, 0, 0, 0, 8, 0, 0, 5]).reshape(2, 1, 2, 2),
    ),
]

NOT_COMPARED = {
    **dict.fromkeys(["legacy.interp", "lrn"], "Paddle 3 has no function for it"),
    "sync_batch_norm_": "Paddle has no kernel for it on a CPU",
    "pool2d-adaptive-max": "Paddle's kernel ignores `adaptive` when it takes maxima",
    "roi_align-adaptive-degenerate": "Paddle hangs or gives NaN",
    "roi_align-one-image": "Paddle needs boxes_num in eager mode",
    "roi_pool-tie": "Paddle needs boxes_num in eager mode",
}
GRADIENT_NOT_COMPARED = {
    "roi_pool_grad": "Paddle has no gradient for it on a CPU",
    **dict.fromkeys(
        [f"roi_align-{label}" for label in ("adaptive-aligned", "ratio-3", "ratio-4", "inverted")],
        "for an aligned side under 1, Paddle's gradient is that of a larger box",
    ),
}
