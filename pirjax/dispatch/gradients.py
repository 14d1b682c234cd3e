"""`backward` and `grad`: starting a walk back through the tape, and delivering what it finds."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from pirjax.dispatch import tape
from pirjax.dispatch.bind import bind
from pirjax.dispatch.convert import as_tensor
from pirjax.dispatch.nodes import Edge
from pirjax.dispatch.state import STATE, grad_mode, user_line
from pirjax.dispatch.tensor import Tensor
from pirjax.errors import ArgumentError, GradientError, ShapeError, TracingError
from pirjax.symbolic import format_shape

Tensors = Tensor | Sequence[Tensor]
Seeds = Tensor | Sequence[Tensor | None] | None


def backward(tensors: Tensors, grad_tensor: Seeds = None, retain_graph: bool = False) -> None:
    """Add the gradient of `tensors` to the `.grad` of each leaf that they were computed from."""
    if STATE.trace is not None:
        raise TracingError(
            "backward() sets .grad, which a program cannot do",
            hint="call it on the program's result, or use paddle.grad inside",
        ).within(user_line())
    with grad_mode(False):
        found = tape.propagate(_seeds(tensors, grad_tensor), None, retain_graph=retain_graph)
        for edge, gradient in found.items():
            leaf = edge.node.leaf() if edge.node.leaf else None
            if leaf is not None:
                total = gradient if leaf.grad is None else leaf.grad.add(gradient)
                leaf.grad = Tensor.holding(total.payload, total.meta)


def grad(
    outputs: Tensors,
    inputs: Tensors,
    grad_outputs: Seeds = None,
    retain_graph: bool | None = None,
    create_graph: bool = False,
    only_inputs: bool = True,
    allow_unused: bool = False,
    no_grad_vars: Tensors | None = None,
) -> list[Any]:
    """The gradients of `outputs` with respect to each of `inputs`. No `.grad` changes.

    With `create_graph`, the gradients can be differentiated in turn. Inside a trace, this adds
    `*_grad` ops to the program.
    """
    if not only_inputs:
        raise ArgumentError("only_inputs must be True, as in Paddle")
    edges = [tensor.gradient_edge() for tensor in _listed(inputs)]
    with grad_mode(create_graph):
        found = tape.propagate(
            _seeds(outputs, grad_outputs),
            set(filter(None, edges)),
            blocked=set(filter(None, map(Tensor.gradient_edge, _listed(no_grad_vars)))),
            retain_graph=create_graph if retain_graph is None else retain_graph,
        )
    for position, edge in enumerate(edges):
        if edge not in found and not allow_unused:
            reason = (
                "the outputs do not depend on it"
                if edge
                else "it has stop_gradient=True or is not a float"
            )
            raise GradientError(
                f"input {position} has no gradient: {reason}",
                hint="pass allow_unused=True to get None for it",
            ).within(user_line())
    return [found[edge].snapshot() if edge in found else None for edge in edges]


def clear_gradient(tensor: Tensor, set_to_zero: bool = True) -> None:
    """Set `.grad` to zeros, or to None."""
    if tensor.grad is not None:
        tensor.grad = bind("pd_op.full_like", tensor.grad, value=0)[0] if set_to_zero else None


def _listed(given: Any) -> list[Any]:
    items = given if isinstance(given, (list, tuple)) else [] if given is None else [given]
    tensors = [None if item is None else as_tensor(item) for item in items]
    trace = STATE.trace
    return [t if t is None or trace is None else trace.lift(t) for t in tensors]


def _seeds(outputs: Tensors, gradients: Seeds) -> list[tuple[Edge, Tensor]]:
    tensors = _listed(outputs)
    given = _listed(gradients) or [None] * len(tensors)
    if len(given) != len(tensors):
        raise ArgumentError(f"there are {len(tensors)} outputs but {len(given)} gradients")
    seeds = []
    for tensor, gradient in zip(tensors, given):
        if gradient is not None and not _fits(gradient, tensor):
            want, got = (
                f"{format_shape(t.meta.shape)} {t.dtype.label}" for t in (tensor, gradient)
            )
            raise ShapeError(f"an output is {want}, but its gradient is {got}").within(user_line())
        if edge := tensor.gradient_edge():
            seeds.append(
                (
                    edge,
                    bind("pd_op.full_like", tensor, value=1)[0] if gradient is None else gradient,
                )
            )
    return seeds


def _fits(gradient: Tensor, tensor: Tensor) -> bool:
    sizes = zip(gradient.meta.shape, tensor.meta.shape)
    is_same_kind = (gradient.dtype, gradient.ndim) == (tensor.dtype, tensor.ndim)
    return is_same_kind and all(
        a == b for a, b in sizes if isinstance(a, int) and isinstance(b, int)
    )
