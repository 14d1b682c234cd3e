"""What Paddle has in `paddle.nn.layer.common`.

Generated from layers.yaml and pirjax/compat/module_paths.yaml by `make generate`. Do not edit.
"""

from __future__ import annotations

from collections.abc import Sequence

from pirjax.frontend import Tensor, TensorLike
from pirjax.nn import functional as F
from pirjax.nn.base import Layer
from pirjax.nn.functional.windows import PerAxis
from pirjax.nn.layer.bases import FunctionLayer, PadLayer, synonym
from pirjax.nn.layer.dense import Bilinear, Embedding, Flatten, Identity, Linear
from pirjax.tensor.arguments import Ints
from pirjax.tensor.conventions import aliased
from pirjax.tensor.reshaping import unflatten

__all__ = [
    "AlphaDropout",
    "Bilinear",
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
    "CosineSimilarity",
    "Dropout",
    "Dropout2D",
    "Dropout3D",
    "Embedding",
    "FeatureAlphaDropout",
    "Flatten",
    "Fold",
    "Identity",
    "Layer",
    "Linear",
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
    "Unflatten",
    "Unfold",
    "Upsample",
    "UpsamplingBilinear2D",
    "UpsamplingBilinear2d",
    "UpsamplingNearest2D",
    "UpsamplingNearest2d",
    "ZeroPad1D",
    "ZeroPad1d",
    "ZeroPad2D",
    "ZeroPad2d",
    "ZeroPad3D",
    "ZeroPad3d",
]


class AlphaDropout(FunctionLayer):
    """Set elements to `selu`'s lower bound, then rescale to keep the mean and the variance.

    This is `nn.functional.alpha_dropout` as a layer.

    Args:
        p: The probability of dropping an element, from 0 to 1.
    """

    p: float
    name: str | None
    _p = synonym("p")
    _name = synonym("name")

    def __init__(self, p: float = 0.5, name: str | None = None) -> None:
        super().__init__(p=p, name=name)

    @aliased(input="x")
    def forward(self, input: TensorLike) -> Tensor:
        """Call `alpha_dropout` with the layer's settings.

        Args:
            input: A float tensor of any shape, usually a result of `selu`.
        """
        return F.alpha_dropout(input, p=self.p, name=self.name, training=self.training)

    def extra_repr(self) -> str:
        return self._describe("p", "name", name=None)


class Dropout(FunctionLayer):
    """Zero elements, or whole slices, at random.

    This is `nn.functional.dropout` as a layer.

    Args:
        p: The probability of dropping, from 0 to 1.
        inplace: Write the result into the input, and return that tensor.
        axis: The axes, counted from 0, along which the choice varies; it is shared along the
            others. With None, each element is chosen separately.
        mode: "upscale_in_train" divides by `1 - p` in training; "downscale_in_infer" multiplies by
            `1 - p` at inference.
    """

    p: float | Tensor
    inplace: bool
    axis: int | Sequence[int] | None
    mode: str
    name: str | None
    _p = synonym("p")
    _inplace = synonym("inplace")
    _axis = synonym("axis")
    _mode = synonym("mode")
    _name = synonym("name")

    def __init__(
        self,
        p: float | Tensor = 0.5,
        inplace: bool = False,
        axis: int | Sequence[int] | None = None,
        mode: str = "upscale_in_train",
        name: str | None = None,
    ) -> None:
        super().__init__(p=p, inplace=inplace, axis=axis, mode=mode, name=name)

    @aliased(input="x")
    def forward(self, input: TensorLike) -> Tensor:
        """Call `dropout` with the layer's settings.

        Args:
            input: A float tensor of any shape.
        """
        return F.dropout(
            input,
            p=self.p,
            inplace=self.inplace,
            axis=self.axis,
            mode=self.mode,
            name=self.name,
            training=self.training,
        )

    def extra_repr(self) -> str:
        return self._describe("p", "axis", "mode", "name", "inplace", name=None)


