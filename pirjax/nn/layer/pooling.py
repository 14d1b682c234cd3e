"""What Paddle has in `paddle.nn.layer.pooling`.

Generated from layers.yaml and pirjax/compat/module_paths.yaml by `make generate`. Do not edit.
"""

from __future__ import annotations

from pirjax.frontend import Tensor, TensorLike
from pirjax.nn import functional as F
from pirjax.nn.base import Layer
from pirjax.nn.functional.bins import Bins
from pirjax.nn.functional.window_pooling import Maxima, ceil_mode_fifth
from pirjax.nn.functional.windows import Padding, PerAxis
from pirjax.nn.layer.bases import FunctionLayer, synonym
from pirjax.tensor.arguments import Ints
from pirjax.tensor.conventions import aliased

__all__ = [
    "AdaptiveAvgPool1D",
    "AdaptiveAvgPool1d",
    "AdaptiveAvgPool2D",
    "AdaptiveAvgPool2d",
    "AdaptiveAvgPool3D",
    "AdaptiveAvgPool3d",
    "AdaptiveMaxPool1D",
    "AdaptiveMaxPool1d",
    "AdaptiveMaxPool2D",
    "AdaptiveMaxPool2d",
    "AdaptiveMaxPool3D",
    "AdaptiveMaxPool3d",
    "AvgPool1D",
    "AvgPool2D",
    "AvgPool3D",
    "FractionalMaxPool2D",
    "FractionalMaxPool3D",
    "LPPool1D",
    "LPPool1d",
    "LPPool2D",
    "LPPool2d",
    "Layer",
    "MaxPool1D",
    "MaxPool2D",
    "MaxPool3D",
    "MaxUnPool1D",
    "MaxUnPool2D",
    "MaxUnPool3D",
    "MaxUnpool1d",
    "MaxUnpool2d",
    "MaxUnpool3d",
]


class MaxPool2D(FunctionLayer):
    """The maximum of each window of an image.

    This is `nn.functional.max_pool2d` as a layer.

    Args:
        kernel_size: The window's size: one int, or one for each spatial axis.
        stride: The step between windows: one int, or one for each spatial axis. None means
            `kernel_size`.
        padding: The margin around the input: one int; one for each spatial axis; a flat list of
            before and after for each; a pair for every axis of the input; "VALID" for none; or
            "SAME" for a result of the input's size over the stride, rounded up.
        return_mask: Also return the index of each maximum within its flattened channel. The
            channels must be axis 1.
        ceil_mode: Round the result's size up, keeping a last window that only partly fits.
        data_format: "NCHW", or "NHWC" if the channels are last.
    """

    kernel_size: PerAxis
    stride: PerAxis | None
    padding: Padding
    return_mask: bool
    ceil_mode: bool
    data_format: str
    name: str | None
    _kernel_size = synonym("kernel_size")
    _stride = synonym("stride")
    _padding = synonym("padding")
    _return_mask = synonym("return_mask")
    _ceil_mode = synonym("ceil_mode")
    _data_format = synonym("data_format")
    _name = synonym("name")
    ksize = synonym("kernel_size")

    @aliased(kernel_size="ksize")
    def __init__(
        self,
        kernel_size: PerAxis,
        stride: PerAxis | None = None,
        padding: Padding = 0,
        return_mask: bool = False,
        ceil_mode: bool = False,
        data_format: str = "NCHW",
        name: str | None = None,
    ) -> None:
        super().__init__(
            kernel_size=kernel_size,
            stride=stride,
            padding=padding,
            return_mask=return_mask,
            ceil_mode=ceil_mode,
            data_format=data_format,
            name=name,
        )

    @aliased()
    def forward(self, x: TensorLike) -> Maxima:
        """Call `max_pool2d` with the layer's settings.

        Args:
            x: Images, [batch, channels, height, width] by default.
        """
        return F.max_pool2d(
            x,
            kernel_size=self.kernel_size,
            stride=self.stride,
            padding=self.padding,
            return_mask=self.return_mask,
            ceil_mode=self.ceil_mode,
            data_format=self.data_format,
            name=self.name,
        )

    def extra_repr(self) -> str:
        return self._describe("kernel_size", "stride", "padding")


