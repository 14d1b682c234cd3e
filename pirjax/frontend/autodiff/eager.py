"""Gradients of eager code, which come from the tape."""

from __future__ import annotations

import weakref
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from pirjax.compiler.autodiff import grad_ops
from pirjax.compiler.autodiff.backward import backpropagate, call_hooks
from pirjax.compiler.autodiff.graph import Backward, Edge, Gradients
from pirjax.compiler.ops import OpDef
from pirjax.compiler.ops.registry import is_replaced
from pirjax.compiler.symbolic import TensorMeta
from pirjax.frontend.autodiff import tape
from pirjax.frontend.autodiff.reducers import backward_pass
from pirjax.frontend.autodiff.shortcuts import direct_gradients
from pirjax.frontend.interpreter import Autodiff, Seeds, call_op, interpret
from pirjax.frontend.policy import NO_POLICY
from pirjax.frontend.state import grad_mode
from pirjax.frontend.tensor import Tensor, snapshots, to_device


def record_op(opdef: OpDef, operands: list[Any], attrs: dict[str, Any], results: list[Any]) -> None:
    """Put a call on the tape, if an operand wants its gradient."""
    sources = grad_ops.flat([operands[position] for position in opdef.differentiable_tensors])
    if not tape.needs_gradient(opdef, sources):
        return
    edges = list(map(Tensor.gradient_edge, sources))
    if opdef.selects:
        edges[0] = sources[0].gradient_edge(integers=True)
    # The tape need not keep such an op's operands alive.
    is_linear = "constant_jacobian" in opdef.traits and not is_replaced(opdef)
    saved = [_unread(x, results[0]) for x in operands] if is_linear else tape.save(operands)
    attrs = snapshots(attrs)
    kept = tape.save(results) if opdef.backward else list(map(_outline, results))

    def backward(gradients: Gradients, wanted: Sequence[bool]) -> Gradients:
        given = [x.fill(gradients[0]) if type(x) is _Unread else tape.restore(x) for x in saved]
        if direct := direct_gradients(opdef, given, attrs, gradients[0], wanted):
            wanted = [is_wanted and i not in direct for i, is_wanted in enumerate(wanted)]
        found: Gradients = [None] * len(wanted)
        if any(wanted):
            arguments = (
                given,
                attrs,
                tape.restore(kept) if opdef.backward else kept,
                gradients,
                wanted,
            )
            found = grad_ops.call_grad_op(interpret, opdef, *arguments)
        return [direct.get(i, gradient) for i, gradient in enumerate(found)] if direct else found

    tape.record(edges, tape.carriers(opdef, results), backward)


class _Unread(NamedTuple):
    """An operand of which the grad op needs only the type, which the result's gradient has too."""

    meta: TensorMeta
    edge: Edge | None

    def fill(self, gradient: Any) -> Tensor:
        if _are_alike(self.meta, gradient.meta):
            operand: Tensor = gradient.snapshot()
        else:  # A hook has changed the gradient, which the grad op is to check.
            operand = Tensor(np.zeros(self.meta.shape), self.meta.dtype)
        operand.edge, operand._stop_gradient = self.edge, self.edge is None
        return operand


def _unread(operand: Tensor, result: Tensor) -> Any:
    is_alike = _are_alike(operand.meta, result.meta)
    return _Unread(operand.meta, operand.gradient_edge()) if is_alike else tape.save(operand)


def _are_alike(one: TensorMeta, other: TensorMeta) -> bool:
    return one.shape == other.shape and one.dtype is other.dtype


def _outline(result: Any) -> Any:
    """As little of a result as `call_grad_op` needs, so that the tape does not keep it alive."""
    if isinstance(result, list):
        return list(map(Tensor.snapshot, result))
    return None if result is None else id(result)


class Gradient(Tensor):
    """What `.grad` gives. Cleared, it holds no memory until its zeros are read."""

    @staticmethod
    def of(owner: Tensor, meta: TensorMeta) -> Gradient:
        """One without elements yet, which is split as its owner's gradients are."""
        gradient = Gradient.holding(None, meta)
        if (sharding := owner.gradient_sharding or owner.sharding) is not None:
            gradient.sharding = sharding
        return gradient

    @property
    def is_cleared(self) -> bool:
        return self.deferred is None and self._buffer is None

    def clear(self) -> None:
        self.deferred = self._buffer = None
        vars(self).pop("payload", None)

    def _reveal_payload(self) -> Any:
        if self.is_cleared:
            self.hold(to_device(np.zeros(self.shape, self.dtype.numpy)), self.meta)
        return super()._reveal_payload()


