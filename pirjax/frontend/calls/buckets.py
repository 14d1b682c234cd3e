"""The capacities that a user chooses for the sizes of a program's inputs."""

from __future__ import annotations

import operator
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any, TypeAlias

from pirjax.compiler.ops import Program
from pirjax.compiler.symbolic import Dim, substitute
from pirjax.errors import ArgumentError
from pirjax.runtime.signature import solve_for

Sizes: TypeAlias = int | Sequence[int]
"""A step, whose multiples are the sizes, or the sizes themselves."""
Buckets: TypeAlias = Mapping[str | int, Sizes] | Sizes
"""Sizes by dimension name, by `"input:axis"` or by axis; or those of every axis but the first."""

VARIABLE = "PIRJAX_BUCKETS"
_FORMS = 'a step such as "320", or entries such as "2=64,x:3=320/640/960"'


def by_symbol(program: Program, buckets: Buckets) -> dict[str, Callable[[int], int | None]]:
    """The buckets as the runtime takes them: for a symbol, a function from its size to its room."""
    axes = by_axis(program, buckets)
    return {
        symbol: partial(_capacity, dim, symbol, axes[f"{name}:{axis}"])
        for name, axis, dim in _open_axes(program)
        if f"{name}:{axis}" in axes
        for symbol in solve_for(dim, 0)
    }


def _capacity(dim: Dim, symbol: str, sizes: Sizes, size: int) -> int | None:
    length: Any = substitute(dim, {symbol: size})
    if isinstance(sizes, int):
        room: int | None = -(-length // sizes) * sizes
    else:
        room = min((bucket for bucket in sizes if bucket >= length), default=None)
    return room and solve_for(dim, room)[symbol]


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