class MaxPool3D(FunctionLayer):
    """The maximum of each window of a volume.

    This is `nn.functional.max_pool3d` as a layer.

    Args:
        kernel_size: The window's size: one int, or one for each spatial axis.
        stride: The step between windows: one int, or one for each spatial axis. None means
            `kernel_size`.
        padding: The margin around the input: one int; one for each spatial axis; a flat list of
            before and after for each; a pair for every axis of the input; "VALID" for none; or
            "SAME" for a result of the input's size over the stride, rounded up.
        return_mask: Also return the index of each maximum within its flattened channel. The
            channels must be axis 1.
        ceil_mode: Round the result's size up, keeping a last window that only partly fits.
        data_format: "NCDHW", or "NDHWC" if the channels are last.
    """

    kernel_size: PerAxis
    stride: PerAxis | None
    padding: Padding
    return_mask: bool
    ceil_mode: bool
    data_format: str
    name: str | None
    _kernel_size = synonym("kernel_size")
    _stride = synonym("stride")
    _padding = synonym("padding")
    _return_mask = synonym("return_mask")
    _ceil_mode = synonym("ceil_mode")
    _data_format = synonym("data_format")
    _name = synonym("name")
    ksize = synonym("kernel_size")

    @aliased(kernel_size="ksize")
    def __init__(
        self,
        kernel_size: PerAxis,
        stride: PerAxis | None = None,
        padding: Padding = 0,
        return_mask: bool = False,
        ceil_mode: bool = False,
        data_format: str = "NCDHW",
        name: str | None = None,
    ) -> None:
        super().__init__(
            kernel_size=kernel_size,
            stride=stride,
            padding=padding,
            return_mask=return_mask,
            ceil_mode=ceil_mode,
            data_format=data_format,
            name=name,
        )

    @aliased()
    def forward(self, x: TensorLike) -> Maxima:
        """Call `max_pool3d` with the layer's settings.

        Args:
            x: Volumes, [batch, channels, depth, height, width] by default.
        """
        return F.max_pool3d(
            x,
            kernel_size=self.kernel_size,
            stride=self.stride,
            padding=self.padding,
            return_mask=self.return_mask,
            ceil_mode=self.ceil_mode,
            data_format=self.data_format,
            name=self.name,
        )

    def extra_repr(self) -> str:
        return self._describe("kernel_size", "stride", "padding")


class MaxPool1D(FunctionLayer):
    """The maximum of each window of a signal.

    This is `nn.functional.max_pool1d` as a layer.

    Args:
        kernel_size: The window's size: one int, or one for each spatial axis.
        stride: The step between windows: one int, or one for each spatial axis. None means
            `kernel_size`.
        padding: The margin around the input: one int; one for each spatial axis; a flat list of
            before and after for each; a pair for every axis of the input; "VALID" for none; or
            "SAME" for a result of the input's size over the stride, rounded up.
        return_mask: Also return the index of each maximum within its flattened channel. The
            channels must be axis 1.
        ceil_mode: Round the result's size up, keeping a last window that only partly fits.
    """

    kernel_size: PerAxis
    stride: PerAxis | None
    padding: Padding
    return_mask: bool
    ceil_mode: bool
    name: str | None
    _kernel_size = synonym("kernel_size")
    _stride = synonym("stride")
    _padding = synonym("padding")
    _return_mask = synonym("return_mask")
    _ceil_mode = synonym("ceil_mode")
    _name = synonym("name")
    ksize = synonym("kernel_size")

    @aliased(kernel_size="ksize")
    def __init__(
        self,
        kernel_size: PerAxis,
        stride: PerAxis | None = None,
        padding: Padding = 0,
        return_mask: bool = False,
        ceil_mode: bool = False,
        name: str | None = None,
    ) -> None:
        super().__init__(
            kernel_size=kernel_size,
            stride=stride,
            padding=padding,
            return_mask=return_mask,
            ceil_mode=ceil_mode,
            name=name,
        )

    @aliased(input="x")
    def forward(self, input: TensorLike) -> Maxima:
        """Call `max_pool1d` with the layer's settings.

        Args:
            input: Signals, [batch, channels, length].
        """
        return F.max_pool1d(
            input,
            kernel_size=self.kernel_size,
            stride=self.stride,
            padding=self.padding,
            return_mask=self.return_mask,
            ceil_mode=self.ceil_mode,
            name=self.name,
        )

    def extra_repr(self) -> str:
        return self._describe("kernel_size", "stride", "padding")