class Dropout2D(FunctionLayer):
    """Zero whole channels of each image.

    This is `nn.functional.dropout2d` as a layer.

    Args:
        p: The probability of dropping a channel. The others are divided by `1 - p`.
        data_format: "NCHW", or "NHWC" if the channels are last.
    """

    p: float
    data_format: str
    name: str | None
    _p = synonym("p")
    _data_format = synonym("data_format")
    _name = synonym("name")

    def __init__(self, p: float = 0.5, data_format: str = "NCHW", name: str | None = None) -> None:
        super().__init__(p=p, data_format=data_format, name=name)

    @aliased(input="x")
    def forward(self, input: TensorLike) -> Tensor:
        """Call `dropout2d` with the layer's settings.

        Args:
            input: Images, [batch, channels, height, width] by default.
        """
        return F.dropout2d(
            input,
            p=self.p,
            data_format=self.data_format,
            name=self.name,
            training=self.training,
        )

    def extra_repr(self) -> str:
        return self._describe("p", "data_format", "name", name=None)


class Dropout3D(FunctionLayer):
    """Zero whole channels of each volume.

    This is `nn.functional.dropout3d` as a layer.

    Args:
        p: The probability of dropping a channel. The others are divided by `1 - p`.
        data_format: "NCDHW", or "NDHWC" if the channels are last.
    """

    p: float
    data_format: str
    name: str | None
    _p = synonym("p")
    _data_format = synonym("data_format")
    _name = synonym("name")

    def __init__(self, p: float = 0.5, data_format: str = "NCDHW", name: str | None = None) -> None:
        super().__init__(p=p, data_format=data_format, name=name)

    @aliased(input="x")
    def forward(self, input: TensorLike) -> Tensor:
        """Call `dropout3d` with the layer's settings.

        Args:
            input: Volumes, [batch, channels, depth, height, width] by default.
        """
        return F.dropout3d(
            input,
            p=self.p,
            data_format=self.data_format,
            name=self.name,
            training=self.training,
        )

    def extra_repr(self) -> str:
        return self._describe("p", "data_format", "name", name=None)


class FeatureAlphaDropout(FunctionLayer):
    """`alpha_dropout` of whole channels, along axis 1.

    This is `nn.functional.feature_alpha_dropout` as a layer.

    Args:
        p: The probability of dropping a channel of a sample, from 0 to 1.
    """

    p: float
    name: str | None
    _p = synonym("p")
    _name = synonym("name")

    def __init__(self, p: float = 0.5, name: str | None = None) -> None:
        super().__init__(p=p, name=name)

    @aliased(input="x")
    def forward(self, input: TensorLike) -> Tensor:
        """Call `feature_alpha_dropout` with the layer's settings.

        Args:
            input: [batch, channels, ...].
        """
        return F.feature_alpha_dropout(input, p=self.p, name=self.name, training=self.training)

    def extra_repr(self) -> str:
        return self._describe("p", "name", name=None)


class Pad1D(PadLayer):
    """Pads the spatial axes of 1-D data.

    This is `nn.functional.pad` as a layer.

    Args:
        padding: The amounts before and after each spatial axis, last axis first, or one int for
            them all.
        mode: "constant" fills with `value`, "reflect" mirrors about the edge, "replicate" repeats
            the edge, and "circular" wraps around.
        value: What the constant mode fills with.
        data_format: "NCL", or the same with "C" last.
    """

    padding: Ints
    mode: str
    value: float | Tensor
    data_format: str | None
    name: str | None
    _padding = synonym("padding")
    _mode = synonym("mode")
    _value = synonym("value")
    _data_format = synonym("data_format")
    _name = synonym("name")

    def __init__(
        self,
        padding: Ints,
        mode: str = "constant",
        value: float | Tensor = 0.0,
        data_format: str | None = "NCL",
        name: str | None = None,
    ) -> None:
        super().__init__(
            padding=padding,
            mode=mode,
            value=value,
            data_format=data_format,
            name=name,
        )

    @aliased()
    def forward(self, x: TensorLike) -> Tensor:
        """Call `pad` with the layer's settings.

        Args:
            x: A tensor of any rank in the constant mode, and of rank 3 to 5 in the others.
        """
        return F.pad(
            x,
            pad=self.padding,
            mode=self.mode,
            value=self.value,
            data_format=self.data_format,
            name=self.name,
        )

    def extra_repr(self) -> str:
        return self._describe("padding", "mode", "value", "data_format", "name", name=None)


