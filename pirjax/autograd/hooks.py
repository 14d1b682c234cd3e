"""Watching and changing gradients on their way back. This adds Tensor's methods for that."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from pirjax.errors import GradientError
from pirjax.frontend import NDArray, Tensor, as_tensor, current_mode, user_line
from pirjax.frontend.autodiff import tape
from pirjax.frontend.autodiff.api import require_fit


class GradientHookHandle(NamedTuple):
    remove: Callable[[], bool]
    """Takes the hook off, and returns whether it was still there."""


def register_hook(tensor: Tensor, hook: Callable[[Tensor], Any]) -> GradientHookHandle:
    """Have each backward pass call a function with the tensor's gradient.

    Args:
        tensor: A float tensor with `stop_gradient=False`.
        hook: Takes the gradient, and returns None or a tensor of the same shape to replace it.
    """
    if not tensor.wants_gradient:
        message = "a tensor that has stop_gradient=True or is not a float cannot have a hook"
        raise GradientError(message).within(user_line())

    def checked(gradient: Tensor) -> Tensor | None:
        if (result := hook(gradient)) is None:
            return None
        return require_fit(as_tensor(result), gradient, "the hook's tensor")

    return GradientHookHandle(current_mode().autodiff.add_hook(tensor, checked))


def retain_grads(tensor: Tensor) -> None:
    """Make backward passes set `.grad` of a tensor that is not a leaf."""
    if not tensor.is_leaf:
        current_mode().autodiff.retain(tensor)


def gradient(tensor: Tensor) -> NDArray | None:
    """`.grad` as a NumPy array."""
    return None if tensor.grad is None else as_tensor(tensor.grad).numpy()


@contextmanager
def saved_tensors_hooks(
    pack_hook: Callable[[Tensor], Any], unpack_hook: Callable[[Any], Tensor]
) -> Iterator[None]:
    """Choose the form in which the eager tape keeps the tensors that it saves inside the block.

    Args:
        pack_hook: Takes a tensor when it is saved, and returns anything to keep in its place.
        unpack_hook: Takes that when a backward pass needs it, and returns the tensor.
    """
    with tape.saving_with(pack_hook, unpack_hook):
        yield


Tensor.gradient = gradient  # type: ignore[assignment, method-assign]
Tensor.register_hook = register_hook  # type: ignore[assignment, method-assign]
Tensor.retain_grads = retain_grads  # type: ignore[assignment, method-assign]
Tensor.grad_fn = property(lambda x: None if x.is_leaf else x.edge.node)