class AvgPool1D(FunctionLayer):
    """The average of each window of a signal.

    This is `nn.functional.avg_pool1d` as a layer.

    Args:
        kernel_size: The window's size: one int, or one for each spatial axis.
        stride: The step between windows: one int, or one for each spatial axis. None means
            `kernel_size`.
        padding: The margin around the input: one int; one for each spatial axis; a flat list of
            before and after for each; a pair for every axis of the input; "VALID" for none; or
            "SAME" for a result of the input's size over the stride, rounded up.
        exclusive: Leave the padding out of the count that divides each sum.
        ceil_mode: Round the result's size up, keeping a last window that only partly fits.
    """

    kernel_size: PerAxis
    stride: PerAxis | None
    padding: Padding
    exclusive: bool
    ceil_mode: bool
    name: str | None
    _kernel_size = synonym("kernel_size")
    _stride = synonym("stride")
    _padding = synonym("padding")
    _exclusive = synonym("exclusive")
    _ceil_mode = synonym("ceil_mode")
    _name = synonym("name")
    ksize = synonym("kernel_size")

    @aliased(kernel_size="ksize")
    def __init__(
        self,
        kernel_size: PerAxis,
        stride: PerAxis | None = None,
        padding: Padding = 0,
        exclusive: bool = True,
        ceil_mode: bool = False,
        name: str | None = None,
    ) -> None:
        super().__init__(
            kernel_size=kernel_size,
            stride=stride,
            padding=padding,
            exclusive=exclusive,
            ceil_mode=ceil_mode,
            name=name,
        )

    @aliased()
    def forward(self, x: TensorLike) -> Tensor:
        """Call `avg_pool1d` with the layer's settings.

        Args:
            x: Signals, [batch, channels, length].
        """
        return F.avg_pool1d(
            x,
            kernel_size=self.kernel_size,
            stride=self.stride,
            padding=self.padding,
            exclusive=self.exclusive,
            ceil_mode=self.ceil_mode,
            name=self.name,
        )

    def extra_repr(self) -> str:
        return self._describe("kernel_size", "stride", "padding")


class AvgPool2D(FunctionLayer):
    """The average of each window of an image.

    This is `nn.functional.avg_pool2d` as a layer.

    Args:
        kernel_size: The window's size: one int, or one for each spatial axis.
        stride: The step between windows: one int, or one for each spatial axis. None means
            `kernel_size`.
        padding: The margin around the input: one int; one for each spatial axis; a flat list of
            before and after for each; a pair for every axis of the input; "VALID" for none; or
            "SAME" for a result of the input's size over the stride, rounded up.
        ceil_mode: Round the result's size up, keeping a last window that only partly fits.
        exclusive: Leave the padding out of the count that divides each sum.
        divisor_override: Multiplies each average by the kernel's volume over this number, so that a
            full window's sum is divided by it.
        data_format: "NCHW", or "NHWC" if the channels are last.
    """

    kernel_size: PerAxis
    stride: PerAxis | None
    padding: Padding
    ceil_mode: bool
    exclusive: bool
    divisor_override: float | None
    data_format: str
    name: str | None
    _kernel_size = synonym("kernel_size")
    _stride = synonym("stride")
    _padding = synonym("padding")
    _ceil_mode = synonym("ceil_mode")
    _exclusive = synonym("exclusive")
    _divisor_override = synonym("divisor_override")
    _data_format = synonym("data_format")
    _name = synonym("name")
    ksize = synonym("kernel_size")
    divisor = synonym("divisor_override")

    @aliased(kernel_size="ksize", divisor_override="divisor")
    def __init__(
        self,
        kernel_size: PerAxis,
        stride: PerAxis | None = None,
        padding: Padding = 0,
        ceil_mode: bool = False,
        exclusive: bool = True,
        divisor_override: float | None = None,
        data_format: str = "NCHW",
        name: str | None = None,
    ) -> None:
        super().__init__(
            kernel_size=kernel_size,
            stride=stride,
            padding=padding,
            ceil_mode=ceil_mode,
            exclusive=exclusive,
            divisor_override=divisor_override,
            data_format=data_format,
            name=name,
        )

    @aliased()
    def forward(self, x: TensorLike) -> Tensor:
        """Call `avg_pool2d` with the layer's settings.

        Args:
            x: Images, [batch, channels, height, width] by default.
        """
        return F.avg_pool2d(
            x,
            kernel_size=self.kernel_size,
            stride=self.stride,
            padding=self.padding,
            ceil_mode=self.ceil_mode,
            exclusive=self.exclusive,
            divisor_override=self.divisor_override,
            data_format=self.data_format,
            name=self.name,
        )

    def extra_repr(self) -> str:
        return self._describe("kernel_size", "stride", "padding")


