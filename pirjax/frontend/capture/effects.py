"""What traced Python does besides computing its result, and doing that again at each call."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from pirjax.compiler import nests
from pirjax.compiler.ops import Builder, Program
from pirjax.frontend import Tensor, as_tensor, structure
from pirjax.frontend.capture.variables import variables_of
from pirjax.frontend.modes import ToStaticTrace

_SAME = object()
"""In place of an item that the function has left alone."""


class Effects:
    """The tensors that these effects need are the program's last outputs."""

    def __init__(self) -> None:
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
        try:
            yield
        finally:
            for tensor, stop in trace.original_flags.items():
                self._stop_gradients[tensor], tensor._stop_gradient = tensor.stop_gradient, stop
        for variable in variables:
            if variable.is_unchanged():
                trace.guards[id(variable)] = variable.is_unchanged, variable.change
        for position, (node, old) in enumerate(before):
            new = structure.children(node)
            items = {k: _SAME if k in old and x is old[k] else x for k, x in new.items()}
            if len(items) != len(old) or any(item is not _SAME for item in items.values()):
                self._edited[position] = structure.map_tensors(
                    lambda leaf: trace.lift(as_tensor(leaf)).payload, items
                )

    def add_outputs(self, program: Program) -> None:
        values = structure.tensors(self._edited)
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
        return outputs[:count]
