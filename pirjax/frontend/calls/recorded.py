"""Calling compiled code on tensors, as one step on the gradient tape."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from itertools import compress
from typing import Any

import jax

from pirjax.frontend.autodiff import tape
from pirjax.frontend.calls.checks import PendingChecks
from pirjax.frontend.tensor import Tensor
from pirjax.runtime import Executable, Pullback, Status
from pirjax.runtime.forking import require_live_backend
from pirjax.runtime.values import is_tracer


def call_function(
    function: Executable | Pullback, tensors: Sequence[Tensor], arrays: Sequence[Any], key: Any
) -> list[Tensor]:
    """Run compiled code on the `arrays` of `tensors`, and put the call on the tape as one step."""
    require_live_backend()
    is_recorded = tape.is_recorded(tensors)
    with jax.enable_x64(True):
        if isinstance(function, Executable) and not is_recorded:
            return call_unrecorded(function, arrays, key)
        results = list(map(Tensor.holding, function(arrays, key)))
    if is_recorded:
        edges = list(map(Tensor.gradient_edge, tensors))
        carries = function.differentiable_results(tuple(i for i, edge in enumerate(edges) if edge))
        saved = [tensor.snapshot() for tensor in tensors]
        outputs = [result if is_carrier else None for result, is_carrier in zip(results, carries)]
        tape.record(edges, outputs, partial(backward_of_call, function, saved, arrays, key))
    return results


def call_unrecorded(executable: Executable, arrays: Sequence[Any], key: Any) -> list[Tensor]:
    """A call that no backward pass will follow. On an accelerator it waits for no check."""
    if not (executable.runs_ahead and executable.is_one_kernel) or any(map(is_tracer, arrays)):
        return list(map(Tensor.holding, executable(arrays, key)))
    statuses: list[Status] = []
    results = executable(arrays, key, statuses.append)
    return list(map(PendingChecks(statuses).guarded, results))


def backward_of_call(
    function: Executable | Pullback,
    saved: list[Tensor],
    arrays: Sequence[Any],
    key: Any,
    gradients: tape.Gradients,
    wanted: Sequence[bool],
) -> tape.Gradients:
    """The `backward` of a call's node, given what the call has saved."""
    seeded = tuple(gradient is not None for gradient in gradients)
    # The others get None rather than zeros, or an optimizer would decay them.
    positions = function.reached_arguments(tuple(compress(range(len(wanted)), wanted)), seeded)
    if not positions:
        return [None] * len(wanted)
    pullback = function.pullback(positions, seeded)
    seeds = [gradient for gradient in gradients if gradient is not None]
    results = call_function(pullback, saved + seeds, [*arrays, *(s.payload for s in seeds)], key)
    found = dict(zip(positions, results))
    return [found.get(position) for position in range(len(wanted))]