class AvgPool3D(FunctionLayer):
    """The average of each window of a volume.

    This is `nn.functional.avg_pool3d` as a layer.

    Args:
        kernel_size: The window's size: one int, or one for each spatial axis.
        stride: The step between windows: one int, or one for each spatial axis. None means
            `kernel_size`.
        padding: The margin around the input: one int; one for each spatial axis; a flat list of
            before and after for each; a pair for every axis of the input; "VALID" for none; or
            "SAME" for a result of the input's size over the stride, rounded up.
        ceil_mode: Round the result's size up, keeping a last window that only partly fits.
        exclusive: Leave the padding out of the count that divides each sum.
        divisor_override: Multiplies each average by the kernel's volume over this number, so that a
            full window's sum is divided by it.
        data_format: "NCDHW", or "NDHWC" if the channels are last.
    """

    kernel_size: PerAxis
    stride: PerAxis | None
    padding: Padding
    ceil_mode: bool
    exclusive: bool
    divisor_override: float | None
    data_format: str
    name: str | None
    _kernel_size = synonym("kernel_size")
    _stride = synonym("stride")
    _padding = synonym("padding")
    _ceil_mode = synonym("ceil_mode")
    _exclusive = synonym("exclusive")
    _divisor_override = synonym("divisor_override")
    _data_format = synonym("data_format")
    _name = synonym("name")
    ksize = synonym("kernel_size")
    divisor = synonym("divisor_override")

    @aliased(kernel_size="ksize", divisor_override="divisor")
    def __init__(
        self,
        kernel_size: PerAxis,
        stride: PerAxis | None = None,
        padding: Padding = 0,
        ceil_mode: bool = False,
        exclusive: bool = True,
        divisor_override: float | None = None,
        data_format: str = "NCDHW",
        name: str | None = None,
    ) -> None:
        super().__init__(
            kernel_size=kernel_size,
            stride=stride,
            padding=padding,
            ceil_mode=ceil_mode,
            exclusive=exclusive,
            divisor_override=divisor_override,
            data_format=data_format,
            name=name,
        )

    @aliased()
    def forward(self, x: TensorLike) -> Tensor:
        """Call `avg_pool3d` with the layer's settings.

        Args:
            x: Volumes, [batch, channels, depth, height, width] by default.
        """
        return F.avg_pool3d(
            x,
            kernel_size=self.kernel_size,
            stride=self.stride,
            padding=self.padding,
            ceil_mode=self.ceil_mode,
            exclusive=self.exclusive,
            divisor_override=self.divisor_override,
            data_format=self.data_format,
            name=self.name,
        )

    def extra_repr(self) -> str:
        return self._describe("kernel_size", "stride", "padding")


class LPPool1D(FunctionLayer):
    """The root of the sum of the powers in each window of a signal.

    This is `nn.functional.lp_pool1d` as a layer.

    Args:
        norm_type: The power. Infinity gives the maximum.
        kernel_size: The window's size: one int, or one for each spatial axis.
        stride: The step between windows: one int, or one for each spatial axis. None means
            `kernel_size`.
        padding: The margin around the input: one int; one for each spatial axis; a flat list of
            before and after for each; a pair for every axis of the input; "VALID" for none; or
            "SAME" for a result of the input's size over the stride, rounded up.
        ceil_mode: Round the result's size up, keeping a last window that only partly fits.
        data_format: "NCL", or "NLC" if the channels are last.
    """

    norm_type: float
    kernel_size: PerAxis
    stride: PerAxis | None
    padding: Padding
    ceil_mode: bool
    data_format: str
    name: str | None
    _norm_type = synonym("norm_type")
    _kernel_size = synonym("kernel_size")
    _stride = synonym("stride")
    _padding = synonym("padding")
    _ceil_mode = synonym("ceil_mode")
    _data_format = synonym("data_format")
    _name = synonym("name")
    ksize = synonym("kernel_size")

    @aliased(kernel_size="ksize")
    @ceil_mode_fifth
    def __init__(
        self,
        norm_type: float,
        kernel_size: PerAxis,
        stride: PerAxis | None = None,
        padding: Padding = 0,
        ceil_mode: bool = False,
        data_format: str = "NCL",
        name: str | None = None,
    ) -> None:
        super().__init__(
            norm_type=norm_type,
            kernel_size=kernel_size,
            stride=stride,
            padding=padding,
            ceil_mode=ceil_mode,
            data_format=data_format,
            name=name,
        )
        self.norm_type = float(norm_type)

    @aliased()
    def forward(self, x: TensorLike) -> Tensor:
        """Call `lp_pool1d` with the layer's settings.

        Args:
            x: Signals, [batch, channels, length] by default.
        """
        return F.lp_pool1d(
            x,
            norm_type=self.norm_type,
            kernel_size=self.kernel_size,
            stride=self.stride,
            padding=self.padding,
            ceil_mode=self.ceil_mode,
            data_format=self.data_format,
            name=self.name,
        )

    def extra_repr(self) -> str:
        return self._describe("norm_type", "kernel_size", "stride", "padding")


LPPool1d = LPPool1D


