"""Discrete Fourier transforms along one, two or any number of axes.

`n` and `s` are lengths of the signal, which is cut or padded with zeros to fit. `norm` names the
direction that is divided by the length, or is "ortho" to share that division.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from numbers import Integral
from typing import Any, TypeAlias

from pirjax import _C_ops
from pirjax.compiler.dtypes import DTypeLike, Kind, default_float
from pirjax.compiler.ops.families.common import normalize_axes
from pirjax.compiler.ops.families.precisions import complex_of
from pirjax.errors import ArgumentError
from pirjax.frontend import Tensor, TensorLike, as_tensor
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

_Ints: TypeAlias = "Sequence[int] | None"
_Transform: TypeAlias = Callable[[Tensor, _Ints, Sequence[int], str, bool], Tensor]
"""Takes x, the lengths, the axes, the normalization, and whether to go forward."""


def _fitted(x: Tensor, lengths: _Ints, axes: Sequence[int]) -> Tensor:
    for length, axis in zip(lengths or (), axes):
        size = x.meta.shape[axis]
        if (missing := length - size if isinstance(size, int) else length) > 0:
            x = _C_ops.pad(x, [missing * (end == 2 * axis + 1) for end in range(2 * x.ndim)])
        x = x[(*[slice(None)] * axis, slice(length))]
    return x


def _whole(x: Tensor, lengths: _Ints, axes: Sequence[int], norm: str, forward: bool) -> Tensor:
    if x.dtype.kind == Kind.COMPLEX:
        return _C_ops.fft_c2c(_fitted(x, lengths, axes), axes, norm, forward)
    return _C_ops.fft_r2c(_fitted(x, lengths, axes), axes, norm, forward, False)


def _to_half(x: Tensor, lengths: _Ints, axes: Sequence[int], norm: str, forward: bool) -> Tensor:
    return _C_ops.fft_r2c(_fitted(x, lengths, axes), axes, norm, forward, True)


def _from_half(x: Tensor, lengths: _Ints, axes: Sequence[int], norm: str, forward: bool) -> Tensor:
    *others, last = lengths or [0]
    x = _fitted(x.astype(complex_of(x.dtype)), lengths and [*others, last // 2 + 1], axes)
    return _C_ops.fft_c2r(x, axes, norm, forward, last)


def _checked(x: Tensor, lengths: _Ints, axes: _Ints) -> tuple[int, ...]:
    """The axes, counted from the front. By default they are the last, one for each length."""
    for name, given in ("s", lengths), ("axes", axes):
        if given is not None and not isinstance(given, Sequence):
            raise ArgumentError(f"{name} must be a list of integers, not {given!r}")
    if any(not isinstance(length, Integral) or length < 1 for length in lengths or ()):
        raise ArgumentError(f"a length must be a positive integer, but these are {lengths}")
    if axes is None:
        axes = range(-(x.ndim if lengths is None else len(lengths)), 0)
    if lengths is not None and len(lengths) != len(axes):
        raise ArgumentError(f"there are {len(lengths)} lengths for {len(axes)} axes")
    return normalize_axes(axes, x.ndim)


def _family(
    stem: str, transform: _Transform, summary: str, *, forward: bool
) -> list[Callable[..., Tensor]]:
    """The functions for one axis, for two, and for any number."""

    def one(
        x: TensorLike,
        n: int | None = None,
        axis: int | None = -1,
        norm: str = "backward",
        name: str | None = None,
    ) -> Tensor:
        return many(x, None if n is None else [n], [-1 if axis is None else axis], norm)

    def two(
        x: TensorLike,
        s: _Ints = None,
        axes: _Ints = (-2, -1),
        norm: str = "backward",
        name: str | None = None,
    ) -> Tensor:
        if any(isinstance(given, Sequence) and len(given) != 2 for given in (s, axes)):
            raise ArgumentError(f"s and axes must each have 2 items, but are {s} and {axes}")
        return many(x, s, axes, norm)

    def many(
        x: TensorLike,
        s: _Ints = None,
        axes: _Ints = None,
        norm: str = "backward",
        name: str | None = None,
    ) -> Tensor:
        x = as_tensor(x)
        x = x if x.dtype.is_inexact else x.astype(default_float())
        return transform(x, s, _checked(x, s, axes), norm, forward)

    functions: list[Callable[..., Tensor]] = [one, two, many]
    for function, suffix, where in zip(functions, ["", "2", "n"], ["an axis", "two axes", "axes"]):
        function.__name__ = function.__qualname__ = stem + suffix
        function.__doc__ = f"{summary}, along {where}."
    return list(map(public, functions))


fft, fft2, fftn = _family("fft", _whole, "The spectrum of a signal", forward=True)
ifft, ifft2, ifftn = _family("ifft", _whole, "The signal that has a spectrum", forward=False)
rfft, rfft2, rfftn = _family("rfft", _to_half, "Half of a real signal's spectrum", forward=True)
irfft, irfft2, irfftn = _family(
    "irfft", _from_half, "The real signal, given half of its spectrum", forward=False
)
hfft, hfft2, hfftn = _family(
    "hfft", _from_half, "The real spectrum, given half of a Hermitian signal", forward=True
)
ihfft, ihfft2, ihfftn = _family(
    "ihfft", _to_half, "Half of the Hermitian signal that has a real spectrum", forward=False
)


@factory
def fftfreq(
    n: int, d: float | Tensor = 1.0, dtype: DTypeLike | None = None, name: str | None = None
) -> Tensor:
    """The frequency of each element of `fft`'s result, for n samples that lie d apart."""
    return ifftshift(_frequencies(-(n // 2), (n + 1) // 2, d * n, dtype))


@factory
def rfftfreq(
    n: int, d: float | Tensor = 1.0, dtype: DTypeLike | None = None, name: str | None = None
) -> Tensor:
    """The frequency of each element of `rfft`'s result, for n samples that lie d apart."""
    return _frequencies(0, n // 2 + 1, d * n, dtype)


def _frequencies(start: int, end: int, duration: float | Tensor, dtype: DTypeLike | None) -> Tensor:
    require(duration != 0, "neither n nor d may be 0")
    return arange(start, end, 1, dtype or default_float()) * (1 / duration)


@public
def fftshift(x: TensorLike, axes: int | _Ints = None, name: str | None = None) -> Tensor:
    """Move the zero frequency to the middle of some axes, or of all."""
    return _rolled(x, axes, lambda size: size // 2)


@public
def ifftshift(x: TensorLike, axes: int | _Ints = None, name: str | None = None) -> Tensor:
    """Undo `fftshift`."""
    return _rolled(x, axes, lambda size: (size + 1) // 2)


def _rolled(x: TensorLike, axes: int | _Ints, shift: Callable[[Any], Any]) -> Tensor:
    shape = sizes(x)
    listed = normalize_axes(range(len(shape)) if axes is None else as_ints(axes), len(shape))
    return (
        _C_ops.roll(x, [shift(shape[axis]) for axis in listed], listed) if listed else as_tensor(x)
    )
