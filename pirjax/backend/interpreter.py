"""Turning operations into JAX calls.

Each op's shape rule runs again here, on the actual sizes. That checks the op, tells its lowering
the result's shape, and evaluates shape arithmetic on the host, so XLA never sees any.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import jax.numpy as jnp
import numpy as np
from jax import lax

from pirjax.backend.kernel import ABSENT, Datum
from pirjax.errors import PirjaxError
from pirjax.ir import Operation, Value
from pirjax.ops.context import Context, Run, jax_dtype
from pirjax.ops.infer import blame, infer
from pirjax.ops.lower import lower
from pirjax.ops.opdef import OpDef
from pirjax.ops.program import opdef_of
from pirjax.passes.activity import NO_GRAD
from pirjax.symbolic import Meta, Ratio, TensorMeta

Env = dict[Value, Datum]


def apply(
    run: Run, opdef: OpDef, operands: Sequence[Datum], attrs: Mapping[str, Any]
) -> list[Datum]:
    """Infer and lower one op. Eager calls and programs both come through here."""
    metas = [operand.meta for operand in operands]
    results = infer(opdef, run.dims, metas, attrs)
    if len(results) == 1 and (constant := _as_constant(results[0])) is not None:
        return [Datum(results[0], constant)]
    arrays = lower(opdef, Context(run, results), metas, [o.array for o in operands], attrs)
    return list(map(Datum, results, arrays))


def interpret(run: Run, ops: Iterable[Operation], env: Env) -> None:
    """Add the results of `ops` to `env`."""
    for op in ops:
        env.update(zip(op.outputs, _evaluate(run, op, env)))


def _evaluate(run: Run, op: Operation, env: Env) -> list[Datum]:
    opdef, known_failures = opdef_of(op), len(run.failures)
    operands = [ABSENT if value is None else env[value] for value in op.inputs]
    where = f"at {op.location}" if op.location else ""
    try:
        results = apply(run, opdef, operands, opdef.convert_attrs(op.attributes))
    except PirjaxError as error:
        blame(error, opdef, [operand.meta for operand in operands], where)
        raise
    for position in range(known_failures, len(run.failures)):
        run.failures[position] = run.failures[position]._replace(where=(where, f"  {op.op_name}"))
    if op.has_attr(NO_GRAD):
        return [Datum(meta, lax.stop_gradient(array)) for meta, array in results]
    return results


def _as_constant(meta: Meta | None) -> Any:
    """The array, if the shape rule has already found every element."""
    if not isinstance(meta, TensorMeta) or meta.data is None:
        return None
    if any(item is None or isinstance(item, Ratio) for item in meta.data):
        return None
    dtype = jax_dtype(meta.dtype)
    if all(isinstance(item, (int, float)) for item in meta.data):
        return jnp.asarray(np.array(meta.data).astype(dtype).reshape(meta.shape))
    return jnp.array(meta.data, dtype).reshape(meta.shape)
