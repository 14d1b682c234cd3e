"""Checks of an op's gradients against finite differences in float64."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator
from functools import partial
from typing import Any

import jax
import numpy as np

from pirjax import jit
from pirjax.autograd import grad
from pirjax.compiler.dtypes import Kind, as_dtype
from pirjax.frontend import Tensor
from pirjax.runtime.tiering import Tier, eager_tier
from pirjax.testing.case import OpCase, as_tensors
from pirjax.testing.outputs import TIERS, assert_close

_STEP = 1e-6
_TOLERANCE = 1e-6
_MOST_DIRECTIONS = 64


def has_gradient(case: OpCase) -> bool:
    """Whether a floating-point result depends on an operand that has a gradient."""
    if not _differentiable_operands(case):
        return False
    return any(value.dtype.is_inexact for value in case.trace(case.operands).outputs)


def _differentiable_operands(case: OpCase) -> list[str]:
    return [
        slot.name
        for slot, operand in zip(case.opdef.tensors, case.operands)
        if slot.has_gradient
        and any(as_dtype(x.dtype).kind == Kind.FLOAT for x in jax.tree.leaves(operand))
    ]


@eager_tier("numpy")
def check_grad(
    case: OpCase,
    inputs: Collection[str] | None = None,
    outputs: Collection[str] | None = None,
    tolerance: float | None = None,
) -> None:
    """Check the gradients of the named or all operands, however they are taken.

    That is from the tape on both eager tiers, from outside a compiled program, and by grad ops
    inside a program.
    """
    flat, tree = jax.tree.flatten(case.operands)
    flat = [x.astype(np.float64) if as_dtype(x.dtype).kind == Kind.FLOAT else x for x in flat]
    names = [s.name for s, x in zip(case.opdef.tensors, case.operands) for _ in jax.tree.leaves(x)]
    chosen = _differentiable_operands(case) if inputs is None else inputs
    varied = [position for position, name in enumerate(names) if name in chosen]
    assert varied, f"{case} has no operand with a gradient"

    def forward(*tensors: Tensor) -> list[Tensor]:
        results = zip(case.opdef.results, case.call(*jax.tree.unflatten(tree, tensors)))
        kept = [
            r for slot, r in results if slot.has_gradient and slot.name in (outputs or [slot.name])
        ]
        return [tensor for tensor in jax.tree.leaves(kept) if tensor.dtype.is_inexact]

    rng = np.random.default_rng(0)
    draw = np.ones if case.want_grads else rng.standard_normal
    seeds = [np.asarray(draw(t.shape), t.dtype.numpy) for t in forward(*as_tensors(flat))]

    def loss(position: int, x: np.ndarray[Any, Any]) -> float:
        results = forward(*as_tensors([*flat[:position], x, *flat[position + 1 :]]))
        return float(
            sum((result.numpy() * seed).real.sum() for result, seed in zip(results, seeds))
        )

    def gradients(function: Callable[..., list[Tensor]], *tensors: Tensor) -> list[Tensor]:
        return grad(function(*tensors), [tensors[i] for i in varied], as_tensors(seeds))

    def from_the_tape(tier: Tier) -> list[Tensor]:
        results = forward(*tensors)
        with eager_tier(tier):
            return grad(results, [tensors[i] for i in varied], as_tensors(seeds))

    tensors = as_tensors(flat)
    for position in varied:
        tensors[position].stop_gradient = False
    found = {
        **{f"eager on the {tier} tier": from_the_tape(tier) for tier in TIERS},
        "compiled": gradients(jit.compile(jit.trace(forward, *flat)), *tensors),
        "in the IR": jit.compile(jit.trace(partial(gradients, forward), *tensors))(*flat),
    }
    for number, position in enumerate(varied):
        x, name = flat[position], names[position]
        if case.want_grads:
            directions, want = None, np.asarray(case.want_grads[name], float)
        else:
            directions = list(_directions(x.shape, rng))
            steps = [_STEP * direction for direction in directions]
            rises = [loss(position, x + step) - loss(position, x - step) for step in steps]
            want, tolerance = np.array(rises) / (2 * _STEP), tolerance or _TOLERANCE
        for way, results in found.items():
            got = results[number].numpy()
            got = got if directions is None else np.array([(got * d).sum() for d in directions])
            assert_close(got, want, f"{case}, {way}, the gradient of {name}", tolerance)


def _directions(shape: tuple[int, ...], rng: np.random.Generator) -> Iterator[Any]:
    """Each element of a small tensor alone; random mixtures of a large one's."""
    size = int(np.prod(shape))
    rows = (
        np.eye(size) if size <= _MOST_DIRECTIONS else rng.uniform(-1, 1, (_MOST_DIRECTIONS, size))
    )
    return (row.reshape(shape) for row in rows)
