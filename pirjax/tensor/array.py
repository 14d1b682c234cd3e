"""Tensor arrays: Python lists when eager, and values of the program when traced."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from pirjax import _C_ops
from pirjax.compiler.dtypes import DTypeLike
from pirjax.compiler.symbolic import ArrayMeta
from pirjax.errors import OutOfRangeError
from pirjax.frontend import Tensor, TensorLike, as_tensor, bind, constant, current_mode

__all__ = ["array_length", "array_read", "array_write", "create_array", "tensor_array_to_tensor"]


def is_array(x: object) -> bool:
    """Whether `x` is a traced tensor array."""
    return isinstance(getattr(x, "meta", None), ArrayMeta)


def create_array(dtype: DTypeLike, initialized_list: Sequence[TensorLike] | None = None) -> Any:
    """A list of tensors of one type and rank, which a traced loop can grow.

    Args:
        dtype: The element type of the items.
        initialized_list: The first items. With None, the array starts empty.

    Returns:
        A Python list in eager code, and a value of the program when traced.
    """
    array = current_mode().create_array(dtype)
    for position, item in enumerate(initialized_list or ()):
        array_write(item, position, array)
    return array


def array_write(x: TensorLike, i: TensorLike, array: Any = None) -> Any:
    """Replace item i of `array`, or append if i is its length. Without an array, one is made.

    Args:
        x: The tensor to store.
        i: The position, an int or an integer tensor with one element.
        array: What `create_array` gave, or None.

    Returns:
        The array.
    """
    x = as_tensor(x)
    array = create_array(x.dtype) if array is None else array
    if is_array(array):
        return bind("pd_op.array_write_", array, x, i)[0]
    position = _position(i, len(array) + 1, array)
    array[position : position + 1] = [x.snapshot()]
    return array


def array_read(array: Any, i: TensorLike) -> Tensor:
    """Read one item of a tensor array.

    Args:
        array: What `create_array` or `array_write` gave.
        i: The position, an int or an integer tensor with one element.
    """
    if is_array(array):
        return as_tensor(bind("pd_op.array_read", array, i)[0])
    return as_tensor(array[_position(i, len(array), array)]).snapshot()


def array_length(array: Any) -> Any:
    """An int when eager, and an int64 tensor of shape [1] when traced, as in Paddle."""
    return bind("pd_op.array_length", array)[0] if is_array(array) else len(array)


def tensor_array_to_tensor(
    input: Any, axis: Any = 1, use_stack: bool = False, name: str | None = None
) -> tuple[Tensor, Tensor]:
    """The items concatenated or stacked along an axis, and each one's size on that axis.

    Args:
        input: A tensor array, or a list of tensors.
        axis: The axis to join along or, for stacking, the position of the new axis.
        use_stack: Stack the items, instead of concatenating them.

    Returns:
        The joined tensor, and an int32 vector of the items' sizes along the axis.
    """
    if is_array(input):
        out, sizes = bind("pd_op.array_to_tensor", input, axis=axis, use_stack=use_stack)
        return out, sizes
    out = _C_ops.stack(input, axis) if use_stack else _C_ops.concat(input, axis)
    return out, constant([1 if use_stack else item.shape[axis] for item in input], "int32")


def _position(i: Any, limit: int, array: Sequence[Any]) -> int:
    if not 0 <= (index := int(i)) < limit:
        raise OutOfRangeError(f"index {index} is out of range for an array of {len(array)} tensors")
    return index
