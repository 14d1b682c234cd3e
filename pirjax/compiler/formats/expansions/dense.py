"""Matrix products with a bias, an activation, rearrangements or integer operands fused in."""

from __future__ import annotations

import string
from collections.abc import Sequence

from pirjax.compiler.formats.expansions import onednn
from pirjax.compiler.formats.expansions.activations import activate
from pirjax.compiler.formats.expansions.registry import Emitter, expands, refuse
from pirjax.compiler.ir import Value
from pirjax.compiler.symbolic import Shape
from pirjax.errors import ShapeError

WEIGHT_PADDING = 4
"""The rows and the columns that `padding_weights` adds to a matrix."""


def merged(emit: Emitter, x: Value, start: int, stop: int) -> Value:
    """x with the axes from `start` up to `stop` as one."""
    return x if stop - start == 1 else emit("flatten", x, start_axis=start, stop_axis=stop - 1)


def _shape(x: Value) -> Shape:
    return tuple(getattr(x.symbolic_shape, "shape", ()))


@expands("matmul_with_flatten")
def contract(
    emit: Emitter, x: Value, y: Value, *, x_num_col_dims: int = 1, y_num_col_dims: int = 1
) -> Value:
    """Sum over x's axes from `x_num_col_dims` on, against y's first `y_num_col_dims`.

    The other axes stay as they are, so no size is ever computed, and any may be unknown.
    """
    x_rows, y_rows = x_num_col_dims, y_num_col_dims
    for name, value, count in (("X", x, x_rows), ("Y", y, y_rows)):
        if not 0 < count < len(value.shape):
            raise ShapeError(
                f"{name} has rank {len(value.shape)}, so it cannot be split at {count}"
            )
    constraints = emit.builder.program.constraints
    if not constraints.proves_same_shape(_shape(x)[x_rows:], _shape(y)[:y_rows]):
        x, y, y_rows = merged(emit, x, x_rows, len(x.shape)), merged(emit, y, 0, y_rows), 1
    if len(y.shape) == 2:
        return emit("matmul", x, y)
    letters = iter(string.ascii_letters)
    rows, inner, columns = (
        "".join(next(letters) for _ in range(count))
        for count in (x_rows, y_rows, len(y.shape) - y_rows)
    )
    return emit("einsum", [x, y], equation=f"{rows}{inner},{inner}{columns}->{rows}{columns}")


@expands("fc", "gemm_epilogue")
def fully_connected(
    emit: Emitter,
    input: Value,
    w: Value,
    bias: Value | None = None,
    *,
    in_num_col_dims: int = 1,
    activation_type: str = "",
    padding_weights: bool = False,
    fuse_activation: str = "",
    fuse_alpha: float = 0,
    fuse_beta: float = 0,
    fused_output_scale: float = 1,
    fused_reshape2_shape: Sequence[int] = (),
    force_fp32_output: bool = False,
    scale_in: float = 1,
    scale_weights: Sequence[float] = (1,),
    scale_out: float = 1,
) -> Value:
    """The scales apply only to an input of integers."""
    if padding_weights:
        w = emit("slice", w, axes=[0, 1], starts=[0, 0], ends=[-WEIGHT_PADDING, -WEIGHT_PADDING])
    w = onednn.rounded_weights(emit, w, input, scale_weights, 1)
    out = contract(emit, onednn.widened(emit, input), w, x_num_col_dims=in_num_col_dims)
    if onednn.is_quantized(input):
        out = onednn.unscaled(emit, out, scale_in, scale_weights, in_num_col_dims)
    if bias:
        out = emit.plus(out, merged(emit, bias, 0, len(bias.shape)))
    out = activate(emit, out, activation_type)
    out = activate(emit, out, fuse_activation, fuse_alpha, fuse_beta)
    out = emit.times(out, fused_output_scale)
    if onednn.is_quantized(input) and not force_fp32_output:
        out = emit.times(out, scale_out)
    is_unsigned = activation_type == "relu"
    dtype = onednn.result_dtype(input, is_unsigned=is_unsigned, force_fp32_output=force_fp32_output)
    return _rearranged(emit, onednn.stored(emit, out, dtype), shape=fused_reshape2_shape)


