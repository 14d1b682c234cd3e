"""Random tensors."""

from __future__ import annotations

import math
from typing import Any

import ml_dtypes
import numpy as np

from pirjax import _C_ops
from pirjax.compiler import dtypes
from pirjax.compiler.dtypes import DTypeLike, default_float
from pirjax.errors import ArgumentError
from pirjax.frontend import Tensor, TensorLike, as_tensor
from pirjax.frontend.state import GENERATOR, Generator
from pirjax.tensor.arguments import Ints, as_ints, sizes
from pirjax.tensor.conventions import aliased, public, store
from pirjax.tensor.creation import full_like
from pirjax.tensor.elementwise import cast
from pirjax.tensor.factories import Scalar, factory
from pirjax.tensor.from_data import is_tensor, to_tensor

__all__ = [
    "bernoulli",
    "bernoulli_",
    "binomial",
    "cauchy_",
    "exponential_",
    "geometric_",
    "log_normal",
    "log_normal_",
    "normal",
    "normal_",
    "rand",
    "rand_like",
    "randint",
    "randint_like",
    "randn",
    "randn_like",
    "random_",
    "randperm",
    "standard_normal",
    "uniform",
    "uniform_",
]


@factory
def uniform(
    shape: Ints,
    dtype: DTypeLike | None = None,
    min: Scalar = 0,
    max: Scalar = 1.0,
    seed: int = 0,
    name: str | None = None,
) -> Tensor:
    """Draw evenly from min up to max. A seed other than 0 fixes the draw."""
    return _C_ops.uniform(as_ints(shape), dtype or default_float(), min, max, seed)


@factory
def rand(shape: Ints, dtype: DTypeLike | None = None, name: str | None = None) -> Tensor:
    """Draw evenly from 0 up to 1."""
    return uniform(shape, dtype)


@factory
def rand_like(
    input: TensorLike, name: str | None = None, *, dtype: DTypeLike | None = None
) -> Tensor:
    """`rand`, shaped and typed like the input."""
    return uniform(sizes(input), dtype or as_tensor(input).dtype)


@factory
def gaussian(
    shape: Ints,
    mean: complex = 0.0,
    std: float = 1.0,
    seed: int = 0,
    dtype: DTypeLike | None = None,
    name: str | None = None,
) -> Tensor:
    """Draw from a normal distribution. The mean applies to both parts of a complex number."""
    if isinstance(mean, complex) and mean.real != mean.imag:
        raise ArgumentError(f"a complex mean must have equal parts, unlike {mean}")
    center = mean.real if isinstance(mean, complex) else mean
    return _C_ops.gaussian(as_ints(shape), center, std, seed, dtype or default_float())


@factory
def standard_normal(shape: Ints, dtype: DTypeLike | None = None, name: str | None = None) -> Tensor:
    """Draw from the normal distribution with mean 0 and variance 1."""
    return gaussian(shape, dtype=dtype)


randn = standard_normal


@factory
def randn_like(x: TensorLike, dtype: DTypeLike | None = None, name: str | None = None) -> Tensor:
    """`randn`, shaped and typed like x."""
    return gaussian(sizes(x), dtype=dtype or as_tensor(x).dtype)


@public
def normal(
    mean: Any = 0.0, std: Any = 1.0, shape: Ints | None = None, name: str | None = None
) -> Tensor:
    """Draw from normal distributions. If mean or std is a tensor, it gives the shape."""
    dtype = dtypes.complex64 if isinstance(mean, complex) else None
    if not is_tensor(mean) and not is_tensor(std):
        if shape is None:
            raise ArgumentError("normal needs a shape, unless mean or std is a tensor")
        return gaussian(shape, mean, std, dtype=dtype)
    noise = randn_like(mean if is_tensor(mean) else std, dtype)
    if is_tensor(std):
        std = cast(std, noise.dtype).reshape(_C_ops.shape64(noise))
    drawn: Tensor = noise * std + mean
    return drawn


def log_normal(
    mean: Any = 1.0, std: Any = 2.0, shape: Ints | None = None, name: str | None = None
) -> Tensor:
    """Draw numbers whose logarithms are normal, with that mean and deviation."""
    return _C_ops.exp(normal(mean, std, shape))


