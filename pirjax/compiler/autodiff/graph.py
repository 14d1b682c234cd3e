"""The graph that a backward pass walks: a node for each differentiable call."""

from __future__ import annotations

import itertools
import weakref
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from typing import Any, NamedTuple, TypeAlias

Gradients: TypeAlias = Sequence[Any]
"""Tensors or values of a program, with None where no gradient has arrived."""
Backward: TypeAlias = Callable[[Gradients, Sequence[bool]], Gradients]
"""From the results' gradients, and which operands want one, to the operands' gradients."""
Scope: TypeAlias = Callable[[], AbstractContextManager[object]]
"""Gives the context for the backward steps of the consecutive nodes that share it."""
_CLOCK = itertools.count()


class Node:
    """One recorded call, or a leaf: a tensor at which gradients end."""

    __slots__ = ("__weakref__", "backward", "hooks", "inputs", "leaf", "outputs", "scope", "time")

    def __init__(
        self,
        inputs: Sequence[Edge | None] = (),
        outputs: int = 1,
        backward: Backward | None = None,
        leaf: Any = None,
        scope: Scope | None = None,
    ) -> None:
        self.inputs = inputs
        self.outputs = outputs
        self.backward = backward
        self.hooks: dict[object, tuple[int, Callable[[Any], Any]]] | None = None
        """In order, the functions that see a gradient, each after its output's position."""
        self.leaf = None if leaf is None else weakref.ref(leaf)
        self.scope = scope
        self.time = next(_CLOCK)


class Edge(NamedTuple):
    node: Node
    output: int
