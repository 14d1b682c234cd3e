"""The geometry of sliding windows over images, shared by convolution, pooling and resizing."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from pirjax.errors import ArgumentError
from pirjax.ops.families.common import ceil_divide, require_positive, require_rank
from pirjax.symbolic import Dim, Shape, Solver, TensorMeta, format_shape


class Layout(NamedTuple):
    """Which axes of a batch of images hold the channels, and which the height and width."""

    channels: int
    spatial: tuple[int, int]

    @staticmethod
    def of(data_format: str) -> Layout:
        return Layout(3, (1, 2)) if data_format == "NHWC" else Layout(1, (2, 3))

    def take_apart(self, x: TensorMeta) -> tuple[Dim, Dim, Shape]:
        require_rank(x, "the input", 4)
        return x.shape[0], x.shape[self.channels], self.sizes(x.shape)

    def sizes(self, shape: Sequence[Any]) -> tuple[Any, ...]:
        return tuple(shape[axis] for axis in self.spatial)

    def arrange(self, batch: Any, channels: Any, spatial: Sequence[Any]) -> tuple[Any, ...]:
        return (batch, channels, *spatial) if self.channels == 1 else (batch, *spatial, channels)


class Window(NamedTuple):
    """A window along one axis."""

    size: Dim
    stride: int
    dilation: int
    padding: tuple[Any, Any]

    @property
    def extent(self) -> Dim:
        return (self.size - 1) * self.dilation + 1

    def slack(self, input_size: Dim) -> Dim:
        """How far the window can slide over the padded input."""
        return input_size + self.padding[0] + self.padding[1] - self.extent  # type: ignore[no-any-return]

    def require_fit(self, dims: Solver, input_size: Dim) -> None:
        message = "the padded input has size {}, but the window needs {}"
        dims.at_least(self.slack(input_size) + self.extent, self.extent, message)


def windows(
    dims: Solver,
    input_sizes: Shape,
    kernel: Shape,
    *,
    strides: Sequence[int],
    paddings: Sequence[int],
    padding_algorithm: str,
    dilations: Sequence[int] = (1, 1),
    **_: Any,
) -> list[Window]:
    require_positive("strides", strides, 2)
    require_positive("dilations", dilations, 2)
    if len(paddings) not in (2, 4) or min(paddings) < 0:
        raise ArgumentError(f"paddings must be 2 or 4 sizes, not {format_shape(paddings)}")
    pairs: list[tuple[Dim, Dim]] = list(
        zip(paddings, paddings) if len(paddings) == 2 else zip(paddings[::2], paddings[1::2])
    )
    if padding_algorithm == "VALID":
        pairs = [(0, 0), (0, 0)]
    elif padding_algorithm == "SAME":
        dilations = (1, 1)  # Paddle resets them.
        totals = [
            dims.max((ceil_divide(size, stride) - 1) * stride + k - size, 0)
            for size, k, stride in zip(input_sizes, kernel, strides)
        ]
        pairs = [(total // 2, total - total // 2) for total in totals]
    return list(map(Window, kernel, strides, dilations, pairs))
