"""Creating parameters: `ParamAttr`, `create_parameter` and `LazyGuard`."""

from __future__ import annotations

import operator
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeAlias

from pirjax.compiler.dtypes import DTypeLike, as_dtype, default_float
from pirjax.compiler.symbolic import TensorMeta
from pirjax.errors import ArgumentError, DTypeError, ShapeError
from pirjax.frontend import EAGER, Parameter, current_mode, grad_mode, to_device, unique_name
from pirjax.nn.initializer import GLOBAL_INITIALIZERS, Constant, Initializer, XavierUniform
from pirjax.regularizer import WeightDecayRegularizer
from pirjax.runtime import DeviceLike


@dataclass(eq=False)
class ParamAttr:
    """How to name and initialise a parameter, and how an optimizer is to treat it.

    Args:
        name: The parameter's name. Within a static program, parameters of one name are one weight.
        initializer: Gives the first values. None means the global initializer, or else the layer's.
        learning_rate: A factor on the optimizer's rate, for this parameter.
        regularizer: Replaces the optimizer's weight decay, for this parameter.
        trainable: If False, the parameter gets no gradient and is not updated.
        do_model_average: Is stored on the parameter, for code that averages weights.
        need_clip: If False, an optimizer's `grad_clip` leaves this parameter's gradient out.
    """

    name: str | None = None
    initializer: Initializer | None = None
    learning_rate: float = 1.0
    regularizer: Any = None
    trainable: bool = True
    do_model_average: bool = True
    need_clip: bool = True

    def __post_init__(self) -> None:
        if self.name == "":
            raise ArgumentError("a parameter's name cannot be empty")
        if not isinstance(self.initializer, Initializer | None):
            raise DTypeError(f"initializer must be an Initializer, not {self.initializer!r}")

    @staticmethod
    def _to_attr(arg: Any) -> Any:
        """A ParamAttr, or a list of them. False stays, since it means "no such parameter"."""
        if isinstance(arg, (list, tuple)):
            return list(map(ParamAttr._to_attr, arg))
        return arg if arg is False else as_attr(arg)


AttrLike: TypeAlias = ParamAttr | Initializer | WeightDecayRegularizer | str | bool | None
"""A ParamAttr, or its initializer, name or regularizer alone. False means "no such parameter"."""


def as_attr(given: AttrLike) -> ParamAttr:
    if isinstance(given, ParamAttr):
        return given
    if isinstance(given, Initializer):
        return ParamAttr(initializer=given)
    if given is None or isinstance(given, (str, bool)):
        return ParamAttr(name=given if isinstance(given, str) and given else None)
    if isinstance(given, WeightDecayRegularizer):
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
    """Create a parameter outside any layer. It gets its value at once, in static mode too.

    Args:
        shape: Its sizes, which must all be fixed.
        dtype: Its element type. An integer or bool parameter needs an initializer.
        attr: A `ParamAttr`, or just its name, initializer or regularizer.
        is_bias: Start from zeros by default. Otherwise the default is `XavierUniform`.
        default_initializer: Replaces that default, unless `attr` or `set_global_initializer` gives
            an initializer.
    """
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
    """Create a parameter, by default named `<owner>.w_<n>`, or `<owner>.b_<n>` if it is a bias."""
    attr, dtype = as_attr(attr), as_dtype(dtype or default_float())
    sizes = tuple(map(operator.index, shape))
    if any(size < 0 for size in sizes):
        raise ShapeError(f"a parameter's sizes must be fixed, not {list(sizes)}")
    if (shared := _named_in_static_program(attr.name)) is not None:
        if (shared.meta.shape, shared.dtype) != (sizes, dtype):
            raise ShapeError(f"the program's {attr.name} is {shared.dtype.label} {shared.shape}")
        return shared
    initializer = attr.initializer or GLOBAL_INITIALIZERS[is_bias] or default_initializer
    if initializer is None and not dtype.is_inexact:
        raise DTypeError(f"a parameter of {dtype.label} needs an initializer")
    initializer = initializer or (Constant() if is_bias else XavierUniform())
    parameter = Parameter.pending(TensorMeta(sizes, dtype), partial(_fill, initializer, device))
    parameter.name = attr.name or unique_name(f"{owner}.{'b' if is_bias else 'w'}")
    parameter.trainable = attr.trainable
    parameter.optimize_attr = {"learning_rate": attr.learning_rate}
    parameter.regularizer, parameter.need_clip = attr.regularizer, attr.need_clip
    parameter.do_model_average = attr.do_model_average
    if not LazyGuard.depth:
        parameter.initialize()
    return parameter


def _named_in_static_program(name: str | None) -> Parameter | None:
    """Giving two parameters one name is how a static program shares a weight."""
    program = current_mode().static_program
    found = program.weights.get(name) if program is not None and name else None
    return found if isinstance(found, Parameter) else None


def _fill(initializer: Initializer, device: DeviceLike, parameter: Parameter) -> None:
    with EAGER, grad_mode(False):
        initializer(parameter, None)
    if device is not None:
        parameter.hold(to_device(parameter.payload, place=device))


class LazyGuard:
    """Parameters made within it take no memory until `initialize()` or their first use."""

    depth = 0

    def __enter__(self) -> None:
        LazyGuard.depth += 1

    def __exit__(self, *exception: object) -> None:
        LazyGuard.depth -= 1
