"""Tensor arrays while a program runs: Python lists, so that their growth compiles nothing."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import jax.numpy as jnp

from pirjax.compiler import dtypes
from pirjax.compiler.ops.context import jax_dtype
from pirjax.compiler.ops.families.manipulation import concat_rule, stack_rule
from pirjax.compiler.ops.infer import tensors_in
from pirjax.compiler.symbolic import TensorMeta, VectorMeta
from pirjax.errors import OutOfRangeError
from pirjax.runtime.kernel import Datum, read_elements
from pirjax.runtime.solver import ActualSizes

# An array's Datum has no meta, and a tuple of its items' Datums in place of an array.


def _number(i: Datum) -> int:
    (meta,) = tensors_in(read_elements(i))
    return int(meta.data[0])  # type: ignore[index, arg-type]


def _position(index: int, items: Sequence[Datum], *, low: int = 0, spare: int = 0) -> int:
    if not low <= index < len(items) + spare:
        raise OutOfRangeError(f"index {index} is out of range for an array of {len(items)} tensors")
    return index + len(items) * (index < 0)


def _create(**_: Any) -> list[Datum]:
    return [Datum(None, ())]


def _create_like(array: Datum, *, val: float) -> list[Datum]:
    items = (Datum(item.meta.like(), jnp.full_like(item.array, val)) for item in array.array)
    return [Datum(None, tuple(items))]


def _write(array: Datum, x: Datum, i: Datum) -> list[Datum]:
    items = array.array
    position = _position(_number(i), items, spare=1)
    return [Datum(None, (*items[:position], x, *items[position + 1 :]))]


def _read(array: Datum, i: Datum) -> list[Datum]:
    return [array.array[_position(_number(i), array.array)]]


def _item(array: Datum, starts: Datum) -> list[Datum]:
    return _pop(array, index=_number(starts))[1:]


def _range(array: Datum, starts: Datum, ends: Datum) -> list[Datum]:
    return [Datum(None, array.array[_number(starts) : _number(ends)])]


def _pop(array: Datum, *, index: int) -> list[Datum]:
    items = array.array
    position = _position(index, items, low=-len(items))
    return [Datum(None, items[:position] + items[position + 1 :]), items[position]]


def _length(x: Datum) -> list[Datum]:
    return [_sizes([len(x.array)], dtypes.int64)]


def _to_tensor(x: Datum, *, axis: int, use_stack: bool) -> list[Datum]:
    shape_rule, combine = (stack_rule, jnp.stack) if use_stack else (concat_rule, jnp.concatenate)
    meta = shape_rule(ActualSizes(), VectorMeta(item.meta for item in x.array), axis=axis)
    sizes = [1 if use_stack else item.meta.shape[axis] for item in x.array]
    return [
        Datum(meta, combine([item.array for item in x.array], axis)),
        _sizes(sizes, dtypes.int32),
    ]


def _sizes(sizes: list[Any], dtype: dtypes.DType) -> Datum:
    return Datum(TensorMeta((len(sizes),), dtype, tuple(sizes)), jnp.array(sizes, jax_dtype(dtype)))


ARRAY_OPS: Mapping[str, Callable[..., list[Datum]]] = {
    "legacy.any_rank": lambda x, rank: [x],
    "pd_op.create_array": _create,
    "pd_op.create_array_like": _create_like,
    "pd_op.array_write_": _write,
    "pd_op.array_read": _read,
    "pd_op.slice_array_dense": _item,
    "pd_op.slice_array": _range,
    "pd_op.array_pop": _pop,
    "pd_op.assign_array": lambda x: [x],
    "pd_op.array_length": _length,
    "pd_op.array_to_tensor": _to_tensor,
}
