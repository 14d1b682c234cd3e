"""Generated from opdefs/ranges.yaml by `make generate`. Do not edit."""

from __future__ import annotations

from pirjax.compiler.dtypes import DTypeLike
from pirjax.compiler.ir import Place
from pirjax.frontend import Tensor, TensorLike, bind

__all__ = [
    "arange",
    "linspace",
    "logspace",
    "range_v2",
]


def arange(
    start: TensorLike,
    end: TensorLike,
    step: TensorLike,
    dtype: DTypeLike | None = "int64",
    place: Place | None = None,
) -> Tensor:
    """Count from start up to, but not including, end."""
    result: Tensor = bind("pd_op.arange", start, end, step, dtype=dtype, place=place)[0]
    return result


def range_v2(
    start: TensorLike,
    end: TensorLike,
    step: TensorLike,
    dtype: DTypeLike | None = "float64",
    place: Place | None = None,
) -> Tensor:
    """Count from start up to and including end."""
    result: Tensor = bind("pd_op.range_v2", start, end, step, dtype=dtype, place=place)[0]
    return result


def linspace(
    start: TensorLike,
    stop: TensorLike,
    number: TensorLike,
    dtype: DTypeLike | None,
    place: Place | None = None,
) -> Tensor:
    """Space a number of values evenly from start to stop, both included."""
    result: Tensor = bind("pd_op.linspace", start, stop, number, dtype=dtype, place=place)[0]
    return result


def logspace(
    start: TensorLike,
    stop: TensorLike,
    num: TensorLike,
    base: TensorLike,
    dtype: DTypeLike | None,
    place: Place | None = None,
) -> Tensor:
    """Raise base to a number of powers spaced evenly from start to stop."""
    result: Tensor = bind("pd_op.logspace", start, stop, num, base, dtype=dtype, place=place)[0]
    return result
