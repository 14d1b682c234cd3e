"""The image ops' attributes and edge cases against Paddle: every result, and the gradients."""

from functools import partial
from itertools import product

import jax
import numpy as np
import pytest

import pirjax
from pirjax.testing import OpCase
from tests.helpers import check, f32, i32, normal, positive
from tests.oracle.runner import for_each_selected

pytestmark = pytest.mark.oracle

SIGNALS, IMAGES, VOLUMES = normal(2, 4, 7), normal(2, 4, 5, 7), normal(2, 4, 3, 5, 4)
CASES = {}


def add(op, *inputs, gradient=False, **attrs):
    """The table compares the ordinary gradients. Those here are for ties, kinks and edges."""
    CASES[f"{op}-{len(CASES)}"] = OpCase(op, inputs, attrs), gradient


def resize(method, x, *sizes, op=None, align_corners=False, align_mode=0, **attrs):
    attrs = {"out_d": -1, "out_h": -1, "out_w": -1, "interp_method": method, **attrs}
    op = op or f"{method}_interp"
    add(op, x, *sizes, align_corners=align_corners, align_mode=align_mode, **attrs)


for method, x in [
    ("linear", SIGNALS),
    ("bilinear", IMAGES),
    ("bicubic", IMAGES),
    ("trilinear", VOLUMES),
    ("nearest", IMAGES),
    ("nearest", VOLUMES),
]:
    axes = x.ndim - 2
    resize(method, x, out_d=4, out_h=1, out_w=1)
    resize(method, x, out_d=1, out_h=9, out_w=3, align_corners=True)
    resize(method, x, scale=[1.7, 0.6, 1.1][:axes], align_mode=1, data_format="NHWC")
    resize(method, x, i32([4, 6, 2][:axes]), scale=[1.5] * axes)
resize("bilinear", IMAGES, i32([4, 4]), [i32([3]), i32([8])], f32([2]), scale=[3, 3])
resize("bilinear", IMAGES, None, None, f32([1.4, 0.7]), scale=[3, 3], out_h=2, out_w=2)
resize("bilinear", IMAGES, scale=[1.1, 1.1])
resize("nearest", IMAGES, op="bilinear_interp", out_h=3, out_w=9)
resize("nearest", normal(1, 1, 10, 100), scale=[0.7, 0.29])
for method, corners in product(["bilinear", "bicubic"], [False, True]):
    resize(method, IMAGES, op="interp_antialias", out_h=8, out_w=3, align_corners=corners)
resize("bilinear", IMAGES, op="interp_antialias", scale=[0.3, 0.6])

add("pad", i32([[1, 2]]), paddings=[0, 2, 1, 0], pad_value=7)
add("pad", IMAGES[:0], paddings=[1, 0, 0, 0, 0, 1, 2, 0], pad_value=-1)
for mode in ("constant", "reflect", "replicate", "circular"):
    add("pad3d", VOLUMES, paddings=[3, 1, 0, 2, 1, 2], mode=mode, pad_value=0.5)
    add("pad3d", VOLUMES, paddings=[-1, 2, 1, -1, 0, 0], mode=mode, data_format="NDHWC")
add("pad3d", VOLUMES, paddings=[9, 6, 0, 0, 0, 0], mode="circular")

for layout, size in ("NCHW", 4), ("NHWC", 7), ("AnyLayout", 7):
    add("affine_channel", IMAGES, normal(size), normal(size, seed=1), data_layout=layout)
