"""The element types of tensors, their limits, and the default floating-point type."""

from __future__ import annotations

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias

import ml_dtypes
import numpy as np

from pirjax.errors import DTypeError

__all__ = [
    "bfloat16",
    "complex64",
    "complex128",
    "finfo",
    "float8_e4m3fn",
    "float8_e5m2",
    "float16",
    "float32",
    "float64",
    "get_default_dtype",
    "iinfo",
    "int8",
    "int16",
    "int32",
    "int64",
    "set_default_dtype",
    "uint8",
]


class Kind(IntEnum):
    """Families of element types, in the order in which promotion ranks them."""

    BOOL = 0
    INT = 1
    FLOAT = 2
    COMPLEX = 3


@dataclass(frozen=True, eq=False, repr=False)
class DType:
    """An element type, such as `paddle.float32`. Each exists only once, so `is` compares them.

    Args:
        label: Its name in NumPy and in attributes, such as "float32".
        mnemonic: Its short name in PIR's types, such as "f32".
        kind: Whether it is a bool, an integer, a float or a complex type.
        numpy: The NumPy dtype that holds its elements.
    """

    label: str
    mnemonic: str
    kind: Kind
    numpy: np.dtype[Any]

    @property
    def name(self) -> str:
        return self.label.upper()

    @cached_property
    def is_inexact(self) -> bool:
        """Whether values of this type can have gradients."""
        return self.kind >= Kind.FLOAT

    def __repr__(self) -> str:
        return f"paddle.{self.label}"

    def __reduce__(self) -> tuple[Any, ...]:
        return as_dtype, (self.label,)


DTypeLike: TypeAlias = DType | str | np.dtype[Any] | type

_BY_NUMPY: dict[np.dtype[Any], DType] = {}


def _declare(scalar: type, mnemonic: str, kind: Kind) -> DType:
    numpy: np.dtype[Any] = np.dtype(scalar)
    return _BY_NUMPY.setdefault(numpy, DType(numpy.name, mnemonic, kind, numpy))


bool_ = _declare(np.bool_, "b", Kind.BOOL)
uint8 = _declare(np.uint8, "u8", Kind.INT)
int8 = _declare(np.int8, "i8", Kind.INT)
int16 = _declare(np.int16, "i16", Kind.INT)
int32 = _declare(np.int32, "i32", Kind.INT)
int64 = _declare(np.int64, "i64", Kind.INT)
float8_e4m3fn = _declare(ml_dtypes.float8_e4m3fn, "f8e4m3fn", Kind.FLOAT)
float8_e5m2 = _declare(ml_dtypes.float8_e5m2, "f8e5m2", Kind.FLOAT)
float16 = _declare(np.float16, "f16", Kind.FLOAT)
bfloat16 = _declare(ml_dtypes.bfloat16, "bf16", Kind.FLOAT)
float32 = _declare(np.float32, "f32", Kind.FLOAT)
float64 = _declare(np.float64, "f64", Kind.FLOAT)
complex64 = _declare(np.complex64, "c64", Kind.COMPLEX)
complex128 = _declare(np.complex128, "c128", Kind.COMPLEX)

for _dtype in _BY_NUMPY.values():  # Paddle's class is an enum, as in `DataType.FLOAT32`.
    setattr(DType, _dtype.name, _dtype)

BY_LABEL = {dtype.label: dtype for dtype in _BY_NUMPY.values()}
BY_MNEMONIC = {dtype.mnemonic: dtype for dtype in _BY_NUMPY.values()}
DEFAULT_OF_KIND = {Kind.BOOL: bool_, Kind.INT: int64, Kind.FLOAT: float32, Kind.COMPLEX: complex64}
"""What operators promote to, whatever `set_default_dtype` has chosen."""
_defaults = dict(DEFAULT_OF_KIND)


def default_float() -> DType:
    """The type of Python floats, of new parameters, and of functions such as `zeros`."""
    return _defaults[Kind.FLOAT]


def default_of(kind: Kind) -> DType:
    """The type that Python numbers of a kind become."""
    return _defaults[kind]


def get_default_dtype() -> str:
    """The name of the default floating-point type."""
    return default_float().label


def set_default_dtype(d: DTypeLike) -> None:
    """Choose the default floating-point type."""
    dtype = as_dtype(d)
    if dtype not in (float16, bfloat16, float32, float64):
        raise DTypeError(f"the default must be a float of 16 bits or more, not {dtype.label}")
    _defaults[Kind.FLOAT] = dtype
    _defaults[Kind.COMPLEX] = complex128 if dtype is float64 else complex64


def as_dtype(dtype: DTypeLike) -> DType:
    """Accept a pirjax or NumPy type, or the name of one."""
    if isinstance(dtype, DType):
        return dtype
    try:
        if dtype is not None:  # NumPy would read None as float64.
            numpy = np.dtype(dtype)
            return bfloat16 if numpy == np.uint16 else _BY_NUMPY[numpy]  # As Paddle stores it.
    except (KeyError, TypeError, ValueError):
        pass
    raise DTypeError(f"{dtype!r} is not an element type; the types are {', '.join(BY_LABEL)}")


class FloatInfo(NamedTuple):
    min: float
    max: float
    eps: float
    resolution: float
    smallest_normal: float
    tiny: float
    bits: int
    dtype: str

    def __repr__(self) -> str:
        limits = "".join(f"{name}={limit:g}, " for name, limit in zip(self._fields, self[:-1]))
        return f"paddle.finfo({limits}dtype={self.dtype})"


class IntInfo(NamedTuple):
    min: int
    max: int
    bits: int
    dtype: str

    def __repr__(self) -> str:
        return "paddle.iinfo(min={}, max={}, bits={}, dtype={})".format(*self)


def finfo(dtype: DTypeLike) -> FloatInfo:
    """The limits of a floating-point type, or of the parts of a complex one."""
    dtype = as_dtype(dtype)
    if not dtype.is_inexact:
        raise DTypeError(f"finfo takes a floating-point or complex type, not {dtype.label}")
    info = ml_dtypes.finfo(dtype.numpy)
    low, high, eps, tiny = map(float, (info.min, info.max, info.eps, info.smallest_normal))
    return FloatInfo(low, high, eps, 10.0**-info.precision, tiny, tiny, info.bits, info.dtype.name)


def iinfo(dtype: DTypeLike) -> IntInfo:
    """The limits of an integer type."""
    dtype = as_dtype(dtype)
    if dtype.kind != Kind.INT:
        raise DTypeError(f"iinfo takes an integer type, not {dtype.label}")
    info = np.iinfo(dtype.numpy)
    return IntInfo(int(info.min), int(info.max), info.bits, dtype.label)
