"""Running a Python function once to record its program."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Sequence
from typing import Any

from pirjax.compiler.ops import Program
from pirjax.errors import ArgumentError
from pirjax.frontend import InputSpec, Tensor, as_tensor, grad_mode, structure
from pirjax.frontend.modes import FunctionTrace
from pirjax.frontend.policy import PolicyScope, current_policy
from pirjax.nn import Layer
from pirjax.runtime.executable import require_tensors


def trace(fn_or_layer: Callable[..., Any], /, *specs: Any, **named_specs: Any) -> Program:
    """Call the function once, on stand-ins for its inputs, and return the ops that it called.

    Args:
        fn_or_layer: What to trace. Tensors that it uses but is not given become weights.
        *specs: Its arguments. Each input is an `InputSpec` or an example array, alone or nested in
            lists, tuples, dicts and dataclasses. Anything else is fixed in the program as it is.
        **named_specs: The same, for its keyword arguments.
    """
    return record(FunctionTrace(), fn_or_layer, specs, named_specs)


def record(
    recorder: FunctionTrace,
    function: Callable[..., Any],
    args: Sequence[Any],
    kwargs: dict[str, Any],
) -> Program:
    arguments = dict(zip(argument_names(function, len(args)), args)) | kwargs
    specs = [(path, _as_spec(leaf)) for path, leaf in structure.paths(arguments)]
    for _, spec in specs:
        recorder.program.constraints.declare(*filter(None, spec.dims))
    scope = PolicyScope(current_policy())
    # Whether gradients are recorded is decided at each call of the program, not now.
    with recorder, scope, grad_mode(True):
        inputs = [
            recorder.add_input(spec.name or path, spec.dims, spec.dtype, spec.stop_gradient)
            for path, spec in specs
        ]
        filled = list(structure.fill(arguments, inputs).values())
        result = recorder.convert(function)(
            *filled[: len(args)], **dict(zip(kwargs, filled[len(args) :]))
        )
        outputs = recorder.outputs_of(result)
        for position, leaf in enumerate(outputs):
            recorder.builder.output(f"output_{position}", recorder.lift(as_tensor(leaf)).payload)
    require_tensors(recorder.program.outputs)
    if recorder.program.num_blocks > 1:
        # A loop was traced knowing less than inference finds, and perhaps more than once.
        recorder.program.note_edit()
    taken = {name: structure.hollow(a) for name, a in arguments.items() if structure.tensors(a)}
    recorder.program.structure = structure.Structure(taken, structure.hollow(result))
    return recorder.program


def argument_names(function: Callable[..., Any], count: int) -> list[str]:
    """The names of the first `count` positional parameters, made up where there are none."""
    if not callable(function):
        raise ArgumentError(f"expected a function or a layer, not {type(function).__name__}")
    try:
        parameters = inspect.signature(
            function.forward if isinstance(function, Layer) else function
        ).parameters
    except (TypeError, ValueError):
        return [f"input_{position}" for position in range(count)]
    named = [p.name for p in parameters.values() if p.kind <= p.POSITIONAL_OR_KEYWORD]
    return [*named, *(f"input_{position}" for position in range(len(named), count))][:count]


def _as_spec(example: Any) -> InputSpec:
    if isinstance(example, InputSpec):
        return example
    stop_gradient = example.stop_gradient if isinstance(example, Tensor) else False
    return InputSpec(example.shape, example.dtype, stop_gradient=stop_gradient)
