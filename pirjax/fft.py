"""Discrete Fourier transforms along one, two or any number of axes."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from numbers import Integral
from typing import Any, TypeAlias

from pirjax import _C_ops
from pirjax.compiler.dtypes import DTypeLike, Kind, default_float
from pirjax.compiler.ops.families.common import normalize_axes
from pirjax.compiler.ops.families.precisions import complex_of
from pirjax.errors import ArgumentError
from pirjax.frontend import Tensor, TensorLike, args_from, as_tensor
from pirjax.tensor import arange
from pirjax.tensor.arguments import as_ints, sizes
from pirjax.tensor.checks import require
from pirjax.tensor.conventions import public
from pirjax.tensor.factories import factory

__all__ = [
    "fft",
    "fft2",
    "fftfreq",
    "fftn",
    "fftshift",
    "hfft",
    "hfft2",
    "hfftn",
    "ifft",
    "ifft2",
    "ifftn",
    "ifftshift",
    "ihfft",
    "ihfft2",
    "ihfftn",
    "irfft",
    "irfft2",
    "irfftn",
    "rfft",
    "rfft2",
    "rfftfreq",
    "rfftn",
]

Dims: TypeAlias = "Sequence[int] | None"
"""Lengths or axes."""
Name: TypeAlias = "str | None"

_ARGS = """Args:
    x: The values to transform. Integers are converted to the default float type.
    n: The signal's length, to which it is cut or padded with zeros. None keeps its length.
    axis: The axis along which the signal runs.
    s: The signal's length along each of `axes`, to which it is cut or padded with zeros. None
        keeps its lengths.
    axes: The axes to transform. None means the last `len(s)`, or all if `s` is None too.
    norm: Which direction is divided by the signal's length: "backward" or "forward". With
        "ortho", both are divided by its square root.
"""

_REAL_ARGS = """Args:
    x: Real values. Along the last transformed axis, n of them give `n // 2 + 1` results.
"""

_HALF_ARGS = """Args:
    x: The first m values, along the last transformed axis, of a sequence with Hermitian symmetry.
    n: The result's length. The input is cut or padded to `n // 2 + 1`. None means `2 * (m - 1)`.
    s: The result's length along each of `axes`. None keeps the input's, except that the last is
        `2 * (m - 1)`.
