"""Adaptive and fractional pooling, which divide the input into a given number of bins."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, TypeAlias

from pirjax.errors import ArgumentError
from pirjax.frontend import Tensor, TensorLike, bind
from pirjax.nn.functional.window_pooling import Maxima, pool, pool_with_mask
from pirjax.nn.functional.windows import PerAxis, Space, per_axis
from pirjax.tensor.conventions import aliased

__all__ = [
    "adaptive_avg_pool1d",
    "adaptive_avg_pool2d",
    "adaptive_avg_pool3d",
    "adaptive_max_pool1d",
    "adaptive_max_pool2d",
    "adaptive_max_pool3d",
    "fractional_max_pool2d",
    "fractional_max_pool3d",
]

Bins: TypeAlias = "Sequence[TensorLike | None] | TensorLike"
"""The output's size along all spatial axes, or along each. None keeps the input's."""

indices_for_mask = aliased(return_mask="return_indices")


def _counts(space: Space, x: TensorLike, output_size: Bins) -> list[Any]:
    given = per_axis(output_size, space.rank, "output_size")
    return [size if count is None else count for count, size in zip(given, space.sizes(x))]


def average_bins(space: Space, x: TensorLike, output_size: Bins) -> Tensor:
    """Adaptive averaging for any rank and format."""
    window = _counts(space, x, output_size), 1, 0, False
    return pool(space, x, window, pooling_type="avg", adaptive=True)


def _max(space: Space, x: TensorLike, output_size: Bins, return_mask: bool) -> Maxima:
    found = pool_with_mask(space, x, (_counts(space, x, output_size), 1, 0, False), adaptive=True)
    return found if return_mask else found[0]


def _fractional(
    space: Space,
    x: TensorLike,
    output_size: Bins,
    kernel_size: PerAxis | None,
    random_u: float | None,
    return_mask: bool,
) -> Maxima:
    if random_u is not None and not 0 < random_u < 1:
        raise ArgumentError(f"random_u must lie between 0 and 1, not {random_u}")
    out, mask = bind(
        f"pd_op.fractional_max_pool{space.rank}d",
        x,
        output_size=_counts(space, x, output_size),
        kernel_size=space.numbers(0 if kernel_size is None else kernel_size, "kernel_size"),
        random_u=random_u or 0.0,
        return_mask=return_mask,
    )
    return (out, mask) if return_mask else out


@aliased()
def adaptive_avg_pool1d(x: TensorLike, output_size: Bins, name: str | None = None) -> Tensor:
    """The average of each bin of a signal.

    Args:
        x: Signals, [batch, channels, length].
        output_size: The number of bins along the length.
    """
    return average_bins(Space(1), x, output_size)


@aliased()
def adaptive_avg_pool2d(
    x: TensorLike, output_size: Bins, data_format: str = "NCHW", name: str | None = None
) -> Tensor:
    """The average of each bin of an image.

    Args:
        x: Images, [batch, channels, height, width] by default.
        output_size: The result's height and width, or one int for both. A None keeps the input's
            size.
        data_format: "NCHW", or "NHWC" if the channels are last.
    """
    return average_bins(Space(2, data_format), x, output_size)


@aliased()
def adaptive_avg_pool3d(
    x: TensorLike, output_size: Bins, data_format: str = "NCDHW", name: str | None = None
) -> Tensor:
    """The average of each bin of a volume.

    Args:
        x: Volumes, [batch, channels, depth, height, width] by default.
        output_size: The result's depth, height and width, or one int for all. A None keeps the
            input's size.
        data_format: "NCDHW", or "NDHWC" if the channels are last.
    """
    return average_bins(Space(3, data_format), x, output_size)


@indices_for_mask
def adaptive_max_pool1d(
    x: TensorLike, output_size: Bins, return_mask: bool = False, name: str | None = None
) -> Maxima:
    """The maximum of each bin of a signal.

    Args:
        x: Signals, [batch, channels, length].
        output_size: The number of bins along the length.
        return_mask: Also return the index of each maximum within its flattened channel.
    """
    return _max(Space(1), x, output_size, return_mask)


@indices_for_mask
def adaptive_max_pool2d(
    x: TensorLike, output_size: Bins, return_mask: bool = False, name: str | None = None
) -> Maxima:
    """The maximum of each bin of an image.

    Args:
        x: Images, [batch, channels, height, width].
        output_size: The result's height and width, or one int for both. A None keeps the input's
            size.
        return_mask: Also return the index of each maximum within its flattened channel.
    """
    return _max(Space(2), x, output_size, return_mask)


@indices_for_mask
def adaptive_max_pool3d(
    x: TensorLike, output_size: Bins, return_mask: bool = False, name: str | None = None
) -> Maxima:
    """The maximum of each bin of a volume.

    Args:
        x: Volumes, [batch, channels, depth, height, width].
        output_size: The result's depth, height and width, or one int for all. A None keeps the
            input's size.
        return_mask: Also return the index of each maximum within its flattened channel.
    """
    return _max(Space(3), x, output_size, return_mask)


def fractional_max_pool2d(
    x: TensorLike,
    output_size: Bins,
    kernel_size: PerAxis | None = None,
    random_u: float | None = None,
    return_mask: bool = False,
    name: str | None = None,
) -> Maxima:
    """The maximum of each bin of an image, where the bins' edges are shifted at random.

    Args:
        x: Images, [batch, channels, height, width].
        output_size: The result's height and width, or one int for both. A None keeps the input's
            size.
        kernel_size: The size of windows, which may overlap, as one int or one for each spatial
            axis. With None, each window ends where the next begins.
        random_u: Fixes the shift, strictly between 0 and 1. None draws one for each call.
        return_mask: Also return the index of each maximum within its flattened channel.
    """
    return _fractional(Space(2), x, output_size, kernel_size, random_u, return_mask)


def fractional_max_pool3d(
    x: TensorLike,
    output_size: Bins,
    kernel_size: PerAxis | None = None,
    random_u: float | None = None,
    return_mask: bool = False,
    name: str | None = None,
) -> Maxima:
    """The maximum of each bin of a volume, where the bins' edges are shifted at random.

    Args:
        x: Volumes, [batch, channels, depth, height, width].
        output_size: The result's depth, height and width, or one int for all. A None keeps the
            input's size.
        kernel_size: The size of windows, which may overlap, as one int or one for each spatial
            axis. With None, each window ends where the next begins.
        random_u: Fixes the shift, strictly between 0 and 1. None draws one for each call.
        return_mask: Also return the index of each maximum within its flattened channel.
    """
    return _fractional(Space(3), x, output_size, kernel_size, random_u, return_mask)
