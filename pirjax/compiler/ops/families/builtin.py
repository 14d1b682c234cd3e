"""The IR's own ops. In a lowering, a list of tensors is a Python list that XLA never sees."""

from __future__ import annotations

from typing import Any

import jax
import jax.numpy as jnp
from jax import Array

from pirjax.compiler.ops.context import Context, verbatim
from pirjax.compiler.ops.registry import lowering, rule
from pirjax.compiler.symbolic import Meta, Solver, TensorMeta, VectorMeta
from pirjax.errors import ArgumentError, DTypeError, GradientError, OutOfRangeError


@rule("combine")
def combine_rule(dims: Solver, *items: Meta | None) -> list[VectorMeta]:
    tensors = [item for item in items if isinstance(item, TensorMeta)]
    if len(tensors) != len(items):
        raise DTypeError("every operand must be a tensor")
    return [VectorMeta(tensors)]


@lowering("builtin.combine")
def combine(*items: Array) -> list[list[Array]]:
    return [list(items)]


@rule("uncombine")
def split_rule(dims: Solver, *operands: Meta | None) -> VectorMeta:
    if len(operands) != 1 or not isinstance(operands[0], VectorMeta):
        raise DTypeError("the one operand must be a list of tensors")
    return operands[0]


@lowering("builtin.split")
def split(items: list[Array]) -> list[Array]:
    return items


@rule("list_item")
def item_rule(dims: Solver, x: VectorMeta, *, index: int) -> TensorMeta:
    if not 0 <= index < len(x):
        raise OutOfRangeError(f"index {index} is out of range for a list of {len(x)} tensors")
    return x[index]


@lowering("builtin.slice")
def item(x: list[Array], *, index: int) -> Array:
    return x[index]


@rule("assertion")
def assertion_rule(dims: Solver, cond: TensorMeta, *_: Any, **__: Any) -> tuple[()]:
    dims.equal(cond.size, 1, "a condition has {} elements, but must have {}")
    return ()


@lowering("pd_op.assert")
def assertion(ctx: Context, cond: Array, *_: Any, message: str, **__: Any) -> tuple[()]:
    ctx.check(cond, cond, ArgumentError, verbatim(message))
    return ()


# The gradient is not that of the result's value, so autodiff cannot find it.
@lowering("builtin.overwrite")
@jax.custom_jvp
def overwrite(x: Array, replaced: Array) -> Array:
    return x


overwrite.defjvps(None, lambda tangent, *_: tangent)


@lowering("builtin.barrier")
def barrier(x: Array, after: Array) -> Array:
    """A true dependence, since for a CPU XLA drops `optimization_barrier` and then merges ops."""
    probe = after.ravel()[:1].real
    always = jnp.all((probe >= 0) | (probe < 0) | jnp.isnan(probe))
    return jnp.where(always, x, 0)


@lowering("builtin.unsaved_gradient")
def unsaved_gradient(x: Array) -> Array:
    raise GradientError(
        "the gradient passes through a PyLayer, whose backward Paddle does not save",
        hint="freeze the weights and the inputs before it, or train the model from its source",
    )
