"""Generated from opdefs/norms.yaml by `make generate`. Do not edit."""

from __future__ import annotations

from collections.abc import Sequence

from pirjax.frontend import Tensor, TensorLike, bind

__all__ = [
    "dist",
    "frobenius_norm",
    "norm",
    "p_norm",
    "renorm",
    "renorm_",
    "squared_l2_norm",
]


def p_norm(
    x: TensorLike,
    porder: float = 2.0,
    axis: int = -1,
    epsilon: float = 1e-12,
    keepdim: bool = False,
    asvector: bool = False,
) -> Tensor:
    """Take the vector norm of order porder along an axis, or of all elements if asvector."""
    result: Tensor = bind(
        "pd_op.p_norm",
        x,
        porder=porder,
        axis=axis,
        epsilon=epsilon,
        keepdim=keepdim,
        asvector=asvector,
    )[0]
    return result


def frobenius_norm(
    x: TensorLike,
    axis: Sequence[TensorLike] | TensorLike = (),
    keep_dim: bool = False,
    reduce_all: bool = False,
) -> Tensor:
    """Take the root of the sum of squares along axes."""
    result: Tensor = bind(
        "pd_op.frobenius_norm",
        x,
        axis=axis,
        keep_dim=keep_dim,
        reduce_all=reduce_all,
    )[0]
    return result


def squared_l2_norm(x: TensorLike) -> Tensor:
    """Add up the squares of all elements, as a vector of one element."""
    result: Tensor = bind("pd_op.squared_l2_norm", x)[0]
    return result


def dist(x: TensorLike, y: TensorLike, p: float = 2.0) -> Tensor:
    """Take the norm of order p of all the elements of x - y.

    Args:
        x: Floats of any shape.
        y: Floats that broadcast with x.
        p: The order. 0 counts the differences, inf takes the largest and -inf the smallest.

    Returns:
        A 0-D tensor.
    """
    result: Tensor = bind("pd_op.dist", x, y, p=p)[0]
    return result


def renorm(x: TensorLike, p: float, axis: int, max_norm: float) -> Tensor:
    """Scale down the slices along an axis whose norm of order p exceeds max_norm.

    Args:
        x: Floats, with one slice for each position along the axis.
        p: The order of the norm, which is taken over all the other axes.
        axis: The axis that numbers the slices.
        max_norm: The norm that larger slices are scaled to. The others stay as they are.
    """
    result: Tensor = bind("pd_op.renorm", x, p=p, axis=axis, max_norm=max_norm)[0]
    return result


def renorm_(x: TensorLike, p: float, axis: int, max_norm: float) -> Tensor:
    """`renorm`, updating x in place.

    Args:
        x: Floats, with one slice for each position along the axis.
        p: The order of the norm, which is taken over all the other axes.
        axis: The axis that numbers the slices.
        max_norm: The norm that larger slices are scaled to. The others stay as they are.
    """
    result: Tensor = bind("pd_op.renorm_", x, p=p, axis=axis, max_norm=max_norm)[0]
    return result


def norm(
    x: TensorLike,
    axis: int,
    epsilon: float = 1e-10,
    is_test: bool = False,
) -> tuple[Tensor, Tensor]:
    """Divide by the root of epsilon plus the sum of squares along an axis."""
    results = bind("pd_op.norm", x, axis=axis, epsilon=epsilon, is_test=is_test)
    return results[0], results[1]
