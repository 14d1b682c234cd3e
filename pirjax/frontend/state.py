"""What each thread has set: its mode and interpreters, and whether it records gradients."""

from __future__ import annotations

import threading
from collections.abc import Callable
from typing import Any, Protocol


class TensorObserver(Protocol):
    """As much of `interpreter.Mode` as the modules below that one need."""

    has_values: bool

    def contents_of(self, tensor: Any) -> Any: ...
    def prevent_replay(self, reason: str) -> None: ...
    def before_read(self, tensor: Any, how: str) -> None: ...
    def before_freezing(self, tensor: Any, stop: bool) -> None: ...


class _ThreadState(threading.local):
    mode: TensorObserver
    interpreters: tuple[Any, ...] = ()
    """Those above the mode, the innermost last."""
    suspended: Any = None
    """The mode and the interpreters to return to when this mode ends, and so on."""
    outer_stacks: Any = None
    """The interpreters to return to when this policy's scope ends, and so on."""
    draw: Callable[[], Any] | None = None
    """Stands in for the random generator, while its draws are being noted or repeated."""
    records_gradients = True
    saving_hooks: tuple[Any, Any] | None = None
    """The functions that pack and unpack the tensors which the tape keeps."""


STATE = _ThreadState()


class grad_mode:
    """Within it, this thread records gradients, or does not."""

    __slots__ = "_enabled", "_previous"

    def __init__(self, enabled: bool) -> None:
        self._enabled = enabled

    def __enter__(self) -> None:
        self._previous, STATE.records_gradients = STATE.records_gradients, self._enabled

    def __exit__(self, *exception: object) -> None:
        STATE.records_gradients = self._previous
