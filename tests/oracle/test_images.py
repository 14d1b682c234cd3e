"""The image ops' attributes and edge cases against Paddle: every result, and the gradients."""

from itertools import product

import jax
import numpy as np
import pytest

import pirjax
from pirjax.testing import OpCase
from tests.helpers import check, f32, i32, normal
from tests.oracle.runner import in_paddle, selected

pytestmark = pytest.mark.oracle

SIGNALS, IMAGES, VOLUMES = normal(2, 4, 7), normal(2, 4, 5, 7), normal(2, 4, 3, 5, 4)
CASES = {}


def add(op, *inputs, gradient=False, **attrs):
    """A gradient is compared once for each path through a lowering, which keeps this quick."""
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
    resize(method, x, out_d=1, out_h=9, out_w=3, align_corners=True, gradient=True)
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
    add("pad3d", VOLUMES, paddings=[3, 1, 0, 2, 1, 2], mode=mode, pad_value=0.5, gradient=True)
    add("pad3d", VOLUMES, paddings=[-1, 2, 1, -1, 0, 0], mode=mode, data_format="NDHWC")
add("pad3d", VOLUMES, paddings=[9, 6, 0, 0, 0, 0], mode="circular")

for layout, size in ("NCHW", 4), ("NHWC", 7), ("AnyLayout", 7):
    add("affine_channel", IMAGES, normal(size), normal(size, seed=1), data_layout=layout)
add("affine_channel", normal(3, 4), normal(4), normal(4, seed=1), data_layout="NCHW")
add("prelu", f32([-1, 0, 2]), f32([0.25]), gradient=True)
add("prelu", f32(-1), f32([0.25]))
add("prelu", IMAGES, normal(7), mode="channel", data_format="NHWC", gradient=True)
add("prelu", IMAGES, normal(1, 4, 5, 7), mode="element", gradient=True)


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


def call_all(paddle, names):
    results = {}
    for name in names:
        try:
            results[name] = call(paddle, name)
        except Exception as error:
            results[name] = f"{type(error).__name__}: {error}"
    return results


@pytest.fixture(scope="module")
def paddles(request):
    return in_paddle(call_all, selected(request, "name"))


@pytest.mark.parametrize("name", CASES)
def test_agrees_with_paddle(name, paddles):
    assert isinstance(paddles[name], list), paddles[name]
    check(call(pirjax, name), paddles[name])
