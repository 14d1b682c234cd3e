"""`x[...]` and `x[...] = v`."""

from __future__ import annotations

from functools import lru_cache
from numbers import Integral
from typing import Any, NamedTuple

from pirjax import _C_ops
from pirjax.compiler.dtypes import Kind
from pirjax.errors import DTypeError, OutOfRangeError
from pirjax.frontend import TENSORS, SymbolicSize, Tensor, TensorLike, as_tensor, constant, write
from pirjax.tensor.elementwise import cast
from pirjax.tensor.from_data import to_tensor
from pirjax.tensor.selection import Selection, axes_used, check_mask, is_array_index, is_mask

_END = 2**63 - 1
_PLAIN = frozenset({int, type(None)})


class _Index:
    """A basic index, sorted into what it does along each axis of the tensor."""

    def __init__(self, items: list[Any]) -> None:
        self.positions: dict[int, Any] = {}
        self.ranges: dict[int, tuple[Any, Any, Any]] = {}
        self.new_axes: list[int] = []
        """Where `None` puts axes in the result."""
        self.new_axes_before: list[int] = []
        """The same, as the axis of the tensor that each precedes."""
        axis = 0
        for item in items:
            if item is None:
                self.new_axes.append(axis - len(self.positions) + len(self.new_axes))
                self.new_axes_before.append(axis)
                continue
            if not isinstance(item, slice):
                self.positions[axis] = item
            elif any(part is not None for part in (item.start, item.stop, item.step)):
                self.ranges[axis] = _range(item)
            axis += 1


def _expanded(index: Any, rank: int) -> list[Any]:
    """The items of an index, with `...` written out."""
    items = list(map(_item, index if isinstance(index, tuple) else (index,)))
    ellipses = [position for position, item in enumerate(items) if item is Ellipsis]
    used = sum(map(axes_used, items))
    if len(ellipses) > 1:
        raise OutOfRangeError("an index can have only one `...`")
    if used > rank:
        raise OutOfRangeError(f"{used} indices are too many for a tensor of rank {rank}")
    if ellipses:
        items[ellipses[0] : ellipses[0] + 1] = [slice(None)] * (rank - used)
    return items


def _item(item: Any) -> Any:
    if item is None or item is Ellipsis or isinstance(item, (slice, SymbolicSize)):
        return item
    if isinstance(item, Integral) and not isinstance(item, bool):
        return int(item)
    is_list = isinstance(item, (list, tuple, range))
    tensor = to_tensor(list(item), None if len(item) else "int64") if is_list else as_tensor(item)
    if tensor.dtype.kind > Kind.INT:
        raise DTypeError(f"an index must be an integer or a bool, not {tensor.dtype.label}")
    return tensor


def _range(item: slice) -> tuple[Any, Any, Any]:
    step = 1 if item.step is None else int(item.step)
    start, stop = (0, _END) if step > 0 else (-1, -_END)
    return (
        start if item.start is None else item.start,
        stop if item.stop is None else item.stop,
        step,
    )


def _columns(ranges: dict[int, tuple[Any, Any, Any]]) -> tuple[list[Any], ...]:
    """Axes, starts, ends and steps."""
    axes = sorted(ranges)
    return axes, *([ranges[axis][part] for axis in axes] for part in range(3))


def _single(position: Any) -> tuple[Any, Any, Any]:
    return position, _END if isinstance(position, int) and position == -1 else position + 1, 1


def getitem(x: Tensor, index: Any) -> Tensor:
    """`x[index]`. Ints, slices, `None` and `...` give a view; arrays and masks give a copy."""
    if (plain := _as_plain(index)) is not None:
        return _sliced(x, _slicing_by_plain(plain, x.ndim))
    items = _expanded(index, x.ndim)
    if any(map(is_array_index, items)):
        selection = Selection(x, items)
        return selection.take(getitem(x, selection.basic))
    return _sliced(x, _slicing_by(items))


class _Slicing(NamedTuple):
    """The arguments of the ops that a basic index stands for. An op without any is left out."""

    strided_slice: tuple[list[Any], ...]
    slice: tuple[list[Any], ...]
    new_axes: list[int]


def _sliced(x: Tensor, slicing: _Slicing) -> Tensor:
    if slicing.strided_slice:
        x = _C_ops.strided_slice(x, *slicing.strided_slice)
    if slicing.slice:
        x = _C_ops.slice(x, *slicing.slice)
    return _C_ops.unsqueeze(x, slicing.new_axes) if slicing.new_axes else x


def _slicing_by(items: list[Any]) -> _Slicing:
    parts = _Index(items)
    strided = {axis: taken for axis, taken in parts.ranges.items() if taken[2] != 1}
    plain = {axis: taken for axis, taken in parts.ranges.items() if axis not in strided}
    plain |= {axis: _single(position) for axis, position in parts.positions.items()}
    is_sliced = plain or not (strided or parts.new_axes)
    return _Slicing(
        _columns(strided) if strided else (),
        (*_columns(plain), list(parts.positions)) if is_sliced else (),
        parts.new_axes,
    )


def _as_plain(index: Any) -> tuple[Any, ...] | None:
    """An index of Python's ints alone, in a form that can be hashed: each slice is a tuple."""
    plain = []
    for item in index if type(index) is tuple else (index,):
        if type(item) is slice:
            item = item.start, item.stop, item.step
            if not _PLAIN.issuperset(map(type, item)):
                return None
        elif type(item) not in _PLAIN and item is not Ellipsis:
            return None
        plain.append(item)
    return tuple(plain)


@lru_cache(4096)
def _slicing_by_plain(index: tuple[Any, ...], rank: int) -> _Slicing:
    items = tuple([slice(*item) if type(item) is tuple else item for item in index])
    return _slicing_by(_expanded(items, rank))


def values_for(x: Tensor, value: Any) -> Tensor:
    """What is to be written into x, as a tensor of its type."""
    return cast(value, x.dtype) if isinstance(value, TENSORS) else constant(value, x.dtype)


def setitem(x: Tensor, index: Any, value: TensorLike) -> Tensor:
    """Do `x[index] = value`, and return x.

    Args:
        x: The tensor to update.
        index: Anything that may stand in brackets: ints, slices, None, `...`, masks and indices.
        value: A number, or a tensor that broadcasts to the shape of `x[index]`.
    """
    items = _expanded(index, x.ndim)
    values = values_for(x, value)
    if len(items) == 1 and is_mask(items[0]) and items[0].ndim == x.ndim and not values.ndim:
        # This way no size depends on the data.
        write(x, _C_ops.where(check_mask(items[0], x, 0), values, x))
    elif any(map(is_array_index, items)):
        selection = Selection(x, items)
        selection.put(getitem(x, selection.basic), values)
    else:
        _set_basic(x, _Index(items), values)
    return x


def _set_basic(x: Tensor, parts: _Index, values: Tensor) -> None:
    singles = {axis: _single(position) for axis, position in parts.positions.items()}
    axes, starts, ends, steps = _columns(parts.ranges | singles)
    dropped = list(parts.positions)
    _C_ops.set_value_with_tensor_(
        x, values, starts, ends, steps, axes, dropped, parts.new_axes_before
    )
