"""For an op of Paddle's files that only composes others, those others.

They have their gradients already, and Paddle runs them on a CPU if the model is saved again.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from pirjax.formats import quantization
from pirjax.formats.quantization import Emit
from pirjax.ir import Operation, Value
from pirjax.ops import Builder, Program

Expansion = Callable[..., Value | None]
"""Takes the op's operands and attributes. Gives its first result, or None if it has to stay."""
_EXPANSIONS: dict[str, Expansion] = {}


def expand(program: Program) -> None:
    """An op that stays is an unknown one, which prints but cannot run."""
    found = [op for op in program.walk() if _is_expandable(op)]
    if not found:
        return
    program.infer_shapes()
    for op in found:
        emit = partial(_emit, Builder(op.get_parent_block(), op))
        if value := _EXPANSIONS[op.op_name](emit, *op.inputs, **op.attributes):
            op.result(0).replace_all_uses_with(value)
            op.erase()
        program.note_inferred()
    program.note_edit()  # Later ops still have the sizes that came from the recorded types.


def _is_expandable(op: Operation) -> bool:
    is_wanted = op.info is None and op.op_name in _EXPANSIONS
    return is_wanted and not any(result.uses for result in op.outputs[1:])


def _emit(builder: Builder, name: str, /, *tensors: Any, **attrs: Any) -> Value:
    return builder.one(f"pd_op.{name}", *tensors, **attrs)


def _expands(name: str) -> Callable[[Expansion], Expansion]:
    return lambda function: _EXPANSIONS.setdefault(f"pd_op.{name}", function)


@_expands("gumbel_softmax")
def _gumbel_softmax(
    emit: Emit, x: Value, *, temperature: float, hard: bool, axis: int, **_: Any
) -> Value:
    least = float(np.finfo(np.float32).tiny)
    draws = emit("uniform", shape=emit("shape64", x), dtype="float32", min=least, max=1.0)
    noise = emit("cast", emit("log", emit("scale", emit("log", draws), scale=-1)), dtype=x.dtype)
    soft = emit(
        "softmax", emit("scale", emit("subtract", x, noise), scale=1 / temperature), axis=axis
    )
    if not hard or not x.shape:
        return soft
    positions = emit(
        "cumsum", emit("full_like", x, value=1, dtype="int64"), axis=axis, exclusive=True
    )
    is_chosen = emit("equal", positions, emit("argmax", soft, axis=axis, keepdims=True))
    zero = emit("subtract", soft, emit("share_data_", soft))
    return emit("add", emit("cast", is_chosen, dtype=x.dtype), zero)


# Attention, which Paddle saves as one op where it is built for a GPU


def _attention(
    emit: Emit,
    operands: tuple[Value, Value, Value],
    bias: Value | None,
    scale: float,
    future: Callable[[Value], Value] | None,
    dropout: float,
    is_test: bool,
) -> Value | None:
    """Over [batch, length, heads, size], in float32. `future` keeps the scores to be hidden."""
    heads, (shared, size) = operands[0].shape[2], operands[1].shape[2:]
    if min(heads, shared, size) < 1:
        return None
    q, k, v = (
        emit("transpose", emit("cast", x, dtype="float32"), perm=[0, 2, 1, 3]) for x in operands
    )
    if heads != shared:
        k, v = (emit("repeat_interleave", x, repeats=heads // shared, axis=1) for x in (k, v))
    q = emit("scale", q, scale=size**-0.5 if scale < 0 else scale)
    scores = emit("matmul", q, k, transpose_y=True)
    if bias:
        scores = emit("add", scores, emit("cast", bias, dtype="float32"))
    if future:
        scores = emit("add", scores, future(emit("full_like", scores, value=-np.inf)))
    weights = emit("softmax", scores)
    if dropout:
        weights = emit(
            "dropout", weights, None, p=dropout, is_test=is_test, mode="upscale_in_train"
        )
    out = emit("transpose", emit("matmul", weights, v), perm=[0, 2, 1, 3])
    return emit("cast", out, dtype=operands[0].dtype)


@_expands("flash_attn")
def _flash_attention(
    emit: Emit, q: Value, k: Value, v: Value, seed: Value | None, mask: Value | None, **attrs: Any
) -> Value | None:
    def future(x: Value) -> Value:  # The last query is level with the last key.
        return emit("flip", emit("tril", x, diagonal=-1), axis=[2, 3])

    hidden = future if attrs["causal"] else None
    return _attention(emit, (q, k, v), mask, -1, hidden, attrs["dropout"], attrs["is_test"])


@_expands("memory_efficient_attention")
def _efficient_attention(
    emit: Emit, q: Value, k: Value, v: Value, bias: Value | None, *rest: Value | None, **attrs: Any
) -> Value | None:
    if any(rest[:4]):  # They describe several sequences packed into one.
        return None
    future = partial(emit, "triu", diagonal=1) if attrs["causal"] else None
    scale, dropout = attrs["scale"], attrs["dropout_p"]
    return _attention(emit, (q, k, v), bias, scale, future, dropout, attrs["is_test"])


# Simulated quantisation, as at inference


def _round_trip(emit: Emit, x: Value, scale: Value, axis: int, attrs: dict[str, Any]) -> Value:
    scale = quantization.along(emit, emit("share_data_", scale), x, axis)
    top = quantization.top_level(attrs["bit_length"])
    return quantization.round_trip(emit, x, scale, top, attrs["round_type"])


@_expands("fake_quantize_dequantize_abs_max")
@_expands("fake_channel_wise_quantize_dequantize_abs_max")
def _with_measured_scale(emit: Emit, x: Value, *, quant_axis: int = -1, **attrs: Any) -> Value:
    return _round_trip(emit, x, quantization.measured(emit, x, quant_axis), quant_axis, attrs)


@_expands("fake_quantize_dequantize_moving_average_abs_max")
def _with_stored_scale(emit: Emit, x: Value, scale: Value, *_: Any, **attrs: Any) -> Value | None:
    return _round_trip(emit, x, scale, -1, attrs) if attrs["is_test"] else None


def _linear(
    is_forward: bool, emit: Emit, x: Value, scale: Value, *_: Any, qmax: int, **attrs: Any
) -> Value | None:
    if attrs["qmin"] != -qmax - 1 or (is_forward and not attrs["is_test"]):
        return None
    if attrs["only_observer"]:
        return x
    scale = quantization.along(emit, scale, x, attrs["quant_axis"])
    if is_forward:
        return quantization.quantized(emit, x, scale, qmax, attrs["round_type"])
    return quantization.dequantized(emit, x, scale, qmax)


_expands("quantize_linear")(partial(_linear, True))
_expands("dequantize_linear")(partial(_linear, False))
