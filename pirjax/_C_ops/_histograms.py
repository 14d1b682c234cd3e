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
    """Count the elements in equal bins from min to max; if these are equal, over all elements."""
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