add("affine_channel", normal(3, 4), normal(4), normal(4, seed=1), data_layout="NCHW")
add("prelu", f32([-1, 0, 2]), f32([0.25]), gradient=True)
add("prelu", f32(-1), f32([0.25]))
add("prelu", IMAGES, normal(7), mode="channel", data_format="NHWC")
add("prelu", IMAGES, normal(1, 4, 5, 7), mode="element")
add("maxout", np.round(IMAGES), groups=2, gradient=True)
add("maxout", normal(2, 3, 2, 6), groups=3, axis=-1)
add("channel_shuffle", normal(2, 3, 2, 6), groups=2, data_format="NHWC")
add("pixel_shuffle", normal(2, 3, 2, 18), upscale_factor=3, data_format="NHWC")
add("pixel_unshuffle", normal(2, 6, 3, 2), downscale_factor=3, data_format="NHWC")
add("temporal_shift", normal(6, 2, 2, 10), seg_num=3, shift_ratio=0.35, data_format="NHWC")

for op, x in ("conv2d", IMAGES), ("conv3d", VOLUMES):
    axes = x.ndim - 2
    kernel, uneven = (3, 2, 2)[:axes], [1, 0, 2, 1, 0, 3][: 2 * axes]
    plain = normal(4, 2, *kernel) / 4
    steps = {"strides": [2, 3, 1][:axes], "dilations": [1, 2, 2][:axes], "groups": 2}
    for each in op, f"{op}_transpose":
        add(each, x, plain, paddings=uneven, **steps)
        add(each, x, plain, paddings=uneven, padding_algorithm="VALID", **steps)
        add(
            each,
            np.moveaxis(x, 1, -1),
            plain,
            padding_algorithm="SAME",
            data_format="NHWC",
            **steps,
        )
    add(f"{op}_transpose", x, plain, output_padding=[1, 2, 0][:axes], **steps)
add("conv2d", IMAGES, normal(2, 4, 3, 3), data_format="AnyLayout")
add("conv2d", IMAGES, normal(2, 4, 6, 3) / 4, strides=[2, 2])
add("conv2d_transpose", IMAGES, normal(4, 1, 3, 3), strides=[2, 2], output_size=[12, 15])
add("conv3d_transpose", VOLUMES, normal(4, 1, 2, 2, 2), strides=[2, 2, 2], output_size=[7, 10, 9])

for (op, x), kind in product([("pool2d", IMAGES), ("pool3d", VOLUMES)], ["max", "avg"]):
    axes = x.ndim - 2
    pool = partial(add, op, x, pooling_type=kind, kernel_size=[3, 2, 3][:axes], strides=[2] * axes)
    pool(paddings=[1, 0, 1, 1, 2, 0][: 2 * axes])
    pool(paddings=[1, 0, 1][:axes], ceil_mode=True, exclusive=False)
    pool(padding_algorithm="SAME", exclusive=False, data_format="NHWC" if axes == 2 else "NDHWC")
    pool(paddings=[1] * axes, global_pooling=True, ceil_mode=True)
add("pool3d", VOLUMES, pooling_type="avg", kernel_size=[2, 3, 5], adaptive=True)
pool = partial(add, "pool2d", IMAGES, pooling_type="avg", strides=[2, 2])
pool(kernel_size=[1, 1], adaptive=True, global_pooling=True)
pool(kernel_size=[7, 8], ceil_mode=True)
pool(kernel_size=[2, 2], paddings=[1, 1], padding_algorithm="VALID", ceil_mode=True)
pool(kernel_size=[2, 2], data_format="AnyLayout")
lp_pool = partial(add, "lp_pool2d", np.abs(IMAGES), kernel_size=[2, 3], strides=[2, 2])
lp_pool(norm_type=3, paddings=[0, 1], ceil_mode=True)
lp_pool(norm_type=np.inf, data_format="NHWC")
lp_pool(norm_type=2, adaptive=True)
for op, x in ("max_pool2d_with_index", IMAGES), ("max_pool3d_with_index", VOLUMES):
    axes = x.ndim - 2
    pool = partial(add, op, np.round(x), kernel_size=[2, 3, 3][:axes], strides=[2] * axes)
    pool(paddings=[1] * axes, ceil_mode=True)
    pool(adaptive=True, gradient=True)
    pool(global_pooling=True)
