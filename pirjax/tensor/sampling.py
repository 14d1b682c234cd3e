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
from pirjax.frontend import GENERATOR, Tensor, TensorLike, as_tensor
from pirjax.frontend.generator import Generator
from pirjax.tensor.arguments import Ints, as_ints, sizes
from pirjax.tensor.conventions import aliased, public, store
from pirjax.tensor.elementwise import cast
from pirjax.tensor.factories import Scalar, factory
from pirjax.tensor.filling import full_like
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
    """Draw uniformly from min up to max.

    Args:
        shape: The sizes, as a list of ints and 0-D tensors, or as an integer vector.
        dtype: The element type. With None, the default floating-point type.
        min: The lower bound, which can be drawn.
        max: The upper bound, which is excluded.
        seed: With 0, draw from the global generator. Any other seed always gives the same draw.
    """
    return _C_ops.uniform(as_ints(shape), dtype or default_float(), min, max, seed)


@factory
def rand(shape: Ints, dtype: DTypeLike | None = None, name: str | None = None) -> Tensor:
    """Draw uniformly from 0 up to 1.

    Args:
        shape: The sizes, as a list of ints and 0-D tensors, or as an integer vector.
        dtype: The element type. With None, the default floating-point type.
    """
    return uniform(shape, dtype)


@factory
def rand_like(
    input: TensorLike, name: str | None = None, *, dtype: DTypeLike | None = None
) -> Tensor:
    """`rand`, shaped and typed like the input.

    Args:
        input: The tensor whose shape to take.
        dtype: The element type. With None, that of the input.
    """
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
    """Draw from the normal distribution with mean 0 and variance 1.

    Args:
        shape: The sizes, as a list of ints and 0-D tensors, or as an integer vector.
        dtype: The element type. With None, the default floating-point type.
    """
    return gaussian(shape, dtype=dtype)


randn = standard_normal


@factory
def randn_like(x: TensorLike, dtype: DTypeLike | None = None, name: str | None = None) -> Tensor:
    """`randn`, shaped and typed like x.

    Args:
        x: The tensor whose shape to take.
        dtype: The element type. With None, that of x.
    """
    return gaussian(sizes(x), dtype=dtype or as_tensor(x).dtype)


@public
def normal(
    mean: Any = 0.0, std: Any = 1.0, shape: Ints | None = None, name: str | None = None
) -> Tensor:
    """Draw from normal distributions. If mean or std is a tensor, it gives the shape.

    Args:
        mean: The mean, a number or a tensor with one for each element.
        std: The standard deviation, a number or a tensor with one for each element.
        shape: The sizes, which are needed, and used, only if neither mean nor std is a tensor.
    """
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
    """Draw numbers whose logarithms are normal, with that mean and deviation.

    Args:
        mean: The mean of the logarithms, a number or a tensor with one for each element.
        std: Their standard deviation, a number or a tensor with one for each element.
        shape: The sizes, which are needed, and used, only if neither mean nor std is a tensor.
    """
    return _C_ops.exp(normal(mean, std, shape))


@factory
def randint(
    low: int = 0,
    high: int | None = None,
    shape: Ints = (1,),
    dtype: DTypeLike | None = None,
    name: str | None = None,
) -> Tensor:
    """Draw integers uniformly from low up to high.

    Args:
        low: The least integer that can be drawn or, without `high`, the upper bound.
        high: The upper bound, which is excluded. With None, the range is from 0 up to `low`.
        shape: The sizes, as a list of ints and 0-D tensors, or as an integer vector.
        dtype: "int32" or "int64". None means "int64".
    """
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
    """`randint`, shaped and typed like x.

    Args:
        x: The tensor whose shape to take.
        low: The least integer that can be drawn or, without `high`, the upper bound.
        high: The upper bound, which is excluded. With None, the range is from 0 up to `low`.
        dtype: The element type. With None, that of x.
    """
    return cast(randint(low, high, sizes(x)), dtype or as_tensor(x).dtype)


@factory
def randperm(n: int, dtype: DTypeLike = "int64", name: str | None = None) -> Tensor:
    """The numbers from 0 to n - 1 in a random order.

    Args:
        n: The length of the resulting vector.
        dtype: The element type, an integer or a floating-point one.
    """
    return _C_ops.randperm(n, dtype)


@public
def bernoulli(x: TensorLike, p: Scalar | None = None, name: str | None = None) -> Tensor:
    """Draw 1 with the probabilities in x, or with p throughout, and otherwise 0.

    Args:
        x: Probabilities from 0 to 1, whose shape and type the result has.
        p: One probability to use instead of the elements of x, or None.
    """
    return _C_ops.bernoulli(x if p is None else full_like(x, p))


