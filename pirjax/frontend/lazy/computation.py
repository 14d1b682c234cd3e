"""Recorded ops as plain data, which is equal for two calls that can share compiled code."""

from __future__ import annotations

import weakref
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, Literal, NamedTuple, TypeAlias

import jax
import numpy as np

from pirjax.compiler.ir import Location
from pirjax.compiler.ir.location import at
from pirjax.compiler.nests import leaves, map_listed
from pirjax.compiler.ops import LoweringState, OpDef, registry, tensors_in
from pirjax.compiler.ops.infer import Metas, blame, infer
from pirjax.compiler.symbolic import TensorMeta
from pirjax.errors import PirjaxError
from pirjax.frontend import eager
from pirjax.frontend.generator import GeneratorState, key_at
from pirjax.runtime.buffers import Buffer
from pirjax.runtime.devices import default_options
from pirjax.runtime.evaluate import apply
from pirjax.runtime.solver import ActualSizes
from pirjax.runtime.values import RuntimeValue

Slot: TypeAlias = int
"""A value's number. The steps' results count up from 0, and input `i` is `~i`."""


@dataclass(eq=False)
class OpCall:
    """An op with its attributes and its operands' types. Equal calls are one object."""

    opdef: OpDef
    operands: Metas
    """One that is read on the host has its elements here, and no slot in a step."""
    attrs: dict[str, Any]
    results: Metas

    @staticmethod
    def of(opdef: OpDef, operands: Metas, attrs: dict[str, Any]) -> OpCall:
        # The text of the attributes tells 0.0 from -0.0, and lets NaN equal NaN.
        key = opdef, operands, repr(attrs), registry.revision
        if (call := _CALLS.get(key)) is None:
            results = infer(opdef, ActualSizes(), operands, attrs)
            call = _CALLS.setdefault(key, OpCall(opdef, operands, attrs, results))
        return call

    @cached_property
    def checks_data(self) -> bool:
        """Whether it can fail for some elements, as for an index that is out of range."""
        state = LoweringState(ActualSizes(), default_options(), np.zeros(2, np.uint32))  # type: ignore[arg-type]

        def lower(arrays: list[Any]) -> None:
            apply(self.opdef, self.attrs, state, list(map(RuntimeValue, self.operands, arrays)))

        with jax.enable_x64(True):
            jax.eval_shape(lower, list(map(_abstract, self.operands)))
        return bool(state.failures)


_CALLS: weakref.WeakValueDictionary[Any, OpCall] = weakref.WeakValueDictionary()


def _abstract(meta: Any) -> Any:
    arrays = [jax.ShapeDtypeStruct(x.shape, x.dtype.numpy) for x in tensors_in(meta)]
    return arrays[0] if isinstance(meta, TensorMeta) else arrays or None


class Step(NamedTuple):
    call: OpCall
    operands: tuple[Slot | tuple[Slot, ...] | None, ...]
    records_gradients: bool
    location: Location | None


class Input(NamedTuple):
    meta: TensorMeta
    kind: Literal["tensor", "weight", "number"]
    """A number is a constant of one element, which the program may have as a literal."""


class Computation(NamedTuple):
    steps: tuple[Step, ...]
    inputs: tuple[Input, ...]
    outputs: tuple[Slot, ...]
    updates: tuple[tuple[int, Slot], ...]
    """Each weight that gets a new value, by its position among the inputs, with that value."""
    device: Any

    @property
    def results(self) -> list[Slot]:
        return [*self.outputs, *(slot for _, slot in self.updates)]

    def numbered_steps(self) -> Iterator[tuple[Step, range, int | None]]:
        """Each step, with its results' slots and, if it is random, its row in the table of keys."""
        count = draws = 0
        for step in self.steps:
            slots = range(count, count := count + len(list(tensors_in(*step.call.results))))
            is_random = "random" in step.call.opdef.traits
            yield step, slots, draws if is_random else None
            draws += is_random

    def evaluate(self, arrays: Sequence[Any], draws: Sequence[GeneratorState]) -> list[Any]:
        """Run op by op, as eager code does. Returns an array for each of `results`."""
        values = {~position: array for position, array in enumerate(arrays)}
        last_use = {slot: step for step in self.steps for slot in leaves(step.operands)}
        kept = set(self.results)
        for step, slots, draw in self.numbered_steps():
            call, given = step.call, map_listed(values.__getitem__, step.operands)
            operands = list(map(RuntimeValue, call.operands, given))
            key = None if draw is None else partial(key_at, draws[draw])
            try:
                _, results = eager.launch(call.opdef, operands, call.attrs, key)
            except PirjaxError as error:
                blame(error, call.opdef, call.operands, at(step.location))
                raise
            values.update(zip(slots, results))
            for slot in {*leaves(step.operands), *slots} - kept:
                if last_use.get(slot, step) is step:
                    values.pop(slot, None)
        found = (values[slot] for slot in self.results)
        return [x.on_device() if type(x) is Buffer else x for x in found]