@factory
def randint(
    low: int = 0,
    high: int | None = None,
    shape: Ints = (1,),
    dtype: DTypeLike | None = None,
    name: str | None = None,
) -> Tensor:
    """Draw integers evenly from low up to high, or from 0 up to the only bound."""
    low, high = (0, low) if high is None else (low, high)
    return _C_ops.randint(low, high, as_ints(shape), dtype or dtypes.int64)


@factory
def randint_like(
    x: TensorLike,
    low: int = 0,
    high: int | None = None,
    dtype: DTypeLike | None = None,
    name: str | None = None,
) -> Tensor:
    """`randint`, shaped and typed like x."""
    return cast(randint(low, high, sizes(x)), dtype or as_tensor(x).dtype)


@factory
def randperm(n: int, dtype: DTypeLike = "int64", name: str | None = None) -> Tensor:
    """The numbers from 0 to n - 1 in a random order."""
    return _C_ops.randperm(n, dtype)


@public
def bernoulli(x: TensorLike, p: Scalar | None = None, name: str | None = None) -> Tensor:
    """Draw 1 with the probabilities in x, or with p throughout, and otherwise 0."""
    return _C_ops.bernoulli(x if p is None else full_like(x, p))


def binomial(count: TensorLike, prob: TensorLike, name: str | None = None) -> Tensor:
    """Draw the number of successes in `count` trials."""
    prob = as_tensor(prob)
    return _C_ops.binomial(*_C_ops.broadcast_tensors([cast(count, prob.dtype), prob]))


# Each of these replaces the elements of x.


@aliased(min="from", max="to")
def uniform_(
    x: Tensor, min: Scalar = 0, max: Scalar = 1.0, seed: int = 0, name: str | None = None
) -> Tensor:
    """Fill x as `uniform` would."""
    return _refill(x, uniform(sizes(x), x.dtype, min, max, seed))


def normal_(x: Tensor, mean: complex = 0.0, std: float = 1.0, name: str | None = None) -> Tensor:
    """Fill x from a normal distribution."""
    return _refill(x, gaussian(sizes(x), mean, std, dtype=x.dtype))


def log_normal_(x: Tensor, mean: float = 1.0, std: float = 2.0, name: str | None = None) -> Tensor:
    """Fill x as `log_normal` would."""
    return _C_ops.exp_(normal_(x, mean, std))


def bernoulli_(x: Tensor, p: TensorLike = 0.5, name: str | None = None) -> Tensor:
    """Fill x with 1 with probability p, and otherwise with 0."""
    chance = to_tensor(p, "float32")
    return _refill(x, rand_like(x, dtype="float32") < _C_ops.expand(chance, sizes(x)))


@aliased(lam="lambd")
def exponential_(x: Tensor, lam: float = 1.0, name: str | None = None) -> Tensor:
    """Fill x from the exponential distribution with rate lam."""
    return _C_ops.exponential_(x, lam)


def cauchy_(x: Tensor, loc: Scalar = 0, scale: Scalar = 1, name: str | None = None) -> Tensor:
    """Fill x from the Cauchy distribution with median loc and half-width scale."""
    angles = uniform(sizes(x), x.dtype, -math.pi / 2, math.pi / 2)
    return _refill(x, _C_ops.tan(angles) * to_tensor(scale, x.dtype) + to_tensor(loc, x.dtype))


def geometric_(x: Tensor, probs: TensorLike, name: str | None = None) -> Tensor:
    """Fill x with waiting times for a success of probability probs. As in Paddle, not rounded."""
    rate = -_C_ops.log1p(-to_tensor(probs, x.dtype))
    return _C_ops.divide_(exponential_(x), rate)


@aliased(from_="from")
def random_(
    x: Tensor, from_: int = 0, to: int | None = None, *, generator: Generator | None = None
) -> Tensor:
    """Fill x with integers as `randint` would; without bounds, with any that its type can hold."""
    if generator not in (None, GENERATOR):
        raise ArgumentError("generator must be None or what paddle.Generator() gives")
    if to is None:
        from_, to = 0, from_ or _largest_count(x.dtype)
    return _C_ops.random_(x, from_, to)


def _largest_count(dtype: dtypes.DType) -> int:
    if dtype.is_inexact:
        return 2 << int(ml_dtypes.finfo(dtype.numpy).nmant)
    return 2 if dtype is dtypes.bool_ else int(np.iinfo(dtype.numpy).max)


def _refill(x: Tensor, values: Tensor) -> Tensor:
    store(x, cast(values, x.dtype))
    return x
