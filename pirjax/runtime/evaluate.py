"""Turning one op into JAX calls.

Each op's shape rule runs again here, on the actual sizes. That checks the op, tells its lowering
the result's shape, and evaluates shape arithmetic on the host, so XLA never sees any.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import lax

from pirjax.compiler.ir import Operation
from pirjax.compiler.ir.location import at
from pirjax.compiler.ops import Context, LoweringState, OpDef, opdef_of, require
from pirjax.compiler.ops.context import jax_dtype
from pirjax.compiler.ops.families.builtin import barrier
from pirjax.compiler.ops.families.numerics import rounded
from pirjax.compiler.ops.infer import Metas, blame, infer
from pirjax.compiler.ops.lower import lower
from pirjax.compiler.ops.registry import is_replaced
from pirjax.compiler.passes.activity import NO_GRAD
from pirjax.compiler.symbolic import Meta, TensorMeta
from pirjax.errors import PirjaxError
from pirjax.runtime.narrowing import check_integers_fit
from pirjax.runtime.reassociation import needs_guard
from pirjax.runtime.solver import ActualSizes
from pirjax.runtime.values import ABSENT, Env, Padded, RuntimeValue

DRAW = "draw"
"""An attribute of a random op whose program is given a table of keys: the op's row in it."""
DRAWS_LATE = "draws_late"
"""Marks such an op that must wait for its first operand, or XLA would draw all masks at once."""


def apply(
    opdef: OpDef, attrs: Mapping[str, Any], state: LoweringState, operands: Sequence[RuntimeValue]
) -> list[RuntimeValue]:
    """Infer and lower one op. Eager calls and programs both come through here."""
    metas = [operand.meta for operand in operands]
    results = infer(opdef, state.dims, metas, attrs)
    may_fold = len(results) == 1 and state.options.trusts_rules and not is_replaced(opdef)
    if may_fold and (constant := _as_constant(results[0])) is not None:
        return [RuntimeValue(results[0], constant)]
    ctx = Context(state, results)
    arrays = lower(opdef, ctx, metas, [operand.array for operand in operands], attrs)
    if not jax.config.jax_enable_x64:  # type: ignore[attr-defined]
        check_integers_fit(opdef, ctx, operands, arrays[0] if arrays else None, attrs)
    if ctx.counts is not None:
        exact = partial(_exact_meta, opdef.name, metas, attrs)
        arrays = [
            x if x is None else Padded(x, ctx.counts, partial(exact, i))
            for i, x in enumerate(arrays)
        ]
    return list(map(RuntimeValue, results, arrays))


def evaluate(
    state: LoweringState, op: Operation, operands: Sequence[RuntimeValue]
) -> list[RuntimeValue]:
    """`apply` for an op of a program, whose errors name its place in the source."""
    opdef, known_failures = opdef_of(op), len(state.failures)
    if "elementwise" in opdef.traits:
        operands = [
            x._replace(array=rounded(x.array)) if value and needs_guard(op, value) else x
            for value, x in zip(op.inputs, operands)
        ]
    with blaming(op, operands), _own_key(state, op, operands):
        results = apply(opdef, opdef.convert_attrs(op.attributes), state, operands)
    for position in range(known_failures, len(state.failures)):
        state.failures[position] = state.failures[position]._replace(
            where=(at(op.location), f"  {op.op_name}")
        )
    return honour_no_grad(op, results)


def operands_of(op: Operation, env: Env) -> list[RuntimeValue]:
    return [ABSENT if value is None else env[value] for value in op.inputs]


@contextmanager
def blaming(op: Operation, operands: Sequence[RuntimeValue] = ()) -> Iterator[None]:
    """Add the op's name, location and operands to the errors that are raised inside."""
    try:
        yield
    except PirjaxError as error:
        blame(error, opdef_of(op), [operand.meta for operand in operands], at(op.location))
        raise


@contextmanager
def _own_key(
    state: LoweringState, op: Operation, operands: Sequence[RuntimeValue]
) -> Iterator[None]:
    shared = state.key, state.draws
    if has_own_key := state.key is not None and op.has_attr(DRAW):
        state.key, state.draws = state.key[op.attributes[DRAW]], 0
        if op.has_attr(DRAWS_LATE):
            state.key = barrier(state.key, operands[0].array)
    yield
    if has_own_key:
        state.key, state.draws = shared


def honour_no_grad(op: Operation, results: list[RuntimeValue]) -> list[RuntimeValue]:
    """The results, through which no gradient flows if the op was recorded under `no_grad`."""

    def cut(x: Any) -> Any:
        return x._replace(array=cut(x.array)) if isinstance(x, Padded) else lax.stop_gradient(x)

    if not op.has_attr(NO_GRAD):
        return results
    return [r if r.meta is None else r._replace(array=cut(r.array)) for r in results]


def _exact_meta(
    name: str, metas: Metas, attrs: Mapping[str, Any], position: int, counts: Sequence[int]
) -> Any:
    return infer(require(name), ActualSizes(iter(counts)), metas, attrs)[position]


def _as_constant(meta: Meta | None) -> Any:
    """The array, if the rule has found every element. Floats keep their ops, for gradients."""
    if not isinstance(meta, TensorMeta) or meta.dtype.is_inexact or not meta.is_known:
        return None
    dtype = jax_dtype(meta.dtype)
    if all(isinstance(item, int) for item in meta.data or ()):
        return jnp.asarray(np.array(meta.data, np.int64).astype(dtype).reshape(meta.shape))
    return jnp.array(meta.data, dtype).reshape(meta.shape)
