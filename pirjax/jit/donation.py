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
from pirjax.dispatch import Tensor


class DonatingStep:
    """A program that is one kernel, has a backward pass, and writes weights that it reads.

    A weight's buffer is donated only if the previous call made it and nothing else refers to it.
    Otherwise a copy is, so no tensor or array that the caller holds ever changes.
    """

    def __init__(self, executable: Executable) -> None:
        self._executable = executable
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
    def of(cls, executable: Executable) -> DonatingStep | None:
        trains = any(op.op_name.endswith("_grad") for op in executable.program.global_block())
        return (
            cls(executable) if trains and executable.writes and executable.is_one_kernel else None
        )

    def spare(self, tensors: Sequence[Tensor]) -> set[int]:
        """The positions whose buffers may go. Ask before taking a reference to any."""
        inputs = set(map(id, tensors[: len(self._executable.inputs)]))  # A weight may be one too.
        return {
            position
            for position, made in self._made.items()
            if id(weight := tensors[position]) not in inputs
            and made() is weight.payload
            and _references(weight) == _SOLE
        }

    def __call__(
        self, tensors: Sequence[Tensor], arrays: Sequence[Any], spare: set[int], key: Any
    ) -> list[Any]:
        shapes = tuple([array.shape for array in arrays])
        self._executable.solve_symbols(shapes[: len(self._executable.inputs)])
        build = partial(donating_kernel, self._executable, self._updates)
        kernel, failures = self._executable.kernels.get((self, shapes), build)
        donated = {
            i: arrays[i] if i in spare else jax.device_put(arrays[i], may_alias=False)
            for i in self._updates
        }
        kept = [None if i in donated else array for i, array in enumerate(arrays)]
        results, code = kernel(donated, kept, key)
        for position, result in self._updates.items():
            self._made[position] = weakref.ref(results[result])
            # At once, since the old buffer is gone even if the call raises.
            tensors[position].hold(results[result], tensors[position].meta)
        if code is not None:
            Status(failures, code).raise_if_failed()
        return list(results)


def _references(tensor: Tensor) -> int:
    return sys.getrefcount(tensor.payload)


_SOLE = _references(Tensor.holding(np.zeros(())))
