"""Generated from opdefs/fourier.yaml by `make generate`. Do not edit."""

from __future__ import annotations

from collections.abc import Sequence

from pirjax.frontend import Tensor, TensorLike, bind

__all__ = [
    "fft_c2c",
    "fft_c2r",
    "fft_r2c",
    "frame",
    "overlap_add",
]


def fft_c2c(x: TensorLike, axes: Sequence[int], normalization: str, forward: bool) -> Tensor:
    """Take the discrete Fourier transform of complex numbers along axes, or its inverse."""
    result: Tensor = bind(
        "pd_op.fft_c2c",
        x,
        axes=axes,
        normalization=normalization,
        forward=forward,
    )[0]
    return result


def fft_r2c(
    x: TensorLike,
    axes: Sequence[int],
    normalization: str,
    forward: bool,
    onesided: bool,
) -> Tensor:
    """Transform real numbers; onesided leaves out the redundant half of the last of the axes."""
    result: Tensor = bind(
        "pd_op.fft_r2c",
        x,
        axes=axes,
        normalization=normalization,
        forward=forward,
        onesided=onesided,
    )[0]
    return result


def fft_c2r(
    x: TensorLike,
    axes: Sequence[int],
    normalization: str,
    forward: bool,
    last_dim_size: int = 0,
) -> Tensor:
    """Transform half of a Hermitian sequence into real numbers, by default an even count."""
    result: Tensor = bind(
        "pd_op.fft_c2r",
        x,
        axes=axes,
        normalization=normalization,
        forward=forward,
        last_dim_size=last_dim_size,
    )[0]
    return result


def frame(x: TensorLike, frame_length: int, hop_length: int, axis: int = -1) -> Tensor:
    """Cut the last axis into frames [length, count], or the first into [count, length]."""
    result: Tensor = bind(
        "pd_op.frame",
        x,
        frame_length=frame_length,
        hop_length=hop_length,
        axis=axis,
    )[0]
    return result


def overlap_add(x: TensorLike, hop_length: int, axis: int = -1) -> Tensor:
    """Add up frames, laid out as frame gives them, that start hop_length apart."""
    result: Tensor = bind("pd_op.overlap_add", x, hop_length=hop_length, axis=axis)[0]
    return result