def binomial(count: TensorLike, prob: TensorLike, name: str | None = None) -> Tensor:
    """Draw the number of successes in `count` trials.

    Args:
        count: The numbers of trials, as whole numbers.
        prob: The probabilities of success, from 0 to 1. They broadcast with the counts.

    Returns:
        int64, in the broadcast shape.
    """
    prob = as_tensor(prob)
    return _C_ops.binomial(*_C_ops.broadcast_tensors([cast(count, prob.dtype), prob]))


# Each of these replaces the elements of x.


@aliased(min="from", max="to")
def uniform_(
    x: Tensor, min: Scalar = 0, max: Scalar = 1.0, seed: int = 0, name: str | None = None
) -> Tensor:
    """Fill x as `uniform` would.

    Args:
        x: The floating-point tensor to fill.
        min: The lower bound, which can be drawn.
        max: The upper bound, which is excluded.
        seed: With 0, draw from the global generator. Any other seed always gives the same draw.
    """
    return _overwrite(x, uniform(sizes(x), x.dtype, min, max, seed))


def normal_(x: Tensor, mean: complex = 0.0, std: float = 1.0, name: str | None = None) -> Tensor:
    """Fill x from a normal distribution.

    Args:
        x: The floating-point tensor to fill.
        mean: The centre of the distribution, a number.
        std: Its standard deviation, a number.
    """
    return _overwrite(x, gaussian(sizes(x), mean, std, dtype=x.dtype))


def log_normal_(x: Tensor, mean: float = 1.0, std: float = 2.0, name: str | None = None) -> Tensor:
    """Fill x as `log_normal` would.

    Args:
        x: The floating-point tensor to fill.
        mean: The mean of the logarithms.
        std: The standard deviation of the logarithms.
    """
    return _C_ops.exp_(normal_(x, mean, std))


def bernoulli_(x: Tensor, p: TensorLike = 0.5, name: str | None = None) -> Tensor:
    """Fill x with 1 with probability p, and otherwise with 0.

    Args:
        x: The tensor to fill, which keeps its type.
        p: The probability, as a number or a tensor that broadcasts to the shape of x.
    """
    chance = to_tensor(p, "float32")
    return _overwrite(x, rand_like(x, dtype="float32") < _C_ops.expand(chance, sizes(x)))


@aliased(lam="lambd")
def exponential_(x: Tensor, lam: float = 1.0, name: str | None = None) -> Tensor:
    """Fill x from the exponential distribution with rate lam.

    Args:
        x: The floating-point tensor to fill.
        lam: The rate, a positive number. The mean is 1 / lam.
    """
    return _C_ops.exponential_(x, lam)


def cauchy_(x: Tensor, loc: Scalar = 0, scale: Scalar = 1, name: str | None = None) -> Tensor:
    """Fill x from a Cauchy distribution.

    Args:
        x: The floating-point tensor to fill.
        loc: The median.
        scale: The distance from the median to either quartile.
    """
    angles = uniform(sizes(x), x.dtype, -math.pi / 2, math.pi / 2)
    return _overwrite(x, _C_ops.tan(angles) * to_tensor(scale, x.dtype) + to_tensor(loc, x.dtype))


def geometric_(x: Tensor, probs: TensorLike, name: str | None = None) -> Tensor:
    """Fill x with waiting times for a success. As in Paddle, they are not rounded to whole trials.

    Args:
        x: The floating-point tensor to fill.
        probs: The probability of success, as a number or a tensor that broadcasts to x.
    """
    rate = -_C_ops.log1p(-to_tensor(probs, x.dtype))
    return _C_ops.divide_(exponential_(x), rate)


@aliased(from_="from")
def random_(
    x: Tensor, from_: int = 0, to: int | None = None, *, generator: Generator | None = None
) -> Tensor:
    """Fill x with integers as `randint` would; without bounds, with any that its type can hold.

    Args:
        x: The tensor to fill, which keeps its type.
        from_: The least integer that can be drawn or, without `to`, the upper bound.
        to: The upper bound, which is excluded. With None, the range starts at 0.
        generator: None or `paddle.Generator()`. Both mean the global generator.
    """
    if generator not in (None, GENERATOR):
        raise ArgumentError("generator must be None or what paddle.Generator() gives")
    if to is None:
        from_, to = 0, from_ or _largest_count(x.dtype)
    return _C_ops.random_(x, from_, to)


def _largest_count(dtype: dtypes.DType) -> int:
    if dtype.is_inexact:
        return 2 << int(ml_dtypes.finfo(dtype.numpy).nmant)
    return 2 if dtype is dtypes.bool_ else int(np.iinfo(dtype.numpy).max)


def _overwrite(x: Tensor, values: Tensor) -> Tensor:
    store(x, cast(values, x.dtype))
    return x
