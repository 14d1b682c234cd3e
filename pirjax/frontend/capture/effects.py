"""What traced Python does besides computing its result, and doing that again at each call."""

from __future__ import annotations

import gc
import random
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from pirjax.compiler import nests
from pirjax.compiler.ops import Builder, Program
from pirjax.compiler.symbolic import TensorMeta
from pirjax.frontend import Tensor, TracedTensor, as_tensor, structure
from pirjax.frontend.capture.variables import variables_of
from pirjax.frontend.modes import ToStaticTrace

_SAME = object()
"""In place of an item that the function has left alone."""


class Effects:
    """The tensors that these effects need are the program's last outputs."""

    def __init__(self) -> None:
        self.obstacle: str | None = None
        """What the function does that a later call could not repeat."""
        self._kept: list[TracedTensor] = []
        """Stand-ins that Python still refers to. The first call turns them into real tensors."""
        self._edited: dict[int, Any] = {}
        """The new items of lists, dicts and dataclasses, by their position among the arguments'."""
        self._stop_gradients: dict[Tensor, bool] = {}
        self._count = 0

    @contextmanager
    def observing(
        self, trace: ToStaticTrace, function: Callable[..., Any], arguments: Any
    ) -> Iterator[None]:
        """Note what the block, which calls the function, reads and changes."""
        before = [(node, structure.children(node)) for node in structure.containers(arguments)]
        variables = variables_of(function, (x for _, items in before for x in items.values()))
        draws = _random_state()
        try:
            yield
        finally:
            for tensor, stop in trace.original_flags.items():
                self._stop_gradients[tensor], tensor._stop_gradient = tensor.stop_gradient, stop
        if _random_state() != draws:
            self.obstacle = "it draws random numbers in Python"
        for variable in variables:
            if variable.is_unchanged():
                trace.guard(variable, variable.is_unchanged)
            elif variable.is_attribute:
                self.obstacle = "it changes an object's attribute"
        for position, (node, old) in enumerate(before):
            new = structure.children(node)
            items = {k: _SAME if k in old and x is old[k] else x for k, x in new.items()}
            if len(items) != len(old) or any(item is not _SAME for item in items.values()):
                self._edited[position] = structure.map_tensors(
                    lambda leaf: trace.lift(as_tensor(leaf)).payload, items
                )

    def add_outputs(self, program: Program, kept: list[TracedTensor]) -> None:
        self._kept = kept
        if kept:
            self.obstacle = "it stores a tensor outside itself"
        values = structure.tensors(self._edited)
        values += [tensor.payload for tensor in kept]
        self._count = len(values)
        builder = Builder(program.global_block())
        for position, value in enumerate(values):
            builder.output(f"effect_{position}", value)

    def before_call(self) -> None:
        for tensor in self._stop_gradients:  # The program itself cuts those uses that were frozen.
            tensor.stop_gradient = False

    def after_call(self, arguments: Any, outputs: list[Tensor]) -> list[Tensor]:
        """Repeat the effects, and return the other outputs."""
        count = len(outputs) - self._count
        extra = iter(outputs[count:])
        for tensor, stop in self._stop_gradients.items():
            tensor.stop_gradient = stop
        if self._edited:
            containers = list(structure.containers(arguments))
            for position, items in structure.fill(self._edited, extra).items():
                old = structure.children(node := containers[position])
                nests.refill(node, {k: old[k] if x is _SAME else x for k, x in items.items()})
        for stand_in, tensor in zip(self._kept, extra):
            stand_in.__class__, stand_in.__dict__ = Tensor, dict(vars(tensor))  # type: ignore[assignment]
        return outputs[:count]


def kept_tensors(trace: ToStaticTrace) -> list[TracedTensor]:
    """End a trace. Returns those of its tensors that the traced code has stored somewhere."""
    trace.release()
    if trace.live_tensors:
        gc.collect()
    top = trace.program.global_block()
    tensors = [t for t in trace.live_tensors.values() if isinstance(t.meta, TensorMeta)]
    kept = [tensor for tensor in tensors if tensor.payload.block is top]
    # `self.inputs = inputs` is a common way to hand them to other methods, and no obstacle.
    return kept if any(tensor.write_back is None for tensor in kept) else []


def _random_state() -> Any:
    _, key, *position = np.random.get_state()
    return random.getstate(), bytes(key), position  # type: ignore[arg-type]
