"""Pooling the features of regions of interest."""

from __future__ import annotations

from collections.abc import Sequence

from pirjax import _C_ops
from pirjax.frontend import Tensor, TensorLike, args_from
from pirjax.nn import Layer
from pirjax.nn.functional.windows import Space
from pirjax.tensor.arguments import repeated

__all__ = ["PSRoIPool", "RoIAlign", "RoIPool", "psroi_pool", "roi_align", "roi_pool"]


def roi_align(
    x: TensorLike,
    boxes: TensorLike,
    boxes_num: TensorLike | None,
    output_size: int | Sequence[int],
    spatial_scale: float = 1.0,
    sampling_ratio: int = -1,
    aligned: bool = True,
    name: str | None = None,
) -> Tensor:
    """Pool a fixed-size patch from each box, by averaging bilinear samples over a grid of bins.

    Args:
        x: Feature maps, [batch, channels, height, width]. Only they get a gradient.
        boxes: [count, 4], as x1, y1, x2, y2 in the image's pixels, ordered by image.
        boxes_num: How many of the boxes belong to each image, [batch].
        output_size: The patch's height and width, or one int for both.
        spatial_scale: The feature map's size over the image's.
        sampling_ratio: Samples along each side of a bin. With -1, about one for each pixel.
        aligned: Shift boxes by half a pixel, so that pixel centres lie at +0.5.

    Returns:
        [count, channels, *output_size].
    """
    height, width = repeated(output_size, 2, "output_size")
    return _C_ops.roi_align(
        x, boxes, boxes_num, height, width, spatial_scale, sampling_ratio, aligned
    )


@args_from(roi_align)
def roi_pool(
    x: TensorLike,
    boxes: TensorLike,
    boxes_num: TensorLike | None,
    output_size: int | Sequence[int],
    spatial_scale: float = 1.0,
    name: str | None = None,
) -> Tensor:
    """Take the maximum over a grid of bins in each box, rounded to whole pixels.

    Returns:
        [count, channels, *output_size]. A bin outside the map gives 0.
    """
    height, width = repeated(output_size, 2, "output_size")
    return _C_ops.roi_pool(x, boxes, boxes_num, height, width, spatial_scale)


@args_from(roi_align)
def psroi_pool(
    x: TensorLike,
    boxes: TensorLike,
    boxes_num: TensorLike | None,
    output_size: int | Sequence[int],
    spatial_scale: float = 1.0,
    name: str | None = None,
) -> Tensor:
    """Average `x` over a grid of bins in each box, each bin reading channels of its own.

    Args:
        x: Feature maps, [batch, out_channels * bins, height, width], where bins is the patch's
            area.

    Returns:
        [count, out_channels, *output_size].
    """
    height, width = repeated(output_size, 2, "output_size")
    channels = Space(2).channels(x) // max(height * width, 1)
    return _C_ops.psroi_pool(x, boxes, boxes_num, height, width, channels, spatial_scale)


class _RoILayer(Layer):
    def __init__(self, output_size: int | Sequence[int], spatial_scale: float = 1.0) -> None:
        super().__init__()
        self._output_size = output_size
        self._spatial_scale = spatial_scale

    def extra_repr(self) -> str:
        return f"output_size={self._output_size}, spatial_scale={self._spatial_scale}"


class RoIAlign(_RoILayer):
    """`roi_align` with adaptive sampling, as a layer.

    Args:
        output_size: The patch's height and width, or one int for both.
        spatial_scale: The feature map's size over the image's.
    """

    def forward(
        self, x: TensorLike, boxes: TensorLike, boxes_num: TensorLike, aligned: bool = True
    ) -> Tensor:
        return roi_align(
            x, boxes, boxes_num, self._output_size, self._spatial_scale, aligned=aligned
        )


class RoIPool(_RoILayer):
    """`roi_pool` as a layer.

    Args:
        output_size: The patch's height and width, or one int for both.
        spatial_scale: The feature map's size over the image's.
    """

    def forward(self, x: TensorLike, boxes: TensorLike, boxes_num: TensorLike) -> Tensor:
        return roi_pool(x, boxes, boxes_num, self._output_size, self._spatial_scale)


class PSRoIPool(Layer):
    """`psroi_pool` as a layer.

    Args:
        output_size: The patch's height and width, or one int for both.
        spatial_scale: The feature map's size over the image's.
    """

    def __init__(self, output_size: int | Sequence[int], spatial_scale: float = 1.0) -> None:
        super().__init__()
        self.output_size, self.spatial_scale = output_size, spatial_scale

    def forward(self, x: TensorLike, boxes: TensorLike, boxes_num: TensorLike) -> Tensor:
        return psroi_pool(x, boxes, boxes_num, self.output_size, self.spatial_scale)
