"""Padding rules for random ops. A seed gives the numbers that it gives exact code.

With JAX's partitionable generator, a number depends only on the key and on its place in the
flattened result. So the numbers that count are the first of a draw at the capacities.
"""

from __future__ import annotations

import jax
from jax import Array, lax

from pirjax.compiler.dtypes import Kind
from pirjax.compiler.ops.families.random import apply_mask
from pirjax.compiler.symbolic import product
from pirjax.runtime.padding.movement import regrouped
from pirjax.runtime.padding.ragged import Ragged, Rule
from pirjax.runtime.padding.sizes import zero
from pirjax.runtime.values import RuntimeValue


def _in_place(call: Ragged, drawn: Array) -> Array:
    """Each number, moved to where a draw of the true shape has it."""
    shape = call.result.shape
    call.require(jax.config.jax_threefry_partitionable)  # type: ignore[attr-defined]
    call.uses_positions(*shape)
    return regrouped(call, drawn.ravel(), [product(shape)], shape)


def _draw(call: Ragged) -> list[RuntimeValue]:
    call.require(call.result.dtype.kind is not Kind.COMPLEX)  # Its two parts are drawn apart.
    (drawn,) = call.apart()
    return [drawn._replace(array=_in_place(call, drawn.array))]


def _dropout(call: Ragged) -> list[RuntimeValue]:
    call.require_unpadded(1)
    x, _, p = operands = call.masked(zero)
    out, mask = call.run(operands)
    if call.attr("is_test"):
        return [out, mask]
    kept = _in_place(call, mask.array)
    chance = lax.stop_gradient(p.array).reshape(())
    dropped = apply_mask(kept, x.array, p=chance, is_test=False, mode=call.attr("mode"))
    return [out._replace(array=dropped), mask._replace(array=kept)]


RULES: dict[str, Rule] = {
    **dict.fromkeys(["uniform", "gaussian", "randint"], _draw),
    **dict.fromkeys(["dropout_grad", "rrelu_grad"], Ragged.evaluate),
    "dropout": _dropout,
}
