"""Creating parameters."""

from __future__ import annotations

import operator
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import TypeAlias

from pirjax.dispatch import Parameter, tracing, unique_name
from pirjax.dtypes import DTypeLike
from pirjax.errors import ShapeError
from pirjax.nn.initializer import Constant, Initializer, XavierUniform


@dataclass
class ParamAttr:
    """How to name and initialise a parameter, and whether to train it."""

    name: str | None = None
    initializer: Initializer | None = None
    _: KW_ONLY
    trainable: bool = True


AttrLike: TypeAlias = ParamAttr | Initializer | str | bool | None
"""A ParamAttr, or its initializer or name alone. A layer takes False as "no such parameter"."""


def create_parameter(
    shape: Sequence[int],
    dtype: DTypeLike,
    name: str | None = None,
    attr: AttrLike = None,
    is_bias: bool = False,
    default_initializer: Initializer | None = None,
) -> Parameter:
    """A new parameter. It gets its value at once, in static mode too."""
    if isinstance(attr, Initializer):
        attr = ParamAttr(initializer=attr)
    elif not isinstance(attr, ParamAttr):
        attr = ParamAttr(name=attr if isinstance(attr, str) else None)
    sizes = tuple(map(operator.index, shape))
    if any(size < 0 for size in sizes):
        raise ShapeError(f"a parameter's sizes must be fixed, not {list(sizes)}")
    initializer = (
        attr.initializer or default_initializer or (Constant() if is_bias else XavierUniform())
    )
    with tracing(None):
        parameter = Parameter(initializer.values(sizes), dtype)
    parameter.name = attr.name or name or unique_name("create_parameter")
    parameter.trainable = attr.trainable
    return parameter