class Pad2D(PadLayer):
    """Pads the spatial axes of 2-D data.

    This is `nn.functional.pad` as a layer.

    Args:
        padding: The amounts before and after each spatial axis, last axis first, or one int for
            them all.
        mode: "constant" fills with `value`, "reflect" mirrors about the edge, "replicate" repeats
            the edge, and "circular" wraps around.
        value: What the constant mode fills with.
        data_format: "NCHW", or the same with "C" last.
    """

    padding: Ints
    mode: str
    value: float | Tensor
    data_format: str | None
    name: str | None
    _padding = synonym("padding")
    _mode = synonym("mode")
    _value = synonym("value")
    _data_format = synonym("data_format")
    _name = synonym("name")

    def __init__(
        self,
        padding: Ints,
        mode: str = "constant",
        value: float | Tensor = 0.0,
        data_format: str | None = "NCHW",
        name: str | None = None,
    ) -> None:
        super().__init__(
            padding=padding,
            mode=mode,
            value=value,
            data_format=data_format,
            name=name,
        )

    @aliased()
    def forward(self, x: TensorLike) -> Tensor:
        """Call `pad` with the layer's settings.

        Args:
            x: A tensor of any rank in the constant mode, and of rank 3 to 5 in the others.
        """
        return F.pad(
            x,
            pad=self.padding,
            mode=self.mode,
            value=self.value,
            data_format=self.data_format,
            name=self.name,
        )

    def extra_repr(self) -> str:
        return self._describe("padding", "mode", "value", "data_format", "name", name=None)


class Pad3D(PadLayer):
    """Pads the spatial axes of 3-D data.

    This is `nn.functional.pad` as a layer.

    Args:
        padding: The amounts before and after each spatial axis, last axis first, or one int for
            them all.
        mode: "constant" fills with `value`, "reflect" mirrors about the edge, "replicate" repeats
            the edge, and "circular" wraps around.
        value: What the constant mode fills with.
        data_format: "NCDHW", or the same with "C" last.
    """

    padding: Ints
    mode: str
    value: float | Tensor
    data_format: str | None
    name: str | None
    _padding = synonym("padding")
    _mode = synonym("mode")
    _value = synonym("value")
    _data_format = synonym("data_format")
    _name = synonym("name")

    def __init__(
        self,
        padding: Ints,
        mode: str = "constant",
        value: float | Tensor = 0.0,
        data_format: str | None = "NCDHW",
        name: str | None = None,
    ) -> None:
        super().__init__(
            padding=padding,
            mode=mode,
            value=value,
            data_format=data_format,
            name=name,
        )

    @aliased()
    def forward(self, x: TensorLike) -> Tensor:
        """Call `pad` with the layer's settings.

        Args:
            x: A tensor of any rank in the constant mode, and of rank 3 to 5 in the others.
        """
        return F.pad(
            x,
            pad=self.padding,
            mode=self.mode,
            value=self.value,
            data_format=self.data_format,
            name=self.name,
        )

    def extra_repr(self) -> str:
        return self._describe("padding", "mode", "value", "data_format", "name", name=None)


class ZeroPad1D(Pad1D):
    """Pads the spatial axes of 1-D data with zeros.

    Args:
        padding: The amounts before and after each spatial axis, last axis first, or one int for
            them all.
        data_format: "NCL", or the same with "C" last.
    """

    def __init__(
        self,
        padding: Ints,
        data_format: str | None = "NCL",
        name: str | None = None,
    ) -> None:
        super().__init__(padding=padding, data_format=data_format, name=name)


ZeroPad1d = ZeroPad1D


class ZeroPad2D(Pad2D):
    """Pads the spatial axes of 2-D data with zeros.

    Args:
        padding: The amounts before and after each spatial axis, last axis first, or one int for
            them all.
        data_format: "NCHW", or the same with "C" last.
    """

    def __init__(
        self,
        padding: Ints,
        data_format: str | None = "NCHW",
        name: str | None = None,
    ) -> None:
        super().__init__(padding=padding, data_format=data_format, name=name)


ZeroPad2d = ZeroPad2D


class ZeroPad3D(Pad3D):
    """Pads the spatial axes of 3-D data with zeros.

    Args:
        padding: The amounts before and after each spatial axis, last axis first, or one int for
            them all.
        data_format: "NCDHW", or the same with "C" last.
    """

    def __init__(
        self,
        padding: Ints,
        data_format: str | None = "NCDHW",
        name: str | None = None,
    ) -> None:
        super().__init__(padding=padding, data_format=data_format, name=name)


ZeroPad3d = ZeroPad3D


