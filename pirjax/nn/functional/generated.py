"""Generated from the `api` entries in opdefs/ by `make generate`. Do not edit."""

from __future__ import annotations

from pirjax import _C_ops
from pirjax.frontend import Tensor, TensorLike
from pirjax.tensor.arguments import Ints, as_ints
from pirjax.tensor.conventions import public

__all__ = [
    "affine_grid",
    "bilinear",
    "channel_shuffle",
    "elu",
    "elu_",
    "grid_sample",
    "hardsigmoid",
    "hardswish",
    "hardtanh",
    "hardtanh_",
    "leaky_relu",
    "leaky_relu_",
    "log_loss",
    "log_sigmoid",
    "maxout",
    "mish",
    "pixel_shuffle",
    "pixel_unshuffle",
    "relu",
    "relu6",
    "relu_",
    "softplus",
    "softsign",
    "swiglu",
    "swish",
    "tanhshrink",
    "thresholded_relu",
    "thresholded_relu_",
]


@public
def affine_grid(
    theta: TensorLike,
    out_shape: Ints,
    align_corners: bool = True,
    name: str | None = None,
) -> Tensor:
    """Map the pixels of images or volumes of output_shape through matrices, for grid_sample."""
    return _C_ops.affine_grid(theta, as_ints(out_shape), align_corners)


@public
def bilinear(
    x1: TensorLike,
    x2: TensorLike,
    weight: TensorLike,
    bias: TensorLike | None = None,
    name: str | None = None,
) -> Tensor:
    """Give each pair of rows the product x @ weight[k] @ y for every k, and add the bias."""
    return _C_ops.bilinear(x1, x2, weight, bias)


@public
def channel_shuffle(
    x: TensorLike,
    groups: int,
    data_format: str = "NCHW",
    name: str | None = None,
) -> Tensor:
    """Interleave the channels of equal groups."""
    return _C_ops.channel_shuffle(x, groups, data_format)


@public
def elu(x: TensorLike, alpha: float = 1.0, name: str | None = None) -> Tensor:
    """Replace negative elements by alpha * (exp(x) - 1)."""
    return _C_ops.elu(x, alpha)


@public
def elu_(x: TensorLike, alpha: float = 1.0, name: str | None = None) -> Tensor:
    """`elu`, updating the first argument in place."""
    return _C_ops.elu_(x, alpha)


@public
def grid_sample(
    x: TensorLike,
    grid: TensorLike,
    mode: str = "bilinear",
    padding_mode: str = "zeros",
    align_corners: bool = True,
    name: str | None = None,
) -> Tensor:
    """Read images or volumes at the grid's points, whose x, y and z run from -1 to 1."""
    return _C_ops.grid_sample(x, grid, mode, padding_mode, align_corners)


@public
def hardsigmoid(
    x: TensorLike,
    slope: float = 0.1666667,
    offset: float = 0.5,
    name: str | None = None,
) -> Tensor:
    """Limit slope * x + offset to the range from 0 to 1."""
    return _C_ops.hardsigmoid(x, slope, offset)


@public
def hardswish(x: TensorLike, name: str | None = None) -> Tensor:
    """Multiply x by relu6(x + 3) / 6."""
    return _C_ops.hardswish(x)


@public
def hardtanh(x: TensorLike, min: float = -1.0, max: float = 1.0, name: str | None = None) -> Tensor:
    """Limit x to the range from t_min to t_max."""
    return _C_ops.hardtanh(x, min, max)


@public
def hardtanh_(
    x: TensorLike,
    min: float = -1.0,
    max: float = 1.0,
    name: str | None = None,
) -> Tensor:
    """`hardtanh`, updating the first argument in place."""
    return _C_ops.hardtanh_(x, min, max)


@public
def leaky_relu(x: TensorLike, negative_slope: float = 0.01, name: str | None = None) -> Tensor:
    """Scale the negative elements."""
    return _C_ops.leaky_relu(x, negative_slope)