class LPPool2D(FunctionLayer):
    """The root of the sum of the powers in each window of an image.

    This is `nn.functional.lp_pool2d` as a layer.

    Args:
        norm_type: The power. Infinity gives the maximum.
        kernel_size: The window's size: one int, or one for each spatial axis.
        stride: The step between windows: one int, or one for each spatial axis. None means
            `kernel_size`.
        padding: The margin around the input: one int; one for each spatial axis; a flat list of
            before and after for each; a pair for every axis of the input; "VALID" for none; or
            "SAME" for a result of the input's size over the stride, rounded up.
        ceil_mode: Round the result's size up, keeping a last window that only partly fits.
        data_format: "NCHW", or "NHWC" if the channels are last.
    """

    norm_type: float
    kernel_size: PerAxis
    stride: PerAxis | None
    padding: Padding
    ceil_mode: bool
    data_format: str
    name: str | None
    _norm_type = synonym("norm_type")
    _kernel_size = synonym("kernel_size")
    _stride = synonym("stride")
    _padding = synonym("padding")
    _ceil_mode = synonym("ceil_mode")
    _data_format = synonym("data_format")
    _name = synonym("name")
    ksize = synonym("kernel_size")

    @aliased(kernel_size="ksize")
    @ceil_mode_fifth
    def __init__(
        self,
        norm_type: float,
        kernel_size: PerAxis,
        stride: PerAxis | None = None,
        padding: Padding = 0,
        ceil_mode: bool = False,
        data_format: str = "NCHW",
        name: str | None = None,
    ) -> None:
        super().__init__(
            norm_type=norm_type,
            kernel_size=kernel_size,
            stride=stride,
            padding=padding,
            ceil_mode=ceil_mode,
            data_format=data_format,
            name=name,
        )
        self.norm_type = float(norm_type)

    @aliased()
    def forward(self, x: TensorLike) -> Tensor:
        """Call `lp_pool2d` with the layer's settings.

        Args:
            x: Images, [batch, channels, height, width] by default.
        """
        return F.lp_pool2d(
            x,
            norm_type=self.norm_type,
            kernel_size=self.kernel_size,
            stride=self.stride,
            padding=self.padding,
            ceil_mode=self.ceil_mode,
            data_format=self.data_format,
            name=self.name,
        )

    def extra_repr(self) -> str:
        return self._describe("norm_type", "kernel_size", "stride", "padding")


LPPool2d = LPPool2D


class AdaptiveAvgPool2D(FunctionLayer):
    """The average of each bin of an image.

    This is `nn.functional.adaptive_avg_pool2d` as a layer.

    Args:
        output_size: The result's height and width, or one int for both. A None keeps the input's
            size.
        data_format: "NCHW", or "NHWC" if the channels are last.
    """

    output_size: Bins
    data_format: str
    name: str | None
    _output_size = synonym("output_size")
    _data_format = synonym("data_format")
    _name = synonym("name")

    def __init__(
        self,
        output_size: Bins,
        data_format: str = "NCHW",
        name: str | None = None,
    ) -> None:
        super().__init__(output_size=output_size, data_format=data_format, name=name)

    @aliased()
    def forward(self, x: TensorLike) -> Tensor:
        """Call `adaptive_avg_pool2d` with the layer's settings.

        Args:
            x: Images, [batch, channels, height, width] by default.
        """
        return F.adaptive_avg_pool2d(
            x,
            output_size=self.output_size,
            data_format=self.data_format,
            name=self.name,
        )

    def extra_repr(self) -> str:
        return self._describe("output_size")


AdaptiveAvgPool2d = AdaptiveAvgPool2D


class AdaptiveAvgPool3D(FunctionLayer):
    """The average of each bin of a volume.

    This is `nn.functional.adaptive_avg_pool3d` as a layer.

    Args:
        output_size: The result's depth, height and width, or one int for all. A None keeps the
            input's size.
        data_format: "NCDHW", or "NDHWC" if the channels are last.
    """

    output_size: Bins
    data_format: str
    name: str | None
    _output_size = synonym("output_size")
    _data_format = synonym("data_format")
    _name = synonym("name")

    def __init__(
        self,
        output_size: Bins,
        data_format: str = "NCDHW",
        name: str | None = None,
    ) -> None:
        super().__init__(output_size=output_size, data_format=data_format, name=name)

    @aliased()
    def forward(self, x: TensorLike) -> Tensor:
        """Call `adaptive_avg_pool3d` with the layer's settings.

        Args:
            x: Volumes, [batch, channels, depth, height, width] by default.
        """
        return F.adaptive_avg_pool3d(
            x,
            output_size=self.output_size,
            data_format=self.data_format,
            name=self.name,
        )

    def extra_repr(self) -> str:
        return self._describe("output_size")


AdaptiveAvgPool3d = AdaptiveAvgPool3D


class AdaptiveAvgPool1D(FunctionLayer):
    """The average of each bin of a signal.

    This is `nn.functional.adaptive_avg_pool1d` as a layer.

    Args:
        output_size: The number of bins along the length.
    """

    output_size: Bins
    name: str | None
    _output_size = synonym("output_size")
    _name = synonym("name")

    def __init__(self, output_size: Bins, name: str | None = None) -> None:
        super().__init__(output_size=output_size, name=name)

    @aliased(input="x")
    def forward(self, input: TensorLike) -> Tensor:
        """Call `adaptive_avg_pool1d` with the layer's settings.

        Args:
            input: Signals, [batch, channels, length].
        """
        return F.adaptive_avg_pool1d(input, output_size=self.output_size, name=self.name)

    def extra_repr(self) -> str:
        return self._describe("output_size")