class ConstantPad1D(Pad1D):
    """Pads the spatial axes of 1-D data with one value.

    Args:
        padding: The amounts before and after each spatial axis, last axis first, or one int for
            them all.
        value: What the new elements hold.
        data_format: "NCL", or the same with "C" last.
    """

    def __init__(
        self,
        padding: Ints,
        value: float | Tensor,
        data_format: str | None = "NCL",
        name: str | None = None,
    ) -> None:
        super().__init__(padding=padding, value=value, data_format=data_format, name=name)


ConstantPad1d = ConstantPad1D


class ConstantPad2D(Pad2D):
    """Pads the spatial axes of 2-D data with one value.

    Args:
        padding: The amounts before and after each spatial axis, last axis first, or one int for
            them all.
        value: What the new elements hold.
        data_format: "NCHW", or the same with "C" last.
    """

    def __init__(
        self,
        padding: Ints,
        value: float | Tensor,
        data_format: str | None = "NCHW",
        name: str | None = None,
    ) -> None:
        super().__init__(padding=padding, value=value, data_format=data_format, name=name)


ConstantPad2d = ConstantPad2D


class ConstantPad3D(Pad3D):
    """Pads the spatial axes of 3-D data with one value.

    Args:
        padding: The amounts before and after each spatial axis, last axis first, or one int for
            them all.
        value: What the new elements hold.
        data_format: "NCDHW", or the same with "C" last.
    """

    def __init__(
        self,
        padding: Ints,
        value: float | Tensor,
        data_format: str | None = "NCDHW",
        name: str | None = None,
    ) -> None:
        super().__init__(padding=padding, value=value, data_format=data_format, name=name)


ConstantPad3d = ConstantPad3D


class ReflectionPad1D(Pad1D):
    """Pads the spatial axes of 1-D data with its mirror image, without repeating the edge.

    Args:
        padding: The amounts before and after each spatial axis, last axis first, or one int for
            them all.
        data_format: "NCL", or the same with "C" last.
    """

    def __init__(
        self,
        padding: Ints,
        data_format: str | None = "NCL",
        name: str | None = None,
    ) -> None:
        super().__init__(padding=padding, data_format=data_format, name=name, mode="reflect")


ReflectionPad1d = ReflectionPad1D


class ReflectionPad2D(Pad2D):
    """Pads the spatial axes of 2-D data with its mirror image, without repeating the edge.

    Args:
        padding: The amounts before and after each spatial axis, last axis first, or one int for
            them all.
        data_format: "NCHW", or the same with "C" last.
    """

    def __init__(
        self,
        padding: Ints,
        data_format: str | None = "NCHW",
        name: str | None = None,
    ) -> None:
        super().__init__(padding=padding, data_format=data_format, name=name, mode="reflect")


ReflectionPad2d = ReflectionPad2D


class ReflectionPad3D(Pad3D):
    """Pads the spatial axes of 3-D data with its mirror image, without repeating the edge.

    Args:
        padding: The amounts before and after each spatial axis, last axis first, or one int for
            them all.
        data_format: "NCDHW", or the same with "C" last.
    """

    def __init__(
        self,
        padding: Ints,
        data_format: str | None = "NCDHW",
        name: str | None = None,
    ) -> None:
        super().__init__(padding=padding, data_format=data_format, name=name, mode="reflect")


ReflectionPad3d = ReflectionPad3D


class ReplicationPad1D(Pad1D):
    """Pads the spatial axes of 1-D data with copies of the edge.

    Args:
        padding: The amounts before and after each spatial axis, last axis first, or one int for
            them all.
        data_format: "NCL", or the same with "C" last.
    """

    def __init__(
        self,
        padding: Ints,
        data_format: str | None = "NCL",
        name: str | None = None,
    ) -> None:
        super().__init__(padding=padding, data_format=data_format, name=name, mode="replicate")


ReplicationPad1d = ReplicationPad1D


class ReplicationPad2D(Pad2D):
    """Pads the spatial axes of 2-D data with copies of the edge.

    Args:
        padding: The amounts before and after each spatial axis, last axis first, or one int for
            them all.
        data_format: "NCHW", or the same with "C" last.
    """

    def __init__(
        self,
        padding: Ints,
        data_format: str | None = "NCHW",
        name: str | None = None,
    ) -> None:
        super().__init__(padding=padding, data_format=data_format, name=name, mode="replicate")


ReplicationPad2d = ReplicationPad2D


