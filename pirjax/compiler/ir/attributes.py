"""Attributes are immutable Python values. An op's declaration says which kind each must be."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable
from dataclasses import dataclass
from numbers import Complex, Integral, Real
from typing import Any, TypeAlias

import numpy as np

from pirjax.compiler.dtypes import DType, as_dtype
from pirjax.errors import DTypeError, TracingError


@dataclass(frozen=True)
class Place:
    """A device, named as Paddle names it."""

    kind: str = "undefined"
    index: int = 0

    def is_cpu_place(self) -> bool:
        return self.kind == "cpu"

    def is_gpu_place(self) -> bool:
        return self.kind == "gpu"

    def is_cuda_pinned_place(self) -> bool:
        """False, since JAX offers no pinned memory."""
        return False

    def _equals(self, other: Place) -> bool:
        return self == other

    def __repr__(self) -> str:
        return "Place(cpu)" if self.is_cpu_place() else f"Place({self.kind}:{self.index})"


Attribute: TypeAlias = (
    "bool | int | float | complex | str | DType | Place | tuple[Attribute, ...] | None"
)
"""None is the element type that Paddle calls `Undefined`."""


@dataclass(frozen=True)
class AttrKind:
    """One of `ELEMENT_KINDS`, or a list of them."""

    element: str
    is_list: bool = False

    def convert(self, value: Any) -> Attribute:
        """Return the one canonical form of `value`."""
        convert = ELEMENT_KINDS[self.element]
        try:
            if not self.is_list:
                return convert(value)
            if isinstance(value, (list, tuple, range)):
                return tuple(map(convert, value))
            if hasattr(value, "__array__"):
                return tuple(map(convert, np.atleast_1d(value)))
        except TracingError:
            raise
        except (TypeError, OverflowError):
            pass
        raise DTypeError(f"must be of type {self}, not {value!r}")

    def __str__(self) -> str:
        return f"list of {self.element}" if self.is_list else self.element


def _bool(value: Any) -> bool:
    if isinstance(value, (Integral, np.bool_)) and value in (0, 1):
        return bool(value)
    raise TypeError


def _float(value: Any) -> float:
    if isinstance(value, (str, bytes, np.complexfloating)):
        raise TypeError
    return float(value)


def _float32(value: Any) -> float:
    with np.errstate(over="ignore"):
        return float(np.float32(_float(value)))


def _scalar(value: Any) -> int | float | complex:
    """A number whose element type is given elsewhere. Whole numbers are kept exactly, as ints."""
    if isinstance(value, (int, Integral, np.bool_)):
        return int(value)
    if isinstance(value, Complex) and not isinstance(value, Real):
        return complex(value)
    number = _float(value)
    is_negative_zero = number == 0 and math.copysign(1, number) < 0
    is_whole = number.is_integer() and abs(number) <= 2**63 and not is_negative_zero
    return int(number) if is_whole else number


def _instance_of(cls: type[Any]) -> Callable[[Any], Any]:
    def check(value: Any) -> Any:
        if not isinstance(value, cls):
            raise TypeError
        return value

    return check


def _dtype(value: Any) -> DType | None:
    return None if value is None else as_dtype(value)


ELEMENT_KINDS: dict[str, Callable[[Any], Attribute]] = {
    "bool": _bool,
    "int": operator.index,
    "int64": operator.index,
    "size": operator.index,
    "float": _float,
    "float32": _float32,
    "scalar": _scalar,
    "str": _instance_of(str),
    "dtype": _dtype,
    "place": lambda value: Place() if value is None else _instance_of(Place)(value),
}
"""The integer kinds differ only in how files store them. A list of `size` is Paddle's IntArray."""
