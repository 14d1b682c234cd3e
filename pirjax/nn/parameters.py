"""Creating parameters."""

from __future__ import annotations

import operator
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

from pirjax.backend import DeviceLike
from pirjax.dispatch import Parameter, tracing, unique_name
from pirjax.dispatch.tensor import to_numpy
from pirjax.dtypes import DTypeLike, as_dtype, default_float
from pirjax.errors import ArgumentError, DTypeError, ShapeError
from pirjax.nn.initializer import Constant, Initializer, XavierUniform


@dataclass(eq=False)
class ParamAttr:
    """How to name and initialise a parameter, and how an optimizer is to treat it."""

    name: str | None = None
    initializer: Initializer | None = None
    learning_rate: float = 1.0
    """A factor on the optimizer's rate."""
    regularizer: Any = None
    """It replaces the optimizer's weight decay."""
    trainable: bool = True
    do_model_average: bool = True
    need_clip: bool = True

    def __post_init__(self) -> None:
        if self.name == "":
            raise ArgumentError("a parameter's name cannot be empty")
        if not isinstance(self.initializer, Initializer | None):
            raise DTypeError(f"initializer must be an Initializer, not {self.initializer!r}")


AttrLike: TypeAlias = ParamAttr | Initializer | str | bool | None
"""A ParamAttr, or its initializer, name or regularizer alone. False means "no such parameter"."""


def as_attr(given: AttrLike) -> ParamAttr:
    if isinstance(given, ParamAttr):
        return given
    if isinstance(given, Initializer):
        return ParamAttr(initializer=given)
    if given is None or isinstance(given, (str, bool)):
        return ParamAttr(name=given if isinstance(given, str) and given else None)
    if hasattr(given, "coeff"):
        return ParamAttr(regularizer=given)
    raise DTypeError(f"expected a ParamAttr, an initializer, a regularizer or a name: {given!r}")


def create_parameter(
    shape: Sequence[int],
    dtype: DTypeLike,
    name: str | None = None,
    attr: AttrLike = None,
    is_bias: bool = False,
    default_initializer: Initializer | None = None,
) -> Parameter:
    """A new parameter. It gets its value at once, in static mode too."""
    owner = name or unique_name("create_parameter")
    return new_parameter(owner, shape, attr or name, dtype, is_bias, default_initializer)


def new_parameter(
    owner: str,
    shape: Sequence[int],
    attr: AttrLike,
    dtype: DTypeLike | None,
    is_bias: bool,
    default_initializer: Initializer | None,
    device: DeviceLike = None,
) -> Parameter:
    """Unless `attr` names it, it is `<owner>.w_<n>`, or `<owner>.b_<n>` for a bias."""
    attr, dtype = as_attr(attr), as_dtype(dtype or default_float())
    sizes = tuple(map(operator.index, shape))
    if any(size < 0 for size in sizes):
        raise ShapeError(f"a parameter's sizes must be fixed, not {list(sizes)}")
    initializer = (
        attr.initializer or default_initializer or (Constant() if is_bias else XavierUniform())
    )
    with tracing(None):
        values = to_numpy(initializer.values(sizes), dtype)
    name = attr.name or unique_name(f"{owner}.{'b' if is_bias else 'w'}")
    parameter = Parameter(values, attr.trainable, name=name, place=device)
    parameter.optimize_attr = {"learning_rate": attr.learning_rate}
    parameter.regularizer, parameter.need_clip = attr.regularizer, attr.need_clip
    parameter.do_model_average = attr.do_model_average
    return parameter
