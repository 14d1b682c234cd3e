"""The backward pass: the walk through a graph of nodes, from its outputs to its inputs."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from contextlib import nullcontext
from itertools import groupby
from operator import attrgetter
from typing import Any

from pirjax.compiler.autodiff.grad_ops import Emit
from pirjax.compiler.autodiff.graph import Edge, Gradients, Node
from pirjax.compiler.ops import require
from pirjax.errors import GradientError

_ADD = require("pd_op.add")


def backpropagate(
    emit: Emit,
    seeds: Sequence[tuple[Edge | None, Any]],
    targets: Collection[Edge | None] | None,
    *,
    blocked: Collection[Edge | None] = (),
    retain_graph: bool = False,
) -> dict[Edge, Any]:
    """From the outputs' gradients, those at `targets` or, if that is None, at every leaf."""
    nodes = ancestors(edge.node for edge, _ in seeds if edge)
    if targets is None:
        targets = {Edge(node, 0) for node in nodes if node.leaf is not None}
    useful: dict[Node, list[bool]] = {}
    """The nodes that lead to a target, each with those of its inputs that do."""
    for node in nodes:
        wanted = [
            edge is not None and (edge.node in useful or edge in targets) and edge not in blocked
            for edge in node.inputs
        ]
        if True in wanted:
            useful[node] = wanted
    found: dict[Any, Any] = {}

    def accumulate(edge: Edge | None, gradient: Any) -> None:
        if edge is not None and gradient is not None:
            earlier = found.get(edge)
            found[edge] = gradient if earlier is None else emit(_ADD, [earlier, gradient], {})[0]

    def step_back(node: Node) -> None:
        if node.hooks:
            edges = [Edge(node, position) for position in range(node.outputs)]
            found.update({edge: call_hooks(edge, found[edge]) for edge in edges if edge in found})
        if (wanted := useful.get(node)) is None:
            return
        cotangents, is_reached = [], False
        for position in range(node.outputs):
            edge = node, position  # It equals an `Edge`, and is quicker to make.
            cotangents.append(found.get(edge) if edge in targets else found.pop(edge, None))
            is_reached = is_reached or cotangents[-1] is not None
        if not is_reached:
            return
        for source, is_wanted, result in zip(node.inputs, wanted, _run(node, cotangents, wanted)):
            if is_wanted:
                accumulate(source, result)
        if not retain_graph:
            node.backward = None  # This frees the saved operands.

    for edge, gradient in seeds:
        accumulate(edge, gradient)
    calls = (node for node in reversed(nodes) if node.leaf is None)
    for scope, group in groupby(calls, attrgetter("scope")):
        with (scope or nullcontext)():
            for node in group:
                step_back(node)
    return {edge: gradient for edge, gradient in found.items() if edge in targets}


def call_hooks(edge: Edge, gradient: Any) -> Any:
    for output, hook in list((edge.node.hooks or {}).values()):
        if output == edge.output and (result := hook(gradient)) is not None:
            gradient = result
    return gradient


def _run(node: Node, cotangents: Gradients, wanted: Sequence[bool]) -> Gradients:
    if node.backward is None:
        raise GradientError(
            "this part of the graph was freed by an earlier backward pass",
            hint="pass retain_graph=True to the earlier one",
        )
    return node.backward(cotangents, wanted)


def ancestors(roots: Iterable[Node], since: int = 0) -> list[Node]:
    """The nodes from the time `since` on. Oldest first, which puts each after its inputs."""
    pending = [node for node in roots if node.time >= since]
    seen = set(pending)
    while pending:
        for edge in pending.pop().inputs:
            if edge and edge.node not in seen and edge.node.time >= since:
                seen.add(edge.node)
                pending.append(edge.node)
    return sorted(seen, key=attrgetter("time"))