add(
    "unpool",
    normal(1, 1, 2, 2),
    i32([[[[5, 0], [5, 2]]]]),
    ksize=[2, 2],
    strides=[1, 1],
    padding=[0, 0],
    output_size=[3, 3],
)
PATCHES = {"kernel_sizes": [2, 3], "strides": [2, 1], "paddings": [1, 2, 0, 2], "dilations": [1, 2]}
add("unfold", IMAGES, **PATCHES)
add("fold", normal(2, 12, 21), output_sizes=[5, 7], **PATCHES)

STATISTICS = [normal(4), positive(4), normal(4, seed=1), normal(4, seed=2)]
for x, layout in (normal(6, 4), "NCHW"), (SIGNALS, "NCHW"), (VOLUMES, "NHWC"):
    add("batch_norm", x, *STATISTICS, data_format=layout, momentum=0.8, epsilon=0.01)
    add("group_norm", x, *STATISTICS[2:], groups=2, data_format=layout, epsilon=0.1)
add("batch_norm", IMAGES, *STATISTICS, is_test=True, trainable_statistics=True)
add("group_norm", IMAGES, None, STATISTICS[0], groups=1)
add("instance_norm", SIGNALS, epsilon=0.1)
add("instance_norm", VOLUMES, *STATISTICS[2:])

for padding, corners in product(["zeros", "border", "reflection"], [False, True]):
    sample = partial(add, "grid_sample", padding_mode=padding, align_corners=corners)
    sample(IMAGES, normal(2, 3, 4, 2) * 1.5, gradient=True)
    sample(VOLUMES, normal(2, 2, 3, 2, 3) * 1.5, mode="bilinear" if corners else "nearest")
    sample(normal(1, 1, 4, 5), np.round(normal(1, 6, 6, 2) * 6) / 4, mode="nearest")
add("grid_sample", normal(1, 2, 1, 1), normal(1, 2, 2, 2), padding_mode="reflection")
add("affine_grid", normal(2, 2, 3), output_shape=[2, 1, 1, 4], align_corners=False)
add("affine_grid", normal(2, 3, 4), output_shape=[2, 1, 2, 3, 4])
deform = partial(add, "deformable_conv", IMAGES, im2col_step=1, gradient=True)
deform(np.zeros((2, 18, 5, 7), np.float32), normal(2, 4, 3, 3) / 4, paddings=[1, 1])
deform(
    normal(2, 48, 3, 5) * 2,
    normal(4, 2, 2, 3) / 4,
    normal(2, 24, 3, 5),
    strides=[2, 1],
    paddings=[1, 1],
    dilations=[1, 2],
    deformable_groups=4,
    groups=2,
)


def call(paddle, name):
    case, with_gradients = CASES[name]

    def convert(x):
        return paddle.to_tensor(x, stop_gradient=not with_gradients or x.dtype.kind != "f")

    operands = [jax.tree.map(convert, operand) for operand in case.operands]
    attrs = [attr.convert(case.attrs.get(attr.name, attr.default)) for attr in case.opdef.attrs]
    attrs = [list(value) if isinstance(value, tuple) else value for value in attrs]
    # batch_norm's sixth result is a workspace.
    results = jax.tree.leaves(getattr(paddle._C_ops, case.op)(*operands, *attrs))[:5]
    if with_gradients:
        slots = zip(operands, case.opdef.tensors)
        inputs = [x for x, s in slots if x is not None and s.has_gradient and not x.stop_gradient]
        results += paddle.grad(results[0], inputs, paddle.to_tensor(normal(*results[0].shape)))
    return [np.array(tensor.numpy()) for tensor in results]


@pytest.fixture(scope="module")
def paddles(request):
    return for_each_selected(request, call)


@pytest.mark.parametrize("name", CASES)
def test_agrees_with_paddle(name, paddles):
    check(call(pirjax, name), paddles[name])
