"""Padding inputs to a few sizes, so that few shapes need compiling."""

from __future__ import annotations

import operator
import os
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any, TypeAlias

import jax

from pirjax.compiler.ops import Program
from pirjax.compiler.symbolic import Dim, substitute, symbols_of
from pirjax.errors import ArgumentError, ShapeError
from pirjax.frontend import Tensor
from pirjax.frontend.autodiff import tape
from pirjax.runtime.signature import bind_symbols
from pirjax.runtime.values import resized

Sizes: TypeAlias = int | Sequence[int]
"""A step, whose multiples are the sizes, or the sizes themselves."""
Buckets: TypeAlias = Mapping[str | int, Sizes] | Sizes
"""Sizes by dimension name, by `"input:axis"` or by axis; or those of every axis but the first."""

VARIABLE = "PIRJAX_BUCKETS"
_FORMS = 'a step such as "320", or entries such as "2=64,x:3=320/640/960"'


class InputBuckets:
    """Adds zeros at the end of some axes of the inputs, and cuts the outputs to match."""

    def __init__(self, program: Program, axes: Mapping[str | int, Sizes]) -> None:
        self._program, self._axes = program, axes
        self._outputs: list[Any] = [value.symbolic_shape for value in program.outputs]
        if any(op.op_name == "builtin.set_input" for op in program.ops_with("write")):
            raise ArgumentError("the inputs cannot be padded, since the program writes to one")

    def pad(self, inputs: Sequence[Tensor]) -> list[Tensor]:
        return [
            _resized(x, [self._bucket(value.name, *axis) for axis in enumerate(x.meta.shape)])
            for value, x in zip(self._program.inputs, inputs)
        ]

    def _bucket(self, name: str, axis: int, size: Any) -> Any:
        sizes = self._axes.get(f"{name}:{axis}", 1)
        if isinstance(sizes, int):
            return -(-size // sizes) * sizes
        if size > max(sizes):
            raise ShapeError(
                f"`{name}` has size {size} on axis {axis}, but the largest bucket is {max(sizes)}",
                hint="add a larger one, or give a step in place of the sizes",
            )
        return min(bucket for bucket in sizes if bucket >= size)

    def crop(self, inputs: Sequence[Tensor], outputs: Sequence[Tensor]) -> list[Tensor]:
        """An axis is cut if its size follows from one of the inputs' sizes alone."""
        sizes = bind_symbols(self._program, [x.shape for x in inputs])[0]

        def cut(dim: Dim, size: Any) -> Any:
            true = substitute(dim, sizes) if len(symbols_of(dim)) == 1 else None
            return true if isinstance(true, int) and 0 <= true < size else size

        return [
            _resized(output, list(map(cut, meta.shape, output.meta.shape)))
            for meta, output in zip(self._outputs, outputs)
        ]


def by_axis(program: Program, buckets: Buckets, *, strict: bool = True) -> dict[str | int, Sizes]:
    """The buckets under keys `"input:axis"`. Axes that must be equally long get the same sizes."""
    axes = list(_open_axes(program))
    given: Any = buckets
    if not isinstance(buckets, Mapping):
        given = {f"{name}:{axis}": buckets for name, axis, _ in axes if axis > 0}
        if strict and not given:
            raise ArgumentError("no size can be padded: after the first, all axes are fixed")
    by_dim: dict[Dim, Sizes] = {}
    for key, sizes in given.items():
        dims = [dim for name, axis, dim in axes if key in (axis, f"{name}:{axis}", str(dim))]
        if strict and not dims:
            known = ", ".join(f"{name}:{axis} ({dim})" for name, axis, dim in axes) or "none"
            raise ArgumentError(f"{key!r} names no size that can vary; those are: {known}")
        by_dim |= dict.fromkeys(dims, _checked(sizes))
    return {f"{name}:{axis}": by_dim[dim] for name, axis, dim in axes if dim in by_dim}


def parse_buckets(text: str, source: str) -> Buckets:
    def sizes(part: str) -> Sizes:
        return _checked(
            [int(n) for n in part.split("/") if n.strip()] if "/" in part else int(part)
        )

    try:
        if "=" not in text:
            return sizes(text)
        entries = [entry.strip().rsplit("=", 1) for entry in text.split(",") if entry.strip()]
        return {int(k) if k.strip().isdecimal() else k.strip(): sizes(v) for k, v in entries}
    except ValueError:
        raise ArgumentError(f"{source} must be {_FORMS}, not {text!r}") from None


def from_environment(program: Program) -> Buckets | None:
    """A pipeline has several models, so entries that do not fit this one are passed over."""
    text = os.environ.get(VARIABLE, "").strip()
    return by_axis(program, parse_buckets(text, VARIABLE), strict=False) if text else None


def _open_axes(program: Program) -> Iterator[tuple[str, int, Dim]]:
    for value in program.inputs:
        for axis, dim in enumerate(value.symbolic_shape.shape):  # type: ignore[union-attr]
            if not isinstance(dim, int):
                yield value.name, axis, dim


def _checked(sizes: Any) -> Sizes:
    try:
        listed = list(map(operator.index, sizes if hasattr(sizes, "__iter__") else [sizes]))
    except TypeError:
        listed = []
    if not listed or min(listed) < 1:
        raise ArgumentError(f"buckets are a positive step or a list of sizes, not {sizes!r}")
    return listed if hasattr(sizes, "__iter__") else listed[0]


def _resized(tensor: Tensor, shape: Sequence[Dim]) -> Tensor:
    meta = tensor.meta.like(shape)
    if meta.shape == tensor.meta.shape:
        return tensor
    with jax.enable_x64(True):
        result = Tensor.holding(resized(tensor.payload, meta), meta)
    if tape.is_recorded([tensor]):
        tape.record([tensor.gradient_edge()], [result], partial(_backward, tensor.meta.shape))
    return result


def _backward(shape: Sequence[Dim], gradients: tape.Gradients, _: object) -> tape.Gradients:
    return [None if each is None else _resized(each, shape) for each in gradients]