"""


def _resized(x: Tensor, lengths: Dims, axes: Sequence[int]) -> Tensor:
    """Cut each axis to its length, or pad its end with zeros."""
    for length, axis in zip(lengths or (), axes):
        size = x.meta.shape[axis]
        if (missing := length - size if isinstance(size, int) else length) > 0:
            x = _C_ops.pad(x, [missing * (end == 2 * axis + 1) for end in range(2 * x.ndim)])
        x = x[(*[slice(None)] * axis, slice(length))]
    return x


def _c2c(x: TensorLike, lengths: Dims, axes: Dims, norm: str, *, forward: bool) -> Tensor:
    """Transform a whole sequence, real or complex, into a whole complex one."""
    x, axes = _checked(x, lengths, axes)
    if x.dtype.kind == Kind.COMPLEX:
        return _C_ops.fft_c2c(_resized(x, lengths, axes), axes, norm, forward)
    return _C_ops.fft_r2c(_resized(x, lengths, axes), axes, norm, forward, False)


def _r2c(x: TensorLike, lengths: Dims, axes: Dims, norm: str, *, forward: bool) -> Tensor:
    """Transform a real sequence into the first half of a Hermitian one."""
    x, axes = _checked(x, lengths, axes)
    return _C_ops.fft_r2c(_resized(x, lengths, axes), axes, norm, forward, True)


def _c2r(x: TensorLike, lengths: Dims, axes: Dims, norm: str, *, forward: bool) -> Tensor:
    """Transform the first half of a Hermitian sequence into a real one."""
    x, axes = _checked(x, lengths, axes)
    *others, last = lengths or [0]
    x = _resized(x.astype(complex_of(x.dtype)), lengths and [*others, last // 2 + 1], axes)
    return _C_ops.fft_c2r(x, axes, norm, forward, last)


def _checked(x: TensorLike, lengths: Dims, axes: Dims) -> tuple[Tensor, tuple[int, ...]]:
    """Return x as a float or complex tensor, and the axes to transform, counted from the front."""
    x = as_tensor(x)
    for name, given in ("s", lengths), ("axes", axes):
        if given is not None and not isinstance(given, Sequence):
            raise ArgumentError(f"{name} must be a list of integers, not {given!r}")
    if any(not isinstance(length, Integral) or length < 1 for length in lengths or ()):
        raise ArgumentError(f"a length must be a positive integer, but these are {lengths}")
    if axes is None:
        axes = range(-(x.ndim if lengths is None else len(lengths)), 0)
    if lengths is not None and len(lengths) != len(axes):
        raise ArgumentError(f"there are {len(lengths)} lengths for {len(axes)} axes")
    return x if x.dtype.is_inexact else x.astype(default_float()), normalize_axes(axes, x.ndim)


def _one_axis(n: int | None, axis: int | None) -> tuple[Dims, Dims]:
    return None if n is None else [n], [-1 if axis is None else axis]


def _two_axes(s: Dims, axes: Dims) -> tuple[Dims, Dims]:
    if any(isinstance(given, Sequence) and len(given) != 2 for given in (s, axes)):
        raise ArgumentError(f"s and axes must each have 2 items, but are {s} and {axes}")
    return s, axes


@public
@args_from(_ARGS)
def fft(
    x: TensorLike, n: int | None = None, axis: int = -1, norm: str = "backward", name: Name = None
) -> Tensor:
    """The spectrum of a signal, along one axis."""
    return _c2c(x, *_one_axis(n, axis), norm, forward=True)


@public
@args_from(_ARGS)
def fft2(
    x: TensorLike, s: Dims = None, axes: Dims = (-2, -1), norm: str = "backward", name: Name = None
) -> Tensor:
    """The spectrum of a signal, along two axes."""
    return _c2c(x, *_two_axes(s, axes), norm, forward=True)


@public
@args_from(_ARGS)
def fftn(
    x: TensorLike, s: Dims = None, axes: Dims = None, norm: str = "backward", name: Name = None
) -> Tensor:
    """The spectrum of a signal, along any number of axes."""
    return _c2c(x, s, axes, norm, forward=True)


@public
@args_from(_ARGS)
def ifft(
    x: TensorLike, n: int | None = None, axis: int = -1, norm: str = "backward", name: Name = None
) -> Tensor:
    """The signal that has a given spectrum, along one axis."""
    return _c2c(x, *_one_axis(n, axis), norm, forward=False)


@public
@args_from(_ARGS)
def ifft2(
    x: TensorLike, s: Dims = None, axes: Dims = (-2, -1), norm: str = "backward", name: Name = None
) -> Tensor:
    """The signal that has a given spectrum, along two axes."""
    return _c2c(x, *_two_axes(s, axes), norm, forward=False)


@public
@args_from(_ARGS)
def ifftn(
    x: TensorLike, s: Dims = None, axes: Dims = None, norm: str = "backward", name: Name = None
) -> Tensor:
    """The signal that has a given spectrum, along any number of axes."""
    return _c2c(x, s, axes, norm, forward=False)


@public
@args_from(_REAL_ARGS, _ARGS)
def rfft(
    x: TensorLike, n: int | None = None, axis: int = -1, norm: str = "backward", name: Name = None
) -> Tensor:
    """The first half of a real signal's spectrum, along one axis."""
    return _r2c(x, *_one_axis(n, axis), norm, forward=True)


@public
@args_from(_REAL_ARGS, _ARGS)
def rfft2(
    x: TensorLike, s: Dims = None, axes: Dims = (-2, -1), norm: str = "backward", name: Name = None
) -> Tensor:
    """The first half of a real signal's spectrum, along two axes."""
    return _r2c(x, *_two_axes(s, axes), norm, forward=True)


@public
@args_from(_REAL_ARGS, _ARGS)
def rfftn(
    x: TensorLike, s: Dims = None, axes: Dims = None, norm: str = "backward", name: Name = None
) -> Tensor:
    """The first half of a real signal's spectrum, along any number of axes."""
    return _r2c(x, s, axes, norm, forward=True)


@public
@args_from(_HALF_ARGS, _ARGS)
def irfft(
    x: TensorLike, n: int | None = None, axis: int = -1, norm: str = "backward", name: Name = None
) -> Tensor:
    """The real signal, given the first half of its spectrum, along one axis."""
    return _c2r(x, *_one_axis(n, axis), norm, forward=False)


@public
@args_from(_HALF_ARGS, _ARGS)
def irfft2(
    x: TensorLike, s: Dims = None, axes: Dims = (-2, -1), norm: str = "backward", name: Name = None
) -> Tensor:
    """The real signal, given the first half of its spectrum, along two axes."""
    return _c2r(x, *_two_axes(s, axes), norm, forward=False)


@public
@args_from(_HALF_ARGS, _ARGS)
def irfftn(
    x: TensorLike, s: Dims = None, axes: Dims = None, norm: str = "backward", name: Name = None
) -> Tensor:
    """The real signal, given the first half of its spectrum, along any number of axes."""
    return _c2r(x, s, axes, norm, forward=False)


