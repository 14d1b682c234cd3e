"""Counting elements by value. No gradient passes through a count."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

from pirjax import _C_ops
from pirjax.compiler import dtypes
from pirjax.compiler.ops.families.histograms import tally_dtype
from pirjax.errors import ArgumentError, DTypeError, ShapeError
from pirjax.frontend import Tensor, TensorLike, as_tensor
from pirjax.tensor.arguments import repeated, sizes
from pirjax.tensor.checks import require, require_least_rank, require_rank
from pirjax.tensor.elementwise import cast
from pirjax.tensor.filling import full, linspace, ones_like, zeros
from pirjax.tensor.from_data import to_tensor
from pirjax.tensor.scans import diff

__all__ = ["bincount", "histogram_bin_edges", "histogramdd"]


def bincount(
    x: TensorLike,
    weights: TensorLike | None = None,
    minlength: TensorLike = 0,
    name: str | None = None,
) -> Tensor:
    """Count how often each integer from 0 to the largest occurs, or add up its weights.

    Args:
        x: A vector of int32 or int64, none of them negative.
        weights: What each element adds to its bin, with the shape of x. With None, 1.
        minlength: The least number of bins.

    Returns:
        A vector of max(x) + 1 or `minlength` bins, whichever is more.
    """
    x = as_tensor(x)
    if x.dtype not in (dtypes.int32, dtypes.int64):
        raise DTypeError(f"bincount: x must be int32 or int64, not {x.dtype.label}")
    require_rank(x, "x", 1)
    # The op `bincount` would be compiled anew for every x, and this only for every length.
    ends = _C_ops.concat([cast(x, "int64") + 1, full([1], minlength, "int64")])
    require(x >= 0, "bincount: x must not be negative")
    require(ends[-1] >= 0, "bincount: minlength must not be negative")
    return _count_in_bins(x, weights, _C_ops.max(ends))


def _count_in_bins(bins: Tensor, weights: TensorLike | None, length: TensorLike) -> Tensor:
    dtype = tally_dtype(None if weights is None else as_tensor(weights).dtype)
    amounts = ones_like(bins, dtype) if weights is None else to_tensor(weights, dtype)
    return _C_ops.index_add(zeros([length], dtype), bins, amounts)


def histogram_bin_edges(
    input: TensorLike, bins: int = 100, min: float = 0.0, max: float = 0.0, name: str | None = None
) -> Tensor:
    """The edges of equal bins from min to max or, if both are 0, over all elements.

    Args:
        input: Real numbers of any shape, which are read only if min and max are 0.
        bins: The number of bins.
        min: The first edge.
        max: The last edge. If the two ends are equal, each moves outward by 0.5.

    Returns:
        A vector of bins + 1 edges.
    """
    if min > max:
        raise ArgumentError(f"histogram_bin_edges: min ({min}) must not exceed max ({max})")
    ends = (_C_ops.min(input), _C_ops.max(input)) if min == max == 0 else (min, max)
    low, high = (to_tensor(end, "float64") for end in ends)
    margin = cast(_C_ops.equal(low, high), "float64") / 2
    return linspace(low - margin, high + margin, bins + 1)


def histogramdd(
    x: TensorLike,
    bins: int | list[int] | tuple[TensorLike, ...] = 10,
    ranges: Sequence[float] | None = None,
    density: bool = False,
    weights: TensorLike | None = None,
    name: str | None = None,
) -> tuple[Tensor, list[Tensor]]:
    """Count points in the cells of a grid.

    Args:
        x: Points, [..., coordinates], of rank 2 or more.
        bins: A number of equal bins, a list of one such number for each coordinate, or a tuple with
            a vector of edges for each coordinate.
        ranges: The low and high end of each coordinate, in one flat list. With None, the data's.
        density: Scale the result so that its integral over the grid is 1.
        weights: What each point adds, in the shape of x without its last axis. With None, 1.

    Returns:
        The counts, with an axis for each coordinate, and a list of the edges along each.
    """
    x = to_tensor(x)
    require_least_rank(x, "x", 2)
    if weights is not None and as_tensor(weights).ndim != x.ndim - 1:
        raise ShapeError("histogramdd: weights must have the shape of x without its last axis")
    coordinates = [x[..., i].flatten() for i in range(sizes(x)[-1])]
    require(coordinates, "histogramdd: the points have no coordinates", ShapeError)
    edges = _edges(coordinates, bins, ranges)

    # Each axis has a further bin at either end, for the points outside.
    shape, cells = [sizes(edge)[0] + 1 for edge in edges], as_tensor(0)
    for size, edge, values in zip(shape, edges, coordinates):
        is_on_last_edge = cast(_C_ops.equal(values, edge[-1]), "int64")
        cells = cells * size + _C_ops.searchsorted(edge, values, right=True) - is_on_last_edge
    weights = None if weights is None else _C_ops.flatten(weights, 0, -1)
    counts = cast(_count_in_bins(cells, weights, math.prod(shape)), x.dtype).reshape(shape)
    counts = counts[(slice(1, -1),) * len(shape)]
    if density:
        counts = counts / counts.sum() / math.prod(_C_ops.meshgrid(list(map(diff, edges))))
    return counts, edges


def _edges(coordinates: list[Tensor], bins: Any, ranges: Sequence[float] | None) -> list[Tensor]:
    dtype, rank = coordinates[0].dtype, len(coordinates)
    if ranges is not None and len(ranges) != 2 * rank:
        raise ArgumentError(f"histogramdd: ranges must be {2 * rank} numbers, not {len(ranges)}")
    given = repeated(bins, rank, "bins")
    if isinstance(bins, tuple):
        return [to_tensor(edges, dtype) for edges in given]
    ends: Sequence[Any] = ranges or [end for x in coordinates for end in (x.min(), x.max())]
    return [linspace(ends[2 * i], ends[2 * i + 1], n + 1, dtype) for i, n in enumerate(given)]
