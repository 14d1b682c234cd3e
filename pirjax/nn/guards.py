"""Base classes that make a function be traced again when an object's attributes change.

Optimizers, learning rate schedules and gradient clips derive from them.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from pirjax.frontend import current_mode
from pirjax.regularizer import WeightDecayRegularizer

_PLAIN = frozenset({type(None), bool, int, float, str})


class Guarded:
    """A function that uses this object is traced again once the object's attributes have changed.

    If the function itself changes them, as `self.steps += 1` does, its trace serves one call only.
    """

    def _guard_trace(self) -> None:
        """Make the current trace, if any, valid only while the attributes stay as they are now."""
        # The guard is added first, since computing the fingerprint may call this method again.
        if current_mode().guard(self, lambda: self._fingerprint() == first or object()):
            first = self._fingerprint()

    def _fingerprint(self) -> Any:
        """A summary of the attributes that compares equal for as long as a trace stays valid."""
        return fingerprint(vars(self))

    if not TYPE_CHECKING:  # Otherwise a type checker would assume that every attribute exists.

        def __setattr__(self, name, value):
            if name in vars(self):  # Setting an attribute for the first time is not a change.
                self._guard_trace()
            super().__setattr__(name, value)


class GuardedOnRead(Guarded):
    """Also adds the guard whenever an attribute is read, which makes each read slower."""

    if not TYPE_CHECKING:

        def __getattribute__(self, name):
            if name not in ("__class__", "__dict__"):
                Guarded._guard_trace(self)
            return super().__getattribute__(name)


def fingerprint(value: Any, depth: int = 6) -> Any:
    """Summarise a value: numbers, containers and regularizers by content, the rest by identity."""
    if type(value) in _PLAIN or isinstance(value, np.generic):
        return value
    if depth:  # A container may hold itself.
        if isinstance(value, dict):
            return [(fingerprint(k, 1), fingerprint(x, depth - 1)) for k, x in value.items()]
        if isinstance(value, (list, tuple, set)):
            return [fingerprint(item, depth - 1) for item in value]
        if isinstance(value, WeightDecayRegularizer):
            return type(value), fingerprint(vars(value), depth - 1)
        if isinstance(value, np.ndarray):
            return value.shape, value.tobytes()
    # Holding the value keeps its id from being reused. Comparing the pair never calls its `==`.
    return id(value), value
