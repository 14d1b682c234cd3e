"""How a failed check of data, such as a bad index, shows in code that JAX runs or exports."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax.extend.core import Primitive
from jax.interpreters import batching, mlir

from pirjax.compiler.ops.context import Failure
from pirjax.runtime import Status


def poisoned_unless(ok: jax.Array, x: jax.Array) -> jax.Array:
    """StableHLO cannot raise, so a failure shows as values that nobody could take for results."""
    if jnp.issubdtype(x.dtype, jnp.integer):
        return jnp.where(ok, x, jnp.iinfo(x.dtype).min)
    return jnp.where(ok, x, jnp.nan) if jnp.issubdtype(x.dtype, jnp.inexact) else x & ok


def checked(outputs: list[jax.Array], statuses: list[Status]) -> list[jax.Array]:
    """The outputs, for checks that a caller's `jit` or `vmap` has yet to run.

    A failure raises from a callback. An export cannot hold one, so there it poisons the outputs.
    """
    for status in statuses:
        ok = _has_passed.bind(status.code, report=partial(_raise_if_failed, status.failures))
        outputs = [poisoned_unless(ok, x) for x in outputs]
    return outputs


def _raise_if_failed(failures: Sequence[Failure], codes: Any) -> None:
    for code in np.reshape(codes, (-1, 2)):
        Status(failures, code).raise_if_failed()


def _evaluate(codes: jax.Array, *, report: Any) -> jax.Array:
    report(codes)
    return jnp.ones(codes.shape[:-1], bool)


def _lower(ctx: mlir.LoweringRuleContext, codes: Any, *, report: Any) -> Any:
    def has_passed(codes: jax.Array) -> Any:
        if ctx.module_context.lowering_parameters.for_export:
            return codes[..., 0] == 0
        jax.debug.callback(report, codes)
        return jnp.ones(codes.shape[:-1], bool)  # A constant, so XLA drops the poisoning.

    return mlir.lower_fun(has_passed, multiple_results=False)(ctx, codes)


def _batch(arguments: Any, axes: Any, *, report: Any) -> tuple[jax.Array, int]:
    return _has_passed.bind(jnp.moveaxis(arguments[0], axes[0], 0), report=report), 0


# Only a primitive's lowering is told whether it is for an export.
_has_passed = Primitive("has_passed")
_has_passed.def_impl(_evaluate)
_has_passed.def_abstract_eval(lambda codes, report: jax.core.ShapedArray(codes.shape[:-1], bool))
mlir.register_lowering(_has_passed, _lower)
batching.primitive_batchers[_has_passed] = _batch
