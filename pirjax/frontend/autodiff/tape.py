"""The gradient tape: the nodes that eager calls leave, and the tensors that those keep."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from pirjax.compiler.autodiff.grad_ops import differentiable, flat
from pirjax.compiler.autodiff.graph import Backward as Backward
from pirjax.compiler.autodiff.graph import Edge, Node
from pirjax.compiler.autodiff.graph import Gradients as Gradients
from pirjax.compiler.dtypes import Kind
from pirjax.compiler.ops import OpDef
from pirjax.frontend.interpreter import current_mode
from pirjax.frontend.state import STATE, grad_mode
from pirjax.frontend.tensor import Tensor


def is_recorded(inputs: Iterable[Tensor]) -> bool:
    return STATE.records_gradients and any(tensor.wants_gradient for tensor in inputs)


def record(edges: Sequence[Edge | None], outputs: Gradients, backward: Backward) -> None:
    """Note a call. `outputs` has None for a result that no gradient comes from."""
    node = Node(edges, len(outputs), backward, None, current_mode().backward_scope)
    for position, output in enumerate(outputs):
        if output is not None:
            output.edge = Edge(node, position)
            output._stop_gradient = False


@dataclass(slots=True)
class _Packed:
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


@contextmanager
def saving_with(pack: Callable[[Tensor], Any], unpack: Callable[[Any], Tensor]) -> Iterator[None]:
    """Within it, `save` keeps what `pack` gives, and `restore` passes that to `unpack`."""
    previous, STATE.saving_hooks = STATE.saving_hooks, (pack, unpack)
    try:
        yield
    finally:
        STATE.saving_hooks = previous


def restore(saved: Any) -> Any:
    if isinstance(saved, list):
        return list(map(restore, saved))
    if not isinstance(saved, _Packed):
        return saved
    tensor = saved.unpack(saved.packed).snapshot()
    tensor.edge, tensor._stop_gradient = saved.edge, saved.edge is None
    return tensor


def needs_gradient(opdef: OpDef, sources: list[Tensor]) -> bool:
    """`sources` are the tensors in the op's differentiable operands.

    An op that only selects elements passes gradients to integers too, if they ask for them.
    """
    for tensor in sources:
        if tensor.wants_gradient:
            return True
    return opdef.selects and any(
        x.dtype.kind == Kind.INT and not (x.stop_gradient or x.persistable) for x in sources[:1]
    )


def carriers(opdef: OpDef, results: list[Any]) -> Gradients:
    """A node's outputs, with None for a result that no gradient comes from."""
    outputs = flat(differentiable(opdef.results, results))
    return [y if y.meta.dtype.is_inexact or opdef.selects else None for y in outputs]
