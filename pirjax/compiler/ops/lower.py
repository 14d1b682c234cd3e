"""Applying one op's lowering, and the one mechanism that differentiates lowerings."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from pirjax.compiler.dtypes import float64
from pirjax.compiler.ops.context import Context, LoweringState, jax_dtype
from pirjax.compiler.ops.infer import Metas, host_value, infer, split_grad_operands, tensors_in
from pirjax.compiler.ops.opdef import OpDef
from pirjax.compiler.ops.registry import find_lowering
from pirjax.compiler.symbolic import TensorMeta
from pirjax.errors import OpDefError


def lower(
    opdef: OpDef, ctx: Context, metas: Metas, arrays: Sequence[Any], attrs: Mapping[str, Any]
) -> list[Any]:
    """Return an array, a list of arrays or None for each result."""
    if opdef.forward:
        return _lower_grad(opdef, opdef.forward, ctx.state, metas, arrays, attrs)
    entry = find_lowering(opdef, ctx.platform)
    tensors, keywords = [ctx] if entry.wants_context else [], dict(attrs)
    if "variadic" in opdef.traits:
        return list(entry.function(*tensors, *arrays, **keywords))
    for slot, meta, argument in zip(opdef.operands, metas, arrays):
        if meta is not None and slot.is_read_on_host:
            argument = _completed(host_value(slot, meta), argument)
        elif not slot.has_gradient:
            argument = lax.stop_gradient(argument)
        if slot.attr:
            keywords[slot.name] = argument if slot.is_read_on_host else argument.reshape(())
        else:
            tensors.append(argument)
    lowered = entry.function(*tensors, **{**keywords, **ctx.state.dynamic_attrs})
    results = list(lowered) if len(opdef.results) != 1 else [lowered]
    _check_against_rule(ctx.results, results)
    return [r if s.has_gradient else lax.stop_gradient(r) for s, r in zip(opdef.results, results)]


def pull_back(
    function: Callable[[list[Any]], Sequence[Any]],
    primals: Sequence[Any],
    wanted: Sequence[int],
    cotangents: Sequence[Any],
) -> list[Any]:
    """The gradients of the `wanted` primals. A cotangent of None counts as zero."""

    def restricted(*varied: Any) -> list[Any]:
        replaced = dict(zip(wanted, varied))
        results = function([replaced.get(i, primal) for i, primal in enumerate(primals)])
        return [result for result, seed in zip(results, cotangents) if seed is not None]

    _, vjp = jax.vjp(restricted, *(primals[position] for position in wanted))
    # JAX's complex gradients are the conjugates of Paddle's.
    seeds = jax.tree.map(conjugate, [seed for seed in cotangents if seed is not None])
    return list(jax.tree.map(conjugate, vjp(seeds)))


def unpadded(padded: Any, exact: Any) -> Any:
    """Cut a `sized` op's result, an array or a list of them, to the shapes that `exact` has."""
    if isinstance(padded, list):
        return list(map(unpadded, padded, exact))
    return lax.slice(padded, (0,) * padded.ndim, exact.shape)


def _completed(known: Any, array: Any) -> Any:
    """Fill in from `array` the elements that the host does not know, such as a slice's start."""
    if not isinstance(known, tuple) or all(item is not None for item in known):
        return known
    elements = jnp.concatenate([part.ravel() for part in jax.tree.leaves(array)])
    return tuple(elements[i] if item is None else item for i, item in enumerate(known))


def conjugate(x: Array) -> Array:
    return jnp.conj(x) if jnp.issubdtype(x.dtype, np.complexfloating) else x


def _lower_grad(
    grad: OpDef,
    forward: OpDef,
    state: LoweringState,
    metas: Metas,
    arrays: Sequence[Any],
    attrs: Mapping[str, Any],
) -> list[Any]:
    primal_metas, _ = split_grad_operands(grad, forward, metas)
    primals, cotangents = split_grad_operands(grad, forward, arrays)
    forward_attrs = forward.convert_attrs(attrs)
    if "random" in forward.traits:
        raise OpDefError(f"{forward.short_name} is random, so it must declare its `backward`")
    if forward.selects and not primal_metas[0].dtype.is_inexact:  # JAX differentiates only floats.
        moved = 0, len(forward.tensors)
        given: Any = metas
        metas = [m.like(dtype=float64) if i in moved else m for i, m in enumerate(given)]
        arrays = [x.astype(jax_dtype(float64)) if i in moved else x for i, x in enumerate(arrays)]
        gradient, *absent = _lower_grad(grad, forward, state, metas, arrays, attrs)
        return [gradient.astype(primals[0].dtype), *absent]

    def function(operands: list[Any]) -> list[Any]:
        # A state of its own: the forward op has already reported whatever is wrong with the data.
        inferred = infer(forward, state.dims, primal_metas, forward_attrs)
        own_state = LoweringState(state.dims, state.options, dynamic_attrs=state.dynamic_attrs)
        ctx = Context(own_state, inferred)
        results = lower(forward, ctx, primal_metas, operands, forward_attrs)
        results = [result for slot, result in zip(forward.results, results) if slot.has_gradient]
        if ctx.counts is None:
            return results
        # A sized op's results are padded, and their gradients are not.
        return [r if g is None else unpadded(r, g) for r, g in zip(results, cotangents)]

    positions = [i for i, slot in enumerate(forward.tensors) if slot.has_gradient]
    chosen = attrs[grad.attrs[-1].name]
    wanted = [position for i, position in enumerate(positions) if i in chosen]
    gradients = dict(zip(wanted, pull_back(function, primals, wanted, cotangents)))
    return [gradients.get(position) for position in positions]


def _check_against_rule(metas: Metas, results: list[Any]) -> None:
    def summary(item: TensorMeta | Array) -> tuple[Any, ...]:
        dtype = jax_dtype(item.dtype) if isinstance(item, TensorMeta) else item.dtype
        # Symbolic sizes are left out: JAX may spell one size in two ways.
        return str(dtype), *(dim if isinstance(dim, int) else "?" for dim in item.shape)

    want, got = [list(map(summary, s)) for s in (tensors_in(*metas), jax.tree.leaves(results))]
    if want != got:
        raise OpDefError(f"the lowering gives {got}, but the shape rule says {want}")