AdaptiveAvgPool1d = AdaptiveAvgPool1D


class AdaptiveMaxPool2D(FunctionLayer):
    """The maximum of each bin of an image.

    This is `nn.functional.adaptive_max_pool2d` as a layer.

    Args:
        output_size: The result's height and width, or one int for both. A None keeps the input's
            size.
        return_mask: Also return the index of each maximum within its flattened channel.
    """

    output_size: Bins
    return_mask: bool
    name: str | None
    _output_size = synonym("output_size")
    _return_mask = synonym("return_mask")
    _name = synonym("name")
    return_indices = synonym("return_mask")

    @aliased(return_mask="return_indices")
    def __init__(
        self,
        output_size: Bins,
        return_mask: bool = False,
        name: str | None = None,
    ) -> None:
        super().__init__(output_size=output_size, return_mask=return_mask, name=name)

    @aliased()
    def forward(self, x: TensorLike) -> Maxima:
        """Call `adaptive_max_pool2d` with the layer's settings.

        Args:
            x: Images, [batch, channels, height, width].
        """
        return F.adaptive_max_pool2d(
            x,
            output_size=self.output_size,
            return_mask=self.return_mask,
            name=self.name,
        )

    def extra_repr(self) -> str:
        return self._describe("output_size", "return_mask")


AdaptiveMaxPool2d = AdaptiveMaxPool2D


class AdaptiveMaxPool3D(FunctionLayer):
    """The maximum of each bin of a volume.

    This is `nn.functional.adaptive_max_pool3d` as a layer.

    Args:
        output_size: The result's depth, height and width, or one int for all. A None keeps the
            input's size.
        return_mask: Also return the index of each maximum within its flattened channel.
    """

    output_size: Bins
    return_mask: bool
    name: str | None
    _output_size = synonym("output_size")
    _return_mask = synonym("return_mask")
    _name = synonym("name")
    return_indices = synonym("return_mask")

    @aliased(return_mask="return_indices")
    def __init__(
        self,
        output_size: Bins,
        return_mask: bool = False,
        name: str | None = None,
    ) -> None:
        super().__init__(output_size=output_size, return_mask=return_mask, name=name)

    @aliased()
    def forward(self, x: TensorLike) -> Maxima:
        """Call `adaptive_max_pool3d` with the layer's settings.

        Args:
            x: Volumes, [batch, channels, depth, height, width].
        """
        return F.adaptive_max_pool3d(
            x,
            output_size=self.output_size,
            return_mask=self.return_mask,
            name=self.name,
        )

    def extra_repr(self) -> str:
        return self._describe("output_size", "return_mask")


AdaptiveMaxPool3d = AdaptiveMaxPool3D


class AdaptiveMaxPool1D(FunctionLayer):
    """The maximum of each bin of a signal.

    This is `nn.functional.adaptive_max_pool1d` as a layer.

    Args:
        output_size: The number of bins along the length.
        return_mask: Also return the index of each maximum within its flattened channel.
    """

    output_size: Bins
    return_mask: bool
    name: str | None
    _output_size = synonym("output_size")
    _return_mask = synonym("return_mask")
    _name = synonym("name")
    return_indices = synonym("return_mask")

    @aliased(return_mask="return_indices")
    def __init__(
        self,
        output_size: Bins,
        return_mask: bool = False,
        name: str | None = None,
    ) -> None:
        super().__init__(output_size=output_size, return_mask=return_mask, name=name)

    @aliased(input="x")
    def forward(self, input: TensorLike) -> Maxima:
        """Call `adaptive_max_pool1d` with the layer's settings.

        Args:
            input: Signals, [batch, channels, length].
        """
        return F.adaptive_max_pool1d(
            input,
            output_size=self.output_size,
            return_mask=self.return_mask,
            name=self.name,
        )

    def extra_repr(self) -> str:
        return self._describe("output_size", "return_mask")


AdaptiveMaxPool1d = AdaptiveMaxPool1D


