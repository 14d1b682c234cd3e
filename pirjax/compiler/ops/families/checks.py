"""Checks that shape rules make of operands and attributes. Each raises an error if it fails."""

from __future__ import annotations

from collections.abc import Sequence

from pirjax.compiler.dtypes import DType
from pirjax.compiler.symbolic import Dim, Solver, TensorMeta, format_shape
from pirjax.errors import ArgumentError, DTypeError, ShapeError, UnknownSizeError


def require_rank(x: TensorMeta, name: str, *ranks: int) -> None:
    if x.rank not in ranks:
        raise ShapeError(f"{name} must have rank {' or '.join(map(str, ranks))}, not {x.rank}")


def require_least_rank(x: TensorMeta, name: str, least: int) -> None:
    if x.rank < least:
        raise ShapeError(f"{name} must have rank {least} or more, not {x.rank}")


def require_shape(dims: Solver, x: TensorMeta | None, name: str, shape: Sequence[Dim]) -> None:
    """Check that `x` has this shape. An optional operand that is absent passes."""
    if x is None:
        return
    require_rank(x, name, len(shape))
    for axis, (size, wanted) in enumerate(zip(x.shape, shape)):
        dims.equal(size, wanted, f"{name} has size {{}} along axis {axis}, but must have {{}}")


def require_size(dims: Solver, count: Dim, **operands: TensorMeta | None) -> None:
    """Check that each operand that is present has `count` elements."""
    for name, operand in operands.items():
        if operand is not None:
            dims.equal(operand.size, count, f"{name} has {{}} elements, but must have {{}}")


def fixed_size(size: Dim, dependent: str, hint: str) -> int:
    """A size that has to be known while tracing, since something such as a rank depends on it."""
    if isinstance(size, int):
        return size
    symbols: frozenset[str] = getattr(size, "symbols", frozenset())
    raise UnknownSizeError(f"{dependent} depends on the size {size}", hint=hint, symbols=symbols)


def require_positive(name: str, values: Sequence[int], count: int = 1) -> None:
    if len(values) != count or any(value < 1 for value in values):
        wanted = "positive" if count == 1 else f"{count} positive numbers"
        raise ArgumentError(
            f"{name} must be {wanted}, not {', '.join(map(str, values)) or 'empty'}"
        )


def require_length(name: str, sizes: Sequence[object], *counts: int) -> None:
    """Check that the length of an attribute's list of sizes is one of `counts`."""
    if len(sizes) not in counts:
        wanted = " or ".join(map(str, counts))
        raise ArgumentError(f"{name} must be {wanted} sizes, not {format_shape(sizes)}")


def require_dtype(dtype: DType | None) -> DType:
    if dtype is None:
        raise DTypeError("dtype must be given")
    return dtype


def require_stretches_to(dims: Solver, size: Dim, target: Dim) -> None:
    message = "size {} cannot be broadcast to size {}: it must be that size, or 1"
    if dims.proves_equal(target, 1):
        dims.equal(size, target, message)
    elif not dims.proves_equal(size, 1):
        dims.equal(dims.broadcast(size, target, message), target, message)
