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
    """Add the grad ops from `targets` back to `inputs`. An input that is not reached gives None."""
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
    """Pair each of `parameter_list`, by default the program's parameters, with its gradient."""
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
    """Ops go to the target's own program, whichever is the default one."""
    tensor = as_tensor(target) if hasattr(target, "as_value") else None
    if not isinstance(tensor, TracedTensor):
        raise DTypeError(
            f"expected a value of a program, not {type(target).__name__}",
            hint="in eager code, use backward() or paddle.grad",
        )
    if (block := current_mode().block) is not None and block.program is tensor.block.program:
        return nullcontext()
    return program_guard(tensor.payload.block.program)
