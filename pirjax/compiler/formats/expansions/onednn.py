"""oneDNN's int8 and bfloat16 tensors, and the ops that convert to and from them.

An integer tensor stores a number as `round(number * scale + shift)`, which saturates. Ops on such
tensors are computed here in float32, and their results are stored as oneDNN would store them.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from pirjax.compiler import dtypes
from pirjax.compiler.dtypes import DType
from pirjax.compiler.formats.expansions.registry import Emitter, expands
from pirjax.compiler.ir import Value
from pirjax.errors import ShapeError, UnsupportedError


def is_quantized(x: Value) -> bool:
    return x.dtype in (dtypes.int8, dtypes.uint8)


def is_narrow(x: Value) -> bool:
    return is_quantized(x) or x.dtype is dtypes.bfloat16


def widened(emit: Emitter, x: Value) -> Value:
    return emit.cast(x, dtypes.float32) if is_narrow(x) else x


def stored(emit: Emitter, x: Value, dtype: DType) -> Value:
    is_rounded = dtype in (dtypes.int8, dtypes.uint8) and x.dtype.is_inexact
    return emit.cast(_levels(emit, x, dtype) if is_rounded else x, dtype)


def result_dtype(x: Value, *, is_unsigned: bool, force_fp32_output: bool) -> DType:
    """The element type that a product or a convolution of `x` gives."""
    if force_fp32_output and is_narrow(x):
        return dtypes.float32
    if is_quantized(x):
        return dtypes.uint8 if is_unsigned else dtypes.int8
    return x.dtype


def rounded_weights(emit: Emitter, w: Value, x: Value, scales: Sequence[float], axis: int) -> Value:
    """The weights as a kernel on `x` has them, widened. For integers these are levels."""
    if not is_quantized(x):
        return widened(emit, emit.cast(w, x.dtype))
    if not w.dtype.is_inexact:
        raise UnsupportedError("weights that are stored as integers are not supported")
    if len(scales) not in (1, w.shape[axis]):
        raise ShapeError(f"there are {len(scales)} scales for {w.shape[axis]} channels")
    factors = _constant(emit, np.array(scales, np.float32), len(w.shape) - 1 - axis)
    return _levels(emit, emit("multiply", w, factors), dtypes.int8)


def unscaled(
    emit: Emitter, sums: Value, scale_in: float, scale_weights: Sequence[float], axis: int
) -> Value:
    """Sums of products of levels, as the numbers that they stand for."""
    factors = np.reciprocal(np.float32(scale_in)) * np.reciprocal(
        np.array(scale_weights, np.float32)
    )
    return emit("multiply", sums, _constant(emit, factors, len(sums.shape) - 1 - axis))


def _levels(emit: Emitter, x: Value, dtype: DType) -> Value:
    limits = np.iinfo(dtype.numpy)
    return emit("clip", emit("round", x), min=int(limits.min), max=int(limits.max))


def _constant(emit: Emitter, values: np.ndarray, later_axes: int) -> Value:
    shape = [values.size] + [1] * later_axes
    return emit("assign_value", shape=shape, dtype=dtypes.float32, values=values.tolist())


@expands("quantize", results="output", ignores="output_format")
def quantize(
    emit: Emitter,
    input: Value,
    *,
    scale: float = 1,
    shift: float = 0,
    is_negative_input: bool = False,
    bfloat16: bool = False,
) -> Value:
    is_signed = is_negative_input and not shift
    dtype = dtypes.bfloat16 if bfloat16 else dtypes.int8 if is_signed else dtypes.uint8
    x = emit.times(widened(emit, input), scale)
    return stored(emit, emit("scale", x, bias=int(shift)) if shift else x, dtype)


@expands("dequantize", results="output", ignores="is_negative_input output_format bfloat16")
def dequantize(emit: Emitter, input: Value, *, scale: float = 1, shift: float = 0) -> Value:
    x = widened(emit, input)
    return emit.times(emit("scale", x, bias=-int(shift)) if shift else x, 1 / scale)


@expands("requantize", results="output")
def requantize(
    emit: Emitter,
    input: Value,
    *,
    scale_in: float = 1,
    scale_out: float = 1,
    shift_in: float = 0,
    shift_out: float = 0,
) -> Value:
    """Paddle turns both shifts into one level, which cannot be negative."""
    ratio = scale_out / scale_in
    shift = min(max(int(shift_out - ratio * shift_in + 0.5), 0), 255)
    x = emit("scale", widened(emit, input), scale=ratio, bias=shift)
    return stored(emit, x, dtypes.uint8 if shift_in or shift_out else input.dtype)