class ReplicationPad3D(Pad3D):
    """Pads the spatial axes of 3-D data with copies of the edge.

    Args:
        padding: The amounts before and after each spatial axis, last axis first, or one int for
            them all.
        data_format: "NCDHW", or the same with "C" last.
    """

    def __init__(
        self,
        padding: Ints,
        data_format: str | None = "NCDHW",
        name: str | None = None,
    ) -> None:
        super().__init__(padding=padding, data_format=data_format, name=name, mode="replicate")


ReplicationPad3d = ReplicationPad3D


class CircularPad1D(Pad1D):
    """Pads the spatial axes of 1-D data with the elements from the opposite end.

    Args:
        padding: The amounts before and after each spatial axis, last axis first, or one int for
            them all.
        data_format: "NCL", or the same with "C" last.
    """

    def __init__(
        self,
        padding: Ints,
        data_format: str | None = "NCL",
        name: str | None = None,
    ) -> None:
        super().__init__(padding=padding, data_format=data_format, name=name, mode="circular")


CircularPad1d = CircularPad1D


class CircularPad2D(Pad2D):
    """Pads the spatial axes of 2-D data with the elements from the opposite end.

    Args:
        padding: The amounts before and after each spatial axis, last axis first, or one int for
            them all.
        data_format: "NCHW", or the same with "C" last.
    """

    def __init__(
        self,
        padding: Ints,
        data_format: str | None = "NCHW",
        name: str | None = None,
    ) -> None:
        super().__init__(padding=padding, data_format=data_format, name=name, mode="circular")


CircularPad2d = CircularPad2D


class CircularPad3D(Pad3D):
    """Pads the spatial axes of 3-D data with the elements from the opposite end.

    Args:
        padding: The amounts before and after each spatial axis, last axis first, or one int for
            them all.
        data_format: "NCDHW", or the same with "C" last.
    """

    def __init__(
        self,
        padding: Ints,
        data_format: str | None = "NCDHW",
        name: str | None = None,
    ) -> None:
        super().__init__(padding=padding, data_format=data_format, name=name, mode="circular")


CircularPad3d = CircularPad3D


class Upsample(FunctionLayer):
    """Resize signals, images or volumes to `size`, or by `scale_factor`.

    This is `nn.functional.interpolate` as a layer.

    Args:
        size: The result's spatial sizes, or one int for all. Give either this or `scale_factor`.
        scale_factor: Multiplies the spatial sizes, which are rounded down: one number, or one for
            each axis.
        mode: "nearest"; "linear" for signals; "bilinear" or "bicubic" for images; "trilinear" for
            volumes; or "area", which averages bins and needs `size`.
        align_corners: Make the first and last samples of the input and the result coincide. It does
            not apply to "nearest".
        align_mode: In the linear modes without `align_corners`, 0 samples at pixel centres, and 1
            at `index / scale`.
        data_format: "NCW", "NCHW" or "NCDHW", or "NWC", "NHWC" or "NDHWC" if the channels are last.
            None means that they are axis 1.
        recompute_scale_factor: Space the samples by the ratio of the rounded sizes, not by
            `scale_factor`.
    """

    size: Ints | None
    scale_factor: Sequence[TensorLike] | TensorLike | None
    mode: str
    align_corners: bool
    align_mode: int
    data_format: str | None
    recompute_scale_factor: bool | None
    name: str | None
    _size = synonym("size")
    _scale_factor = synonym("scale_factor")
    _mode = synonym("mode")
    _align_corners = synonym("align_corners")
    _align_mode = synonym("align_mode")
    _data_format = synonym("data_format")
    _recompute_scale_factor = synonym("recompute_scale_factor")
    _name = synonym("name")

    def __init__(
        self,
        size: Ints | None = None,
        scale_factor: Sequence[TensorLike] | TensorLike | None = None,
        mode: str = "nearest",
        align_corners: bool = False,
        align_mode: int = 0,
        data_format: str | None = None,
        recompute_scale_factor: bool | None = None,
        name: str | None = None,
    ) -> None:
        super().__init__(
            size=size,
            scale_factor=scale_factor,
            mode=mode,
            align_corners=align_corners,
            align_mode=align_mode,
            data_format=data_format,
            recompute_scale_factor=recompute_scale_factor,
            name=name,
        )

    @aliased()
    def forward(self, x: TensorLike) -> Tensor:
        """Call `interpolate` with the layer's settings.

        Args:
            x: [batch, channels, *spatial] by default, with 1 to 3 spatial axes.
        """
        return F.interpolate(
            x,
            size=self.size,
            scale_factor=self.scale_factor,
            mode=self.mode,
            align_corners=self.align_corners,
            align_mode=self.align_mode,
            data_format=self.data_format,
            recompute_scale_factor=self.recompute_scale_factor,
            name=self.name,
        )

    def extra_repr(self) -> str:
        return self._describe(
            "size",
            "scale_factor",
            "mode",
            "align_corners",
            "align_mode",
            "data_format",
            "name",
            size=None,
            scale_factor=None,
            name=None,
        )


