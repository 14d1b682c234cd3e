"""Indexing with arrays of integers and with masks.

The rules are NumPy's, except that, as in Paddle, a plain integer is applied before the arrays are.
"""

from __future__ import annotations

from functools import reduce
from typing import Any

from pirjax import _C_ops
from pirjax.compiler.dtypes import Kind
from pirjax.compiler.symbolic import format_shape, symbols_of
from pirjax.errors import OutOfRangeError
from pirjax.frontend import Tensor, as_tensor, user_line


def is_mask(item: Any) -> bool:
    return isinstance(item, Tensor) and item.dtype.kind == Kind.BOOL


def is_array_index(item: Any) -> bool:
    return is_mask(item) or (isinstance(item, Tensor) and item.ndim > 0)


def axes_used(item: Any) -> int:
    return 0 if item is None or item is Ellipsis else item.ndim if is_mask(item) else 1


def check_mask(mask: Tensor, x: Tensor, first_axis: int) -> Tensor:
    """`mask`, checked to have the shape of the axes of `x` that it indexes."""
    stop = first_axis + mask.ndim
    given, wanted = mask.meta.shape, x.meta.shape[first_axis:stop]
    if given == wanted:
        return mask
    if not symbols_of(*given, *wanted):
        raise OutOfRangeError(
            f"the mask's shape {format_shape(given)} "
            f"and the indexed sizes {format_shape(wanted)} must match"
        ).within(user_line())
    # `stack` demands equal shapes, so this leaves the check in the program.
    like = _C_ops.full_with_tensor(False, _C_ops.shape64(x)[first_axis:stop], "bool")
    return _C_ops.slice(_C_ops.stack([mask, like]), [0], [0], [1], [1], [0])


class Selection:
    """An index taken apart: a basic one, and coordinates along some axes of its result."""

    def __init__(self, x: Tensor, items: list[Any]) -> None:
        basic: list[Any] = []
        self._coordinates: dict[int, Tensor] = {}
        axis = kept = 0  # Counted in `x`, and in the basic index's result.
        for item in items:
            if is_array_index(item):
                for column in _columns(check_mask(item, x, axis) if is_mask(item) else item):
                    self._coordinates[kept] = column
                    basic.append(slice(None) if axes_used(item) else None)
                    kept += 1
            else:
                basic.append(item)
                kept += item is None or isinstance(item, slice)
            axis += axes_used(item)
        self.basic = tuple(basic)
        first, last = min(self._coordinates), max(self._coordinates)
        # The selected axes stay in place if they are adjacent, and go to the front otherwise.
        self._place = first if last - first + 1 == len(self._coordinates) else 0
        self._rank = max(column.ndim for column in self._coordinates.values())

    def take(self, view: Tensor) -> Tensor:
        columns = list(self._coordinates.values())
        if len(columns) == 1 and self._rank == 1:
            return _C_ops.gather(view, columns[0], self._place)
        zeros = reduce(_C_ops.add, (_C_ops.full_like(column, 0) for column in columns))
        out = _C_ops.gather_nd(self._to_front(view), _C_ops.stack([c + zeros for c in columns], -1))
        order = self._in_result(out.ndim)
        return _C_ops.assign(_C_ops.transpose(out, order)) if self._place else out

    def put(self, view: Tensor, values: Tensor) -> None:
        rank = view.ndim - len(self._coordinates) + self._rank
        if self._place and values.ndim:
            values = values[(0,) * (values.ndim - rank) + (None,) * (rank - values.ndim)]
            values = _C_ops.transpose(values, list(map(self._in_result(rank).index, range(rank))))
        _C_ops.index_put_(self._to_front(view), list(self._coordinates.values()), values)

    def _to_front(self, view: Tensor) -> Tensor:
        order = [*self._coordinates, *(a for a in range(view.ndim) if a not in self._coordinates)]
        return view if order == sorted(order) else _C_ops.transpose(view, order)

    def _in_result(self, rank: int) -> list[int]:
        """The order of axes that moves the selection from the front to its place."""
        others = list(range(self._rank, rank))
        return [*others[: self._place], *range(self._rank), *others[self._place :]]


def _columns(item: Any) -> list[Tensor]:
    if not is_mask(item):
        return [as_tensor(item).astype("int64")]
    rows = _C_ops.nonzero(item if item.ndim else item.reshape([1]))
    return [rows[:, axis] for axis in range(max(item.ndim, 1))]
