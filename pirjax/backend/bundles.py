"""Passing many small vectors as one argument, since each argument costs a call microseconds."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any

from jax import lax

from pirjax.dtypes import DType
from pirjax.ir import Value
from pirjax.passes.patterns import meta_of

_MOST_ELEMENTS = 4096


class Bundles:
    """Sorts values into arguments. Vectors that only elementwise ops read share one for each type.

    XLA fuses the slice of such a vector into its reader, so taking it out costs nothing.
    """

    def __init__(self, values: Sequence[Value], *, shares: bool) -> None:
        groups: dict[DType | Value, list[Value]] = {}
        for value in values:
            key = value.dtype if shares and _is_small(value) else value
            groups.setdefault(key, []).append(value)
        self.groups = list(groups.values())

    def pack(self, arrays: dict[Value, Any], concatenate: Callable[..., Any]) -> list[Any]:
        parts = ([arrays[value] for value in group] for group in self.groups)
        return [own[0] if len(own) == 1 else concatenate([x.ravel() for x in own]) for own in parts]

    def unpack(self, arguments: Sequence[Any]) -> dict[Value, Any]:
        arrays = {}
        for group, argument in zip(self.groups, arguments, strict=True):
            if len(group) == 1:
                arrays[group[0]] = argument
                continue
            start = 0
            for value in group:
                stop = start + math.prod(shape := _shape(value))
                arrays[value] = lax.reshape(lax.slice(argument, [start], [stop]), shape)
                start = stop
        return arrays


def _shape(value: Value) -> Any:
    return meta_of(value).shape


def _is_small(value: Value) -> bool:
    is_vector = math.prod(_shape(value)) == max(_shape(value), default=1) <= _MOST_ELEMENTS
    return is_vector and all(op.has("elementwise") for op in value.all_used_ops())
