"""The methods that concern where a tensor's elements are kept, and who shares them."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any, Self

from pirjax import _C_ops
from pirjax.compiler.symbolic import format_shape, shapes_differ, symbols_of
from pirjax.errors import DTypeError, GradientError, ShapeError, UnknownSizeError
from pirjax.frontend import (
    EAGER,
    NDArray,
    Tensor,
    View,
    constant,
    current_mode,
    grad_mode,
    views,
    write,
)
from pirjax.frontend.writes import link, move_out
from pirjax.tensor.filling import zeros
from pirjax.tensor.strided import as_strided


class Storage:
    """A weight's elements, which `np.array` reads and `set` writes."""

    def __init__(self, weight: Tensor) -> None:
        self._weight = weight

    def get_tensor(self) -> Self:
        return self

    def shape(self) -> list[int]:
        return list(self._weight.shape)

    def set(self, array: Any, place: object = None) -> None:
        current_mode().prevent_replay("it writes to a weight's storage")
        with EAGER:
            self._weight.set_value(array)

    def _share_data_with(self, other: Storage) -> Self:
        """Take the other's array, whatever its shape and type. Later writes are not shared."""
        _rebind(self._weight, other._weight)
        return self

    def _clear(self) -> None:
        _clear_data(self._weight)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray:
        current_mode().prevent_replay("it reads a weight's storage")
        with EAGER:
            return self._weight.__array__(dtype)


def _is_initialized(x: Tensor) -> bool:
    return 0 not in x.meta.shape


def _clear_data(x: Tensor) -> None:
    """Let go of the elements. The tensor is empty afterwards."""
    _rebind(x, zeros([0], x.dtype))


def _rebind(x: Tensor, source: Tensor) -> None:
    if vars(x).pop("_fill", None):  # A pending parameter needs no first elements any more.
        x.hold(source.payload, source.meta)
    move_out(x)
    with grad_mode(False):
        write(x, _share(source))


def detach(x: Tensor) -> Tensor:
    """A view of x that gradients do not pass through."""
    detached = _share(x)
    link(detached, _alias_of(x))
    return detached


def detach_(x: Tensor) -> Tensor:
    """Detach x in place: gradients no longer flow to the ops that made it."""
    x.stop_gradient, x.edge = True, None
    return x


def _share(x: Tensor) -> Tensor:
    return current_mode().detach(x)


def _alias_of(x: Tensor) -> View:
    if x.viewing is not None and x.viewing.take is _share:  # No chain grows from `x = x.detach()`.
        return x.viewing
    strides = x.viewing and x.viewing.strides
    return View(x, _share, lambda base, value: value, strides, passes_gradient=False)


def set_data(x: Tensor, source: Tensor) -> None:
    """Make x share the memory of `source`, whatever its shape and type."""
    if not isinstance(source, Tensor):
        raise DTypeError(f"the data must be a tensor, not {type(source).__name__}")
    if (alias := _alias_of(source)).base is x or alias is x.viewing:
        return
    move_out(x)
    with grad_mode(False):
        write(x, _share(source))
    link(x, _alias_of(source))


def set_(
    x: Tensor,
    source: Tensor | None = None,
    shape: Sequence[int] | None = None,
    stride: Sequence[int] | None = None,
    offset: int = 0,
    name: str | None = None,
) -> Tensor:
    """Make x a view of the memory of `source`, as `as_strided` would give it, or else empty.

    Args:
        x: The tensor to change. It must not be a leaf that requires a gradient.
        source: The tensor whose memory x is to share. With None, x becomes empty.
        shape: The new sizes. With None, those of the source.
        stride: The step along each axis, in elements. With None, row-major for a given shape, and
            otherwise the source's.
        offset: Where the first element lies, in bytes from the start of the memory.
    """
    if x.wants_gradient and x.is_leaf:
        raise GradientError("a leaf tensor that wants its gradient cannot be given other memory")
    if source is None:
        source = zeros([0], x.dtype)
    else:
        usual = get_strides(source) if shape is None else views.dense(tuple(shape))
        steps: Any = stride or usual
        source = as_strided(source, source.shape if shape is None else shape, steps, offset)
    set_data(x, source)
    return x


