"""Adding a backward pass to a static program."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import AbstractContextManager, nullcontext
from typing import Any

from pirjax.compiler.ops import Program
from pirjax.compiler.passes import find_value
from pirjax.errors import DTypeError, UnsupportedError
from pirjax.frontend import Parameter, Tensor, TracedTensor, as_tensor, current_mode
from pirjax.frontend.autodiff.api import Seeds, Tensors, grad
from pirjax.static.graph import default_main_program, program_guard

__all__ = ["append_backward", "gradients"]


def gradients(
    targets: Tensors,
    inputs: Tensors,
    target_gradients: Seeds = None,
    no_grad_set: Iterable[Tensor | str] | None = None,
) -> list[Any]:
    """Add the ops that compute gradients to the program that the targets belong to.

    Args:
        targets: A tensor of a program, or a list of them. Their gradients are added up.
        inputs: The tensor, or the list of them, whose gradients are wanted.
        target_gradients: The gradient of each target, with its shape and type. None stands for
            ones.
        no_grad_set: Tensors, or their names, that no gradient passes through.

    Returns:
        A list with a gradient for each input, or None for one that the targets do not depend on.
    """
    with _in_program_of(targets[0] if isinstance(targets, (list, tuple)) else targets):
        program = default_main_program()
        blocked = [find_value(program, v) if isinstance(v, str) else v for v in no_grad_set or ()]
        options: Any = {"create_graph": True, "allow_unused": True, "no_grad_vars": blocked}
        return grad(targets, inputs, target_gradients, **options)


def append_backward(
    loss: Tensor,
    parameter_list: Iterable[Tensor | str] | None = None,
    no_grad_set: Iterable[Tensor | str] | None = None,
    callbacks: None = None,
    checkpoints: None = None,
) -> list[tuple[Any, Any]]:
    """Add the backward pass of a loss to its program.

    Args:
        loss: A tensor of a program, usually of one element.
        parameter_list: The parameters to differentiate by, or their names. None means all of the
            program's.
        no_grad_set: Tensors, or their names, that no gradient passes through.
        callbacks: Must be None.
        checkpoints: Must be None.

    Returns:
        A list of (parameter, gradient). A gradient is None if the loss does not depend on that
        parameter.
    """
    if callbacks is not None or checkpoints is not None:
        raise UnsupportedError("append_backward supports neither callbacks nor checkpoints")
    with _in_program_of(loss):
        program = default_main_program()
        if parameter_list is None:
            names = [value.name for value in program.all_parameters()]
            parameter_list = [n for n in names if isinstance(program.weights.get(n), Parameter)]
        sources = [_named(program, v) if isinstance(v, str) else v for v in parameter_list]
        return list(zip(sources, gradients(loss, sources, None, no_grad_set)))


def _named(program: Program, name: str) -> Any:
    return program.weights[name] if name in program.weights else find_value(program, name)


def _in_program_of(target: Any) -> AbstractContextManager[None]:
    """A context in which ops are added to the target's program, even if it is not the default."""
    tensor = as_tensor(target) if hasattr(target, "as_value") else None
    if not isinstance(tensor, TracedTensor):
        raise DTypeError(
            f"expected a value of a program, not {type(target).__name__}",
            hint="in eager code, use backward() or paddle.grad",
        )
    if (block := current_mode().block) is not None and block.program is tensor.block.program:
        return nullcontext()
    return program_guard(tensor.payload.block.program)
