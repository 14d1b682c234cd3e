"""Gradients under default `to_static`: the eager tape, with each use of a `.grad` noted."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from pirjax.compiler.autodiff.backward import ancestors
from pirjax.compiler.autodiff.graph import Node
from pirjax.frontend.autodiff.eager import EagerAutodiff
from pirjax.frontend.interpreter import Seeds
from pirjax.frontend.lazy.graph import Graph
from pirjax.frontend.tensor import Tensor


class LazyAutodiff(EagerAutodiff):
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self.start = Node().time
        """The time on the tape's clock at which the call began."""

    def get(self, tensor: Tensor) -> Tensor | None:
        self._graph.journal.before_using_gradient(tensor)
        return super().get(tensor)

    def set(self, tensor: Tensor, gradient: Tensor | None) -> None:
        self._graph.journal.before_using_gradient(tensor)
        super().set(tensor, gradient)

    def zero(self, tensor: Tensor) -> None:
        self._graph.journal.before_using_gradient(tensor)
        super().zero(tensor)

    def add(self, tensor: Tensor, gradient: Tensor) -> None:
        self._graph.journal.before_using_gradient(tensor)
        super().add(tensor, gradient)

    def backward(self, seeds: Seeds, retain_graph: bool) -> None:
        self._check_tape(seeds)
        super().backward(seeds, retain_graph)

    def grad(
        self, seeds: Seeds, inputs: list[Tensor], blocked: list[Tensor], retain_graph: bool
    ) -> list[Tensor | None]:
        self._check_tape(seeds)
        return super().grad(seeds, inputs, blocked, retain_graph)

    def retain(self, tensor: Tensor) -> None:
        self._graph.prevent_replay("it calls retain_grads")
        super().retain(tensor)

    def add_hook(self, tensor: Tensor, hook: Callable[[Tensor], Any]) -> Callable[[], bool]:
        self._graph.prevent_replay("it registers a gradient hook")
        return super().add_hook(tensor, hook)

    def _check_tape(self, seeds: Seeds) -> None:
        """A replay cannot repeat what a backward pass does beyond the call's own steps."""
        for node in ancestors(output.edge.node for output, _ in seeds if output.edge):
            if node.hooks:
                self._graph.prevent_replay("its backward pass calls a gradient hook")
            elif node.leaf is None and node.time < self.start:
                self._graph.prevent_replay("its backward pass goes on through earlier ops")