class FractionalMaxPool2D(FunctionLayer):
    """The maximum of each bin of an image, where the bins' edges are shifted at random.

    This is `nn.functional.fractional_max_pool2d` as a layer.

    Args:
        output_size: The result's height and width, or one int for both. A None keeps the input's
            size.
        kernel_size: The size of windows, which may overlap, as one int or one for each spatial
            axis. With None, each window ends where the next begins.
        random_u: Fixes the shift, strictly between 0 and 1. None draws one for each call.
        return_mask: Also return the index of each maximum within its flattened channel.
    """

    output_size: Bins
    kernel_size: PerAxis | None
    random_u: float | None
    return_mask: bool
    name: str | None
    _output_size = synonym("output_size")
    _kernel_size = synonym("kernel_size")
    _random_u = synonym("random_u")
    _return_mask = synonym("return_mask")
    _name = synonym("name")

    def __init__(
        self,
        output_size: Bins,
        kernel_size: PerAxis | None = None,
        random_u: float | None = None,
        return_mask: bool = False,
        name: str | None = None,
    ) -> None:
        super().__init__(
            output_size=output_size,
            kernel_size=kernel_size,
            random_u=random_u,
            return_mask=return_mask,
            name=name,
        )

    @aliased()
    def forward(self, x: TensorLike) -> Maxima:
        """Call `fractional_max_pool2d` with the layer's settings.

        Args:
            x: Images, [batch, channels, height, width].
        """
        return F.fractional_max_pool2d(
            x,
            output_size=self.output_size,
            kernel_size=self.kernel_size,
            random_u=self.random_u,
            return_mask=self.return_mask,
            name=self.name,
        )

    def extra_repr(self) -> str:
        return self._describe("output_size", "return_mask")


class FractionalMaxPool3D(FunctionLayer):
    """The maximum of each bin of a volume, where the bins' edges are shifted at random.

    This is `nn.functional.fractional_max_pool3d` as a layer.

    Args:
        output_size: The result's depth, height and width, or one int for all. A None keeps the
            input's size.
        kernel_size: The size of windows, which may overlap, as one int or one for each spatial
            axis. With None, each window ends where the next begins.
        random_u: Fixes the shift, strictly between 0 and 1. None draws one for each call.
        return_mask: Also return the index of each maximum within its flattened channel.
    """

    output_size: Bins
    kernel_size: PerAxis | None
    random_u: float | None
    return_mask: bool
    name: str | None
    _output_size = synonym("output_size")
    _kernel_size = synonym("kernel_size")
    _random_u = synonym("random_u")
    _return_mask = synonym("return_mask")
    _name = synonym("name")

    def __init__(
        self,
        output_size: Bins,
        kernel_size: PerAxis | None = None,
        random_u: float | None = None,
        return_mask: bool = False,
        name: str | None = None,
    ) -> None:
        super().__init__(
            output_size=output_size,
            kernel_size=kernel_size,
            random_u=random_u,
            return_mask=return_mask,
            name=name,
        )

    @aliased()
    def forward(self, x: TensorLike) -> Maxima:
        """Call `fractional_max_pool3d` with the layer's settings.

        Args:
            x: Volumes, [batch, channels, depth, height, width].
        """
        return F.fractional_max_pool3d(
            x,
            output_size=self.output_size,
            kernel_size=self.kernel_size,
            random_u=self.random_u,
            return_mask=self.return_mask,
            name=self.name,
        )

    def extra_repr(self) -> str:
        return self._describe("output_size", "return_mask")


class MaxUnPool1D(FunctionLayer):
    """Put the maxima of `max_pool1d` back at their positions, among zeros.

    This is `nn.functional.max_unpool1d` as a layer.

    Args:
        kernel_size: The window's size in the pooling: one int, or one for each spatial axis.
        stride: The step between windows in the pooling. None means `kernel_size`.
        padding: The margin in the pooling: one int, or one for each spatial axis.
        data_format: Must be "NCL".
        output_size: The result's spatial sizes, or its whole shape. None means `(size - 1) * stride
            + kernel_size - 2 * padding`, from which a given size must differ by less than the
            stride.
    """

    kernel_size: PerAxis
    stride: PerAxis | None
    padding: Padding
    data_format: str
    output_size: Ints | None
    name: str | None
    _kernel_size = synonym("kernel_size")
    _stride = synonym("stride")
    _padding = synonym("padding")
    _data_format = synonym("data_format")
    _output_size = synonym("output_size")
    _name = synonym("name")
    ksize = synonym("kernel_size")

    @aliased(kernel_size="ksize")
    def __init__(
        self,
        kernel_size: PerAxis,
        stride: PerAxis | None = None,
        padding: Padding = 0,
        data_format: str = "NCL",
        output_size: Ints | None = None,
        name: str | None = None,
    ) -> None:
        super().__init__(
            kernel_size=kernel_size,
            stride=stride,
            padding=padding,
            data_format=data_format,
            output_size=output_size,
            name=name,
        )

    @aliased()
    def forward(
        self,
        x: TensorLike,
        indices: TensorLike,
        output_size: Ints | None = None,
    ) -> Tensor:
        """Call `max_unpool1d` with the layer's settings.

        Args:
            x: The maxima, [batch, channels, length].
            indices: Where each maximum goes within its flattened channel, as `return_mask` gives
                it.
            output_size: If given, it replaces the layer's.
        """
        return F.max_unpool1d(
            x,
            indices,
            kernel_size=self.kernel_size,
            stride=self.stride,
            padding=self.padding,
            data_format=self.data_format,
            output_size=self.output_size if output_size is None else output_size,
            name=self.name,
        )

    def extra_repr(self) -> str:
        return self._describe("output_size")