class EagerAutodiff(Autodiff):
    """As in Paddle, adding to a gradient and clearing it change the tensor that `.grad` gave."""

    def get(self, tensor: Tensor) -> Tensor | None:
        gradient: Tensor | None = tensor._grad
        return gradient

    def set(self, tensor: Tensor, gradient: Tensor | None) -> None:
        if gradient is not tensor._grad:
            tensor._grad = None if gradient is None else Gradient.of(tensor, gradient.meta)
            if gradient is not None:
                tensor._grad.hold(gradient.contents, gradient.meta)

    def zero(self, tensor: Tensor) -> None:
        if tensor._grad is None:
            tensor._grad = Gradient.of(tensor, tensor.meta.like(dtype=tensor._grad_dtype))
        tensor._grad.clear()

    def add(self, tensor: Tensor, gradient: Tensor) -> None:
        if tensor._has_master_grad:
            gradient = call_op("cast", gradient, dtype=tensor._grad_dtype)
        total = call_op("add", tensor._grad, gradient) if has_gradient(tensor) else gradient
        self.replace(tensor, total)

    def replace(self, tensor: Tensor, gradient: Tensor) -> None:
        if tensor._grad is None:
            self.set(tensor, gradient)
        else:
            tensor._grad.hold(gradient.contents, gradient.meta)

    def retain(self, tensor: Tensor) -> None:
        owner = weakref.ref(tensor)

        def keep(gradient: Tensor) -> None:
            if (alive := owner()) is not None:
                self.add(alive, gradient)

        _attach(tensor, keep, key=keep.__code__)

    def backward(self, seeds: Seeds, retain_graph: bool) -> None:
        with grad_mode(False), NO_POLICY, backward_pass() as reducers:
            found = backpropagate(interpret, _at_edges(seeds), None, retain_graph=retain_graph)
            for edge, gradient in found.items():
                if (leaf := edge.node.leaf() if edge.node.leaf else None) is not None:
                    self.add(leaf, call_hooks(edge, gradient))
                    reducers.add(leaf.reducer)

    def grad(
        self, seeds: Seeds, inputs: list[Tensor], blocked: list[Tensor], retain_graph: bool
    ) -> list[Tensor | None]:
        edges = [tensor.gradient_edge(integers=True) for tensor in inputs]
        stops = set(map(Tensor.gradient_edge, blocked))
        found = backpropagate(
            interpret, _at_edges(seeds), set(edges), blocked=stops, retain_graph=retain_graph
        )
        return [found[edge].snapshot() if edge in found else None for edge in edges]

    def add_hook(self, tensor: Tensor, hook: Callable[[Tensor], Any]) -> Callable[[], bool]:
        def call(gradient: Tensor) -> Any:
            result = hook(gradient := gradient.snapshot())  # It may write to its argument.
            return gradient if result is None else result

        return _attach(tensor, call, key=object())

    def record(self, outputs: Gradients, inputs: list[Tensor], backward: Backward) -> Gradients:
        if tape.is_recorded(inputs):
            tape.record(list(map(Tensor.gradient_edge, inputs)), outputs, backward)
        return outputs

    def save(self, tensor: Any) -> Any:
        return tape.save(tensor)


EAGER_AUTODIFF = EagerAutodiff()


def has_gradient(tensor: Tensor) -> bool:
    """Whether `.grad` is neither None nor cleared."""
    return tensor._grad is not None and not tensor._grad.is_cleared


def _at_edges(seeds: Seeds) -> list[tuple[Edge | None, Tensor]]:
    return [(output.gradient_edge(integers=True), gradient) for output, gradient in seeds]


def _attach(tensor: Tensor, hook: Callable[[Tensor], Any], key: object) -> Callable[[], bool]:
    """Hooks with the same `key` replace each other."""
    edge = tensor.gradient_edge() or tensor.edge
    assert edge is not None
    place, node = (key, edge.output), weakref.ref(edge.node)
    edge.node.hooks = edge.node.hooks or {}
    edge.node.hooks[place] = edge.output, hook
    return lambda: bool((alive := node()) and alive.hooks and alive.hooks.pop(place, None))
