"""Matching a call's tensors to the `input_spec` of a static function."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import Any

import jax
import numpy as np

from pirjax.compiler import nests
from pirjax.compiler.dtypes import BY_LABEL, as_dtype
from pirjax.compiler.ops import Program
from pirjax.compiler.symbolic import format_shape
from pirjax.errors import ShapeError
from pirjax.frontend import InputSpec, Tensor, structure
from pirjax.frontend.calls.calling import require_dtype
from pirjax.frontend.lazy.arguments import plain_items
from pirjax.frontend.modes import FunctionTrace
from pirjax.jit.tracer import argument_names, record
from pirjax.runtime.signature import solve_symbols


def exact_spec(given: Any) -> InputSpec:
    """The spec of a tensor or an array."""
    stop_gradient = getattr(given, "stop_gradient", True)
    return InputSpec(given.shape, as_dtype(given.dtype), None, stop_gradient)


def with_specs(call: Any) -> Any:
    """A copy of any arguments that keeps no tensor alive, as far as their containers are plain."""
    seen: set[int] = set()

    def items(node: Any) -> nests.Items:
        found = None if id(node) in seen else plain_items(node)
        seen.update(() if found is None or isinstance(node, tuple) else [id(node)])
        return found

    def spec_of(leaf: Any) -> Any:
        is_numbers = isinstance(leaf, (np.ndarray, jax.Array)) and leaf.dtype.name in BY_LABEL
        return exact_spec(leaf) if is_numbers or isinstance(leaf, Tensor) else leaf

    return nests.map_leaves(spec_of, call, items)


def declared_specs(
    function: Callable[..., Any], input_spec: Sequence[Any] | None, call: Any
) -> list[InputSpec | None]:
    """For each tensor in a call's `(args, kwargs)`, the spec that is declared in its place."""
    args, declared = call[0], []
    names = argument_names(function, len(args)) if input_spec else ()
    for name, template, given in zip(names, input_spec or (), args):
        specs = {path: x for path, x in structure.paths(template) if isinstance(x, InputSpec)}
        for path, tensor in structure.paths(given):
            declared.append(spec := specs.get(path))
            if spec is not None:
                _require_fit(spec.name or name, spec, exact_spec(tensor))
    return declared + [None] * (len(structure.tensors(call)) - len(declared))


def widened(exact: InputSpec, declared: InputSpec | None, fixed_axes: Iterable[int]) -> InputSpec:
    """The exact spec, with the declared name and open sizes, except along some axes."""
    if declared is None:
        return exact
    shape = list(declared.shape)
    for axis in fixed_axes:
        shape[axis] = exact.shape[axis]
    return InputSpec(shape, exact.dtype, declared.name, exact.stop_gradient)


@lru_cache(256)
def inputs_only(specs: tuple[InputSpec, ...]) -> Program:
    """A program that takes these inputs, with the symbols that any such program gives them."""
    return record(FunctionTrace(), lambda *inputs: None, specs, {})


def require_consistent(specs: Sequence[InputSpec], exact: Sequence[InputSpec]) -> None:
    """Raise if the inputs break what the specs themselves say, such as one name with two sizes."""
    solve_symbols(inputs_only(tuple(specs)), [spec.dims for spec in exact])  # type: ignore[misc]


def _require_fit(name: str, spec: InputSpec, exact: InputSpec) -> None:
    require_dtype(name, exact.dtype, spec.dtype)
    sizes = zip(spec.dims, exact.dims)
    if len(spec.dims) != len(exact.dims) or any(isinstance(a, int) and a != b for a, b in sizes):
        raise ShapeError(
            f"`{name}` has shape {format_shape(exact.shape)}, "
            f"but its InputSpec says {format_shape(spec.shape)}"
        )
