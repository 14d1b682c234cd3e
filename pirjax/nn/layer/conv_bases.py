"""Base classes of the convolution layers. The layer for each rank is generated."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any, ClassVar

from pirjax.compiler.dtypes import DTypeLike
from pirjax.errors import ArgumentError, DTypeError, UnsupportedError
from pirjax.frontend import Tensor, TensorLike, args_from
from pirjax.nn import functional as F
from pirjax.nn.base import Layer
from pirjax.nn.functional.windows import Padding, PerAxis, Space, per_axis
from pirjax.nn.initializer import Normal
from pirjax.nn.parameters import AttrLike
from pirjax.runtime.devices import DeviceLike
from pirjax.tensor.arguments import Ints
from pirjax.tensor.checks import require_choice
from pirjax.tensor.conventions import aliased

_PADDING_MODES = ("zeros", "reflect", "replicate", "circular")


class Filtering(Layer):
    """A filter and a bias, with the settings under the names that Paddle's layers give them."""

    _rank: ClassVar[int]
    _is_transposed: ClassVar[bool] = False

    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        kernel_size: PerAxis,
        stride: PerAxis,
        padding: Padding,
        dilation: PerAxis,
        groups: int,
        weight_attr: AttrLike,
        bias_attr: AttrLike,
        **placement: Any,
    ) -> None:
        super().__init__()
        if weight_attr is False:
            raise ArgumentError("a convolution needs a weight, so weight_attr cannot be False")
        if groups < 1 or in_channels % groups:
            raise ArgumentError(f"{in_channels} channels cannot form {groups} equal groups")
        self._in_channels, self._out_channels, self._groups = in_channels, out_channels, groups
        self._kernel_size = per_axis(kernel_size, self._rank, "kernel_size")
        self._stride = per_axis(stride, self._rank, "stride")
        self._dilation = per_axis(dilation, self._rank, "dilation")
        self._padding, self._param_attr, self._bias_attr = padding, weight_attr, bias_attr
        if self._is_transposed:
            channels, spread = [in_channels, out_channels // groups], None
        else:
            channels = [out_channels, in_channels // groups]
            spread = Normal(std=math.sqrt(2 / max(in_channels * math.prod(self._kernel_size), 1)))
        shape = [*channels, *self._kernel_size]
        self.weight = self.create_parameter(
            shape, weight_attr, default_initializer=spread, **placement
        )
        self.bias = self.create_parameter([out_channels], bias_attr, is_bias=True, **placement)

    def _window(self) -> dict[str, Any]:
        return {
            "stride": self._stride,
            "padding": self._padding,
            "dilation": self._dilation,
            "groups": self._groups,
        }


class _ConvNd(Filtering):
    """A convolution layer. A subclass sets `_rank` and the `_function` that `forward` calls."""

    _function: ClassVar[Callable[..., Tensor]]

    def __init__(
        self,
        *arguments: Any,
        data_format: str,
        padding_mode: str = "zeros",
        output_padding: PerAxis = 0,
        **placement: Any,
    ) -> None:
        super().__init__(*arguments, **placement)
        self._data_format = data_format
        self._padding_mode, self.output_padding = padding_mode, output_padding
        Space(self._rank, data_format).padding(self._padding)  # Raises if either is wrong.

    def extra_repr(self) -> str:
        ones = [1] * self._rank
        options = [
            ("stride", self._stride, ones),
            ("padding", self._padding, 0),
            ("padding_mode", self._padding_mode, "zeros"),
            ("output_padding", self.output_padding, 0),
            ("dilation", self._dilation, ones),
            ("groups", self._groups, 1),
            ("data_format", self._data_format, None),
        ]
        unusual = "".join(f", {name}={value}" for name, value, usual in options if value != usual)
        return (
            f"{self._in_channels}, {self._out_channels}, kernel_size={self._kernel_size}{unusual}"
        )


@args_from(F.conv2d)
class _Conv(_ConvNd):
    """A convolution. Paddle derives three attributes from `_padding`; here each can be set too.

    Args:
        in_channels: The number of channels in the input.
        out_channels: The number of filters, and so of channels in the result.
        kernel_size: A filter's size: one int, or one for each spatial axis.
        bias: With False, there is no bias.
        padding_mode: What fills the padding: "zeros", "reflect", "replicate" or "circular". The
            last three need `padding` to be one int.
        device: Where the parameters are made. None means the current device.
        dtype: The parameters' element type. None means the default float type.
        weight_attr: A `ParamAttr`, an initializer or a name for the weight.
        bias_attr: The same for the bias. False means no bias.
    """

    _margins: list[int] | None = None

    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        kernel_size: PerAxis,
        stride: PerAxis = 1,
        padding: Padding = 0,
        dilation: PerAxis = 1,
        groups: int = 1,
        *,
        bias: bool = True,
        padding_mode: str = "zeros",
        device: DeviceLike = None,
        dtype: DTypeLike | None = None,
        weight_attr: AttrLike = None,
        bias_attr: AttrLike = None,
        data_format: str = "NCHW",
    ) -> None:
        require_choice("padding_mode", padding_mode, _PADDING_MODES)
        if padding_mode != "zeros" and not isinstance(padding, int):
            raise DTypeError(f"with padding_mode {padding_mode!r}, padding must be one number")
        window = kernel_size, stride, padding, dilation, groups
        attrs = weight_attr, False if bias is False else bias_attr
        options: dict[str, Any] = {"padding_mode": padding_mode, "dtype": dtype, "device": device}
        super().__init__(
            in_channels, out_channels, *window, *attrs, data_format=data_format, **options
        )

    @property
    def _updated_padding(self) -> list[int]:
        """The zeros that the op itself adds."""
        given = self._padding if self._padding_mode == "zeros" else 0
        paddings: list[int] = Space(self._rank, self._data_format).padding(given)["paddings"]
        return paddings[len(paddings) // 2 :] if self._rank == 1 else paddings

    @_updated_padding.setter
    def _updated_padding(self, paddings: list[int]) -> None:
        if self._padding_mode == "zeros":
            self._padding = paddings
        elif any(paddings):
            raise UnsupportedError(f"zeros cannot be added to padding_mode {self._padding_mode!r}")

    @property
    def _padding_algorithm(self) -> str:
        return self._padding.upper() if isinstance(self._padding, str) else "EXPLICIT"

    @_padding_algorithm.setter
    def _padding_algorithm(self, algorithm: str) -> None:
        if algorithm != self._padding_algorithm:
            self._padding = 0 if algorithm == "EXPLICIT" else algorithm

    @property
    def _reversed_padding_repeated_twice(self) -> list[Any]:
        """What `F.pad` is given, in the modes other than "zeros"."""
        sizes = per_axis(self._padding, self._rank, "padding")
        return self._margins or [size for size in reversed(sizes) for _ in range(2)]

    @_reversed_padding_repeated_twice.setter
    def _reversed_padding_repeated_twice(self, margins: list[int]) -> None:
        self._margins = margins

    @aliased()
    def forward(self, x: TensorLike) -> Tensor:
        window = self._window()
        if self._padding_mode != "zeros":
            margins, window["padding"] = self._reversed_padding_repeated_twice, 0
            x = F.pad(x, margins, self._padding_mode, data_format=self._data_format)
        return type(self)._function(
            x, self.weight, self.bias, data_format=self._data_format, **window
        )


@args_from(F.conv2d_transpose, _Conv)
class _ConvTranspose(_ConvNd):
    """A transposed convolution.

    Args:
        out_channels: The number of channels in the result.
    """

    _is_transposed = True

    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        kernel_size: PerAxis,
        stride: PerAxis = 1,
        padding: Padding = 0,
        output_padding: PerAxis = 0,
        dilation: PerAxis = 1,
        groups: int = 1,
        weight_attr: AttrLike = None,
        bias_attr: AttrLike = None,
        data_format: str = "NCHW",
    ) -> None:
        arguments = kernel_size, stride, padding, dilation, groups, weight_attr, bias_attr
        super().__init__(
            in_channels,
            out_channels,
            *arguments,
            data_format=data_format,
            output_padding=output_padding,
        )

    def forward(self, x: TensorLike, output_size: Ints | None = None) -> Tensor:
        """Enlarge the spatial axes by the stride.

        Args:
            x: A batch in the layer's `data_format`, with `in_channels` channels.
            output_size: The result's spatial sizes. If given, it replaces `output_padding`.
        """
        return type(self)._function(
            x,
            self.weight,
            self.bias,
            output_padding=self.output_padding if output_size is None else 0,
            output_size=output_size,
            data_format=self._data_format,
            **self._window(),
        )