def resize_(
    x: Tensor, shape: Sequence[int], fill_zero: bool = False, name: str | None = None
) -> Tensor:
    """Give x any shape in place, keeping its first elements in row-major order.

    Args:
        x: The tensor to change. It must not be a leaf that requires a gradient.
        shape: The new sizes, which may hold fewer or more elements.
        fill_zero: It makes no difference, since new elements are always 0.
    """
    added = math.prod(shape) - x.size
    return set_(x, _C_ops.concat([x.flatten(), zeros([added], x.dtype)]) if added > 0 else x, shape)


def set_value(x: Tensor, value: Any) -> None:
    """Replace the elements of x, leaving its place in the gradient tape as it is.

    Args:
        x: The tensor to overwrite, such as a parameter.
        value: A tensor or an array with the shape and type of x, or nested lists in that shape.
    """
    with current_mode().loading_weights(x, value):
        _replace_elements(x, value)


def _replace_elements(x: Tensor, value: Any) -> None:
    if not isinstance(value, Tensor):
        value = constant(value, None if hasattr(value, "dtype") else x.dtype)
    if shapes_differ(x.meta.shape, value.meta.shape):
        shapes = format_shape(x.meta.shape), format_shape(value.meta.shape)
        raise ShapeError("set_value: the tensor has shape {}, but the value has {}".format(*shapes))
    copy_(x, value)


def copy_(x: Tensor, other: Tensor, blocking: bool = True, non_blocking: bool = False) -> Tensor:
    """Give x the elements and the shape of another tensor. No gradient flows back to that one.

    Args:
        x: The tensor to overwrite.
        other: A tensor of the same type. It is not broadcast.
        blocking: It makes no difference, since the copy never waits.
        non_blocking: It makes no difference either.
    """
    if other.dtype is not x.dtype:
        raise DTypeError(f"the tensor is {x.dtype.label}, but the value is {other.dtype.label}")
    if shapes_differ(x.meta.shape, other.meta.shape):
        move_out(x)
    with grad_mode(False):
        write(x, _share(other) if other.wants_gradient else other)
    return x


def apply(x: Tensor, func: Callable[[Tensor], Tensor]) -> Tensor:
    """`func(x)`, for a tensor that wants no gradient.

    Args:
        x: A tensor whose `stop_gradient` is True.
        func: A function that is called once, with the whole tensor.
    """
    if not x.stop_gradient:
        raise GradientError("apply takes a tensor that wants no gradient", hint="detach it first")
    return func(x)


def apply_(x: Tensor, func: Callable[[Tensor], Tensor]) -> Tensor:
    """`apply`, updating x in place.

    Args:
        x: A tensor whose `stop_gradient` is True.
        func: A function that is called once, with the whole tensor, and gives one of the same type.
    """
    result = apply(x, func)
    return x if result is x else copy_(x, result)


def get_strides(x: Tensor) -> list[Any]:
    """The steps between neighbours along each axis, in elements, as Paddle would lay x out."""
    strides = views.strides_of(x)
    if symbols := symbols_of(*strides):
        raise UnknownSizeError("the strides depend on sizes that vary", symbols=symbols)
    return list(strides)


def stride(x: Tensor, dim: int | None = None) -> Any:
    """The steps between neighbouring elements, counted in elements.

    Args:
        x: A tensor of any shape and type.
        dim: The axis whose step to give. With None, a list with that of each axis.
    """
    return get_strides(x) if dim is None else get_strides(x)[dim]


def contiguous(x: Tensor) -> Tensor:
    """x itself, moved to memory of its own if its elements were not in row-major order."""
    if not views.is_contiguous(x):
        move_out(x)
    return x