class UpsamplingNearest2D(Upsample):
    """Resizes images by taking the nearest pixel.

    Args:
        size: The result's spatial sizes, or one int for all. Give either this or `scale_factor`.
        scale_factor: Multiplies the spatial sizes, which are rounded down: one number, or one for
            each axis.
        data_format: "NCHW" or "NHWC".
    """

    def __init__(
        self,
        size: Ints | None = None,
        scale_factor: Sequence[TensorLike] | TensorLike | None = None,
        data_format: str | None = "NCHW",
        name: str | None = None,
    ) -> None:
        super().__init__(size=size, scale_factor=scale_factor, data_format=data_format, name=name)

    def extra_repr(self) -> str:
        return self._describe(
            "size",
            "scale_factor",
            "data_format",
            "name",
            size=None,
            scale_factor=None,
            name=None,
        )


UpsamplingNearest2d = UpsamplingNearest2D


class UpsamplingBilinear2D(Upsample):
    """Resizes images bilinearly, with their corners aligned.

    Args:
        size: The result's spatial sizes, or one int for all. Give either this or `scale_factor`.
        scale_factor: Multiplies the spatial sizes, which are rounded down: one number, or one for
            each axis.
        data_format: "NCHW" or "NHWC".
    """

    def __init__(
        self,
        size: Ints | None = None,
        scale_factor: Sequence[TensorLike] | TensorLike | None = None,
        data_format: str | None = "NCHW",
        name: str | None = None,
    ) -> None:
        super().__init__(
            size=size,
            scale_factor=scale_factor,
            data_format=data_format,
            name=name,
            mode="bilinear",
            align_corners=True,
        )

    def extra_repr(self) -> str:
        return self._describe(
            "size",
            "scale_factor",
            "data_format",
            "name",
            size=None,
            scale_factor=None,
            name=None,
        )


UpsamplingBilinear2d = UpsamplingBilinear2D


class Unfold(FunctionLayer):
    """Copy each window of an image into a column.

    This is `nn.functional.unfold` as a layer.

    Args:
        kernel_sizes: The window's height and width, or one int for both.
        dilations: The steps between a window's elements, down and across, or one int for both.
        paddings: The margin around the image: one int; [vertical, horizontal]; or [top, left,
            bottom, right].
        strides: The steps between windows, down and across, or one int for both.
    """

    kernel_sizes: PerAxis
    dilations: PerAxis
    paddings: PerAxis
    strides: PerAxis
    name: str | None
    _kernel_sizes = synonym("kernel_sizes")
    _dilations = synonym("dilations")
    _paddings = synonym("paddings")
    _strides = synonym("strides")
    _name = synonym("name")
    kernel_size = synonym("kernel_sizes")
    dilation = synonym("dilations")
    padding = synonym("paddings")
    stride = synonym("strides")

    @aliased(kernel_sizes="kernel_size", dilations="dilation", paddings="padding", strides="stride")
    def __init__(
        self,
        kernel_sizes: PerAxis,
        dilations: PerAxis = 1,
        paddings: PerAxis = 0,
        strides: PerAxis = 1,
        name: str | None = None,
    ) -> None:
        super().__init__(
            kernel_sizes=kernel_sizes,
            dilations=dilations,
            paddings=paddings,
            strides=strides,
            name=name,
        )

    @aliased(input="x")
    def forward(self, input: TensorLike) -> Tensor:
        """Call `unfold` with the layer's settings.

        Args:
            input: Images, [batch, channels, height, width].
        """
        return F.unfold(
            input,
            kernel_sizes=self.kernel_sizes,
            dilations=self.dilations,
            paddings=self.paddings,
            strides=self.strides,
            name=self.name,
        )

    def extra_repr(self) -> str:
        return self._describe("kernel_size", "dilation", "padding", "stride", "name", name=None)


