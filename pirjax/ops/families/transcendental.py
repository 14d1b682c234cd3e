"""Trigonometric, logarithmic and special functions."""

from __future__ import annotations

from collections.abc import Callable

import jax.numpy as jnp
from jax import Array, lax

from pirjax.ops.families.unary import clip
from pirjax.ops.registry import lowering

_PLAIN: dict[str, Callable[[Array], Array]] = {
    "tan": jnp.tan,
    "asin": jnp.asin,
    "acos": jnp.acos,
    "atan": jnp.atan,
    "sinh": jnp.sinh,
    "cosh": jnp.cosh,
    "asinh": jnp.asinh,
    "acosh": jnp.acosh,
    "atanh": jnp.atanh,
    "log2": jnp.log2,
    "log10": jnp.log10,
    "log1p": jnp.log1p,
    "expm1": jnp.expm1,
    "erfinv": lax.erf_inv,
    "lgamma": lax.lgamma,
    "digamma": lax.digamma,
}
for _name, _function in _PLAIN.items():
    lowering(f"pd_op.{_name}")(_function)


@lowering("pd_op.logit")
def logit(x: Array, *, eps: float) -> Array:
    if eps:
        x = clip(x, min=jnp.asarray(eps), max=jnp.asarray(1 - eps))
    return jnp.log(x / (1 - x))