@public
def leaky_relu_(x: TensorLike, negative_slope: float = 0.01, name: str | None = None) -> Tensor:
    """`leaky_relu`, updating the first argument in place."""
    return _C_ops.leaky_relu_(x, negative_slope)


@public
def log_loss(
    input: TensorLike,
    label: TensorLike,
    epsilon: float = 0.0001,
    name: str | None = None,
) -> Tensor:
    """Take the binary cross entropy of each probability, adding epsilon in the logarithms."""
    return _C_ops.log_loss(input, label, epsilon)


@public
def log_sigmoid(x: TensorLike, name: str | None = None) -> Tensor:
    """Take the logarithm of the sigmoid."""
    return _C_ops.logsigmoid(x)


@public
def maxout(x: TensorLike, groups: int, axis: int = 1, name: str | None = None) -> Tensor:
    """Take the maximum of every run of `groups` channels."""
    return _C_ops.maxout(x, groups, axis)


@public
def mish(x: TensorLike, name: str | None = None) -> Tensor:
    """Multiply x by the tanh of its softplus, whose threshold is lambda."""
    return _C_ops.mish(x)


@public
def pixel_shuffle(
    x: TensorLike,
    upscale_factor: int,
    data_format: str = "NCHW",
    name: str | None = None,
) -> Tensor:
    """Spread runs of channels out into square blocks of pixels."""
    return _C_ops.pixel_shuffle(x, upscale_factor, data_format)


@public
def pixel_unshuffle(
    x: TensorLike,
    downscale_factor: int,
    data_format: str = "NCHW",
    name: str | None = None,
) -> Tensor:
    """Gather square blocks of pixels into runs of channels."""
    return _C_ops.pixel_unshuffle(x, downscale_factor, data_format)


@public
def relu(x: TensorLike, name: str | None = None) -> Tensor:
    """Replace negative elements by 0."""
    return _C_ops.relu(x)


@public
def relu6(x: TensorLike, name: str | None = None) -> Tensor:
    """Limit x to the range from 0 to 6."""
    return _C_ops.relu6(x)


@public
def relu_(x: TensorLike, name: str | None = None) -> Tensor:
    """`relu`, updating the first argument in place."""
    return _C_ops.relu_(x)


@public
def softplus(
    x: TensorLike,
    beta: float = 1.0,
    threshold: float = 20.0,
    name: str | None = None,
) -> Tensor:
    """Take log(1 + exp(beta * x)) / beta, or x where beta * x exceeds the threshold."""
    return _C_ops.softplus(x, beta, threshold)


@public
def softsign(x: TensorLike, name: str | None = None) -> Tensor:
    """Divide x by 1 + |x|."""
    return _C_ops.softsign(x)


@public
def swiglu(x: TensorLike, y: TensorLike | None = None, name: str | None = None) -> Tensor:
    """Multiply silu(x) by y; without y, the two are the halves of x's last axis."""
    return _C_ops.swiglu(x, y)


@public
def swish(x: TensorLike, name: str | None = None) -> Tensor:
    """Multiply x by its sigmoid, under the older name."""
    return _C_ops.swish(x)


@public
def tanhshrink(x: TensorLike, name: str | None = None) -> Tensor:
    """Subtract tanh(x) from x."""
    return _C_ops.tanh_shrink(x)


@public
def thresholded_relu(
    x: TensorLike,
    threshold: float = 1.0,
    value: float = 0.0,
    name: str | None = None,
) -> Tensor:
    """Replace the elements that do not exceed the threshold by a value."""
    return _C_ops.thresholded_relu(x, threshold, value)


@public
def thresholded_relu_(
    x: TensorLike,
    threshold: float = 1.0,
    value: float = 0.0,
    name: str | None = None,
) -> Tensor:
    """`thresholded_relu`, updating the first argument in place."""
    return _C_ops.thresholded_relu_(x, threshold, value)
