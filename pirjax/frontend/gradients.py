"""`backward`, `grad` and `.grad`, for eager and traced code alike."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from pirjax.compiler.nests import listed
from pirjax.compiler.symbolic import format_shape, shapes_differ
from pirjax.errors import ArgumentError, GradientError, ShapeError
from pirjax.frontend.bind import bind
from pirjax.frontend.convert import as_tensor
from pirjax.frontend.eager_gradients import EAGER_GRADIENTS, EagerGradients
from pirjax.frontend.state import STATE, grad_mode, user_line
from pirjax.frontend.tensor import Tensor
from pirjax.frontend.traced_gradients import TracedGradients
from pirjax.frontend.traced_tensor import TracedTensor, leaked

Tensors = Tensor | Sequence[Tensor]
Seeds = Tensor | Sequence[Tensor | None] | None


def backward(tensors: Tensors, grad_tensor: Seeds = None, retain_graph: bool = False) -> None:
    """Add the gradient of `tensors` to the `.grad` of each leaf that they were computed from."""
    with grad_mode(False):
        _engine().backward(_seeds(tensors, grad_tensor), retain_graph)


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

    With `create_graph`, the gradients can be differentiated in turn. Inside a trace, this adds
    `*_grad` ops to the program.
    """
    if not only_inputs:
        raise ArgumentError("only_inputs must be True, as in Paddle")
    sources, retains = _tensors(inputs), create_graph if retain_graph is None else retain_graph
    with grad_mode(create_graph):
        seeds = _seeds(outputs, grad_outputs)
        found = _engine().grad(seeds, sources, _tensors(no_grad_vars), retains)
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
    engine = _engine()
    if not set_to_zero:
        engine.set(tensor, None)
    elif engine.get(tensor) is not None:
        engine.zero(tensor)


def require_fit(gradient: Tensor, tensor: Tensor, what: str) -> Tensor:
    """Return `gradient` if it has the shape and the type of `tensor`, which `what` names."""
    if gradient.dtype is not tensor.dtype or shapes_differ(gradient.meta.shape, tensor.meta.shape):
        want, got = (f"{format_shape(t.meta.shape)} {t.dtype.label}" for t in (tensor, gradient))
        raise ShapeError(f"{what} is {want}, but its gradient is {got}").within(user_line())
    return gradient


def _set_gradient(tensor: Tensor, gradient: Any) -> None:
    if gradient is not None:
        (gradient,) = _tensors([gradient])
        require_fit(gradient, tensor, "the tensor")
    _engine().set(tensor, gradient)


Tensor.grad = property(lambda tensor: _engine().get(tensor), _set_gradient)  # type: ignore[attr-defined]


def _engine() -> EagerGradients | TracedGradients:
    trace = STATE.trace
    if trace is None:
        return EAGER_GRADIENTS
    trace.gradients = trace.gradients or TracedGradients(trace)
    return trace.gradients


def _tensors(given: Any) -> list[Any]:
    items = given if isinstance(given, set) else listed(given)
    tensors = [None if item is None else as_tensor(item) for item in items]
    for tensor in tensors:
        if STATE.trace is None and isinstance(tensor, TracedTensor):
            raise leaked(tensor)
    return tensors


def _seeds(outputs: Tensors, gradients: Seeds) -> list[tuple[Tensor, Tensor]]:
    tensors = _tensors(outputs)
    given = _tensors(gradients) or [None] * len(tensors)
    if len(given) != len(tensors):
        raise ArgumentError(f"there are {len(tensors)} outputs but {len(given)} gradients")
    return [
        (y, bind("pd_op.full_like", y, value=1)[0] if g is None else require_fit(g, y, "an output"))
        for y, g in zip(tensors, given)
    ]
