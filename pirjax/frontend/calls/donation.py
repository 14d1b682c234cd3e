"""Running a training step so that XLA writes the new weights over the old ones."""

from __future__ import annotations

import signal
import threading
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import jax

from pirjax.frontend import Tensor
from pirjax.frontend.calls.checks import Backlog, PendingChecks
from pirjax.frontend.tensor import PAYLOAD_LOCK
from pirjax.runtime import Executable
from pirjax.runtime.forking import require_live_backend
from pirjax.runtime.kernel import Kernel, Status


def is_training_step(executable: Executable) -> bool:
    """Whether the program has a backward pass, and writes to weights or inputs."""
    has_backward = any(op.has("gradient") for op in executable.program.global_block())
    return has_backward and bool(executable.writes)


class DonatingStep:
    """Calls a training step that is one kernel, and lets XLA reuse the buffers of its weights.

    A weight owns the buffer that a step made for it until anything reads its payload. Only an owned
    buffer is donated, and otherwise a copy, so no tensor or array that the caller holds changes.
    """

    def __init__(self, executable: Executable) -> None:
        self._executable, self._backlog = executable, Backlog()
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

    def __call__(self, tensors: Sequence[Tensor], key: Any, waits: bool) -> list[Tensor | None]:
        """The results, with None for each that has gone straight into its weight.

        Unless it `waits`, an accelerator's checks of the data raise when a result is read.
        """
        require_live_backend()
        self._backlog.review()
        shapes = tuple([tensor.meta.shape for tensor in tensors])
        self._executable.solve_symbols(shapes)
        kernel = self._executable.optimized.kernel(shapes, self._updates)
        statuses: list[Status] = []
        if kernel.is_compiled:
            with PAYLOAD_LOCK, _deferred_interrupt():
                results = self._run(kernel, tensors, key, statuses, self._owned(tensors))
        else:  # Compiling must keep nobody waiting, and stay open to interruption.
            results = self._run(kernel, tensors, key, statuses, set())
        if statuses and self._executable.runs_ahead and not waits:
            self._backlog.add(checks := PendingChecks(statuses))
            return [None if array is None else checks.guarded(array) for array in results]
        for status in statuses:
            status.raise_if_failed()
        return [None if array is None else Tensor.holding(array) for array in results]

    def _owned(self, tensors: Sequence[Tensor]) -> set[int]:
        """The positions whose buffers may be donated. A tensor that is given twice is not."""
        counts = Counter(map(id, tensors))
        single = (i for i in self._updates if counts[id(tensors[i])] == 1)
        return {i for i in single if tensors[i].exclusive is not None}

    def _run(
        self,
        kernel: Kernel,
        tensors: Sequence[Tensor],
        key: Any,
        statuses: list[Status],
        owned: set[int],
    ) -> list[Any]:
        def launch(arrays: Sequence[Any]) -> list[Any]:
            arguments = list(self._executable.optimized.arguments(arrays))
            for position in self._updates.keys() - owned:
                array = arguments[position]
                arguments[position] = jax.device_put(array, array.sharding, may_alias=False)
            return kernel.launch(arguments, key, statuses.append)

        arrays = [t.exclusive if i in owned else t.payload for i, t in enumerate(tensors)]
        results = self._executable.on_devices(launch, arrays)
        for position, result in self._updates.items():
            weight = tensors[position]
            if weight.views or weight.viewing:  # Those need a full write, which the caller does.
                weight.hold(results[result], weight.meta)
            else:
                weight.hold_exclusively(results[result])
                results[result] = None
        return results


@contextmanager
def _deferred_interrupt() -> Iterator[None]:
    """Hold Ctrl-C back: between giving up its old buffer and taking the new, a weight has none."""
    is_main = threading.current_thread() is threading.main_thread()
    handler = signal.getsignal(signal.SIGINT) if is_main else None
    if not callable(handler):
        yield
        return
    arrived: list[Any] = []
    signal.signal(signal.SIGINT, lambda *details: arrived.append(details))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
        if arrived:
            handler(*arrived[0])
