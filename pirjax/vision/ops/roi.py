"""Pooling the features of regions of interest."""

from __future__ import annotations

from collections.abc import Sequence

from pirjax import _C_ops
from pirjax.frontend import Tensor, TensorLike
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
    """Average bilinear samples of `x` [N, C, H, W] over a grid of bins in each box.

    `boxes` is [R, 4] as x1, y1, x2, y2, which `spatial_scale` takes to the map's pixels. The first
    `boxes_num[0]` boxes belong to image 0, and so on. Each bin takes `sampling_ratio` samples along
    each axis or, if that is not positive, as many as it is wide. `aligned` puts pixel centres at
    half-integer coordinates. The result is [R, C, *output_size]; only `x` has a gradient.
    """
    height, width = repeated(output_size, 2, "output_size")
    return _C_ops.roi_align(
        x, boxes, boxes_num, height, width, spatial_scale, sampling_ratio, aligned
    )


def roi_pool(
    x: TensorLike,
    boxes: TensorLike,
    boxes_num: TensorLike | None,
    output_size: int | Sequence[int],
    spatial_scale: float = 1.0,
    name: str | None = None,
) -> Tensor:
    """Take the maximum of `x` over a grid of bins in each box, rounded to whole pixels.

    The arguments are those of `roi_align`. A bin outside the map gives 0.
    """
    height, width = repeated(output_size, 2, "output_size")
    return _C_ops.roi_pool(x, boxes, boxes_num, height, width, spatial_scale)


def psroi_pool(
    x: TensorLike,
    boxes: TensorLike,
    boxes_num: TensorLike | None,
    output_size: int | Sequence[int],
    spatial_scale: float = 1.0,
    name: str | None = None,
) -> Tensor:
    """Average `x` over a grid of bins in each box, each bin reading channels of its own."""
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
    """`roi_align` with adaptive sampling, as a layer."""

    def forward(
        self, x: TensorLike, boxes: TensorLike, boxes_num: TensorLike, aligned: bool = True
    ) -> Tensor:
        return roi_align(
            x, boxes, boxes_num, self._output_size, self._spatial_scale, aligned=aligned
        )


class RoIPool(_RoILayer):
    """`roi_pool` as a layer."""

    def forward(self, x: TensorLike, boxes: TensorLike, boxes_num: TensorLike) -> Tensor:
        return roi_pool(x, boxes, boxes_num, self._output_size, self._spatial_scale)


class PSRoIPool(Layer):
    """`psroi_pool` as a layer."""

    def __init__(self, output_size: int | Sequence[int], spatial_scale: float = 1.0) -> None:
        super().__init__()
        self.output_size, self.spatial_scale = output_size, spatial_scale

    def forward(self, x: TensorLike, boxes: TensorLike, boxes_num: TensorLike) -> Tensor:
        return psroi_pool(x, boxes, boxes_num, self.output_size, self.spatial_scale)
