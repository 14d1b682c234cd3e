"""Running a training step so that XLA writes the new weights over the old ones."""

from __future__ import annotations

import sys
import weakref
from collections.abc import Sequence
from functools import partial
from typing import Any

import jax
import numpy as np

from pirjax.backend import Executable
from pirjax.backend.donation import donating_kernel
from pirjax.backend.kernel import Status
from pirjax.backend.placement import Placement
from pirjax.dispatch import Tensor


class DonatingStep:
    """A program that is one kernel, has a backward pass, and writes weights that it reads.

    A weight's buffer is donated only if the previous call made it and nothing else refers to it.
    Otherwise a copy is, so no tensor or array that the caller holds ever changes.
    """

    def __init__(self, executable: Executable, placement: Placement) -> None:
        self._executable, self._placement = executable, placement
        first = len(executable.results) - len(executable.writes)
        results = {
            op.label: first + i
            for i, op in enumerate(executable.writes)
            if op.op_name == "builtin.set_parameter"
        }
        self._updates = {
            position: results[value.name]
            for position, value in enumerate(executable.weights, len(executable.inputs))
            if value.name in results
        }
        """From an argument's position to that of the result which replaces it."""
        self._made: dict[int, weakref.ref[Any]] = {}

    @classmethod
    def of(cls, executable: Executable, placement: Placement) -> DonatingStep | None:
        trains = any(op.op_name.endswith("_grad") for op in executable.program.global_block())
        is_step = trains and executable.writes and executable.is_one_kernel
        return cls(executable, placement) if is_step else None

    def _spare(self, tensors: Sequence[Tensor]) -> set[int]:
        """The positions whose buffers may go. Ask before taking a reference to any."""
        inputs = set(map(id, tensors[: len(self._executable.inputs)]))  # A weight may be one too.
        return {
            position
            for position, made in self._made.items()
            if id(weight := tensors[position]) not in inputs
            and made() is weight.payload
            and _references(weight) == _SOLE
        }

    def __call__(self, tensors: Sequence[Tensor], key: Any) -> list[Any]:
        spare = self._spare(tensors)
        executable, placement = self._executable, self._placement
        shapes = tuple([tensor.meta.shape for tensor in tensors])
        executable.solve_symbols(shapes[: len(executable.inputs)])
        statuses: list[Status] = []
        with jax.default_device(placement.device):
            arrays = [tensor.payload for tensor in tensors]
            arrays = placement.put(arrays, range(len(executable.inputs), len(arrays)))
            arguments = list(executable.code.arguments(arrays))
            for position in self._updates.keys() - spare:
                array = arguments[position]
                arguments[position] = jax.device_put(array, array.sharding, may_alias=False)
            compiler = executable.compiler
            make = partial(
                donating_kernel, executable.code, compiler, len(arguments), self._updates
            )
            results = compiler.get((self, shapes), make).padded(arguments, key, statuses.append)[0]
            results = list(map(placement.take, results))
        for position, result in self._updates.items():
            self._made[position] = weakref.ref(results[result])
            # At once, since the old buffer is gone even if the call raises.
            tensors[position].hold(results[result], tensors[position].meta)
        for status in statuses:
            status.raise_if_failed()
        return results


def _references(tensor: Tensor) -> int:
    return sys.getrefcount(tensor.payload)


_SOLE = _references(Tensor.holding(np.zeros(())))
