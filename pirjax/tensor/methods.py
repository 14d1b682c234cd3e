"""Gives Tensor its methods."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from pirjax import _C_ops
from pirjax.dispatch import (
    STATE,
    Tensor,
    TracedTensor,
    constant,
    grad_mode,
    tracing,
    write,
)
from pirjax.dispatch.gradients import backward, clear_gradient
from pirjax.dispatch.writes import View, link
from pirjax.errors import DTypeError, ShapeError, TracingError
from pirjax.symbolic import format_shape
from pirjax.tensor import creation, elementwise, indexing, manipulation

_NOT_METHODS = {"arange", "array_write", "linspace", "logspace", "normal", "range"}
"""Their first argument may be a tensor, but is not what they work on."""


def _length(x: Tensor) -> int:
    if x.ndim == 0:
        raise DTypeError("a 0-D tensor has no length")
    size = x.shape[0]
    if isinstance(size, int) and size < 0:
        raise TracingError(
            "len() needs a size that varies from run to run", hint="use paddle.shape(x)[0]"
        )
    return int(size)


def _rows(x: Tensor) -> Iterator[Tensor]:
    return (indexing.getitem(x, row) for row in range(_length(x)))


def detach(x: Tensor) -> Tensor:
    """A view of x that gradients do not pass through."""
    detached = _share(x)
    link(detached, View(x, _share, lambda base, value: value, passes_gradient=False))
    return detached


def _share(x: Tensor) -> Tensor:
    is_eager = STATE.trace is None and not isinstance(x, TracedTensor)
    return Tensor.holding(x.payload, x.meta) if is_eager else _C_ops.share_data_(x)


def set_value(x: Tensor, value: Any) -> None:
    """Replace the elements of x, leaving its place in the gradient tape as it is."""
    is_traced = isinstance(x, TracedTensor) or isinstance(value, TracedTensor)
    if STATE.trace is not None and STATE.trace.mode == "static" and not is_traced:
        with tracing(None):  # This loads a weight; it is no statement of the program.
            set_value(x, value)
        return
    new = (
        value
        if isinstance(value, Tensor)
        else constant(value, None if hasattr(value, "dtype") else x.dtype)
    )
    if new.meta.shape != x.meta.shape:
        shapes = format_shape(x.meta.shape), format_shape(new.meta.shape)
        raise ShapeError("set_value: the tensor has shape {}, but the value has {}".format(*shapes))
    if new.dtype is not x.dtype:
        raise DTypeError(
            f"set_value: the tensor is {x.dtype.label}, but the value is {new.dtype.label}"
        )
    with grad_mode(False):
        write(x, new)


def fill_(x: Tensor, value: complex) -> Tensor:
    """Set every element to `value`."""
    indexing.setitem(x, ..., value)
    return x


def add_functions(functions: Mapping[str, Any]) -> None:
    """Make methods of those functions that must be given a tensor first."""
    for name, function in functions.items():
        first = next(iter(getattr(function, "__annotations__", {}).values()), None)
        if first in ("Tensor", "TensorLike") and name not in _NOT_METHODS | vars(Tensor).keys():
            setattr(Tensor, name, function)


_METHODS: dict[str, Any] = {
    "__getitem__": indexing.getitem,
    "__setitem__": indexing.setitem,
    "__len__": _length,
    "__iter__": _rows,
    "_shape_tensor": creation.shape,
    "T": property(lambda x: manipulation.transpose(x, range(x.ndim)[::-1])),
    "mT": property(manipulation.matrix_transpose),
    "astype": elementwise.astype,
    "backward": backward,
    "clear_grad": clear_gradient,
    "clear_gradient": clear_gradient,
    "detach": detach,
    "fill_": fill_,
    "set_value": set_value,
    "zero_": lambda x: fill_(x, 0),
}
for _name, _method in _METHODS.items():
    setattr(Tensor, _name, _method)
