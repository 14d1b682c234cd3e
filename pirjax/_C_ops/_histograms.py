"""Generated from opdefs/histograms.yaml by `make generate`. Do not edit."""

from __future__ import annotations

from pirjax.frontend import Tensor, TensorLike, bind

__all__ = [
    "bincount",
    "histogram",
]


def bincount(x: TensorLike, weights: TensorLike | None, minlength: TensorLike = 0) -> Tensor:
    """Count how often each integer from 0 up occurs, or add up its weights."""
    result: Tensor = bind("pd_op.bincount", x, weights, minlength=minlength)[0]
    return result


def histogram(
    input: TensorLike,
    weight: TensorLike | None,
    bins: int = 100,
    min: float = 0.0,
    max: float = 0.0,
    density: bool = False,
) -> Tensor:
    """Count the elements in equal bins from min to max; if these are equal, over all elements.

    Args:
        input: Real numbers of any shape. Those outside the range are not counted.
        weight: What each element adds to its bin, with the shape of the input. With None, 1.
        bins: The number of bins.
        min: The lower edge of the first bin.
        max: The upper edge of the last bin, which includes it.
        density: Scale the result so that its integral over the range is 1.

    Returns:
        One number for each bin, in int64 for plain counts and otherwise as floats.
    """
    result: Tensor = bind(
        "pd_op.histogram",
        input,
        weight,
        bins=bins,
        min=min,
        max=max,
        density=density,
    )[0]
    return result
