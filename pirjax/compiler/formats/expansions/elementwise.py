"""Fused chains of elementwise ops and rearrangements."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Any

from pirjax.compiler import dtypes
from pirjax.compiler.formats.expansions import onednn
from pirjax.compiler.formats.expansions.activations import activate
from pirjax.compiler.formats.expansions.dense import merged
from pirjax.compiler.formats.expansions.registry import Emitter, expands, refuse
from pirjax.compiler.ir import Value
from pirjax.errors import ShapeError, UnsupportedError

BINARY = {"add": "add", "sub": "subtract", "mul": "multiply", "div": "divide"}
"""From the suffix of a legacy `elementwise_` op to our op."""
_STORAGE = {"fp32": dtypes.float32, "bf16": dtypes.bfloat16}
_STORAGE |= {"int8": dtypes.int8, "uint8": dtypes.uint8}
_NHWC, _NCHW = 1, 2


def aligned(emit: Emitter, x: Value, y: Value, axis: int) -> tuple[Value, Value]:
    """Lay the operand of lower rank against `axis` of the other."""
    gap = abs(len(x.shape) - len(y.shape))
    trailing = gap - axis if axis >= 0 else -1 - axis
    if gap == 0 or trailing == 0 or not (x.shape and y.shape):
        return x, y
    small = min(x, y, key=lambda value: len(value.shape))
    rank = len(small.shape)
    if not -rank <= trailing <= gap:
        raise ShapeError(f"axis {axis} does not fit operands of shapes {x.shape} and {y.shape}")
    if trailing > 0:
        laid = emit("unsqueeze", small, axis=list(range(rank, rank + trailing)))
    else:  # Sizes of 1 may hang over the end.
        laid = emit("squeeze", small, axis=list(range(rank + trailing, rank)))
    return (laid, y) if small is x else (x, laid)


def _binary(
    name: str,
    emit: Emitter,
    x: Value,
    y: Value,
    *,
    axis: int = -1,
    fuse_activation: str = "",
    fuse_alpha: float = 0,
    fuse_beta: float = 0,
    fused_output_scale: float = 1,
    fused_unsqueeze2_axes: Sequence[int] = (),
    scale_x: float = 1,
    scale_y: float = 1,
    scale_out: float = 1,
) -> Value:
    """Paddle applies `scale_out` to the operands, and to y only in a sum."""
    left = emit.times(onednn.widened(emit, x), scale_out / scale_x)
    right = emit.times(onednn.widened(emit, y), (scale_out if name == "add" else 1) / scale_y)
    out = emit(name, *aligned(emit, left, right, axis))
    out = activate(emit, out, fuse_activation, fuse_alpha, fuse_beta)
    out = onednn.stored(emit, emit.times(out, fused_output_scale), x.dtype)
    return emit("unsqueeze", out, axis=fused_unsqueeze2_axes) if fused_unsqueeze2_axes else out


for _suffix, _name in BINARY.items():
    expands(f"fused_elementwise_{_suffix}")(partial(_binary, _name))


@expands(
    "fused_elemwise_activation",
    "fused_elemwise_add_activation",
    results="out intermediate_out",
    ignores="save_intermediate_out recomputation",
)
def compound(
    emit: Emitter,
    x: Value,
    y: Value,
    *,
    functor_list: Sequence[str],
    axis: int = -1,
    scale: float = 0,
) -> list[Value]:
    """The first function is applied last. If that is the binary one, the other acts on y alone."""

    def unary(name: str, value: Value) -> Value:
        if name == "scale":
            return emit.times(value, scale)
        return activate(emit, value, "gelu_tanh" if name == "gelu" else name)

    def binary(name: str, right: Value) -> Value:
        return emit(BINARY[name.removeprefix("elementwise_")], *aligned(emit, x, right, axis))

    outer, inner = functor_list
    if outer.startswith("elementwise_"):
        return [binary(outer, middle := unary(inner, y)), middle]
    return [unary(outer, middle := binary(inner, y)), middle]


@expands("fused_dropout_add", forwards="is_test seed fix_seed")
def dropout_add(
    emit: Emitter,
    x: Value,
    y: Value,
    seed_tensor: Value | None = None,
    p_tensor: Value | None = None,
    *,
    p: float = 0.5,
    mode: str = "upscale_in_train",
    **attrs: Any,
) -> Value:
    return emit("add", emit("dropout", x, seed_tensor, p=p_tensor or p, mode=mode, **attrs), y)


@expands("fused_bias_act", ignores="compute_dtype quant_round_type quant_max_bound quant_min_bound")
def bias_and_activation(
    emit: Emitter,
    x: Value,
    bias: Value | None = None,
    *,
    act_method: str = "gelu",
    quant_scale: float = -1,
) -> Value:
    refuse(quant_scale=quant_scale > 0)
    x = emit.plus(x, bias)
    if act_method not in ("swiglu", "geglu"):
        return activate(emit, x, act_method)
    ((gate, value),) = emit.all("split_with_num", x, num=2, axis=-1)
    return emit("multiply", emit("silu" if act_method == "swiglu" else "gelu", gate), value)


@expands("fused_softplus", forwards="beta threshold")
def softplus(
    emit: Emitter,
    x: Value,
    *,
    fuse_activation: str = "",
    fuse_alpha: float = 0,
    fuse_beta: float = 0,
    **attrs: Any,
) -> Value:
    return activate(emit, emit("softplus", x, **attrs), fuse_activation, fuse_alpha, fuse_beta)


@expands("fused_transpose")
def transpose(
    emit: Emitter,
    x: Value,
    *,
    axis: Sequence[int],
    fused_squeeze2_axes: Sequence[int] = (),
    fused_unsqueeze2_axes: Sequence[int] = (),
    fused_reshape2_shape: Sequence[int] = (),
    scale: float = 1,
    shift: float = 0,
    output_data_type: str = "",
) -> Value:
    """A transposition between optional reshapes, which may also quantise or dequantise."""
    x = emit("squeeze", x, axis=fused_squeeze2_axes) if fused_squeeze2_axes else x
    out, dtype = emit("transpose", x, perm=axis), _STORAGE.get(output_data_type, x.dtype)
    if (scale, shift, dtype) != (1, 0, x.dtype):
        is_restoring = output_data_type == "fp32"
        affine = {"bias": -shift if is_restoring else shift, "bias_after_scale": not is_restoring}
        out = emit("scale", onednn.widened(emit, out), scale=scale, **affine)
        out = onednn.stored(emit, out, dtype)
    if fused_unsqueeze2_axes:
        return emit("unsqueeze", out, axis=fused_unsqueeze2_axes)
    return emit("reshape", out, shape=fused_reshape2_shape) if fused_reshape2_shape else out


def as_matrix(emit: Emitter, x: Value, axis: int) -> Value:
    """The axes before `axis` become the rows, and the others the columns."""
    if not 0 <= axis <= len(x.shape):
        raise ShapeError(f"axis {axis} is out of range for a tensor of rank {len(x.shape)}")
    if axis in (0, len(x.shape)):
        return emit("reshape", x, shape=[-1, 1] if axis else [1, -1])
    return merged(emit, emit("flatten", x, start_axis=axis, stop_axis=-1), 0, axis)


@expands("fusion_transpose_flatten_concat", lists="x")
def transpose_flatten_concat(
    emit: Emitter,
    x: Sequence[Value],
    *,
    trans_axis: Sequence[int],
    flatten_axis: int,
    concat_axis: int,
) -> Value:
    items = [as_matrix(emit, emit("transpose", item, perm=trans_axis), flatten_axis) for item in x]
    return emit("concat", items, axis=concat_axis)


@expands("transfer_layout")
def transfer_layout(
    emit: Emitter, x: Value, *, src_layout: int = -1, dst_layout: int = -1
) -> Value:
    if {src_layout, dst_layout} != {_NHWC, _NCHW}:
        raise UnsupportedError("only a change between NCHW and NHWC is supported")
    return emit("transpose", x, perm=[0, 2, 3, 1] if dst_layout == _NHWC else [0, 3, 1, 2])
