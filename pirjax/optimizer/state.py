"""What changes from step to step. It is all in eager tensors, which a trace takes as weights."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from pirjax import dtypes
from pirjax.dispatch import Tensor, tracing, unique_name
from pirjax.dispatch.tensor import NDArray, to_device, to_numpy
from pirjax.dtypes import DType
from pirjax.errors import UsageError
from pirjax.ir import Place
from pirjax.optimizer.lr import LRScheduler

_MASTERS = "master_weights"


def working_dtype(param: Tensor) -> DType:
    """The type that a step is computed in."""
    return dtypes.float32 if param.dtype in (dtypes.float16, dtypes.bfloat16) else param.dtype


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


class Slot(NamedTuple):
    """An accumulator's first value. Its shape and type default to those of the step."""

    fill: float = 0.0
    shape: tuple[int, ...] | None = None
    dtype: DType | None = None


class State(NamedTuple):
    """What is kept for one parameter."""

    accumulators: dict[str, Tensor]
    master: Tensor | None
    """A float32 copy of a 16-bit parameter, which keeps the steps that rounding would lose."""


class States:
    """The state of each parameter, under the names that Paddle's checkpoints have.

    An accumulator is `<parameter>_<slot>_<n>`, or `<master>_<slot>_<n>`. The number only counts
    how often a process has made that name, so loading disregards it.
    """

    def __init__(self, prefix: str | None, multi_precision: bool) -> None:
        self._prefix = f"{prefix}_" if prefix else ""
        self._multi_precision = multi_precision
        self._states: dict[Tensor, State] = {}
        self._unclaimed: dict[str, tuple[str, Any]] = {}
        """Loaded entries that belong to no parameter so far, by the name without its number."""
        self._unclaimed_masters: dict[str, Any] = {}

    def of(self, param: Tensor, slots: Callable[[Tensor], dict[str, Slot]]) -> State:
        """It is made on first use, from what was loaded if any of that is left."""
        if param not in self._states:
            with tracing(None):
                state = self._create(param, slots(param))
                if self._unclaimed or self._unclaimed_masters:
                    self._claim(param, state)
            self._states[param] = state
        return self._states[param]

    def saved(self) -> dict[str, Any]:
        by_slot = zip(*(state.accumulators.values() for state in self._states.values()))
        saved: dict[str, Any] = {tensor.name: tensor for slot in by_slot for tensor in slot}
        masters = {p.name: s.master for p, s in self._states.items() if s.master is not None}
        masters |= self._unclaimed_masters
        return saved | dict(self._unclaimed.values()) | ({_MASTERS: masters} if masters else {})

    def load(
        self,
        saved: Mapping[str, Any],
        params: Sequence[Tensor],
        slots: Callable[[Tensor], dict[str, Slot]],
    ) -> None:
        """Overwrite the existing tensors, so that compiled steps go on from the loaded values."""
        self._unclaimed = {_stem(key): (key, x) for key, x in saved.items() if key != _MASTERS}
        self._unclaimed_masters = dict(saved.get(_MASTERS, {}))
        with tracing(None):
            for param, state in self._states.items():
                self._claim(param, state)
            for param in params:
                stems = (self._stem_for(param.name, slot) for slot in slots(param))
                if param.name in self._unclaimed_masters or self._unclaimed.keys() & stems:
                    self.of(param, slots)
        if self._leftovers() and (params or self._states):
            message = f"this optimizer state belongs to no parameter: {self._leftovers()}"
            warnings.warn(message, stacklevel=3)

    def _stem_for(self, owner: str, slot: str) -> str:
        return f"{owner}_{self._prefix}{slot}"

    def _create(self, param: Tensor, slots: dict[str, Slot]) -> State:
        def make(stem: str, values: NDArray, dtype: DType) -> Tensor:
            tensor = Tensor(values, dtype, _pinned_place(param))
            tensor.name, tensor.persistable = unique_name(stem), True
            return tensor

        dtype, master = working_dtype(param), None
        if self._multi_precision and dtype is not param.dtype:
            master = make(f"{param.name}_fp32_master", param.numpy(), dtype)
        accumulators = {
            name: make(
                self._stem_for((param if master is None else master).name, name),
                np.full(param.shape if slot.shape is None else slot.shape, slot.fill),
                slot.dtype or dtype,
            )
            for name, slot in slots.items()
        }
        return State(accumulators, master)

    def _claim(self, param: Tensor, state: State) -> None:
        owner = param.name
        if state.master is not None:
            self._require(owner in self._unclaimed_masters, f"the master copy of {owner}")
            loaded = self._unclaimed_masters.pop(owner)
            _overwrite(state.master, loaded)
            owner = getattr(loaded, "name", state.master.name)
        for slot, tensor in state.accumulators.items():
            stem = self._stem_for(owner, slot)
            self._require(stem in self._unclaimed, stem)
            _overwrite(tensor, self._unclaimed.pop(stem)[1])

    def _require(self, is_there: bool, what: str) -> None:
        if not is_there:
            raise UsageError(
                f"the loaded optimizer state lacks {what}; it has {self._leftovers() or 'no more'}",
                hint="state goes by the parameters' names, which count the layers made so far: "
                "make the same layers in the same order, and use the same kind of optimizer",
            )

    def _leftovers(self) -> str:
        names = [*(key for key, _ in self._unclaimed.values()), *self._unclaimed_masters]
        return ", ".join(names[:4]) + (f" and {len(names) - 4} more" if len(names) > 4 else "")


def _pinned_place(tensor: Tensor) -> Place | None:
    """State is pinned to a device only if its parameter is; a mix would compile each step twice."""
    return tensor.place if tensor.payload.committed else None


def _stem(name: str) -> str:
    return name.rpartition("_")[0]


def _overwrite(tensor: Tensor, loaded: Any) -> None:
    values = to_numpy(loaded, tensor.dtype)
    want, got = list(tensor.shape), list(values.shape)
    UsageError.unless(got == want, f"{tensor.name} has shape {want}, but was saved with {got}")
    tensor.hold(to_device(values, place=_pinned_place(tensor)))