MaxUnpool1d = MaxUnPool1D


class MaxUnPool2D(FunctionLayer):
    """Put the maxima of `max_pool2d` back at their positions, among zeros.

    This is `nn.functional.max_unpool2d` as a layer.

    Args:
        kernel_size: The window's size in the pooling: one int, or one for each spatial axis.
        stride: The step between windows in the pooling. None means `kernel_size`.
        padding: The margin in the pooling: one int, or one for each spatial axis.
        data_format: Must be "NCHW".
        output_size: The result's spatial sizes, or its whole shape. None means `(size - 1) * stride
            + kernel_size - 2 * padding`, from which a given size must differ by less than the
            stride.
    """

    kernel_size: PerAxis
    stride: PerAxis | None
    padding: Padding
    data_format: str
    output_size: Ints | None
    name: str | None
    _kernel_size = synonym("kernel_size")
    _stride = synonym("stride")
    _padding = synonym("padding")
    _data_format = synonym("data_format")
    _output_size = synonym("output_size")
    _name = synonym("name")
    ksize = synonym("kernel_size")

    @aliased(kernel_size="ksize")
    def __init__(
        self,
        kernel_size: PerAxis,
        stride: PerAxis | None = None,
        padding: Padding = 0,
        data_format: str = "NCHW",
        output_size: Ints | None = None,
        name: str | None = None,
    ) -> None:
        super().__init__(
            kernel_size=kernel_size,
            stride=stride,
            padding=padding,
            data_format=data_format,
            output_size=output_size,
            name=name,
        )

    @aliased()
    def forward(
        self,
        x: TensorLike,
        indices: TensorLike,
        output_size: Ints | None = None,
    ) -> Tensor:
        """Call `max_unpool2d` with the layer's settings.

        Args:
            x: The maxima, [batch, channels, height, width].
            indices: Where each maximum goes within its flattened channel, as `return_mask` gives
                it.
            output_size: If given, it replaces the layer's.
        """
        return F.max_unpool2d(
            x,
            indices,
            kernel_size=self.kernel_size,
            stride=self.stride,
            padding=self.padding,
            data_format=self.data_format,
            output_size=self.output_size if output_size is None else output_size,
            name=self.name,
        )

    def extra_repr(self) -> str:
        return self._describe("output_size")


MaxUnpool2d = MaxUnPool2D


class MaxUnPool3D(FunctionLayer):
    """Put the maxima of `max_pool3d` back at their positions, among zeros.

    This is `nn.functional.max_unpool3d` as a layer.

    Args:
        kernel_size: The window's size in the pooling: one int, or one for each spatial axis.
        stride: The step between windows in the pooling. None means `kernel_size`.
        padding: The margin in the pooling: one int, or one for each spatial axis.
        data_format: Must be "NCDHW".
        output_size: The result's spatial sizes, or its whole shape. None means `(size - 1) * stride
            + kernel_size - 2 * padding`, from which a given size must differ by less than the
            stride.
    """

    kernel_size: PerAxis
    stride: PerAxis | None
    padding: Padding
    data_format: str
    output_size: Ints | None
    name: str | None
    _kernel_size = synonym("kernel_size")
    _stride = synonym("stride")
    _padding = synonym("padding")
    _data_format = synonym("data_format")
    _output_size = synonym("output_size")
    _name = synonym("name")
    ksize = synonym("kernel_size")

    @aliased(kernel_size="ksize")
    def __init__(
        self,
        kernel_size: PerAxis,
        stride: PerAxis | None = None,
        padding: Padding = 0,
        data_format: str = "NCDHW",
        output_size: Ints | None = None,
        name: str | None = None,
    ) -> None:
        super().__init__(
            kernel_size=kernel_size,
            stride=stride,
            padding=padding,
            data_format=data_format,
            output_size=output_size,
            name=name,
        )

    @aliased()
    def forward(
        self,
        x: TensorLike,
        indices: TensorLike,
        output_size: Ints | None = None,
    ) -> Tensor:
        """Call `max_unpool3d` with the layer's settings.

        Args:
            x: The maxima, [batch, channels, depth, height, width].
            indices: Where each maximum goes within its flattened channel, as `return_mask` gives
                it.
            output_size: If given, it replaces the layer's.
        """
        return F.max_unpool3d(
            x,
            indices,
            kernel_size=self.kernel_size,
            stride=self.stride,
            padding=self.padding,
            data_format=self.data_format,
            output_size=self.output_size if output_size is None else output_size,
            name=self.name,
        )

    def extra_repr(self) -> str:
        return self._describe("output_size")


MaxUnpool3d = MaxUnPool3D
