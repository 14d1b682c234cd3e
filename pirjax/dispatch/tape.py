"""The record of differentiable calls, and the walk back through it."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Sequence
from typing import NoReturn, TypeAlias

from pirjax.dispatch.nodes import Edge, Node
from pirjax.dispatch.state import STATE
from pirjax.dispatch.tensor import Tensor
from pirjax.errors import GradientError, TracingError

Gradients: TypeAlias = Sequence[Tensor | None]
Backward: TypeAlias = Callable[[Gradients, Sequence[bool]], Gradients]
"""From the results' gradients, and which operands want one, to the operands' gradients."""


def is_recorded(inputs: Iterable[Tensor]) -> bool:
    return STATE.records_gradients and any(tensor.wants_gradient for tensor in inputs)


def record(edges: Sequence[Edge | None], outputs: Gradients, backward: Backward) -> None:
    """Note a call. `outputs` has None for a result that no gradient comes from."""
    node = Node(edges, len(outputs), backward)
    for position, output in enumerate(outputs):
        if output is not None and output.dtype.is_inexact:
            output.edge = Edge(node, position)
            output.stop_gradient = False


def refuse(gradients: Gradients, wanted: Sequence[bool]) -> NoReturn:
    """The backward step of the ops that have no grad op."""
    raise TracingError(
        "inside a trace, paddle.grad cannot cross cond, while_loop or a tensor array",
        hint="differentiate the compiled program instead",
    )


def propagate(
    seeds: Sequence[tuple[Edge, Tensor]],
    targets: Collection[Edge] | None,
    *,
    blocked: Collection[Edge] = (),
    retain_graph: bool = False,
) -> dict[Edge, Tensor]:
    """The gradients at `targets`, or at every leaf if that is None."""
    nodes = _ancestors(edge.node for edge, _ in seeds)
    if targets is None:
        targets = {Edge(node, 0) for node in nodes if node.leaf is not None}
    useful: set[Node] = set()

    def leads_to_target(edge: Edge | None) -> bool:
        return edge is not None and edge not in blocked and (edge in targets or edge.node in useful)

    for node in nodes:
        if any(map(leads_to_target, node.inputs)):
            useful.add(node)
    found: dict[Edge, Tensor] = {}
    for edge, gradient in seeds:
        _accumulate(found, edge, gradient)
    for node in filter(useful.__contains__, reversed(nodes)):
        edges = [Edge(node, position) for position in range(node.outputs)]
        cotangents = [found.get(e) if e in targets else found.pop(e, None) for e in edges]
        if all(cotangent is None for cotangent in cotangents):
            continue
        wanted = list(map(leads_to_target, node.inputs))
        for source, is_wanted, result in zip(node.inputs, wanted, _run(node, cotangents, wanted)):
            if source and is_wanted and result is not None:
                _accumulate(found, source, result)
        if not retain_graph:
            node.backward = None  # This frees the saved operands.
    return {edge: gradient for edge, gradient in found.items() if edge in targets}


def _run(node: Node, cotangents: Gradients, wanted: Sequence[bool]) -> Gradients:
    if node.backward is None:
        raise GradientError(
            "this part of the graph was freed by an earlier backward pass",
            hint="pass retain_graph=True to the earlier one",
        )
    gradients: Gradients = node.backward(cotangents, wanted)
    return gradients


def _accumulate(found: dict[Edge, Tensor], edge: Edge, gradient: Tensor) -> None:
    found[edge] = found[edge].add(gradient) if edge in found else gradient


def _ancestors(roots: Iterable[Node]) -> list[Node]:
    """Oldest first, which puts every node after its inputs."""
    pending = list(roots)
    seen = set(pending)
    while pending:
        for edge in pending.pop().inputs:
            if edge and edge.node not in seen:
                seen.add(edge.node)
                pending.append(edge.node)
    return sorted(seen, key=lambda node: node.time)
