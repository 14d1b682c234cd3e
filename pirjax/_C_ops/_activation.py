"""Generated from opdefs/activation.yaml by `make generate`. Do not edit."""

from __future__ import annotations

from pirjax.frontend import Tensor, TensorLike, bind

__all__ = [
    "celu",
    "elu",
    "elu_",
    "gelu",
    "hardshrink",
    "hardsigmoid",
    "hardswish",
    "hardtanh",
    "hardtanh_",
    "leaky_relu",
    "leaky_relu_",
    "log_softmax",
    "logsigmoid",
    "mish",
    "relu",
    "relu6",
    "relu_",
    "rrelu",
    "rrelu_grad",
    "selu",
    "sigmoid",
    "sigmoid_",
    "silu",
    "silu_",
    "softmax",
    "softmax_",
    "softplus",
    "softshrink",
    "softsign",
    "stanh",
    "swiglu",
    "swish",
    "tanh_shrink",
    "thresholded_relu",
    "thresholded_relu_",
]


def relu(x: TensorLike) -> Tensor:
    """Replace negative elements by 0.

    Args:
        x: Floats of any shape.
    """
    result: Tensor = bind("pd_op.relu", x)[0]
    return result


def relu_(x: TensorLike) -> Tensor:
    """`relu`, updating x in place.

    Args:
        x: Floats of any shape.
    """
    result: Tensor = bind("pd_op.relu_", x)[0]
    return result


def relu6(x: TensorLike) -> Tensor:
    """Limit x to the range from 0 to 6.

    Args:
        x: Floats of any shape.
    """
    result: Tensor = bind("pd_op.relu6", x)[0]
    return result


def hardswish(x: TensorLike) -> Tensor:
    """Multiply x by relu6(x + 3) / 6.

    Args:
        x: Floating-point or complex numbers, of any shape.
    """
    result: Tensor = bind("pd_op.hardswish", x)[0]
    return result


def silu(x: TensorLike) -> Tensor:
    """Multiply x by its sigmoid."""
    result: Tensor = bind("pd_op.silu", x)[0]
    return result


def silu_(x: TensorLike) -> Tensor:
    """`silu`, updating x in place."""
    result: Tensor = bind("pd_op.silu_", x)[0]
    return result


def swish(x: TensorLike) -> Tensor:
    """Multiply x by its sigmoid, under the older name.

    Args:
        x: Floats of any shape.
    """
    result: Tensor = bind("pd_op.swish", x)[0]
    return result


def sigmoid(x: TensorLike) -> Tensor:
    """Apply the logistic function.

    Args:
        x: Numbers of any shape. Integers become float32.

    Returns:
        1 / (1 + exp(-x)), with the shape of x.
    """
    result: Tensor = bind("pd_op.sigmoid", x)[0]
    return result


def sigmoid_(x: TensorLike) -> Tensor:
    """`sigmoid`, updating x in place.

    Args:
        x: Numbers of any shape. Integers become float32.
    """
    result: Tensor = bind("pd_op.sigmoid_", x)[0]
    return result


def leaky_relu(x: TensorLike, negative_slope: float = 0.02) -> Tensor:
    """Scale the negative elements.

    Args:
        x: Floats of any shape.
        negative_slope: The factor for the elements below 0. The others stay as they are.
    """
    result: Tensor = bind("pd_op.leaky_relu", x, negative_slope=negative_slope)[0]
    return result


def leaky_relu_(x: TensorLike, negative_slope: float = 0.02) -> Tensor:
    """`leaky_relu`, updating x in place.

    Args:
        x: Floats of any shape.
        negative_slope: The factor for the elements below 0. The others stay as they are.
    """
    result: Tensor = bind("pd_op.leaky_relu_", x, negative_slope=negative_slope)[0]
    return result


def hardsigmoid(x: TensorLike, slope: float = 0.2, offset: float = 0.5) -> Tensor:
    """Limit slope * x + offset to the range from 0 to 1.

    Args:
        x: Floats of any shape.
        slope: The steepness of the part between 0 and 1.
        offset: The result where x is 0.
    """
    result: Tensor = bind("pd_op.hardsigmoid", x, slope=slope, offset=offset)[0]
    return result


def gelu(x: TensorLike, approximate: bool = False) -> Tensor:
    """Multiply x by the normal distribution function at x."""
    result: Tensor = bind("pd_op.gelu", x, approximate=approximate)[0]
    return result


def softmax(x: TensorLike, axis: int = -1) -> Tensor:
    """Exponentiate and normalise along an axis."""
    result: Tensor = bind("pd_op.softmax", x, axis=axis)[0]
    return result


def softmax_(x: TensorLike, axis: int = -1) -> Tensor:
    """`softmax`, updating x in place."""
    result: Tensor = bind("pd_op.softmax_", x, axis=axis)[0]
    return result


def log_softmax(x: TensorLike, axis: int = -1) -> Tensor:
    """Take the logarithm of the softmax."""
    result: Tensor = bind("pd_op.log_softmax", x, axis=axis)[0]
    return result


def elu(x: TensorLike, alpha: float = 1.0) -> Tensor:
    """Replace negative elements by alpha * (exp(x) - 1).

    Args:
        x: Floats of any shape.
        alpha: The result approaches -alpha as x falls.
    """
    result: Tensor = bind("pd_op.elu", x, alpha=alpha)[0]
    return result


def elu_(x: TensorLike, alpha: float = 1.0) -> Tensor:
    """`elu`, updating x in place.

    Args:
        x: Floats of any shape.
        alpha: The result approaches -alpha as x falls.
    """
    result: Tensor = bind("pd_op.elu_", x, alpha=alpha)[0]
    return result


