"""What recorded ops have overwritten, so that it can be put back if they fail or never run."""

from __future__ import annotations

import weakref
from typing import Any, NamedTuple

from pirjax.compiler.autodiff.graph import Edge
from pirjax.compiler.symbolic import TensorMeta
from pirjax.frontend.autodiff.eager import Gradient, has_gradient
from pirjax.frontend.tensor import Tensor


class _Elements(NamedTuple):
    contents: Any
    """None for a cleared gradient."""
    meta: TensorMeta
    edge: Edge | None
    stop_gradient: bool


class GradientState(NamedTuple):
    """As much of a tensor's `.grad` as can change which ops are recorded."""

    meta: TensorMeta | None
    has_elements: bool

    @classmethod
    def of(cls, tensor: Tensor) -> GradientState:
        return cls(None if tensor._grad is None else tensor._grad.meta, has_gradient(tensor))


class Journal:
    """The first state of each tensor that is written, and of each `.grad` that is used.

    It keeps no tensor alive, since a value that is alive must be an output of the program.
    """

    def __init__(self) -> None:
        self._tensors: weakref.WeakValueDictionary[int, Tensor] = weakref.WeakValueDictionary()
        self._elements: dict[int, _Elements] = {}
        self._gradients: dict[int, tuple[Tensor | None, GradientState]] = {}

    def before_write(self, tensor: Tensor) -> None:
        if (key := self._key(tensor)) not in self._elements:
            is_cleared = isinstance(tensor, Gradient) and tensor.is_cleared
            contents = None if is_cleared else tensor.deferred or tensor.payload
            old = _Elements(contents, tensor.meta, tensor.edge, tensor._stop_gradient)
            self._elements[key] = old

    def before_using_gradient(self, tensor: Tensor) -> None:
        if (key := self._key(tensor)) not in self._gradients:
            self._gradients[key] = tensor._grad, GradientState.of(tensor)
            if tensor._grad is not None:
                self.before_write(tensor._grad)

    def written(self) -> list[tuple[Tensor, _Elements]]:
        found = ((self._tensors.get(key), old) for key, old in self._elements.items())
        return [(tensor, old) for tensor, old in found if tensor is not None]

    def used_gradients(self) -> list[tuple[Tensor, Tensor | None, GradientState]]:
        """Each tensor, with the `.grad` that it had and the state which that was in."""
        found = ((self._tensors.get(key), old) for key, old in self._gradients.items())
        return [(tensor, *old) for tensor, old in found if tensor is not None]

    def roll_back(self) -> None:
        for tensor, old in self.written():
            tensor.hold(old.contents, old.meta)
            tensor.edge, tensor._stop_gradient = old.edge or _leaf_edge(tensor), old.stop_gradient
            if isinstance(tensor, Gradient) and old.contents is None:
                tensor.clear()
        for tensor, gradient, _ in self.used_gradients():
            tensor._grad = gradient

    def _key(self, tensor: Tensor) -> int:
        key = id(tensor)
        if key not in self._tensors:  # A tensor that has died may have had this id.
            self._tensors[key] = tensor
            self._elements.pop(key, None)
            self._gradients.pop(key, None)
        return key


def _leaf_edge(tensor: Tensor) -> Edge | None:
    """A leaf gets its edge when it is first used, and keeps it."""
    return tensor.edge if tensor.is_leaf else None
