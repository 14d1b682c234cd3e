"""Short-time Fourier transforms, and the frames that they work on."""

from __future__ import annotations

from pirjax import _C_ops, fft
from pirjax.compiler.dtypes import DType, Kind
from pirjax.compiler.ops.families.precisions import real_of
from pirjax.errors import ArgumentError, DTypeError
from pirjax.frontend import Tensor, TensorLike, args_from, as_tensor
from pirjax.tensor import ones
from pirjax.tensor.arguments import sizes
from pirjax.tensor.checks import require, require_choice, require_rank

__all__ = ["frame", "istft", "overlap_add", "stft"]

_LEAST_OVERLAP = 1e-11
"""The squared windows over a sample must add up to this for it to be recovered."""


def frame(
    x: TensorLike, frame_length: int, hop_length: int, axis: int = -1, name: str | None = None
) -> Tensor:
    """Cut signals into frames, which may overlap.

    Args:
        x: Signals, [..., samples] or, with `axis=0`, [samples, ...].
        frame_length: The number of samples in a frame. Samples after the last whole frame are left
            out.
        hop_length: The number of samples from the start of one frame to the start of the next.
        axis: The axis of samples, -1 or 0.

    Returns:
        [..., frame_length, frames] or, with `axis=0`, [frames, frame_length, ...].
    """
    return _C_ops.frame(x, frame_length, hop_length, axis)


def overlap_add(x: TensorLike, hop_length: int, axis: int = -1, name: str | None = None) -> Tensor:
    """Add overlapping frames up into signals: the adjoint of `frame`.

    Args:
        x: [..., frame_length, frames] or, with `axis=0`, [frames, frame_length, ...].
        hop_length: The number of samples from the start of one frame to the start of the next.
        axis: The result's axis of samples, -1 or 0. Its size is `(frames - 1) * hop_length +
            frame_length`.
    """
    return _C_ops.overlap_add(x, hop_length, axis)


def stft(
    x: TensorLike,
    n_fft: int,
    hop_length: int | None = None,
    win_length: int | None = None,
    window: TensorLike | None = None,
    center: bool = True,
    pad_mode: str = "reflect",
    normalized: bool = False,
    onesided: bool | None = None,
    name: str | None = None,
) -> Tensor:
    """The short-time Fourier transform: the spectrum of each windowed frame of a signal.

    Args:
        x: Real or complex signals, [samples] or [batch, samples].
        n_fft: The number of samples in a frame.
        hop_length: The step between frames. None means `n_fft // 4`.
        win_length: The window's length, at most `n_fft`, which is the default. A shorter window is
            centred among zeros.
        window: Multiplies each frame, [win_length]. None means ones.
        center: Pad both ends by `n_fft // 2`, so that frame t is centred on sample `t *
            hop_length`.
        pad_mode: How `center` pads: "reflect", or "constant" for zeros.
        normalized: Divide the spectra by the square root of `n_fft`.
        onesided: Keep only the first `n_fft // 2 + 1` frequencies. None means True unless the
            signal or the window is complex.

    Returns:
        Complex spectra, [frequencies, frames] or [batch, frequencies, frames].
    """
    x = as_tensor(x)
    require_rank(x, "x", 1, 2)
    window = _window(window, win_length, n_fft, x.dtype)
    x = _padded(x, n_fft // 2, pad_mode) if center else x
    frames = frame(x, n_fft, n_fft // 4 if hop_length is None else hop_length) * window
    if onesided is None:
        onesided = frames.dtype.kind != Kind.COMPLEX
    elif onesided and frames.dtype.kind == Kind.COMPLEX:
        raise ArgumentError("the spectrum of a complex signal or window cannot be onesided")
    return (fft.rfft if onesided else fft.fft)(frames, None, -2, _norm(normalized))


@args_from(stft)
def istft(
    x: TensorLike,
    n_fft: int,
    hop_length: int | None = None,
    win_length: int | None = None,
    window: TensorLike | None = None,
    center: bool = True,
    normalized: bool = False,
    onesided: bool = True,
    length: int | None = None,
    return_complex: bool = False,
    name: str | None = None,
) -> Tensor:
    """The signal whose `stft` is closest to x. The windows must cover every sample.

    Args:
        x: Complex spectra, [frequencies, frames] or [batch, frequencies, frames].
        center: The signal was padded by `n_fft // 2` at both ends, which is cut off again.
        normalized: The spectra were divided by the square root of `n_fft`.
        onesided: There are `n_fft // 2 + 1` frequencies, not `n_fft`.
        length: The most samples to return. A shorter signal is not padded.
        return_complex: Return a complex signal. It needs `onesided=False`.

    Returns:
        [samples] or [batch, samples].
    """
    x, hop_length = as_tensor(x), n_fft // 4 if hop_length is None else hop_length
    require_rank(x, "x", 2, 3)
    if x.dtype.kind != Kind.COMPLEX:
        raise DTypeError(f"x must be complex, not {x.dtype.label}")
    window = _window(window, win_length, n_fft, real_of(x.dtype))
    if onesided if return_complex else window.dtype.kind == Kind.COMPLEX:
        raise ArgumentError("a complex result cannot be onesided, and a complex window needs one")
    (bins, count), wanted = sizes(x)[-2:], n_fft // 2 + 1 if onesided else n_fft
    require(bins == wanted, f"x must have {wanted} frequencies, not {bins}")
    frames = (fft.ifft if return_complex else fft.irfft)(x, n_fft, -2, _norm(normalized))
    signal = overlap_add(frames * window, hop_length)
    overlap = overlap_add(_C_ops.expand(window * window, [n_fft, count]), hop_length)
    start = n_fft // 2 if center else 0
    require(length is None or length >= 0, f"length must not be negative, not {length}")
    kept = slice(start, -start or None if length is None else start + length)
    require(overlap[kept].abs() >= _LEAST_OVERLAP, "the windows must cover every sample")
    return signal[..., kept] / overlap[kept]


def _norm(normalized: bool) -> str:
    return "ortho" if normalized else "backward"


def _window(given: TensorLike | None, length: int | None, n_fft: int, dtype: DType) -> Tensor:
    """The window as a column, in the middle of a frame."""
    length = n_fft if length is None else length
    if not 0 < length <= n_fft:
        raise ArgumentError(f"win_length must be from 1 to n_fft ({n_fft}), not {length}")
    window = ones([length], dtype) if given is None else as_tensor(given)
    require_rank(window, "window", 1)
    require(sizes(window)[0] == length, f"window must have {length} elements")
    margin = n_fft - length
    return _C_ops.pad(window, [margin // 2, margin - margin // 2])[:, None]


def _padded(x: Tensor, margin: int, mode: str) -> Tensor:
    require_choice("pad_mode", mode, ("constant", "reflect"))
    axes = list(range(5 - x.ndim))
    volume = _C_ops.pad3d(_C_ops.unsqueeze(x, axes), [margin, margin, 0, 0, 0, 0], mode)
    return _C_ops.squeeze(volume, axes)


Tensor.stft = stft  # type: ignore[assignment, method-assign]
Tensor.istft = istft  # type: ignore[assignment, method-assign]