def selu(x: TensorLike, scale: float = 1.050701, alpha: float = 1.673263) -> Tensor:
    """Multiply elu by scale."""
    result: Tensor = bind("pd_op.selu", x, scale=scale, alpha=alpha)[0]
    return result


def celu(x: TensorLike, alpha: float = 1.0) -> Tensor:
    """Replace negative elements by alpha * (exp(x / alpha) - 1)."""
    result: Tensor = bind("pd_op.celu", x, alpha=alpha)[0]
    return result


def softplus(x: TensorLike, beta: float = 1.0, threshold: float = 20.0) -> Tensor:
    """Take log(1 + exp(beta * x)) / beta, or x where beta * x exceeds the threshold.

    Args:
        x: Floating-point or complex numbers, of any shape.
        beta: The larger it is, the closer the result comes to relu.
        threshold: The value of beta * x above which the result is x itself, to avoid overflow.
    """
    result: Tensor = bind("pd_op.softplus", x, beta=beta, threshold=threshold)[0]
    return result


def mish(x: TensorLike, lambda_: float = 20.0) -> Tensor:
    """Multiply x by the tanh of its softplus, whose threshold is lambda.

    Args:
        x: Floats of any shape.
        lambda_: The value above which the softplus is x itself, to avoid overflow.
    """
    result: Tensor = bind("pd_op.mish", x, **{"lambda": lambda_})[0]
    return result


def softsign(x: TensorLike) -> Tensor:
    """Divide x by 1 + |x|.

    Args:
        x: Floating-point or complex numbers, of any shape.
    """
    result: Tensor = bind("pd_op.softsign", x)[0]
    return result


def logsigmoid(x: TensorLike) -> Tensor:
    """Take the logarithm of the sigmoid.

    Args:
        x: Floating-point or complex numbers, of any shape.
    """
    result: Tensor = bind("pd_op.logsigmoid", x)[0]
    return result


def stanh(x: TensorLike, scale_a: float = 0.67, scale_b: float = 1.7159) -> Tensor:
    """Take scale_b * tanh(scale_a * x).

    Args:
        x: Numbers of any shape. Integers become float32.
        scale_a: The factor for x, inside the tanh.
        scale_b: The factor for the tanh, and so the limit of the result.
    """
    result: Tensor = bind("pd_op.stanh", x, scale_a=scale_a, scale_b=scale_b)[0]
    return result


def hardtanh(x: TensorLike, t_min: float = 0.0, t_max: float = 24.0) -> Tensor:
    """Limit x to a range.

    Args:
        x: Floats of any shape.
        t_min: Smaller elements become this.
        t_max: Larger elements become this.
    """
    result: Tensor = bind("pd_op.hardtanh", x, t_min=t_min, t_max=t_max)[0]
    return result


def hardtanh_(x: TensorLike, t_min: float = 0.0, t_max: float = 24.0) -> Tensor:
    """`hardtanh`, updating x in place.

    Args:
        x: Floats of any shape.
        t_min: Smaller elements become this.
        t_max: Larger elements become this.
    """
    result: Tensor = bind("pd_op.hardtanh_", x, t_min=t_min, t_max=t_max)[0]
    return result


def hardshrink(x: TensorLike, threshold: float = 0.5) -> Tensor:
    """Zero the elements whose magnitude is under the threshold."""
    result: Tensor = bind("pd_op.hardshrink", x, threshold=threshold)[0]
    return result


def softshrink(x: TensorLike, threshold: float = 0.5) -> Tensor:
    """Move each element toward 0 by the threshold, but not past it."""
    result: Tensor = bind("pd_op.softshrink", x, threshold=threshold)[0]
    return result


def tanh_shrink(x: TensorLike) -> Tensor:
    """Subtract tanh(x) from x.

    Args:
        x: Floats of any shape.
    """
    result: Tensor = bind("pd_op.tanh_shrink", x)[0]
    return result


def thresholded_relu(x: TensorLike, threshold: float = 1.0, value: float = 0.0) -> Tensor:
    """Replace the elements that do not exceed the threshold by a value.

    Args:
        x: Floats of any shape.
        threshold: Only the elements above it are kept.
        value: What replaces the other elements.
    """
    result: Tensor = bind("pd_op.thresholded_relu", x, threshold=threshold, value=value)[0]
    return result


def thresholded_relu_(x: TensorLike, threshold: float = 1.0, value: float = 0.0) -> Tensor:
    """`thresholded_relu`, updating x in place.

    Args:
        x: Floats of any shape.
        threshold: Only the elements above it are kept.
        value: What replaces the other elements.
    """
    result: Tensor = bind("pd_op.thresholded_relu_", x, threshold=threshold, value=value)[0]
    return result


def rrelu(
    x: TensorLike,
    lower: float = 0.125,
    upper: float = 0.3333333,
    is_test: bool = False,
) -> Tensor:
    """Scale each negative element by a slope drawn from a range, or in a test by its middle."""
    result: Tensor = bind("pd_op.rrelu", x, lower=lower, upper=upper, is_test=is_test)[0]
    return result


def rrelu_grad(x: TensorLike, noise: TensorLike, out_grad: TensorLike) -> Tensor:
    """Scale a gradient by the slopes that rrelu drew."""
    result: Tensor = bind("pd_op.rrelu_grad", x, noise, out_grad)[0]
    return result


def swiglu(x: TensorLike, y: TensorLike | None) -> Tensor:
    """Multiply silu(x) by y; without y, the two are the halves of x's last axis.

    Args:
        x: The gate, which goes through silu. Without y, its last axis must have an even size.
        y: The values, with the shape of x. With None, they are the second half of x's last axis.
    """
    result: Tensor = bind("pd_op.swiglu", x, y)[0]
    return result
