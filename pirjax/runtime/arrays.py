"""Tensor arrays while a program runs: Python lists, so that their growth compiles nothing."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import jax.numpy as jnp

from pirjax.compiler import dtypes
from pirjax.compiler.ops import tensors_in
from pirjax.compiler.ops.context import jax_dtype
from pirjax.compiler.ops.families.manipulation import concat_rule, stack_rule
from pirjax.compiler.symbolic import TensorMeta, VectorMeta
from pirjax.errors import OutOfRangeError
from pirjax.runtime.solver import ActualSizes
from pirjax.runtime.values import RuntimeValue, read_elements

# A tensor array's value has no meta, and holds a tuple of its items' values in place of an array.


def _number(i: RuntimeValue) -> int:
    (meta,) = tensors_in(read_elements(i))
    return int(meta.data[0])  # type: ignore[index, arg-type]


def _position(index: int, items: Sequence[RuntimeValue], *, low: int = 0, spare: int = 0) -> int:
    if not low <= index < len(items) + spare:
        raise OutOfRangeError(f"index {index} is out of range for an array of {len(items)} tensors")
    return index + len(items) * (index < 0)


def _create(**_: Any) -> list[RuntimeValue]:
    return [RuntimeValue(None, ())]


def _create_like(array: RuntimeValue, *, val: float) -> list[RuntimeValue]:
    items = (RuntimeValue(item.meta.like(), jnp.full_like(item.array, val)) for item in array.array)
    return [RuntimeValue(None, tuple(items))]


def _write(array: RuntimeValue, x: RuntimeValue, i: RuntimeValue) -> list[RuntimeValue]:
    items = array.array
    position = _position(_number(i), items, spare=1)
    return [RuntimeValue(None, (*items[:position], x, *items[position + 1 :]))]


def _read(array: RuntimeValue, i: RuntimeValue) -> list[RuntimeValue]:
    return [array.array[_position(_number(i), array.array)]]


def _item(array: RuntimeValue, starts: RuntimeValue) -> list[RuntimeValue]:
    return _pop(array, index=_number(starts))[1:]


def _range(array: RuntimeValue, starts: RuntimeValue, ends: RuntimeValue) -> list[RuntimeValue]:
    return [RuntimeValue(None, array.array[_number(starts) : _number(ends)])]


def _pop(array: RuntimeValue, *, index: int) -> list[RuntimeValue]:
    items = array.array
    position = _position(index, items, low=-len(items))
    return [RuntimeValue(None, items[:position] + items[position + 1 :]), items[position]]


def _length(x: RuntimeValue) -> list[RuntimeValue]:
    return [_sizes([len(x.array)], dtypes.int64)]


def _to_tensor(x: RuntimeValue, *, axis: int, use_stack: bool) -> list[RuntimeValue]:
    shape_rule, combine = (stack_rule, jnp.stack) if use_stack else (concat_rule, jnp.concatenate)
    meta = shape_rule(ActualSizes(), VectorMeta(item.meta for item in x.array), axis=axis)
    sizes = [1 if use_stack else item.meta.shape[axis] for item in x.array]
    return [
        RuntimeValue(meta, combine([item.array for item in x.array], axis)),
        _sizes(sizes, dtypes.int32),
    ]


def _sizes(sizes: list[Any], dtype: dtypes.DType) -> RuntimeValue:
    return RuntimeValue(
        TensorMeta((len(sizes),), dtype, tuple(sizes)), jnp.array(sizes, jax_dtype(dtype))
    )


ARRAY_OPS: Mapping[str, Callable[..., list[RuntimeValue]]] = {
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
