"""Changing the element type or the device of a whole layer."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, Self, TypeAlias

from pirjax.compiler.dtypes import DTypeLike, Kind, as_dtype
from pirjax.compiler.nests import listed
from pirjax.frontend import Tensor, to_device
from pirjax.nn.members import Members
from pirjax.runtime import DeviceLike

Classes: TypeAlias = type | Sequence[type] | None


class Conversions(Members):
    """The part of `Layer` that casts and moves its parameters and buffers."""

    _dtype: DTypeLike

    def to(
        self,
        device: DeviceLike = None,
        dtype: DTypeLike | None = None,
        blocking: bool | None = None,
        non_blocking: bool | None = None,
    ) -> Self:
        """Move and cast all parameters, gradients and buffers in place, and return the layer.

        Args:
            device: A place, or a name such as "cpu" or "gpu:0". None leaves them where they are.
            dtype: The type that every tensor is cast to, even an integer buffer. None keeps the
                types.
            blocking: Has no effect: the copy is asynchronous, and its first use waits for it.
            non_blocking: Has no effect either.
        """
        return self._to_impl(device, dtype, blocking, non_blocking)

    def _to_impl(
        self,
        device: DeviceLike = None,
        dtype: DTypeLike | None = None,
        blocking: bool | None = None,
        non_blocking: bool | None = None,
        include_sublayers: bool = True,
        floating_only: bool = False,
    ) -> Self:
        def convert(tensor: Tensor, device: DeviceLike, dtype: Any, blocking: bool) -> Tensor:
            is_skipped = floating_only and tensor.dtype.kind is not Kind.FLOAT
            return tensor if is_skipped else _converted(tensor, device, dtype)

        waits = blocking is not False and not non_blocking
        self._apply(convert, device, dtype, waits, include_sublayers)
        return self

    def _apply(
        self,
        func: Callable[..., Tensor],
        device: DeviceLike,
        dtype: DTypeLike | None,
        blocking: bool,
        include_sublayers: bool = True,
    ) -> None:
        """Give each tensor the value `func(tensor, device, dtype, blocking)`."""
        for layer in self.children() if include_sublayers else ():
            layer._apply(func, device, dtype, blocking, True)
        tensors = [*self.parameters(False), *self.buffers(False)]
        self._replace_values(tensors, lambda tensor: func(tensor, device, dtype, blocking), dtype)

    def cpu(self) -> Self:
        return self.to("cpu")

    def cuda(self, device: DeviceLike | int = None) -> Self:
        return self.to(f"gpu:{device or 0}" if isinstance(device, int | None) else device)

    def type(self, dst_type: DTypeLike) -> Self:
        return self.to(dtype=as_dtype(dst_type))

    def double(self) -> Self:
        return self.type("float64")

    def half(self) -> Self:
        return self.type("float16")

    def astype(self, dtype: DTypeLike) -> Self:
        """Cast the parameters, and leave the buffers."""
        for layer in self.modules():
            layer._convert(layer.parameters(False), as_dtype(dtype))
        return self

    def float(self, excluded_layers: Classes = None) -> Self:
        """Cast the floats to float32, except in layers of exactly these classes."""
        return self._cast_floats("float32", excluded_layers or ())

    def float16(self, excluded_layers: Classes = None) -> Self:
        """Cast the floats to float16, except in layers of these classes (`BatchNorm` if None)."""
        return self._cast_floats("float16", excluded_layers)

    def bfloat16(self, excluded_layers: Classes = None) -> Self:
        """As `float16`, but casting to bfloat16."""
        return self._cast_floats("bfloat16", excluded_layers)

    def _cast_floats(self, dtype: str, excluded: Classes) -> Self:
        for layer in self.modules():
            is_default = excluded is None and vars(type(layer)).get("_stays_in_float32")
            if not is_default and type(layer) not in listed(excluded):
                tensors = *layer.parameters(False), *layer.buffers(False)
                layer._convert([t for t in tensors if t.dtype.kind is Kind.FLOAT], dtype)
        return self

    def _convert(self, tensors: Sequence[Tensor], dtype: DTypeLike) -> None:
        self._replace_values(tensors, lambda tensor: _converted(tensor, None, dtype), dtype)

    def _replace_values(
        self, tensors: Sequence[Tensor], new: Callable[[Tensor], Tensor], dtype: DTypeLike | None
    ) -> None:
        for tensor in [*tensors, *(t.grad for t in tensors if t.grad is not None)]:
            tensor.hold(new(tensor).payload)
        self._dtype = dtype or self._dtype
        self._note_change()


def _converted(tensor: Tensor, device: DeviceLike, dtype: DTypeLike | None) -> Tensor:
    return Tensor.holding(to_device(tensor.payload, dtype, device or tensor.place))
