"""Turning operations into JAX calls.

Each op's shape rule runs again here, on the actual sizes. That checks the op, tells its lowering
the result's shape, and evaluates shape arithmetic on the host, so XLA never sees any.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import lax

from pirjax.compiler.ir import Operation
from pirjax.compiler.ir.location import at
from pirjax.compiler.ops.context import Context, Run, jax_dtype
from pirjax.compiler.ops.families.common import rounded
from pirjax.compiler.ops.infer import Metas, blame, infer
from pirjax.compiler.ops.lower import lower
from pirjax.compiler.ops.opdef import OpDef
from pirjax.compiler.ops.program import opdef_of
from pirjax.compiler.ops.registry import require
from pirjax.compiler.passes.activity import NO_GRAD
from pirjax.compiler.symbolic import Meta, TensorMeta
from pirjax.errors import PirjaxError
from pirjax.runtime.kernel import ABSENT, Datum, Env, Padded
from pirjax.runtime.narrowing import check_integers_fit
from pirjax.runtime.reassociation import needs_guard
from pirjax.runtime.regions import lower_regions
from pirjax.runtime.solver import ActualSizes


def apply(
    run: Run, opdef: OpDef, operands: Sequence[Datum], attrs: Mapping[str, Any]
) -> list[Datum]:
    """Infer and lower one op. Eager calls and programs both come through here."""
    metas = [operand.meta for operand in operands]
    results = infer(opdef, run.dims, metas, attrs)
    if (
        len(results) == 1
        and run.options.trusts_rules
        and (constant := _as_constant(results[0])) is not None
    ):
        return [Datum(results[0], constant)]
    ctx = Context(run, results)
    arrays = lower(opdef, ctx, metas, [operand.array for operand in operands], attrs)
    if not jax.config.jax_enable_x64:  # type: ignore[attr-defined]
        check_integers_fit(opdef, ctx, operands, arrays[0] if arrays else None, attrs)
    if ctx.counts is not None:
        exact = partial(_exact_meta, opdef.name, metas, attrs)
        arrays = [
            x if x is None else Padded(x, ctx.counts, partial(exact, i))
            for i, x in enumerate(arrays)
        ]
    return list(map(Datum, results, arrays))


def interpret(run: Run, ops: Iterable[Operation], env: Env) -> None:
    """Add the results of `ops` to `env`."""
    for op in ops:
        if op.regions:
            results = lower_regions(interpret, run, op, env)
            env.update(
                zip(op.outputs, without_gradients(results) if op.has_attr(NO_GRAD) else results)
            )
        else:
            env.update(zip(op.outputs, evaluate(run, op, operands_of(op, env))))


def evaluate(run: Run, op: Operation, operands: Sequence[Datum]) -> list[Datum]:
    opdef, known_failures = opdef_of(op), len(run.failures)
    if "elementwise" in opdef.traits:
        operands = [
            x._replace(array=rounded(x.array)) if value and needs_guard(op, value) else x
            for value, x in zip(op.inputs, operands)
        ]
    with blaming(op, operands):
        results = apply(run, opdef, operands, opdef.convert_attrs(op.attributes))
    for position in range(known_failures, len(run.failures)):
        run.failures[position] = run.failures[position]._replace(
            where=(at(op.location), f"  {op.op_name}")
        )
    return without_gradients(results) if op.has_attr(NO_GRAD) else results


def operands_of(op: Operation, env: Env) -> list[Datum]:
    return [ABSENT if value is None else env[value] for value in op.inputs]


@contextmanager
def blaming(op: Operation, operands: Sequence[Datum] = ()) -> Iterator[None]:
    try:
        yield
    except PirjaxError as error:
        blame(error, opdef_of(op), [operand.meta for operand in operands], at(op.location))
        raise


def without_gradients(results: Iterable[Datum]) -> list[Datum]:
    def cut(x: Any) -> Any:
        return (
            x._replace(array=lax.stop_gradient(x.array))
            if isinstance(x, Padded)
            else lax.stop_gradient(x)
        )

    return [
        result if result.meta is None else Datum(result.meta, cut(result.array))
        for result in results
    ]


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
