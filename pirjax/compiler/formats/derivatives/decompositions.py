"""Ops written as simpler ones, so that their derivatives follow from those of the parts.

Each function takes an `Emitter` and the op's operands and attributes, and gives its first result.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from math import prod
from typing import Any

from pirjax.compiler.formats.derivatives.shapes import constant, shape_of, size_of
from pirjax.compiler.formats.expansions import Emitter
from pirjax.compiler.formats.expansions.registry import constant_elements
from pirjax.compiler.ir import Value
from pirjax.compiler.nests import listed
from pirjax.compiler.ops.families.windows import Layout
from pirjax.errors import UnsupportedError


def _linear(emit: Emitter, x: Value, weight: Value, bias: Value, transpose_weight: bool) -> Value:
    return emit.plus(emit("matmul", x, weight, transpose_y=transpose_weight), bias)


def _addmm(emit: Emitter, base: Value, x: Value, y: Value, beta: float, alpha: float) -> Value:
    return emit.plus(emit.times(emit("matmul", x, y), alpha), emit.times(base, beta))


def _p_norm(
    emit: Emitter, x: Value, porder: float, axis: int, asvector: bool, **attrs: Any
) -> Value:
    return _norm(emit, x, porder, axis=[] if asvector else [axis], keepdim=attrs["keepdim"])


def _frobenius_norm(emit: Emitter, x: Value, axis: Any, keep_dim: bool, reduce_all: bool) -> Value:
    return _norm(emit, x, 2, axis=[] if reduce_all else axis, keepdim=keep_dim)


def _norm(emit: Emitter, x: Value, p: float, **reduction: Any) -> Value:
    """A norm of 0 has the gradient 0."""
    if p < 1:
        raise UnsupportedError(f"the gradient of a norm of order {p}")
    if p in (1, float("inf")):
        return emit("sum" if p == 1 else "max", emit("abs", x), **reduction)
    total = emit("sum", emit("pow", x if p % 2 == 0 else emit("abs", x), y=p), **reduction)
    is_zero = emit.cast(emit("equal", total, constant(emit, 0, x)), x.dtype)
    root = emit("pow", emit.plus(total, is_zero), y=1 / p)
    return emit("multiply", root, emit("scale", is_zero, scale=-1, bias=1))


def _standardized(emit: Emitter, x: Value, axes: Sequence[int], epsilon: float) -> Value:
    centered = emit("subtract", x, emit("mean", x, axis=list(axes), keepdim=True))
    variance = emit("mean", emit("square", centered), axis=list(axes), keepdim=True)
    return _scaled_down(emit, centered, variance, epsilon)


def _scaled_down(emit: Emitter, x: Value, variance: Value, epsilon: float) -> Value:
    return emit("multiply", x, emit("rsqrt", emit("scale", variance, bias=epsilon)))


def _affine(emit: Emitter, x: Value, scale: Value | None, bias: Value | None, shape: Any) -> Value:
    scale, bias = (w and emit.cast(emit("reshape", w, shape=shape), x.dtype) for w in (scale, bias))
    return emit.plus(emit("multiply", x, scale) if scale else x, bias)


def _per_channel(x: Value, data_format: str) -> tuple[int, ...]:
    layout = Layout.of(data_format, len(x.shape))
    return layout.arrange(1, -1, [1] * len(layout.spatial))


def _layer_norm(
    emit: Emitter, x: Value, *weights: Any, epsilon: float, begin_norm_axis: int
) -> Value:
    axes = range(begin_norm_axis % len(x.shape), len(x.shape))
    shape = [size_of(emit, x, axis) for axis in axes]
    return _affine(emit, _standardized(emit, x, axes, epsilon), *weights, shape=shape)  # type: ignore[misc]


def _instance_norm(emit: Emitter, x: Value, scale: Value, bias: Value, epsilon: float) -> Value:
    y = _standardized(emit, x, range(2, len(x.shape)), epsilon)
    return _affine(emit, y, scale, bias, _per_channel(x, "NCHW"))


def _group_norm(
    emit: Emitter,
    x: Value,
    scale: Value,
    bias: Value,
    epsilon: float,
    groups: int,
    data_format: str,
) -> Value:
    if data_format.endswith("C"):
        shape, axes = [0, -1, groups, x.shape[-1] // groups], [1, 3]
    else:
        shape, axes = [0, groups, -1], [2]
    y = _standardized(emit, emit("reshape", x, shape=shape), axes, epsilon)
    y = emit("reshape", y, shape=shape_of(emit, x))
    return _affine(emit, y, scale, bias, _per_channel(x, data_format))


def _batch_norm(
    emit: Emitter, x: Value, mean: Value, variance: Value, scale: Value, bias: Value, **attrs: Any
) -> Value:
    shape = _per_channel(x, attrs["data_format"])
    if attrs["use_global_stats"] or (attrs["is_test"] and not attrs["trainable_statistics"]):
        mean, variance = (emit("reshape", each, shape=shape) for each in (mean, variance))
        y = _scaled_down(emit, emit("subtract", x, mean), variance, attrs["epsilon"])
    else:
        axes = [axis for axis, size in enumerate(shape) if size == 1]
        y = _standardized(emit, x, axes, attrs["epsilon"])
    return _affine(emit, y, scale, bias, shape)


def _prelu(emit: Emitter, x: Value, alpha: Value, data_format: str, mode: str) -> Value:
    shapes = {"all": [], "element": x.shape[1:]}
    shape = shapes[mode] if mode in shapes else _per_channel(x, data_format)
    scaled = _affine(emit, x, alpha, None, shape)
    return emit("where", emit("greater_than", x, constant(emit, 0, x)), x, scaled)


def _variance(
    emit: Emitter, x: Value, axis: Any, keepdim: bool, correction: float, **_: Any
) -> Value:
    centered = emit("subtract", x, emit("mean", x, axis=axis, keepdim=True))
    total, count = (
        emit("sum", each, axis=axis, keepdim=keepdim)
        for each in (emit("square", centered), emit("full_like", x, value=1))
    )
    return emit("divide", total, emit("scale", count, bias=-correction))


def _pool(emit: Emitter, x: Value, kernel_size: Any, data_format: str, **attrs: Any) -> Value:
    if data_format == "NHWC":
        x = emit("transpose", x, perm=[0, 3, 1, 2])
        return emit("transpose", _pool(emit, x, kernel_size, "NCHW", **attrs), perm=[0, 2, 3, 1])
    kernel = constant_elements("kernel_size", listed(kernel_size))
    window = {name: attrs[name] for name in ("strides", "paddings")}
    is_plain = attrs["padding_algorithm"] == "EXPLICIT" and not attrs["global_pooling"]
    if is_plain and attrs["pooling_type"] == "max" and len(window["paddings"]) == 2:
        window |= {name: attrs[name] for name in ("adaptive", "ceil_mode")}
        out, index = emit.all("max_pool2d_with_index", x, kernel_size=kernel, **window)
        rows, index = (emit("flatten", each, start_axis=2, stop_axis=3) for each in (x, index))
        found = emit("take_along_axis", rows, index, axis=2)
        return emit("reshape", found, shape=shape_of(emit, out))
    is_whole = kernel == [1, 1] and is_plain if attrs["adaptive"] else attrs["global_pooling"]
    if is_whole and attrs["pooling_type"] == "avg":
        return emit("mean", x, axis=[2, 3], keepdim=True)
    is_sliding = is_plain and not attrs["adaptive"] and not attrs["ceil_mode"]
    if not is_sliding or attrs["pooling_type"] == "max" or x.shape[1] < 0:
        raise UnsupportedError("pd_op.pool2d_grad with these attributes")
    ones = emit("full", shape=[x.shape[1], 1, *kernel], value=1, dtype=x.dtype)
    total, count = (
        emit("conv2d", each, ones, groups=x.shape[1], **window)
        for each in (x, emit("full_like", x, value=1))
    )
    return (
        emit("divide", total, count) if attrs["exclusive"] else emit.times(total, 1 / prod(kernel))
    )


def _dropout_grad(
    emit: Emitter, mask: Value, g: Value, p: Value, is_test: bool, mode: str
) -> Value:
    if not is_test:
        raise UnsupportedError("pd_op.dropout_grad in training")
    kept = emit("scale", p, scale=-1, bias=1)
    return emit("scale", g, scale=1 if mode == "upscale_in_train" else kept)


DECOMPOSITIONS: dict[str, Callable[..., Value]] = {
    **dict.fromkeys(["addmm", "baddbmm"], _addmm),
    **dict.fromkeys(["bmm", "mv"], lambda emit, x, y: emit("matmul", x, y)),
    "batch_norm": _batch_norm,
    "dot": lambda emit, x, y: emit("sum", emit("multiply", x, y), axis=[-1]),
    "dropout_grad": _dropout_grad,
    "frobenius_norm": _frobenius_norm,
    "group_norm": _group_norm,
    "instance_norm": _instance_norm,
    "layer_norm": _layer_norm,
    "linear_v2": _linear,
    "p_norm": _p_norm,
    "pool2d": _pool,
    "prelu": _prelu,
    "std": lambda emit, x, **attrs: emit("sqrt", _variance(emit, x, **attrs)),
    "var": _variance,
}
"""By the op's name without its dialect."""
