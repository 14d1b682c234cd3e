"""What Paddle has in `paddle.nn.layer.vision`.

Generated from layers.yaml and pirjax/compat/module_paths.yaml by `make generate`. Do not edit.
"""

from __future__ import annotations

from pirjax.frontend import Tensor, TensorLike
from pirjax.nn import functional as F
from pirjax.nn.layer.bases import FunctionLayer, synonym
from pirjax.tensor.conventions import aliased

__all__ = [
    "ChannelShuffle",
    "PixelShuffle",
    "PixelUnshuffle",
]


class ChannelShuffle(FunctionLayer):
    """Interleave the channels of equal groups.

    This is `nn.functional.channel_shuffle` as a layer.

    Args:
        groups: How many equal groups the channels form. It must divide their number.
        data_format: Either "NCHW" for [batch, channels, height, width], or "NHWC" for channels
            last.
    """

    groups: int
    data_format: str
    name: str | None
    _groups = synonym("groups")
    _data_format = synonym("data_format")
    _name = synonym("name")

    def __init__(self, groups: int, data_format: str = "NCHW", name: str | None = None) -> None:
        super().__init__(groups=groups, data_format=data_format, name=name)

    @aliased()
    def forward(self, x: TensorLike) -> Tensor:
        """Call `channel_shuffle` with the layer's settings.

        Args:
            x: Images of rank 4.
        """
        return F.channel_shuffle(
            x,
            groups=self.groups,
            data_format=self.data_format,
            name=self.name,
        )

    def extra_repr(self) -> str:
        return self._describe("groups", "data_format", "name", data_format="NCHW", name=None)


class PixelShuffle(FunctionLayer):
    """Spread runs of channels out into square blocks of pixels.

    This is `nn.functional.pixel_shuffle` as a layer.

    Args:
        upscale_factor: How many times larger the height and the width become.
        data_format: Either "NCHW" for [batch, channels, height, width], or "NHWC" for channels
            last.
    """

    upscale_factor: int
    data_format: str
    name: str | None
    _upscale_factor = synonym("upscale_factor")
    _data_format = synonym("data_format")
    _name = synonym("name")

    def __init__(
        self,
        upscale_factor: int,
        data_format: str = "NCHW",
        name: str | None = None,
    ) -> None:
        super().__init__(upscale_factor=upscale_factor, data_format=data_format, name=name)

    @aliased()
    def forward(self, x: TensorLike) -> Tensor:
        """Call `pixel_shuffle` with the layer's settings.

        Args:
            x: Images of rank 4, whose number of channels is a multiple of the factor squared.
        """
        return F.pixel_shuffle(
            x,
            upscale_factor=self.upscale_factor,
            data_format=self.data_format,
            name=self.name,
        )

    def extra_repr(self) -> str:
        return self._describe(
            "upscale_factor",
            "data_format",
            "name",
            data_format="NCHW",
            name=None,
        )


class PixelUnshuffle(FunctionLayer):
    """Gather square blocks of pixels into runs of channels.

    This is `nn.functional.pixel_unshuffle` as a layer.

    Args:
        downscale_factor: How many times smaller the height and the width become.
        data_format: Either "NCHW" for [batch, channels, height, width], or "NHWC" for channels
            last.
    """

    downscale_factor: int
    data_format: str
    name: str | None
    _downscale_factor = synonym("downscale_factor")
    _data_format = synonym("data_format")
    _name = synonym("name")

    def __init__(
        self,
        downscale_factor: int,
        data_format: str = "NCHW",
        name: str | None = None,
    ) -> None:
        super().__init__(downscale_factor=downscale_factor, data_format=data_format, name=name)

    @aliased()
    def forward(self, x: TensorLike) -> Tensor:
        """Call `pixel_unshuffle` with the layer's settings.

        Args:
            x: Images of rank 4, whose height and width are multiples of the factor.
        """
        return F.pixel_unshuffle(
            x,
            downscale_factor=self.downscale_factor,
            data_format=self.data_format,
            name=self.name,
        )

    def extra_repr(self) -> str:
        return self._describe(
            "downscale_factor",
            "data_format",
            "name",
            data_format="NCHW",
            name=None,
        )
