"""The shape rules of tensor arrays. The runtime keeps an array as a Python list, on the host."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from pirjax.compiler import dtypes
from pirjax.compiler.dtypes import DType
from pirjax.compiler.ops.families.checks import require_dtype, require_size
from pirjax.compiler.ops.families.common import Sizes, normalize_axis
from pirjax.compiler.ops.infer import require_listable
from pirjax.compiler.ops.registry import rule
from pirjax.compiler.symbolic import ArrayMeta, Solver, TensorMeta
from pirjax.compiler.symbolic.join import common_item
from pirjax.errors import DTypeError, OutOfRangeError


def _index(dims: Solver, i: TensorMeta) -> Any:
    require_size(dims, 1, i=i)
    return i.data[0] if i.data else None


def _item(dims: Solver, array: ArrayMeta) -> TensorMeta:
    if array.item is None:
        raise OutOfRangeError("nothing has been written to the array yet")
    return TensorMeta(tuple(dims.fresh() if n is None else n for n in array.item), array.dtype)


@rule("any_rank")
def any_rank_rule(dims: Solver, x: TensorMeta, *, rank: int) -> TensorMeta:
    """A shape of unknown sizes. At run time, the rules of later ops run again on the true one."""
    return x.like(dims.fresh() for _ in range(require_listable(rank, "the shape")))


@rule("create_array")
def create_rule(dims: Solver, *, dtype: DType | None) -> ArrayMeta:
    return ArrayMeta(require_dtype(dtype), item=None, length=0)


@rule("array_write")
def write_rule(dims: Solver, array: ArrayMeta, x: TensorMeta, i: TensorMeta) -> ArrayMeta:
    if x.dtype is not array.dtype:
        raise DTypeError(f"the array holds {array.dtype.label}, but x is {x.dtype.label}")
    index = _index(dims, i)
    length = None if index is None or array.length is None else dims.max(array.length, index + 1)
    return replace(array, item=common_item(dims, array.item, x.shape), length=length)


@rule("array_read")
def read_rule(dims: Solver, array: ArrayMeta, i: TensorMeta) -> TensorMeta:
    _index(dims, i)
    return _item(dims, array)


@rule("array_item")
def item_rule(dims: Solver, array: ArrayMeta, *, starts: Sizes) -> TensorMeta:
    dims.equal(len(starts), 1, "starts has {} elements, but must have {}")
    return _item(dims, array)


@rule("array_range")
def range_rule(dims: Solver, array: ArrayMeta, *, starts: Sizes, ends: Sizes) -> ArrayMeta:
    dims.equal(len(starts) * len(ends), 1, "there are {} ranges, but there must be {}")
    return replace(array, length=None)


@rule("array_pop")
def pop_rule(dims: Solver, array: ArrayMeta, **_: Any) -> tuple[ArrayMeta, TensorMeta]:
    shorter = replace(array, length=None if array.length is None else array.length - 1)
    return shorter, _item(dims, array)


@rule("array_length")
def length_rule(dims: Solver, x: ArrayMeta) -> TensorMeta:
    return TensorMeta((1,), dtypes.int64, None if x.length is None else (x.length,))


@rule("array_to_tensor")
def to_tensor_rule(
    dims: Solver, x: ArrayMeta, *, axis: int, use_stack: bool
) -> tuple[TensorMeta, ...]:
    shape = list(_item(dims, x).shape)
    length = dims.fresh() if x.length is None else x.length
    axis = normalize_axis(axis, len(shape) + use_stack)
    if use_stack:
        shape.insert(axis, length)
    elif x.item and x.item[axis] is not None:  # Otherwise its new symbol stands for the total.
        shape[axis] *= length
    return TensorMeta(tuple(shape), x.dtype), TensorMeta((length,), dtypes.int32)
