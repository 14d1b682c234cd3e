"""Padding layers."""

from __future__ import annotations

import inspect
from numbers import Integral
from typing import Any

from pirjax.frontend import Tensor, TensorLike
from pirjax.nn import functional as F
from pirjax.nn.layers.bases import FunctionLayer
from pirjax.tensor.arguments import Ints
from pirjax.tensor.conventions import aliased

__all__ = [
    "CircularPad1D",
    "CircularPad1d",
    "CircularPad2D",
    "CircularPad2d",
    "CircularPad3D",
    "CircularPad3d",
    "ConstantPad1D",
    "ConstantPad1d",
    "ConstantPad2D",
    "ConstantPad2d",
    "ConstantPad3D",
    "ConstantPad3d",
    "Pad1D",
    "Pad2D",
    "Pad3D",
    "ReflectionPad1D",
    "ReflectionPad1d",
    "ReflectionPad2D",
    "ReflectionPad2d",
    "ReflectionPad3D",
    "ReflectionPad3d",
    "ReplicationPad1D",
    "ReplicationPad1d",
    "ReplicationPad2D",
    "ReplicationPad2d",
    "ReplicationPad3D",
    "ReplicationPad3d",
    "ZeroPad1D",
    "ZeroPad1d",
    "ZeroPad2D",
    "ZeroPad2d",
    "ZeroPad3D",
    "ZeroPad3d",
]


_FIXED = "padding data_format name"
_FILLED = "padding value data_format name"
_REQUIRED = inspect.Parameter.empty


@aliased()
def pad(
    x: TensorLike,
    padding: Ints,
    mode: str = "constant",
    value: float = 0.0,
    data_format: str = "NCL",
    name: str | None = None,
) -> Tensor:
    return F.pad(x, padding, mode, value, data_format)


class _Pad(FunctionLayer, function=pad):
    """Pads the spatial axes, last first. One number is for both ends of them all."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if isinstance(self.padding, Integral):
            self.padding: Any = [self.padding] * (2 * (len(self.data_format) - 2))


class Pad1D(_Pad, data_format="NCL"): ...


class ZeroPad1D(Pad1D, takes=_FIXED): ...


class ConstantPad1D(Pad1D, takes=_FILLED, value=_REQUIRED): ...


class ReflectionPad1D(Pad1D, takes=_FIXED, mode="reflect"): ...


class ReplicationPad1D(Pad1D, takes=_FIXED, mode="replicate"): ...


class CircularPad1D(Pad1D, takes=_FIXED, mode="circular"): ...


class Pad2D(_Pad, data_format="NCHW"): ...


class ZeroPad2D(Pad2D, takes=_FIXED): ...


class ConstantPad2D(Pad2D, takes=_FILLED, value=_REQUIRED): ...


class ReflectionPad2D(Pad2D, takes=_FIXED, mode="reflect"): ...


class ReplicationPad2D(Pad2D, takes=_FIXED, mode="replicate"): ...


class CircularPad2D(Pad2D, takes=_FIXED, mode="circular"): ...


class Pad3D(_Pad, data_format="NCDHW"): ...


class ZeroPad3D(Pad3D, takes=_FIXED): ...


class ConstantPad3D(Pad3D, takes=_FILLED, value=_REQUIRED): ...


class ReflectionPad3D(Pad3D, takes=_FIXED, mode="reflect"): ...


class ReplicationPad3D(Pad3D, takes=_FIXED, mode="replicate"): ...


class CircularPad3D(Pad3D, takes=_FIXED, mode="circular"): ...


ZeroPad1d, ZeroPad2d, ZeroPad3d = ZeroPad1D, ZeroPad2D, ZeroPad3D
ConstantPad1d, ConstantPad2d, ConstantPad3d = ConstantPad1D, ConstantPad2D, ConstantPad3D
ReflectionPad1d, ReflectionPad2d, ReflectionPad3d = (
    ReflectionPad1D,
    ReflectionPad2D,
    ReflectionPad3D,
)
ReplicationPad1d, ReplicationPad2d, ReplicationPad3d = (
    ReplicationPad1D,
    ReplicationPad2D,
    ReplicationPad3D,
)
CircularPad1d, CircularPad2d, CircularPad3d = CircularPad1D, CircularPad2D, CircularPad3D
