"""Noticing an int64 that does not fit, where a JAX caller has x64 off and so only 32 bits."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import jax
import jax.numpy as jnp

from pirjax.compiler import dtypes
from pirjax.compiler.ops import Context, LoweringState, OpDef, tensors_in
from pirjax.compiler.ops.lower import lower
from pirjax.errors import OutOfRangeError
from pirjax.runtime.values import RuntimeValue

NEEDS_64_BITS = "{}, which needs 64 bits; switch x64 on, as with `jax.enable_x64(True)`"
_GROWING = frozenset(
    f"pd_op.{name}"
    for name in (
        *("add", "add_n", "subtract", "multiply", "scale", "square", "pow", "elementwise_pow"),
        *("sum", "prod", "cumsum", "cumprod", "matmul", "bmm", "dot", "bitwise_left_shift"),
        *("cast", "full", "full_like", "full_with_tensor", "assign_value"),
    )
)
"""The ops whose result can be larger than any int64 operand."""


def check_integers_fit(
    opdef: OpDef,
    ctx: Context,
    operands: Sequence[RuntimeValue],
    result: Any,
    attrs: Mapping[str, Any],
) -> None:
    """Make the call raise if a literal operand, or the op's first `result`, needs 64 bits."""
    for slot, operand in zip(opdef.tensors, operands):
        for meta in () if slot.is_read_on_host else tensors_in(operand.meta):
            for item in meta.data or ():
                if isinstance(item, int) and not -(2**31) <= item < 2**31:
                    raise OutOfRangeError(f"{slot.name} holds {NEEDS_64_BITS.format(item)}")
    if (opdef.variant_of or opdef).name in _GROWING and _can_overflow(opdef, ctx, operands):
        fits = jnp.abs(_in_floats(opdef, ctx, operands, attrs) - result) < 2**30
        ctx.check(fits, result, OutOfRangeError, NEEDS_64_BITS.format("an int64 has a value"))


def _can_overflow(opdef: OpDef, ctx: Context, operands: Sequence[RuntimeValue]) -> bool:
    (result,) = tensors_in(*ctx.results)
    given = [meta.dtype for meta in tensors_in(*(x.meta for x in operands[: len(opdef.tensors)]))]
    is_widening = opdef.short_name == "cast" and not given[0].is_inexact
    return result.dtype is dtypes.int64 and not is_widening and dtypes.bool_ not in given


def _in_floats(
    opdef: OpDef, ctx: Context, operands: Sequence[RuntimeValue], attrs: Mapping[str, Any]
) -> Any:
    """The result, roughly, but without wrapping."""
    arrays = jax.tree.map(lambda x: x.astype(jnp.float32), [x.array for x in operands])
    if opdef.short_name.startswith("bitwise_left_shift"):
        return arrays[0] * 2 ** arrays[1]
    results = [meta.like(dtype=dtypes.float32) for meta in tensors_in(*ctx.results)]
    rough = Context(LoweringState(ctx.dims, ctx.state.options), results)
    return lower(opdef, rough, [x.meta for x in operands], arrays, attrs)[0]
