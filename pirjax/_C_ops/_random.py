"""Generated from opdefs/random.yaml by `make generate`. Do not edit."""

from __future__ import annotations

from collections.abc import Sequence

from pirjax.compiler.dtypes import DTypeLike
from pirjax.compiler.ir import Place
from pirjax.frontend import Tensor, TensorLike, bind

__all__ = [
    "bernoulli",
    "binomial",
    "dropout",
    "dropout_",
    "dropout_grad",
    "exponential_",
    "gaussian",
    "multinomial",
    "poisson",
    "randint",
    "random",
    "random_",
    "randperm",
    "standard_gamma",
    "truncated_gaussian_random",
    "uniform",
]


def uniform(
    shape: Sequence[TensorLike] | TensorLike,
    dtype: DTypeLike | None,
    min: TensorLike,
    max: TensorLike,
    seed: int = 0,
    place: Place | None = None,
) -> Tensor:
    """Draw evenly from min up to max."""
    result: Tensor = bind(
        "pd_op.uniform",
        shape=shape,
        dtype=dtype,
        min=min,
        max=max,
        seed=seed,
        place=place,
    )[0]
    return result


def gaussian(
    shape: Sequence[TensorLike] | TensorLike,
    mean: float,
    std: float,
    seed: int,
    dtype: DTypeLike | None,
    place: Place | None = None,
) -> Tensor:
    """Draw from a normal distribution."""
    result: Tensor = bind(
        "pd_op.gaussian",
        shape=shape,
        mean=mean,
        std=std,
        seed=seed,
        dtype=dtype,
        place=place,
    )[0]
    return result


def dropout(
    x: TensorLike,
    seed_tensor: TensorLike | None,
    p: TensorLike = 0.5,
    is_test: bool = False,
    mode: str = "downgrade_in_infer",
    seed: int = 0,
    fix_seed: bool = False,
) -> Tensor:
    """Zero each element with probability p."""
    result: Tensor = bind(
        "pd_op.dropout",
        x,
        seed_tensor,
        p=p,
        is_test=is_test,
        mode=mode,
        seed=seed,
        fix_seed=fix_seed,
    )[0]
    return result


def dropout_(
    x: TensorLike,
    seed_tensor: TensorLike | None,
    p: TensorLike = 0.5,
    is_test: bool = False,
    mode: str = "downgrade_in_infer",
    seed: int = 0,
    fix_seed: bool = False,
) -> Tensor:
    """`dropout`, updating x in place."""
    result: Tensor = bind(
        "pd_op.dropout_",
        x,
        seed_tensor,
        p=p,
        is_test=is_test,
        mode=mode,
        seed=seed,
        fix_seed=fix_seed,
    )[0]
    return result


def dropout_grad(
    mask: TensorLike,
    out_grad: TensorLike,
    p: TensorLike = 0.5,
    is_test: bool = False,
    mode: str = "downgrade_in_infer",
) -> Tensor:
    """Apply the mask that dropout drew to a gradient."""
    result: Tensor = bind("pd_op.dropout_grad", mask, out_grad, p=p, is_test=is_test, mode=mode)[0]
    return result


def truncated_gaussian_random(
    shape: Sequence[int],
    mean: float = 0.0,
    std: float = 1.0,
    seed: int = 0,
    a: float = -2.0,
    b: float = 2.0,
    dtype: DTypeLike | None = "float32",
    place: Place | None = None,
) -> Tensor:
    """Draw from the part of a normal distribution between a and b."""
    result: Tensor = bind(
        "pd_op.truncated_gaussian_random",
        shape=shape,
        mean=mean,
        std=std,
        seed=seed,
        a=a,
        b=b,
        dtype=dtype,
        place=place,
    )[0]
    return result


def randint(
    low: int,
    high: int,
    shape: Sequence[TensorLike] | TensorLike,
    dtype: DTypeLike | None = "int64",
    place: Place | None = None,
) -> Tensor:
    """Draw integers evenly from low up to, but not including, high."""
    result: Tensor = bind(
        "pd_op.randint",
        low=low,
        high=high,
        shape=shape,
        dtype=dtype,
        place=place,
    )[0]
    return result


def randperm(n: int, dtype: DTypeLike | None = "int64", place: Place | None = None) -> Tensor:
    """Shuffle the numbers from 0 to n - 1."""
    result: Tensor = bind("pd_op.randperm", n=n, dtype=dtype, place=place)[0]
    return result


def bernoulli(x: TensorLike) -> Tensor:
    """Draw 1 with probability x, and otherwise 0."""
    result: Tensor = bind("pd_op.bernoulli", x)[0]
    return result


def multinomial(x: TensorLike, num_samples: TensorLike = 1, replacement: bool = False) -> Tensor:
    """Draw positions in each row, in proportion to the weights there.

    Args:
        x: Weights, [classes] or [rows, classes]. They must not be negative, and need not sum to 1.
        num_samples: How many positions to draw from each row.
        replacement: Whether a position may be drawn more than once.

    Returns:
        int64 positions, [num_samples] or [rows, num_samples].
    """
    result: Tensor = bind(
        "pd_op.multinomial",
        x,
        num_samples=num_samples,
        replacement=replacement,
    )[0]
    return result


def binomial(count: TensorLike, prob: TensorLike) -> Tensor:
    """Draw the number of successes in count trials of probability prob."""
    result: Tensor = bind("pd_op.binomial", count, prob)[0]
    return result


def poisson(x: TensorLike) -> Tensor:
    """Draw from the Poisson distributions whose means are in x.

    Args:
        x: The means, as floats that are 0 or more.

    Returns:
        Whole numbers, with the shape and type of x.
    """
    result: Tensor = bind("pd_op.poisson", x)[0]
    return result


def standard_gamma(x: TensorLike) -> Tensor:
    """Draw from the gamma distributions of scale 1 whose shapes are in x.

    Args:
        x: The shape parameters, as positive floats.
    """
    result: Tensor = bind("pd_op.standard_gamma", x)[0]
    return result


def exponential_(x: TensorLike, lam: float) -> Tensor:
    """Fill x from the exponential distribution with rate lam."""
    result: Tensor = bind("pd_op.exponential_", x, lam=lam)[0]
    return result


def random(x: TensorLike, from_: int, to: int) -> Tensor:
    """Draw integers evenly from a range without its end, shaped and typed like x."""
    result: Tensor = bind("pd_op.random", x, **{"from": from_}, to=to)[0]
    return result


def random_(x: TensorLike, from_: int, to: int) -> Tensor:
    """`random`, updating x in place."""
    result: Tensor = bind("pd_op.random_", x, **{"from": from_}, to=to)[0]
    return result
