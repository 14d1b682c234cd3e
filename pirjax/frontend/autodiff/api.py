"""`backward`, `grad` and `.grad`, for eager and traced code alike."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from pirjax.compiler.dtypes import DType
from pirjax.compiler.nests import listed
from pirjax.compiler.symbolic import format_shape, shapes_differ
from pirjax.errors import ArgumentError, GradientError, ShapeError
from pirjax.frontend.call_site import user_line
from pirjax.frontend.convert import as_tensor
from pirjax.frontend.interpreter import call_op, current_mode
from pirjax.frontend.policy import NO_POLICY
from pirjax.frontend.state import grad_mode
from pirjax.frontend.tensor import Tensor
from pirjax.frontend.traced_tensor import TracedTensor, leaked

Tensors = Tensor | Sequence[Tensor]
Seeds = Tensor | Sequence[Tensor | None] | None


def backward(tensors: Tensors, grad_tensor: Seeds = None, retain_graph: bool = False) -> None:
    """Add the gradient of `tensors` to the `.grad` of each leaf that they were computed from.

    Args:
        tensors: The output to differentiate, of any shape, or a list of them.
        grad_tensor: The gradient of each output, with its shape and type. None stands for ones.
        retain_graph: Keep what the tape has saved, so that another backward pass can follow.
    """
    with grad_mode(False), NO_POLICY:
        current_mode().autodiff.backward(_seeds(tensors, grad_tensor), retain_graph)


def grad(
    outputs: Tensors,
    inputs: Tensors,
    grad_outputs: Seeds = None,
    retain_graph: bool | None = None,
    create_graph: bool = False,
    only_inputs: bool = True,
    allow_unused: bool = False,
    no_grad_vars: Tensors | set[Tensor] | None = None,
) -> list[Any]:
    """The gradients of `outputs` with respect to each of `inputs`. No `.grad` changes.

    Inside a trace, this adds `*_grad` ops to the program.

    Args:
        outputs: A tensor of any shape, or a list of them. Their gradients are added up.
        inputs: The tensor, or the list of them, whose gradients are wanted.
        grad_outputs: The gradient of each output, with its shape and type. None stands for ones.
        retain_graph: Keep what the tape has saved for another pass. None follows `create_graph`.
        create_graph: Record the backward pass, so that its results can be differentiated in turn.
        only_inputs: Must be True, as in Paddle.
        allow_unused: Give None, and no error, for an input that the outputs do not depend on.
        no_grad_vars: Tensors that count as constants: no gradient passes through them.

    Returns:
        A list with a gradient for each input, of its shape.
    """
    if not only_inputs:
        raise ArgumentError("only_inputs must be True, as in Paddle")
    sources, retains = _tensors(inputs), create_graph if retain_graph is None else retain_graph
    with grad_mode(create_graph), NO_POLICY:
        seeds = _seeds(outputs, grad_outputs)
        found = current_mode().autodiff.grad(seeds, sources, _tensors(no_grad_vars), retains)
    for position, (source, gradient) in enumerate(zip(sources, found)):
        if gradient is None and not allow_unused:
            reason = (
                "the outputs do not depend on it"
                if source.wants_gradient
                else "it has stop_gradient=True or is not a float"
            )
            raise GradientError(
                f"input {position} has no gradient: {reason}",
                hint="pass allow_unused=True to get None for it",
            ).within(user_line())
    return found


def clear_gradient(tensor: Tensor, set_to_zero: bool = True) -> None:
    """Set `.grad` to zeros, or to None."""
    autodiff = current_mode().autodiff
    if not set_to_zero:
        autodiff.set(tensor, None)
    elif autodiff.get(tensor) is not None:
        autodiff.zero(tensor)


def require_fit(gradient: Tensor, tensor: Tensor, what: str, dtype: DType | None = None) -> Tensor:
    """Return `gradient` if it has the shape of `tensor`, and `dtype` or else the tensor's type."""
    has_type = gradient.dtype is (dtype or tensor.dtype)
    if not has_type or shapes_differ(gradient.meta.shape, tensor.meta.shape):
        want, got = (f"{format_shape(t.meta.shape)} {t.dtype.label}" for t in (tensor, gradient))
        raise ShapeError(f"{what} is {want}, but its gradient is {got}").within(user_line())
    return gradient


def _set_gradient(tensor: Tensor, gradient: Any) -> None:
    if gradient is not None:
        (gradient,) = _tensors([gradient])
        is_master = tensor._has_master_grad and gradient.dtype is tensor._grad_dtype
        require_fit(gradient, tensor, "the tensor", gradient.dtype if is_master else None)
    current_mode().autodiff.set(tensor, gradient)


Tensor.grad = property(lambda tensor: current_mode().autodiff.get(tensor), _set_gradient)


def _tensors(given: Any) -> list[Any]:
    items = given if isinstance(given, set) else listed(given)
    tensors = [None if item is None else as_tensor(item) for item in items]
    for tensor in tensors:
        if isinstance(tensor, TracedTensor) and not current_mode().can_use(tensor):
            raise leaked(tensor)
    return tensors


def _seeds(outputs: Tensors, gradients: Seeds) -> list[tuple[Tensor, Tensor]]:
    tensors = _tensors(outputs)
    given = _tensors(gradients) or [None] * len(tensors)
    if len(given) != len(tensors):
        raise ArgumentError(f"there are {len(tensors)} outputs but {len(given)} gradients")
    return [
        (y, call_op("full_like", y, value=1) if g is None else require_fit(g, y, "an output"))
        for y, g in zip(tensors, given)
    ]
