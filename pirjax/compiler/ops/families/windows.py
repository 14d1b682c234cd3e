"""The geometry of sliding windows over images, shared by convolution, pooling and resizing."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import jax.numpy as jnp
from jax import Array

from pirjax.compiler.ops.families.checks import require_length, require_positive, require_rank
from pirjax.compiler.ops.families.common import ceil_divide
from pirjax.compiler.ops.infer import require_addressable
from pirjax.compiler.symbolic import Dim, Shape, Solver, TensorMeta, format_shape
from pirjax.errors import ArgumentError


class Layout(NamedTuple):
    """Which axis of a batch of signals, images or volumes holds the channels, and which space."""

    channels: int
    spatial: tuple[int, ...]

    @staticmethod
    def of(data_format: str, rank: int = 4) -> Layout:
        """Paddle writes NCHW and NHWC for other ranks too, so only the channels' place counts."""
        if data_format.endswith("C"):
            return Layout(rank - 1, tuple(range(1, rank - 1)))
        return Layout(1, tuple(range(2, rank)))

    @property
    def rank(self) -> int:
        return len(self.spatial) + 2

    def take_apart(self, x: TensorMeta) -> tuple[Dim, Dim, Shape]:
        require_rank(x, "the input", self.rank)
        return x.shape[0], x.shape[self.channels], self.sizes(x.shape)

    def per_channel(self, values: Array) -> Array:
        """One value for each channel, shaped to broadcast against the batch."""
        return values.reshape(self.arrange(1, values.size, [1] * len(self.spatial)))

    def to_channels_first(self, x: Array) -> Array:
        return jnp.moveaxis(x, self.channels, 1)

    def from_channels_first(self, x: Array) -> Array:
        return jnp.moveaxis(x, 1, self.channels)

    def to_channels_last(self, x: Array) -> Array:
        return jnp.moveaxis(x, self.channels, -1)

    def from_channels_last(self, x: Array) -> Array:
        return jnp.moveaxis(x, -1, self.channels)

    def sizes(self, shape: Sequence[Any]) -> tuple[Any, ...]:
        return tuple(shape[axis] for axis in self.spatial)

    def arrange(self, batch: Any, channels: Any, spatial: Sequence[Any]) -> tuple[Any, ...]:
        return (batch, channels, *spatial) if self.channels == 1 else (batch, *spatial, channels)


def require_elements(dims: Solver, count: Dim, **weights: TensorMeta | None) -> None:
    for name, tensor in weights.items():
        if tensor is not None:
            dims.equal(tensor.size, count, f"{name} has {{}} elements, but x needs {{}}")


def group_size(dims: Solver, channels: Dim, groups: int) -> Dim:
    """The number of channels in each of `groups` equal groups."""
    require_positive("groups", [groups])
    return dims.divide(channels, groups, "{} channels cannot form {} equal groups")


def require_space(dims: Solver, sizes: Sequence[Dim]) -> None:
    for size in sizes:
        dims.at_least(size, 1, "a height or width is {}, but must be {} or more")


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

    def places(self, dims: Solver, input_size: Dim, ceil_mode: bool = False) -> Dim:
        """How many places the window takes. In `ceil_mode` the last may overhang the padding."""
        overhang = self.stride - 1 if ceil_mode else 0
        slack = self.slack(input_size) + overhang
        if isinstance(slack, int) and -self.stride < slack < 0 and input_size != 0:
            return 1  # Paddle rounds toward zero, so a window may be larger than a small input.
        needed = self.extent - overhang
        dims.at_least(
            slack + needed, needed, "the padded input has size {}, but the window needs {}"
        )
        return slack // self.stride + 1

    def reaching(self, dims: Solver, input_size: Dim, count: Dim) -> Window:
        """This window, with any further padding that the last of `count` places needs."""
        overhang = dims.max((count - 1) * self.stride - self.slack(input_size), 0)
        return self._replace(padding=(self.padding[0], self.padding[1] + overhang))

    def positions(self, count: Any) -> Array:
        """For each of `count` windows, a row of the positions that it reads, inside or not."""
        starts = jnp.arange(count)[:, None] * self.stride - self.padding[0]
        return jnp.asarray(starts + jnp.arange(self.size) * self.dilation)


def windows(
    dims: Solver,
    input_sizes: Shape,
    kernel: Shape,
    *,
    strides: Sequence[int],
    paddings: Sequence[int],
    padding_algorithm: str = "EXPLICIT",
    dilations: Sequence[int] | None = None,
    **_: Any,
) -> list[Window]:
    count = len(input_sizes)
    dilations = (1,) * count if dilations is None else dilations
    require_positive("strides", strides, count)
    require_positive("dilations", dilations, count)
    require_length("paddings", paddings, count, 2 * count)
    if min(paddings) < 0:
        raise ArgumentError(f"paddings must not be negative, not {format_shape(paddings)}")
    pairs: list[tuple[Dim, Dim]] = list(
        zip(paddings, paddings) if len(paddings) == count else zip(paddings[::2], paddings[1::2])
    )
    if padding_algorithm == "VALID":
        pairs = [(0, 0)] * count
    elif padding_algorithm == "SAME":
        dilations = (1,) * count  # Paddle resets them.
        totals = [
            dims.max((ceil_divide(size, stride) - 1) * stride + k - size, 0)
            for size, k, stride in zip(input_sizes, kernel, strides)
        ]
        pairs = [(total // 2, total - total // 2) for total in totals]
    require_addressable([size + sum(pair) for size, pair in zip(input_sizes, pairs)])
    return list(map(Window, kernel, strides, dilations, pairs))
