"""`.grad` in eager code."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from pirjax.frontend import tape
from pirjax.frontend.bind import bind
from pirjax.frontend.state import grad_mode
from pirjax.frontend.tensor import Tensor
from pirjax.frontend.trace import eagerly


class Gradient(Tensor):
    """What `.grad` gives. Cleared, it holds no memory until its zeros are read."""

    _array: Any = None

    @property
    def payload(self) -> Any:
        if self._array is None:
            with eagerly():
                shape, dtype = self.meta.shape, self.meta.dtype
                self._array = bind("pd_op.full", shape=shape, value=0, dtype=dtype)[0].payload
        return self._array

    @payload.setter
    def payload(self, array: Any) -> None:
        self._array = array


class EagerGradients:
    """As in Paddle, adding to a gradient and clearing it change the tensor that `.grad` gave."""

    def get(self, tensor: Tensor) -> Tensor | None:
        gradient: Tensor | None = tensor._grad
        return gradient

    def set(self, tensor: Tensor, gradient: Tensor | None) -> None:
        if gradient is not tensor._grad:
            tensor._grad = (
                None if gradient is None else Gradient.holding(gradient.payload, gradient.meta)
            )

    def zero(self, tensor: Tensor) -> None:
        if tensor._grad is None:
            tensor._grad = Gradient.holding(None, tensor.meta)
        tensor._grad.payload = None

    def add(self, tensor: Tensor, gradient: Tensor) -> None:
        self.replace(tensor, tensor._grad.add(gradient) if has_gradient(tensor) else gradient)

    def replace(self, tensor: Tensor, gradient: Tensor) -> None:
        if tensor._grad is None:
            self.set(tensor, gradient)
        else:
            tensor._grad.hold(gradient.payload, gradient.meta)

    def backward(self, seeds: Sequence[tuple[Tensor, Tensor]], retain_graph: bool) -> None:
        with grad_mode(False):
            for edge, gradient in tape.propagate(seeds, None, retain_graph=retain_graph).items():
                leaf = edge.node.leaf() if edge.node.leaf else None
                if leaf is not None:
                    self.add(leaf, tape.through_hooks(edge, gradient))

    def grad(
        self,
        seeds: Sequence[tuple[Tensor, Tensor]],
        inputs: Sequence[Tensor],
        blocked: Sequence[Tensor],
        retain_graph: bool,
    ) -> list[Tensor | None]:
        edges = [tensor.gradient_edge(integers=True) for tensor in inputs]
        found = tape.propagate(
            seeds,
            set(filter(None, edges)),
            blocked=set(filter(None, map(Tensor.gradient_edge, blocked))),
            retain_graph=retain_graph,
        )
        return [found[edge].snapshot() if edge in found else None for edge in edges]


EAGER_GRADIENTS = EagerGradients()


def has_gradient(tensor: Tensor) -> bool:
    """Whether `.grad` is neither None nor cleared."""
    return tensor._grad is not None and tensor._grad._array is not None
