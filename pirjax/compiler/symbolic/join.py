"""Merges the shapes of two values where control flow meets, as after the branches of an `if`."""

from __future__ import annotations

from collections.abc import Collection
from typing import Any, TypeAlias

from pirjax.compiler.symbolic.expr import Dim, DimExpr, symbols_of
from pirjax.compiler.symbolic.meta import ArrayMeta, Meta, TensorMeta, format_shape
from pirjax.compiler.symbolic.solver import Solver
from pirjax.errors import DTypeError, ShapeError

ItemShape: TypeAlias = "tuple[Dim | None, ...]"


def join(dims: Solver, a: Meta | None, b: Meta | None, local: Collection[str] = ()) -> Meta:
    """Keep what both agree on, and give each size on which they differ a new symbol.

    The `local` symbols mean something only where `a` or `b` was made, so an array forgets them.
    """
    if not isinstance(a, (TensorMeta, ArrayMeta)) or not isinstance(b, type(a)):
        raise DTypeError("both must be tensors, or both tensor arrays")
    if a.dtype is not b.dtype:
        raise DTypeError(f"one is {a.dtype.label} and the other {b.dtype.label}")
    if isinstance(a, ArrayMeta):
        assert isinstance(b, ArrayMeta)
        item = common_item(dims, a.item, b.item)
        item = item and tuple(None if n is None or symbols_of(n) & set(local) else n for n in item)
        return ArrayMeta(a.dtype, item, _agreed(dims, a.length, b.length))
    assert isinstance(b, TensorMeta)
    shape = common_item(dims, a.shape, b.shape) or ()
    data = tuple(_agreed(dims, *pair) for pair in zip(a.data or (), b.data or ()))
    has_data = None not in shape and any(item is not None for item in data)
    return TensorMeta(
        tuple(dims.fresh() if n is None else n for n in shape), a.dtype, data if has_data else None
    )


def common_item(dims: Solver, a: ItemShape | None, b: ItemShape | None) -> ItemShape | None:
    """The sizes that two shapes share. None, for a whole shape, agrees with anything."""
    if a is None or b is None:
        return b if a is None else a
    if len(a) != len(b):
        raise ShapeError(f"the shapes {format_shape(a)} and {format_shape(b)} differ in rank")
    return tuple(_agreed(dims, m, n) for m, n in zip(a, b))


def _agreed(dims: Solver, a: Any, b: Any) -> Any:
    are_sizes = all(isinstance(side, (int, DimExpr)) for side in (a, b))
    return a if a == b or (are_sizes and dims.proves_equal(a, b)) else None