def _rearranged(
    emit: Emitter, x: Value, shape: Sequence[int] = (), perm: Sequence[int] = ()
) -> Value:
    x = emit("reshape", x, shape=shape) if shape else x
    return emit("transpose", x, perm=perm) if perm else x


@expands("fused_matmul", ignores="alpha transpose_X transpose_Y")  # Left from the op it replaced.
def fused_matmul(
    emit: Emitter,
    x: Value,
    y: Value,
    residual_data: Value | None = None,
    *,
    trans_x: bool = False,
    trans_y: bool = False,
    matmul_alpha: float = 1,
    fuse_activation: str = "",
    fuse_alpha: float = 0,
    fuse_beta: float = 0,
    fused_output_scale: float = 1,
    fused_reshape_x: Sequence[int] = (),
    fused_transpose_x: Sequence[int] = (),
    fused_reshape_y: Sequence[int] = (),
    fused_transpose_y: Sequence[int] = (),
    fused_reshape_out: Sequence[int] = (),
    fused_transpose_out: Sequence[int] = (),
    force_fp32_output: bool = False,
    scale_x: float = 1,
    scale_y: float = 1,
    scale_in_eltwise: float = 0,
    scale_out: float = 1,
) -> Value:
    refuse(scale_in_eltwise=residual_data and scale_in_eltwise)
    left = _rearranged(emit, onednn.widened(emit, x), fused_reshape_x, fused_transpose_x)
    right = _rearranged(emit, onednn.widened(emit, y), fused_reshape_y, fused_transpose_y)
    out = emit("matmul", left, right, transpose_x=trans_x, transpose_y=trans_y)
    out = emit.plus(emit.times(out, matmul_alpha / (scale_x * scale_y)), residual_data)
    out = activate(emit, out, fuse_activation, fuse_alpha, fuse_beta)
    out = emit.times(out, fused_output_scale * (1 if force_fp32_output else scale_out))
    is_unsigned = fuse_activation == "relu"
    dtype = onednn.result_dtype(x, is_unsigned=is_unsigned, force_fp32_output=force_fp32_output)
    out = _rearranged(emit, onednn.stored(emit, out, dtype), perm=fused_transpose_out)
    return _rearranged(emit, out, shape=fused_reshape_out)


@expands("matmul", "legacy_matmul")
def scaled_matmul(
    emit: Emitter,
    x: Value,
    y: Value,
    *,
    transpose_x: bool = False,
    transpose_y: bool = False,
    alpha: float = 1,
    force_fp32_output: bool = False,
) -> Value:
    return fused_matmul(
        emit,
        x,
        y,
        trans_x=transpose_x,
        trans_y=transpose_y,
        matmul_alpha=alpha,
        force_fp32_output=force_fp32_output,
    )


@expands("fused_gemm_epilogue")
def with_epilogue(
    emit: Emitter,
    x: Value,
    y: Value,
    bias: Value,
    *,
    trans_x: bool = False,
    trans_y: bool = False,
    activation: str = "none",
) -> Value:
    """cuBLASLt's GELU is the approximation by tanh."""
    out = emit.plus(emit("matmul", x, y, transpose_x=trans_x, transpose_y=trans_y), bias)
    return activate(emit, out, "gelu_tanh" if activation == "gelu" else activation)


@expands("fusion_repeated_fc_relu", results="relu_out out", lists="w bias")
def repeated_fc(
    emit: Emitter, x: Value, w: Sequence[Value], bias: Sequence[Value]
) -> list[Value | None]:
    for weight, offset in zip(w, bias, strict=True):
        x = fully_connected(emit, x, weight, offset, activation_type="relu")
    return [None, x]


@expands("fusion_squared_mat_sub", results="squared_x squared_y squared_xy out")
def squared_products(emit: Emitter, x: Value, y: Value, *, scalar: float = 1) -> list[Value]:
    squares = [emit("square", value) for value in (x, y, emit("matmul", x, y))]
    difference = emit("subtract", squares[2], emit("matmul", *squares[:2]))
    return [*squares, emit.times(difference, scalar)]
