"""Generated from opdefs/closeness.yaml by `make generate`. Do not edit."""

from __future__ import annotations

from pirjax.frontend import Tensor, TensorLike, bind

__all__ = [
    "allclose",
    "equal_all",
    "isclose",
]


def isclose(
    x: TensorLike,
    y: TensorLike,
    rtol: TensorLike = 1e-5,
    atol: TensorLike = 1e-8,
    equal_nan: bool = False,
) -> Tensor:
    """Test |x - y| <= atol + rtol * |y|.

    Args:
        x: The values to test.
        y: The reference values, with the shape and type of x.
        rtol: The difference allowed, as a fraction of |y|.
        atol: The difference allowed on top of that, which matters near 0.
        equal_nan: Whether NaN counts as close to NaN.
    """
    result: Tensor = bind("pd_op.isclose", x, y, rtol=rtol, atol=atol, equal_nan=equal_nan)[0]
    return result


def allclose(
    x: TensorLike,
    y: TensorLike,
    rtol: TensorLike = 1e-5,
    atol: TensorLike = 1e-8,
    equal_nan: bool = False,
) -> Tensor:
    """Test that isclose holds everywhere.

    Args:
        x: The values to test.
        y: The reference values, with the shape and type of x.
        rtol: The difference allowed, as a fraction of |y|.
        atol: The difference allowed on top of that, which matters near 0.
        equal_nan: Whether NaN counts as close to NaN.

    Returns:
        A 0-D bool tensor.
    """
    result: Tensor = bind("pd_op.allclose", x, y, rtol=rtol, atol=atol, equal_nan=equal_nan)[0]
    return result


def equal_all(x: TensorLike, y: TensorLike) -> Tensor:
    """Test that the shapes and all elements are equal.

    Args:
        x: A tensor of any shape.
        y: A tensor of the type of x. It is not broadcast.

    Returns:
        A 0-D bool tensor.
    """
    result: Tensor = bind("pd_op.equal_all", x, y)[0]
    return result
