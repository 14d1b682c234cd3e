"""The learning rate as a tensor, which a trace takes as a weight."""

from __future__ import annotations

from typing import Any

from pirjax.dispatch import Tensor, unique_name
from pirjax.dispatch.tensor import to_device
from pirjax.dtypes import DType
from pirjax.optimizer.lr import LRScheduler


class Rate(Tensor):
    """The learning rate. Whenever a step reads it, compiled or not, it is that of its source."""

    persistable = True
    _number: float | None
    """The source's value when the array was last set."""

    def __init__(self, source: float | LRScheduler, dtype: DType) -> None:
        self.source = source
        self.name = unique_name("learning_rate")
        super().__init__(value_of(source), dtype)

    @property
    def payload(self) -> Any:
        if (number := value_of(self.source)) != self._number:
            self._number, self._array = number, to_device(number, self.dtype)
        return self._array

    @payload.setter
    def payload(self, array: Any) -> None:
        """A value from a checkpoint replaces a fixed rate, but a schedule overrules it."""
        self._array = array
        self._number = None if isinstance(self.source, LRScheduler) else self.source


def value_of(rate: float | LRScheduler) -> float:
    return rate() if isinstance(rate, LRScheduler) else rate
