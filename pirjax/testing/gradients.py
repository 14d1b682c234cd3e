"""Checks of an op's gradients against finite differences in float64."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from typing import Any

import jax
import numpy as np

from pirjax import jit
from pirjax.autograd import grad
from pirjax.compiler.dtypes import Kind, as_dtype
from pirjax.frontend import Tensor
from pirjax.testing.case import OpCase, as_tensors
from pirjax.testing.outputs import assert_close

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


def check_grad(
    case: OpCase,
    inputs: Collection[str] | None = None,
    outputs: Collection[str] | None = None,
    tolerance: float | None = None,
) -> None:
    """The tape's gradient and a compiled program's both match, for the named or all operands."""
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

    for mode, function in ("eager", forward), ("compiled", jit.compile(jit.trace(forward, *flat))):
        for position, found in zip(varied, _autodiff(function, flat, varied, seeds)):
            what = f"{case}, {mode}, the gradient of {names[position]}"
            if case.want_grads:
                assert_close(
                    found, np.asarray(case.want_grads[names[position]], float), what, tolerance
                )
                continue
            x, directions = flat[position], list(_directions(found.shape, rng))
            slopes = [
                (loss(position, x + _STEP * d) - loss(position, x - _STEP * d)) / (2 * _STEP)
                for d in directions
            ]
            assert_close(
                np.array([(found * d).sum() for d in directions]),
                np.array(slopes),
                what,
                tolerance or _TOLERANCE,
            )


def _autodiff(
    function: Callable[..., list[Tensor]],
    arrays: Sequence[Any],
    varied: list[int],
    seeds: Sequence[Any],
) -> list[Any]:
    tensors = as_tensors(arrays)
    for position in varied:
        tensors[position].stop_gradient = False
    return [
        g.numpy() for g in grad(function(*tensors), [tensors[i] for i in varied], as_tensors(seeds))
    ]


def _directions(shape: tuple[int, ...], rng: np.random.Generator) -> Iterator[Any]:
    """Each element of a small tensor alone; random mixtures of a large one's."""
    size = int(np.prod(shape))
    rows = (
        np.eye(size) if size <= _MOST_DIRECTIONS else rng.uniform(-1, 1, (_MOST_DIRECTIONS, size))
    )
    return (row.reshape(shape) for row in rows)
