"""The element types that LAPACK and the Fourier transforms take."""

from __future__ import annotations

from pirjax.compiler import dtypes
from pirjax.compiler.dtypes import DType
from pirjax.errors import DTypeError

_PAIRS = (dtypes.float32, dtypes.complex64), (dtypes.float64, dtypes.complex128)


def precision_of(dtype: DType) -> tuple[DType, DType]:
    """The real and the complex type that are as precise as `dtype`."""
    for pair in _PAIRS:
        if dtype in pair:
            return pair
    message = f"the elements must be floats of single or double precision, not {dtype.label}"
    raise DTypeError(message, hint='convert them with .astype("float32")')


def real_of(dtype: DType) -> DType:
    return precision_of(dtype)[0]


def complex_of(dtype: DType) -> DType:
    return precision_of(dtype)[1]
