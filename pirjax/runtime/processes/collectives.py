"""Running the ops of the dialect `comm`. All of an op's tensors of one type travel as one array."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import accumulate
from typing import Any

import jax
import jax.numpy as jnp
from jax import Array

from pirjax.compiler.nests import listed
from pirjax.compiler.ops import OpDef
from pirjax.compiler.ops.families.collective import refuse_inside_kernel
from pirjax.compiler.ops.infer import infer, tensors_in
from pirjax.compiler.symbolic import TensorMeta
from pirjax.runtime.devices import device_for, on_device
from pirjax.runtime.processes import exchange
from pirjax.runtime.solver import ActualSizes
from pirjax.runtime.values import RuntimeValue, is_tracer

_SUMS = "sum", "sum_grad"


def run_collective(
    opdef: OpDef, operands: Sequence[RuntimeValue], attrs: Mapping[str, Any]
) -> list[RuntimeValue]:
    """Run a collective from the host. `jax.vjp` can go through it, but `jax.jit` cannot."""
    ((meta, given),), name = operands, opdef.name.removeprefix("comm.")
    (result,) = infer(opdef, ActualSizes(), [meta], attrs)
    ranks, options = tuple(attrs["ranks"]), [attrs[attr.name] for attr in opdef.attrs[1:]]
    if name in _SUMS:
        collective, options = exchange.all_reduce, ["sum"]
    else:
        collective = getattr(exchange, name)
    run = partial(_run, collective, ranks, options, list(tensors_in(result)))
    arrays = listed(given)
    with jax.enable_x64(True):
        if any(map(is_tracer, arrays)):
            arrays = _differentiable(run, is_own_transpose=name in _SUMS)(arrays)
        else:
            arrays = run(arrays)
    return [RuntimeValue(result, arrays[0] if isinstance(result, TensorMeta) else arrays)]


def _differentiable(run: Callable[[Any], list[Any]], is_own_transpose: bool) -> Any:
    """Outside `jax.jit`, JAX calls both of these rules with plain arrays."""
    function = jax.custom_vjp(lambda arrays: run(arrays))
    function.defvjp(
        lambda arrays: (function(arrays), None),
        lambda _, gradients: (function(gradients) if is_own_transpose else None,),
    )
    return function


def _run(
    collective: Callable[..., Array],
    ranks: tuple[int, ...],
    options: Sequence[Any],
    results: Sequence[TensorMeta],
    arrays: Sequence[Any],
) -> list[Any]:
    if any(map(is_tracer, arrays)):
        refuse_inside_kernel()
    found: dict[int, Any] = {}
    device = device_for(arrays)
    for dtype in dict.fromkeys(meta.dtype.numpy for meta in results):
        shapes = {i: meta.shape for i, meta in enumerate(results) if meta.dtype.numpy == dtype}
        flat = _pack([on_device(device, x) if device else x for x in arrays if x.dtype == dtype])
        if flat.size and len(ranks) > 1:
            flat = exchange.exchange(collective, flat, ranks, *options)
        flat = on_device(device, flat) if device else flat
        found.update(zip(shapes, _unpack(flat, tuple(shapes.values()))))
    return [found[position] for position in range(len(results))]


@jax.jit
def _pack(arrays: list[Array]) -> Array:
    return jnp.concatenate([array.ravel() for array in arrays])


@partial(jax.jit, static_argnums=1)
def _unpack(flat: Array, shapes: tuple[tuple[int, ...], ...]) -> list[Array]:
    starts = accumulate(map(math.prod, shapes), initial=0)
    return [flat[at : at + math.prod(shape)].reshape(shape) for at, shape in zip(starts, shapes)]
