"""Element types."""

from __future__ import annotations

from dataclasses import dataclass
from enum import IntEnum
from typing import Any, TypeAlias

import ml_dtypes
import numpy as np

from pirjax.errors import DTypeError

__all__ = [
    "bfloat16",
    "complex64",
    "complex128",
    "float8_e4m3fn",
    "float16",
    "float32",
    "float64",
    "int8",
    "int16",
    "int32",
    "int64",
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
    """An element type. There is one instance of each, so `is` compares them."""

    label: str
    mnemonic: str
    kind: Kind
    numpy: np.dtype[Any]

    @property
    def name(self) -> str:
        return self.label.upper()

    @property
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
float16 = _declare(np.float16, "f16", Kind.FLOAT)
bfloat16 = _declare(ml_dtypes.bfloat16, "bf16", Kind.FLOAT)
float32 = _declare(np.float32, "f32", Kind.FLOAT)
float64 = _declare(np.float64, "f64", Kind.FLOAT)
complex64 = _declare(np.complex64, "c64", Kind.COMPLEX)
complex128 = _declare(np.complex128, "c128", Kind.COMPLEX)

BY_LABEL = {dtype.label: dtype for dtype in _BY_NUMPY.values()}
BY_MNEMONIC = {dtype.mnemonic: dtype for dtype in _BY_NUMPY.values()}
DEFAULT_OF_KIND = {Kind.BOOL: bool_, Kind.INT: int64, Kind.FLOAT: float32, Kind.COMPLEX: complex64}


def default_float() -> DType:
    """The type of Python floats, of new parameters, and of `zeros` and its kin."""
    return DEFAULT_OF_KIND[Kind.FLOAT]


def as_dtype(dtype: DTypeLike) -> DType:
    """Accept a pirjax or NumPy type, or the name of one."""
    if isinstance(dtype, DType):
        return dtype
    try:
        if dtype is not None:  # NumPy would read None as float64.
            return _BY_NUMPY[np.dtype(dtype)]
    except (KeyError, TypeError, ValueError):
        pass
    raise DTypeError(f"{dtype!r} is not an element type; the types are {', '.join(BY_LABEL)}")
