"""cuDNN's fused attention: when it applies, and how it gets the same meaning as XLA's form.

Queries, keys and values are [batch, heads, length, size], or have no axis of heads. A bias has
their rank, and broadcasts to the scores.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

import jax
import jax.numpy as jnp
from jax import Array, lax

_AMPERE = 8, 0
_LARGEST_HEAD = 128
_SHORTEST = 64
"""With fewer queries or keys, the scores take no more room than the operands do."""
_LOWEST_BIAS = {"bfloat16": -(2.0**40), "float16": -(2.0**15)}
"""It hides a key as well as minus infinity does, and cuDNN's sums with it stay finite."""
_ABSORBING_BIAS = -(2.0**28)
"""In float32, adding this or less leaves nothing of a score."""


def can_attend(
    compute_capability: tuple[int, int] | None,
    query: Array,
    key: Array,
    value: Array,
    bias: Array | None,
    scale: float,
    is_causal: bool,
) -> bool:
    """Whether the card has kernels for both the result and its gradient."""
    if compute_capability is None or compute_capability < _AMPERE:
        return False
    if query.ndim not in (3, 4) or not all(isinstance(n, int) for n in query.shape + key.shape):
        return False
    (queries, size), keys = query.shape[-2:], key.shape[-2]
    fits = (
        query.dtype.name in _LOWEST_BIAS
        and size == value.shape[-1] <= _LARGEST_HEAD
        and size % 8 == 0
        and min(queries, keys) >= _SHORTEST
        and scale > 0
        and (bias is None or queries % 2 == keys % 2 == 0)
    )
    if not fits:
        return False
    try:  # JAX knows which versions of cuDNN serve which cards.
        run = partial(_attend, scale=scale, is_causal=is_causal)
        jax.eval_shape(partial(_result, run), query, key, value, bias)
    except (NotImplementedError, RuntimeError):
        return False
    return True


def attention(by_xla: Callable[..., Array], scale: float, is_causal: bool) -> Callable[..., Array]:
    """A function of the query, the key, the value and the bias, which `by_xla` also computes.

    cuDNN gives the result and the first derivatives by the first three. `by_xla` gives all others.
    """
    by_cudnn = partial(_attend, scale=scale, is_causal=is_causal)
    result = _with_derivatives_of(by_xla, partial(_result, by_cudnn))

    def gradients_by_xla(operands: Any, cotangent: Array) -> Any:
        return jax.vjp(by_xla, *operands)[1](cotangent)

    def gradients(operands: Any, cotangent: Array) -> Any:
        of_bias = None if operands[3] is None else gradients_by_xla(operands, cotangent)[3]
        return *jax.vjp(by_cudnn, *operands)[1](cotangent)[:3], of_bias

    function = jax.custom_vjp(lambda *operands: result(*operands))
    function.defvjp(
        lambda *operands: (result(*operands), operands),
        _with_derivatives_of(gradients_by_xla, gradients),
    )
    return function


def _result(by_cudnn: Callable[..., Array], *operands: Any) -> Any:
    """By the call that the gradient makes too, so that XLA merges the two."""
    return jax.vjp(by_cudnn, *operands)[0]


def _with_derivatives_of(
    model: Callable[..., Any], function: Callable[..., Any]
) -> Callable[..., Any]:
    """`function`, differentiated as `model` is."""
    combined = jax.custom_jvp(lambda *arguments: function(*arguments))
    combined.defjvp(lambda xs, tangents: (combined(*xs), jax.jvp(model, xs, tangents)[1]))
    return combined


def _attend(
    query: Array, key: Array, value: Array, bias: Array | None, *, scale: float, is_causal: bool
) -> Array:
    if query.ndim == 3:
        one_head = jax.tree.map(lambda x: x[:, None], (query, key, value, bias))
        return _attend(*one_head, scale=scale, is_causal=is_causal)[:, 0]
    lengths = query.shape[2], key.shape[2]
    if bias is None and (not is_causal or lengths[0] == lengths[1]):
        return _kernel(query, key, value, scale=scale, is_causal=is_causal)
    bias = jnp.zeros((1, 1, 1, 1), jnp.float32) if bias is None else lax.stop_gradient(bias)
    if is_causal:  # As a bias, it does not matter which corner cuDNN aligns its own mask with.
        bias = jnp.where(jnp.tri(*lengths, dtype=bool), bias, -jnp.inf)
    # The gradient recovers the weights from each row's log-sum-exp, which a large bias would round
    # away. So each row's highest bias becomes 0, which changes no softmax.
    highest = bias.max(-1, keepdims=True)
    is_defined = jnp.isfinite(highest)
    bias = jnp.where(is_defined, bias - highest, 0).clip(_LOWEST_BIAS[query.dtype.name])
    bias = jnp.broadcast_to(bias.astype(query.dtype), (*bias.shape[:2], *lengths))
    query = jnp.where(highest <= _ABSORBING_BIAS, 0, query)
    return jnp.where(is_defined, _kernel(query, key, value, bias=bias, scale=scale), jnp.nan)


def _kernel(query: Array, key: Array, value: Array, **options: Any) -> Array:
    operands = (x.swapaxes(1, 2) for x in (query, key, value))
    out: Array = jax.nn.dot_product_attention(*operands, **options, implementation="cudnn")
    return out.swapaxes(1, 2)