@public
@args_from(_HALF_ARGS, _ARGS)
def hfft(
    x: TensorLike, n: int | None = None, axis: int = -1, norm: str = "backward", name: Name = None
) -> Tensor:
    """The real spectrum, given the first half of a Hermitian signal, along one axis."""
    return _c2r(x, *_one_axis(n, axis), norm, forward=True)


@public
@args_from(_HALF_ARGS, _ARGS)
def hfft2(
    x: TensorLike, s: Dims = None, axes: Dims = (-2, -1), norm: str = "backward", name: Name = None
) -> Tensor:
    """The real spectrum, given the first half of a Hermitian signal, along two axes."""
    return _c2r(x, *_two_axes(s, axes), norm, forward=True)


@public
@args_from(_HALF_ARGS, _ARGS)
def hfftn(
    x: TensorLike, s: Dims = None, axes: Dims = None, norm: str = "backward", name: Name = None
) -> Tensor:
    """The real spectrum, given the first half of a Hermitian signal, along any number of axes."""
    return _c2r(x, s, axes, norm, forward=True)


@public
@args_from(_REAL_ARGS, _ARGS)
def ihfft(
    x: TensorLike, n: int | None = None, axis: int = -1, norm: str = "backward", name: Name = None
) -> Tensor:
    """The first half of the Hermitian signal that has a real spectrum, along one axis."""
    return _r2c(x, *_one_axis(n, axis), norm, forward=False)


@public
@args_from(_REAL_ARGS, _ARGS)
def ihfft2(
    x: TensorLike, s: Dims = None, axes: Dims = (-2, -1), norm: str = "backward", name: Name = None
) -> Tensor:
    """The first half of the Hermitian signal that has a real spectrum, along two axes."""
    return _r2c(x, *_two_axes(s, axes), norm, forward=False)


@public
@args_from(_REAL_ARGS, _ARGS)
def ihfftn(
    x: TensorLike, s: Dims = None, axes: Dims = None, norm: str = "backward", name: Name = None
) -> Tensor:
    """The first half of the Hermitian signal that has a real spectrum, along any number of axes."""
    return _r2c(x, s, axes, norm, forward=False)


@factory
def fftfreq(
    n: int, d: float | Tensor = 1.0, dtype: DTypeLike | None = None, name: Name = None
) -> Tensor:
    """The frequency of each element of `fft`'s result, for n samples that lie d apart.

    Args:
        n: The number of samples, which is also the result's length.
        d: The spacing of the samples. Frequencies are in cycles per unit of it.
        dtype: The result's type. None means the default float type.
    """
    return ifftshift(_frequencies(-(n // 2), (n + 1) // 2, d * n, dtype))


@factory
def rfftfreq(
    n: int, d: float | Tensor = 1.0, dtype: DTypeLike | None = None, name: Name = None
) -> Tensor:
    """The frequency of each element of `rfft`'s result, for n samples that lie d apart.

    Args:
        n: The number of samples. The result has `n // 2 + 1` elements.
        d: The spacing of the samples. Frequencies are in cycles per unit of it.
        dtype: The result's type. None means the default float type.
    """
    return _frequencies(0, n // 2 + 1, d * n, dtype)


def _frequencies(start: int, end: int, duration: float | Tensor, dtype: DTypeLike | None) -> Tensor:
    require(duration != 0, "neither n nor d may be 0")
    return arange(start, end, 1, dtype or default_float()) * (1 / duration)


@public
def fftshift(x: TensorLike, axes: int | Dims = None, name: Name = None) -> Tensor:
    """Move the zero frequency to the middle of some axes, or of all.

    Args:
        x: A spectrum whose zero frequency comes first, as `fft` gives it.
        axes: The axis or axes to shift. None means all.
    """
    return _rolled(x, axes, lambda size: size // 2)


@public
def ifftshift(x: TensorLike, axes: int | Dims = None, name: Name = None) -> Tensor:
    """Undo `fftshift`.

    Args:
        x: A spectrum whose zero frequency is in the middle.
        axes: The axis or axes to shift. None means all.
    """
    return _rolled(x, axes, lambda size: (size + 1) // 2)


def _rolled(x: TensorLike, axes: int | Dims, shift: Callable[[Any], Any]) -> Tensor:
    shape = sizes(x)
    listed = normalize_axes(range(len(shape)) if axes is None else as_ints(axes), len(shape))
    return (
        _C_ops.roll(x, [shift(shape[axis]) for axis in listed], listed) if listed else as_tensor(x)
    )
