"""Watching and changing gradients on their way back. This adds Tensor's methods for that."""

from __future__ import annotations

import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from pirjax.errors import GradientError, TracingError
from pirjax.frontend import STATE, Tensor, TracedTensor, as_tensor, tape
from pirjax.frontend.control_flow import trace_custom_gradient
from pirjax.frontend.eager_gradients import EAGER_GRADIENTS
from pirjax.frontend.gradients import require_fit
from pirjax.frontend.nodes import Node
from pirjax.frontend.state import user_line
from pirjax.frontend.tensor import NDArray

Hook = Callable[[Tensor], Any]


class GradientHookHandle:
    def __init__(self, node: Node | None) -> None:
        self._node = None if node is None else weakref.ref(node)

    def remove(self) -> bool:
        """Returns whether the hook was still there."""
        if self._node is None:
            raise TracingError("a hook that is part of a program cannot be removed")
        node = self._node()
        return bool(node and node.hooks and node.hooks.pop(self, None))


def register_hook(tensor: Tensor, hook: Hook) -> GradientHookHandle:
    """Call `hook` with the tensor's gradient. A tensor that it returns replaces that."""
    if not tensor.wants_gradient:
        message = "a tensor that has stop_gradient=True or is not a float cannot have a hook"
        raise GradientError(message).within(user_line())
    if STATE.trace is not None:
        _trace_hook(tensor, hook)
        return GradientHookHandle(None)

    def call(gradient: Tensor) -> Tensor:
        result = hook(gradient := gradient.snapshot())
        return gradient if result is None else _checked(result, gradient)

    return _attach(tensor, call)


def retain_grads(tensor: Tensor) -> None:
    """Make backward passes set `.grad` of a tensor that is not a leaf."""
    if tensor.is_leaf:
        return
    if STATE.trace is not None:
        STATE.trace.keep_gradient(STATE.trace.lift(tensor))
        return
    owner = weakref.ref(tensor)

    def keep(gradient: Tensor) -> Tensor:
        if (alive := owner()) is not None:
            EAGER_GRADIENTS.add(alive, gradient)
        return gradient

    _attach(tensor, keep, key=keep.__code__)


def gradient(tensor: Tensor) -> NDArray | None:
    """`.grad` as a NumPy array."""
    return None if tensor.grad is None else as_tensor(tensor.grad).numpy()


@contextmanager
def saved_tensors_hooks(
    pack_hook: Callable[[Tensor], Any], unpack_hook: Callable[[Any], Tensor]
) -> Iterator[None]:
    """Pack the tensors that the eager tape keeps, and unpack them when it needs them."""
    previous, STATE.saving_hooks = STATE.saving_hooks, (pack_hook, unpack_hook)
    try:
        yield
    finally:
        STATE.saving_hooks = previous


def _attach(tensor: Tensor, hook: Hook, key: object = None) -> GradientHookHandle:
    """Hooks with the same `key` replace each other."""
    edge = tensor.gradient_edge() or tensor.edge
    assert edge is not None
    handle = GradientHookHandle(edge.node)
    edge.node.hooks = edge.node.hooks or {}
    edge.node.hooks[handle if key is None else (key, edge.output)] = edge.output, hook
    return handle


def _trace_hook(tensor: Tensor, hook: Hook) -> None:
    """The hook is traced once, so it must be a function of the gradient and no more."""
    if not isinstance(tensor, TracedTensor) or tensor.home or not tensor.payload.use_empty():
        raise TracingError(
            "in a program, a hook must be on a tensor that has just been computed and not yet used"
        ).within(user_line())

    def backward(gradients: list[Tensor]) -> list[Tensor]:
        result = hook(gradients[0])
        if result is None:
            message = "a program cannot call a hook that only looks at the gradient"
            raise TracingError(message).within(user_line())
        return [_checked(result, gradients[0])]

    tensor.hold(trace_custom_gradient([tensor], [tensor], backward)[0].payload)
    if tensor.is_leaf:
        tape.mark_computed([tensor])


def _checked(result: Any, gradient: Tensor) -> Tensor:
    return require_fit(as_tensor(result), gradient, "the hook's tensor")


for _method in gradient, register_hook, retain_grads:
    setattr(Tensor, _method.__name__, _method)
Tensor.grad_fn = property(lambda x: None if x.is_leaf else x.edge.node)  # type: ignore[attr-defined]