class Fold(FunctionLayer):
    """Add each column into its window of an image: the adjoint of `unfold`.

    This is `nn.functional.fold` as a layer.

    Args:
        output_sizes: The image's height and width, or one int for both.
        kernel_sizes: The window's height and width, or one int for both.
        dilations: The steps between a window's elements, down and across, or one int for both.
        paddings: The margin around the image: one int; [vertical, horizontal]; or [top, left,
            bottom, right].
        strides: The steps between windows, down and across, or one int for both.
    """

    output_sizes: PerAxis
    kernel_sizes: PerAxis
    dilations: PerAxis
    paddings: PerAxis
    strides: PerAxis
    name: str | None
    _output_sizes = synonym("output_sizes")
    _kernel_sizes = synonym("kernel_sizes")
    _dilations = synonym("dilations")
    _paddings = synonym("paddings")
    _strides = synonym("strides")
    _name = synonym("name")
    output_size = synonym("output_sizes")
    kernel_size = synonym("kernel_sizes")
    dilation = synonym("dilations")
    padding = synonym("paddings")
    stride = synonym("strides")

    @aliased(
        output_sizes="output_size",
        kernel_sizes="kernel_size",
        dilations="dilation",
        paddings="padding",
        strides="stride",
    )
    def __init__(
        self,
        output_sizes: PerAxis,
        kernel_sizes: PerAxis,
        dilations: PerAxis = 1,
        paddings: PerAxis = 0,
        strides: PerAxis = 1,
        name: str | None = None,
    ) -> None:
        super().__init__(
            output_sizes=output_sizes,
            kernel_sizes=kernel_sizes,
            dilations=dilations,
            paddings=paddings,
            strides=strides,
            name=name,
        )

    @aliased(input="x")
    def forward(self, input: TensorLike) -> Tensor:
        """Call `fold` with the layer's settings.

        Args:
            input: Columns, [batch, channels * kernel_height * kernel_width, windows].
        """
        return F.fold(
            input,
            output_sizes=self.output_sizes,
            kernel_sizes=self.kernel_sizes,
            dilations=self.dilations,
            paddings=self.paddings,
            strides=self.strides,
            name=self.name,
        )

    def extra_repr(self) -> str:
        return self._describe("kernel_size", "dilation", "padding", "stride", "name", name=None)


class CosineSimilarity(FunctionLayer):
    """The cosine of the angle between vectors along an axis.

    This is `nn.functional.cosine_similarity` as a layer.

    Args:
        axis: The axis of features, which the result lacks.
        eps: The least value used for the product of the two norms.
    """

    axis: int
    eps: float
    _axis = synonym("axis")
    _eps = synonym("eps")
    dim = synonym("axis")

    @aliased(axis="dim")
    def __init__(self, axis: int = 1, eps: float = 1e-08) -> None:
        super().__init__(axis=axis, eps=eps)

    @aliased()
    def forward(self, x1: TensorLike, x2: TensorLike) -> Tensor:
        """Call `cosine_similarity` with the layer's settings.

        Args:
            x1: A float tensor that holds vectors along `axis`.
            x2: A tensor that broadcasts with x1.
        """
        return F.cosine_similarity(x1, x2, axis=self.axis, eps=self.eps)

    def extra_repr(self) -> str:
        return self._describe("axis", "eps")


class Unflatten(FunctionLayer):
    """A view of x with one axis split into several.

    This is `tensor.unflatten` as a layer.

    Args:
        axis: The axis to split.
        shape: The new sizes, whose product is that axis's size. One may be -1, for what is left.
    """

    axis: int
    shape: Ints
    name: str | None
    _axis = synonym("axis")
    _shape = synonym("shape")
    _name = synonym("name")

    def __init__(self, axis: int, shape: Ints, name: str | None = None) -> None:
        super().__init__(axis=axis, shape=shape, name=name)

    @aliased(input="x")
    def forward(self, input: TensorLike) -> Tensor:
        """Call `unflatten` with the layer's settings.

        Args:
            input: A tensor of rank 1 or more.
        """
        return unflatten(input, axis=self.axis, shape=self.shape, name=self.name)

    def extra_repr(self) -> str:
        return self._describe("axis", "shape", "name", name=None)
