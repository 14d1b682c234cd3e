"""Reporting a call's checks of its data late, so that the call need not wait for its device."""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence
from typing import Any

from pirjax.compiler.dtypes import as_dtype
from pirjax.compiler.symbolic import TensorMeta
from pirjax.errors import PirjaxError
from pirjax.frontend.deferred import Deferred
from pirjax.frontend.tensor import Tensor
from pirjax.runtime import Status
from pirjax.runtime.devices import device_for

_MOST_PENDING = 16


class PendingChecks:
    """Those of one call. Reading any of its results waits for them, and raises if one failed."""

    def __init__(self, statuses: Sequence[Status]) -> None:
        self._statuses = statuses
        self.has_raised = False

    def guarded(self, array: Any) -> Tensor:
        """A result of the call."""
        if not self._statuses:
            return Tensor.holding(array)
        meta = TensorMeta(array.shape, as_dtype(array.dtype))
        return Tensor.holding(Deferred(meta, self, device_for(array), array, self), meta)

    @property
    def is_ready(self) -> bool:
        return all(status.code.is_ready() for status in self._statuses)  # type: ignore[attr-defined]

    def split(self, reason: str) -> None:
        """A `Deferred` calls this before it gives its array."""
        try:
            for status in self._statuses:
                status.raise_if_failed()
        except PirjaxError:
            self.has_raised = True
            raise


class Backlog:
    """The checks of a training step's latest calls.

    A step that fails changes no weight. Nobody may read its loss, so a later call raises.
    """

    def __init__(self) -> None:
        self._pending: deque[PendingChecks] = deque()

    def add(self, checks: PendingChecks) -> None:
        self._pending.append(checks)

    def review(self) -> None:
        while self._pending and (self._pending[0].is_ready or len(self._pending) > _MOST_PENDING):
            if not (checks := self._pending.popleft()).has_raised:
                try:
                    checks.split("")
                except PirjaxError as error:
                    error.message += " (in an earlier call, which changed no weight)"
                    raise
