"""Passing many small vectors as one argument, since each argument costs a call microseconds."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Sequence
from typing import Any

from jax import lax

from pirjax.compiler.ir import Value
from pirjax.compiler.passes.patterns import meta_of

_MOST_ELEMENTS = 4096


class Bundles:
    """Sorts values into arguments. A run of like vectors for elementwise ops shares one.

    XLA fuses the slice of such a vector into its reader. With one argument for all of them, every
    layer would have offsets of its own, and XLA would compile equal layers separately.
    """

    def __init__(self, values: Sequence[Value], *, shares: bool) -> None:
        def kind(value: Value) -> object:
            return (value.dtype, _shape(value)) if shares and _is_small(value) else value

        self.groups = [list(run) for _, run in itertools.groupby(values, kind)]

    def pack(self, arrays: dict[Value, Any], stack: Callable[..., Any]) -> list[Any]:
        parts = ([arrays[value] for value in group] for group in self.groups)
        return [own[0] if len(own) == 1 else stack(own) for own in parts]

    def unpack(self, arguments: Sequence[Any]) -> dict[Value, Any]:
        arrays: dict[Value, Any] = {}
        for group, argument in zip(self.groups, arguments, strict=True):
            for row, value in enumerate(group):
                is_alone = len(group) == 1
                arrays[value] = argument if is_alone else lax.index_in_dim(argument, row, 0, False)
        return arrays


def _shape(value: Value) -> Any:
    return meta_of(value).shape


def _is_small(value: Value) -> bool:
    is_vector = math.prod(_shape(value)) == max(_shape(value), default=1) <= _MOST_ELEMENTS
    return is_vector and all(op.has("elementwise") for op in value.all_used_ops())
