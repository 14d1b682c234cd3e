"""The ops that a call has recorded and not yet run."""

from __future__ import annotations

import threading
import weakref
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from pirjax.compiler.autodiff.grad_ops import flat
from pirjax.compiler.autodiff.graph import Edge
from pirjax.compiler.ir import Location
from pirjax.compiler.ops import tensors_in
from pirjax.frontend.call_site import user_location
from pirjax.frontend.deferred import Deferred
from pirjax.frontend.explanation import Reason
from pirjax.frontend.generator import GENERATOR, GeneratorState
from pirjax.frontend.lazy.cache import ComputationCache
from pirjax.frontend.lazy.computation import Computation, Input, OpCall, Slot, Step
from pirjax.frontend.lazy.journal import Journal
from pirjax.frontend.lazy.program import CompiledComputation
from pirjax.frontend.state import STATE
from pirjax.frontend.tensor import Tensor
from pirjax.runtime.devices import device_for, has_choice, is_mesh, preferred_device
from pirjax.runtime.meshes import location_named_by

MOST_STEPS = 10_000
MOST_REPEATS = 1_000
"""Of one op at one line. Then it is in a long loop, whose stretches can share one program."""


class Graph:
    """Collects steps, and starts afresh once they have run. Any thread may make them run."""

    def __init__(self, cache: ComputationCache) -> None:
        self.cache = cache
        self.owner = object()
        """Marks the values that this call has made."""
        self.obstacle: Reason | None = None
        """The first thing that the call has done which a replay would not."""
        self.lock = threading.RLock()
        self.clear()

    def clear(self) -> None:
        self.steps: list[Step] = []
        self.inputs: dict[Deferred, int] = {}
        """The arrays that the steps read, with their positions."""
        self.lifted: dict[int, tuple[Tensor, Deferred]] = {}
        """By its id, each tensor from outside that has been used, and the value that it had."""
        self.draws: list[GeneratorState] = []
        self.journal = Journal()
        self._results: list[weakref.ref[Deferred]] = []
        self._repeats: Counter[tuple[OpCall, Location | None]] = Counter()
        self._device: Any = None
        self._is_declined = False

    def lift(self, tensor: Tensor) -> Deferred:
        """The value of a tensor that this call has not made."""
        array = tensor.payload
        _, value = self.lifted.get(id(tensor), (None, None))
        if value is None or value.array is not array:
            device = device_for(array) if hasattr(array, "sharding") else None
            value = Deferred(tensor.meta, self.owner, device, array, is_weight=tensor.persistable)
            value.history = history_of(tensor.gradient_edge())
            self.lifted[id(tensor)] = tensor, value
        return value

    def add(
        self, call: OpCall, operands: Sequence[Any], location: Location | None
    ) -> list[Deferred]:
        """Record a step on values, lists of values and None. Returns its results in one list."""
        device = _device_of(call, operands) if has_choice() else None
        with self.lock:
            if self.steps and is_mesh(device) != is_mesh(self._device):
                # An op on plain tensors, such as one that makes a mask, joins those on the mesh.
                device = self._device = preferred_device([device, self._device])
            if self.steps and device != self._device:
                self.split("the ops go on on another device")
            elif len(self.steps) >= MOST_STEPS:
                self.split(f"a program has at most {MOST_STEPS} ops")
            elif self._repeats[call, location] >= MOST_REPEATS:
                self.split(f"a program has at most {MOST_REPEATS} turns of a loop")
            self._repeats[call, location] += 1
            slots = tuple(map(self._slot_of, operands))
            self.steps.append(Step(call, slots, STATE.records_gradients, location))
            self._device = device
            if "random" in call.opdef.traits:
                self.draws += GENERATOR.reserve(1)
            results = []
            for meta in tensors_in(*call.results):
                known = meta if meta.data is None or not meta.dtype.is_inexact else meta.like()
                results.append(Deferred(known, self.owner, device, None, self, len(self._results)))
                self._results.append(weakref.ref(results[-1]))
            return results

    def _slot_of(self, value: Any) -> Any:
        if value is None:
            return None
        if isinstance(value, list):
            return tuple(map(self._slot_of, value))
        if value.graph is self:
            return value.slot
        if value.error is not None:
            raise value.error
        return ~self.inputs.setdefault(value, len(self.inputs))

    def prevent_replay(self, reason: str) -> None:
        self.obstacle = self.obstacle or Reason(reason, user_location())

    def split(self, reason: str) -> None:
        """Run the steps in the middle of the call."""
        self.prevent_replay(reason)
        if self.steps:
            self.cache.explanation.splits.add(Reason(reason, user_location()))
        self.run()

    def run(self) -> None:
        """Give its array to each result that is still alive. A failure undoes the steps' writes."""
        with self.lock:
            alive = {value.slot: value for ref in self._results if (value := ref()) is not None}
            try:
                arrays = self._compute(self.computation(alive)) if alive else {}
            except Exception as error:
                self.journal.roll_back()
                self._finish(alive.values(), {}, error)
                raise
            self._finish(alive.values(), arrays, None)

    def _finish(
        self, values: Iterable[Deferred], arrays: dict[Slot, Any], error: Exception | None
    ) -> None:
        for value in values:
            value.array, value.error = arrays.get(value.slot), error
            value.graph, value.device = None, self._device
        self.clear()

    def computation(self, wanted: Iterable[Slot]) -> Computation:
        """What gives these values. Those that weights hold are its updates."""
        updates = {}
        for tensor, _ in self.journal.written():
            new, (_, old) = tensor.deferred, self.lifted.get(id(tensor), (None, None))
            if new is None or new.graph is not self or old is None or old not in self.inputs:
                continue
            if old.is_weight and new.meta.like() == old.meta:
                updates[self.inputs[old]] = new.slot
        outputs = tuple(sorted(set(wanted).difference(updates.values())))
        inputs = tuple(map(_as_input, self.inputs))
        return Computation(
            tuple(self.steps), inputs, outputs, tuple(sorted(updates.items())), self._device
        )

    def compiled(self, computation: Computation) -> CompiledComputation | None:
        pairs = enumerate(zip(computation.inputs, self.inputs))
        numbers = {i: value.array for i, (each, value) in pairs if each.kind == "number"}
        # Asking twice would make the steps seem to have come back.
        found = None if self._is_declined else self.cache.find(computation, numbers)
        self._is_declined = found is None
        return found

    def _compute(self, computation: Computation) -> dict[Slot, Any]:
        arrays = [value.array for value in self.inputs]
        if (compiled := self.compiled(computation)) is None:
            return dict(zip(computation.results, computation.evaluate(arrays, self.draws)))
        tensors = [Tensor.holding(x, each.meta) for x, each in zip(arrays, computation.inputs)]
        arguments = [tensors[i] for i in compiled.positions]
        results = compiled.run(arguments, compiled.keys(self.draws), waits=True)
        for number, (position, _) in enumerate(computation.updates, len(computation.outputs)):
            if results[number] is None:
                results[number] = tensors[position]
        return {slot: x.payload for slot, x in zip(computation.results, results) if x is not None}


def history_of(edge: Edge | None) -> tuple[int, int] | None:
    """Identifies an edge without keeping its node alive."""
    return None if edge is None else (edge.node.time, edge.output)


def _as_input(value: Deferred) -> Input:
    if value.is_constant and value.meta.size == 1:
        return Input(value.meta.like(), "number")
    return Input(value.meta.like(), "weight" if value.is_weight else "tensor")


def _device_of(call: OpCall, operands: Sequence[Any]) -> Any:
    """Where eager code would run an op."""
    placed = [value.device for value in flat(operands) if value.device is not None]
    return location_named_by(call.opdef, call.attrs) or preferred_device(placed)
