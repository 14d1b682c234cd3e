"""The learning rate as a tensor, which a trace takes as a weight."""

from __future__ import annotations

from numbers import Real
from typing import Any

from pirjax.compiler.dtypes import DType, default_float
from pirjax.compiler.ops import Program
from pirjax.compiler.symbolic import TensorMeta
from pirjax.errors import UsageError
from pirjax.frontend import EAGER, Tensor, current_mode, to_device, unique_name
from pirjax.optimizer.accumulators import Accumulators, working_dtype
from pirjax.optimizer.lr import LRScheduler
from pirjax.runtime.buffers import Buffer


class Rate(Tensor):
    """The learning rate as a tensor. Each read gives the present value of its `source`."""

    persistable = True
    _unguarded = frozenset({"source", "_number", "_array"})
    _number: float | None
    """The source's value when the array was last set."""

    def __init__(self, source: float | LRScheduler, dtype: DType) -> None:
        self.source = source
        self.name = unique_name("learning_rate")
        super().__init__(value_of(source), dtype)

    def hold(self, payload: Any, meta: TensorMeta | None = None) -> None:
        """It never holds a deferred value, since reading it must consult the source."""
        super().hold(Tensor.holding(payload, meta).payload, meta)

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

    @property
    def _buffer(self) -> Buffer | None:
        return Buffer(self.payload)

    @_buffer.setter
    def _buffer(self, buffer: Buffer | None) -> None:
        if buffer is not None:
            self.payload = buffer.on_device()


class LearningRate(Accumulators):
    """The part of `Optimizer` that keeps the rate: a number or a schedule, and its tensor."""

    _unguarded = frozenset({"_rate_source"})
    """A replay reads the rate anew, as a weight."""
    _rate: Rate | None
    _dtype: DType | None

    @property
    def _learning_rate(self) -> float | LRScheduler:
        """The number or schedule. A trace that reads it depends on it, so updates read `_rate`."""
        current_mode().guard(self._keys, lambda: self._rate_source)
        current_mode().prevent_replay("it reads the learning rate")
        return self._rate_source

    @_learning_rate.setter
    def _learning_rate(self, source: float | LRScheduler) -> None:
        if "_rate_source" in vars(self):
            current_mode().forbid_side_effect("setting the learning rate")
        self._rate_source = source
        if (rate := vars(self).get("_rate")) is not None:
            rate.source = source

    def _create_global_learning_rate(self) -> None:
        if self._rate is None:
            with EAGER:
                self._rate = Rate(self._rate_source, working_dtype(self._dtype or default_float()))

    def _global_learning_rate(self, program: Program | None = None) -> Tensor:
        """The rate as a tensor, which all programs share."""
        LearningRate._create_global_learning_rate(self)
        assert self._rate is not None
        return self._rate

    def _create_param_lr(self, param_and_grad: Any) -> Tensor:
        """The rate, times the factor in the parameter's `optimize_attr`."""
        settings = getattr(param_and_grad[0], "optimize_attr", None) or {}
        rate, factor = self._global_learning_rate(), settings.get("learning_rate", 1.0)
        if isinstance(factor, Tensor):  # As in Paddle, a tensor is the rate itself.
            return factor
        return rate if factor == 1 else rate * factor

    def get_lr(self) -> float:
        """The present rate. A traced function that asks for it is traced again when it changes."""
        return value_of(self._learning_rate)

    def set_lr(self, value: float) -> None:
        current_mode().forbid_side_effect("set_lr()")
        UsageError.unless(isinstance(value, Real), f"the rate must be a number, not {value!r}")
        if isinstance(self._learning_rate, LRScheduler):
            raise UsageError("set_lr cannot change a rate that a scheduler sets")
        self._learning_rate = float(value)

    def set_lr_scheduler(self, scheduler: LRScheduler) -> None:
        current_mode().forbid_side_effect("set_lr_scheduler()")
        UsageError.unless(isinstance(scheduler, LRScheduler), f"{scheduler!r} is no LRScheduler")
        self._learning_rate = scheduler


def value_of(rate: float | LRScheduler) -> float:
    return rate() if isinstance(rate, LRScheduler) else rate
