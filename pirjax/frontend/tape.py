"""The record of differentiable calls, and the walk back through it."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Any, NamedTuple, TypeAlias

from pirjax.errors import GradientError
from pirjax.frontend.nodes import Edge, Node
from pirjax.frontend.state import STATE, grad_mode
from pirjax.frontend.tensor import Tensor

Gradients: TypeAlias = Sequence[Tensor | None]
Backward: TypeAlias = Callable[[Gradients, Sequence[bool]], Gradients]
"""From the results' gradients, and which operands want one, to the operands' gradients."""
_COMPUTED = Edge(Node(), 0)


def is_recorded(inputs: Iterable[Tensor]) -> bool:
    return STATE.records_gradients and any(tensor.wants_gradient for tensor in inputs)


def record(edges: Sequence[Edge | None], outputs: Gradients, backward: Backward) -> None:
    """Note a call. `outputs` has None for a result that no gradient comes from."""
    node = Node(edges, len(outputs), backward)
    for position, output in enumerate(outputs):
        if output is not None:
            output.edge = Edge(node, position)
            output.stop_gradient = False


class _Packed(NamedTuple):
    packed: Any
    unpack: Callable[[Any], Tensor]
    edge: Edge | None


def save(given: Any) -> Any:
    """What a backward step keeps of a tensor or a list of them, safe from later writes."""
    if isinstance(given, list):
        return list(map(save, given))
    if not isinstance(given, Tensor):
        return given
    if STATE.saving_hooks is None:
        return given.snapshot()
    pack, unpack = STATE.saving_hooks
    with grad_mode(False):
        return _Packed(pack(given.snapshot()), unpack, given.gradient_edge())


def restore(saved: Any) -> Any:
    if isinstance(saved, list):
        return list(map(restore, saved))
    if not isinstance(saved, _Packed):
        return saved
    tensor = saved.unpack(saved.packed).snapshot()
    tensor.edge, tensor._stop_gradient = saved.edge, saved.edge is None
    return tensor


def mark_computed(outputs: Iterable[Tensor]) -> None:
    """`record` for a trace. The program is its own tape, so only the tensors' flags change."""
    for output in outputs:
        output.edge, output._stop_gradient = _COMPUTED, False


def through_hooks(edge: Edge, gradient: Tensor) -> Tensor:
    for output, hook in list((edge.node.hooks or {}).values()):
        if output == edge.output:
            gradient = hook(gradient)
    return gradient


def propagate(
    outputs: Sequence[tuple[Tensor, Tensor]],
    targets: Collection[Edge] | None,
    *,
    blocked: Collection[Edge] = (),
    retain_graph: bool = False,
) -> dict[Edge, Tensor]:
    """From outputs with their gradients, those at `targets` or, if that is None, at every leaf."""
    seeds = [
        (edge, gradient) for output, gradient in outputs if (edge := output.gradient_edge(True))
    ]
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
    for node in reversed(nodes):
        edges = [Edge(node, position) for position in range(node.outputs)]
        if node.hooks and node.leaf is None:
            found |= {edge: through_hooks(edge, found[edge]) for edge in edges if edge in found}
        if node not in useful:
            continue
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
