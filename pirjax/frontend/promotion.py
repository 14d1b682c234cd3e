"""Paddle's rules for operands of different element types."""

from __future__ import annotations

from pirjax.compiler import dtypes
from pirjax.compiler.dtypes import DType, Kind
from pirjax.compiler.symbolic import TensorMeta
from pirjax.errors import DTypeError
from pirjax.frontend.old_rules import OLD_RULES

_KIND_OF_NUMBER = {bool: Kind.BOOL, int: Kind.INT, float: Kind.FLOAT, complex: Kind.COMPLEX}


def common_type(x: TensorMeta, y: TensorMeta) -> DType:
    """Floats widen and complex takes anything. Other types mix only with a 0-D tensor."""
    if x.dtype is y.dtype:
        return x.dtype
    if x.rank and y.rank:
        kinds = {x.dtype.kind, y.dtype.kind}
        if kinds != {Kind.FLOAT} and Kind.COMPLEX not in kinds:
            if OLD_RULES:
                return x.dtype
            raise DTypeError(
                f"{x.dtype.label} and {y.dtype.label} do not mix: only floats and complex promote",
                hint="convert one with .astype(...); for Paddle 2's code, set FLAGS_set_to_1d=1",
            )
    elif (x.rank or y.rank) and x.dtype.kind == y.dtype.kind:
        return x.dtype if x.rank else y.dtype
    return wider(x.dtype, y.dtype)


def wider(a: DType, b: DType) -> DType:
    low, high = sorted((a, b), key=lambda dtype: (dtype.kind, dtype.numpy.itemsize))
    if low is dtypes.float64 and high is dtypes.complex64:
        return dtypes.complex128
    if low is not high and (low.kind, low.numpy.itemsize) == (high.kind, high.numpy.itemsize):
        return dtypes.float32 if low.kind == Kind.FLOAT else dtypes.int16
    return high


def type_with_number(dtype: DType, number: complex) -> DType:
    """The tensor's type stays, unless the Python number is of a higher kind."""
    if (kind := _KIND_OF_NUMBER.get(type(number))) is None:
        kind = next(kind for cls, kind in _KIND_OF_NUMBER.items() if isinstance(number, cls))
    return dtype if kind <= dtype.kind else wider(dtype, dtypes.DEFAULT_OF_KIND[kind])
