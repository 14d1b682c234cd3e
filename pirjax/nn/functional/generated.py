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
    """Map the pixels of images or volumes through affine matrices, for grid_sample.

    Args:
        theta: Affine matrices, [batch, 2, 3] for images or [batch, 3, 4] for volumes.
        out_shape: The sizes [batch, channels, height, width], with a depth before the height for
            volumes.
        align_corners: Whether -1 and 1 are the centres of the corner pixels, not their outer edges.

    Returns:
        A grid, [batch, height, width, 2] or [batch, depth, height, width, 3].
    """
    return _C_ops.affine_grid(theta, as_ints(out_shape), align_corners)


@public
def bilinear(
    x1: TensorLike,
    x2: TensorLike,
    weight: TensorLike,
    bias: TensorLike | None = None,
    name: str | None = None,
) -> Tensor:
    """Multiply each matrix of the weight by a row on either side, and add the bias.

    Args:
        x1: The first rows, [batch, in1].
        x2: The second rows, [batch, in2].
        weight: A matrix for each output feature, [out, in1, in2].
        bias: What is added to each row of the result, [1, out], or None.

    Returns:
        One row for each pair, [batch, out].
    """
    return _C_ops.bilinear(x1, x2, weight, bias)


@public
def channel_shuffle(
    x: TensorLike,
    groups: int,
    data_format: str = "NCHW",
    name: str | None = None,
) -> Tensor:
    """Interleave the channels of equal groups.

    Args:
        x: Images of rank 4.
        groups: How many equal groups the channels form. It must divide their number.
        data_format: Either "NCHW" for [batch, channels, height, width], or "NHWC" for channels
            last.
    """
    return _C_ops.channel_shuffle(x, groups, data_format)


@public
def elu(x: TensorLike, alpha: float = 1.0, name: str | None = None) -> Tensor:
    """Replace negative elements by alpha * (exp(x) - 1).

    Args:
        x: Floats of any shape.
        alpha: The result approaches -alpha as x falls.
    """
    return _C_ops.elu(x, alpha)


@public
def elu_(x: TensorLike, alpha: float = 1.0, name: str | None = None) -> Tensor:
    """`elu`, updating x in place.

    Args:
        x: Floats of any shape.
        alpha: The result approaches -alpha as x falls.
    """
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
    """Read images or volumes at the grid's points, whose x, y and z run from -1 to 1.

    Args:
        x: Images, [batch, channels, height, width], or volumes, with a depth before the height.
        grid: The points, [batch, out_height, out_width, 2] as (x, y), or for volumes [batch,
            out_depth, out_height, out_width, 3] as (x, y, z).
        mode: How to read between pixels, "bilinear" or "nearest".
        padding_mode: What lies outside the image, "zeros", "border" or "reflection".
        align_corners: Whether -1 and 1 are the centres of the corner pixels, not their outer edges.

    Returns:
        The samples, [batch, channels, *grid.shape[1:-1]].
    """
    return _C_ops.grid_sample(x, grid, mode, padding_mode, align_corners)


@public
def hardsigmoid(
    x: TensorLike,
    slope: float = 0.1666667,
    offset: float = 0.5,
    name: str | None = None,
) -> Tensor:
    """Limit slope * x + offset to the range from 0 to 1.

    Args:
        x: Floats of any shape.
        slope: The steepness of the part between 0 and 1.
        offset: The result where x is 0.
    """
    return _C_ops.hardsigmoid(x, slope, offset)


@public
def hardswish(x: TensorLike, name: str | None = None) -> Tensor:
    """Multiply x by relu6(x + 3) / 6.

    Args:
        x: Floating-point or complex numbers, of any shape.
    """
    return _C_ops.hardswish(x)


@public
def hardtanh(x: TensorLike, min: float = -1.0, max: float = 1.0, name: str | None = None) -> Tensor:
    """Limit x to a range.

    Args:
        x: Floats of any shape.
        min: Smaller elements become this.
        max: Larger elements become this.
    """
    return _C_ops.hardtanh(x, min, max)


@public
def hardtanh_(
    x: TensorLike,
    min: float = -1.0,
    max: float = 1.0,
    name: str | None = None,
) -> Tensor:
    """`hardtanh`, updating x in place.

    Args:
        x: Floats of any shape.
        min: Smaller elements become this.
        max: Larger elements become this.
    """
    return _C_ops.hardtanh_(x, min, max)


@public
def leaky_relu(x: TensorLike, negative_slope: float = 0.01, name: str | None = None) -> Tensor:
    """Scale the negative elements.

    Args:
        x: Floats of any shape.
        negative_slope: The factor for the elements below 0. The others stay as they are.
    """
    return _C_ops.leaky_relu(x, negative_slope)


@public
def leaky_relu_(x: TensorLike, negative_slope: float = 0.01, name: str | None = None) -> Tensor:
    """`leaky_relu`, updating x in place.

    Args:
        x: Floats of any shape.
        negative_slope: The factor for the elements below 0. The others stay as they are.
    """
    return _C_ops.leaky_relu_(x, negative_slope)


@public
def log_loss(
    input: TensorLike,
    label: TensorLike,
    epsilon: float = 0.0001,
    name: str | None = None,
) -> Tensor:
    """Take the binary cross entropy of each probability, adding epsilon in the logarithms.

    Args:
        input: Predicted probabilities, usually [batch, 1].
        label: Targets from 0 to 1, with the shape of the input.
        epsilon: A small number that keeps the logarithms finite at 0 and 1.

    Returns:
        One loss for each element.
    """
    return _C_ops.log_loss(input, label, epsilon)


@public
def log_sigmoid(x: TensorLike, name: str | None = None) -> Tensor:
    """Take the logarithm of the sigmoid.

    Args:
        x: Floating-point or complex numbers, of any shape.
    """
    return _C_ops.logsigmoid(x)


@public
def maxout(x: TensorLike, groups: int, axis: int = 1, name: str | None = None) -> Tensor:
    """Take the maximum of every run of `groups` channels.

    Args:
        x: Images, [batch, channels, height, width] or with the channels last.
        groups: How many neighbouring channels give one. It must divide the number of channels.
        axis: The channel axis, which is 1, or 3 or -1 for the last.

    Returns:
        The shape of x, with channels / groups channels.
    """
    return _C_ops.maxout(x, groups, axis)


@public
def mish(x: TensorLike, name: str | None = None) -> Tensor:
    """Multiply x by the tanh of its softplus, whose threshold is lambda.

    Args:
        x: Floats of any shape.
    """
    return _C_ops.mish(x)


@public
def pixel_shuffle(
    x: TensorLike,
    upscale_factor: int,
    data_format: str = "NCHW",
    name: str | None = None,
) -> Tensor:
    """Spread runs of channels out into square blocks of pixels.

    Args:
        x: Images of rank 4, whose number of channels is a multiple of the factor squared.
        upscale_factor: How many times larger the height and the width become.
        data_format: Either "NCHW" for [batch, channels, height, width], or "NHWC" for channels
            last.

    Returns:
        For "NCHW", [batch, channels / factor**2, height * factor, width * factor].
    """
    return _C_ops.pixel_shuffle(x, upscale_factor, data_format)


@public
def pixel_unshuffle(
    x: TensorLike,
    downscale_factor: int,
    data_format: str = "NCHW",
    name: str | None = None,
) -> Tensor:
    """Gather square blocks of pixels into runs of channels.

    Args:
        x: Images of rank 4, whose height and width are multiples of the factor.
        downscale_factor: How many times smaller the height and the width become.
        data_format: Either "NCHW" for [batch, channels, height, width], or "NHWC" for channels
            last.

    Returns:
        For "NCHW", [batch, channels * factor**2, height / factor, width / factor].
    """
    return _C_ops.pixel_unshuffle(x, downscale_factor, data_format)


@public
def relu(x: TensorLike, name: str | None = None) -> Tensor:
    """Replace negative elements by 0.

    Args:
        x: Floats of any shape.
    """
    return _C_ops.relu(x)


@public
def relu6(x: TensorLike, name: str | None = None) -> Tensor:
    """Limit x to the range from 0 to 6.

    Args:
        x: Floats of any shape.
    """
    return _C_ops.relu6(x)


@public
def relu_(x: TensorLike, name: str | None = None) -> Tensor:
    """`relu`, updating x in place.

    Args:
        x: Floats of any shape.
    """
    return _C_ops.relu_(x)


@public
def softplus(
    x: TensorLike,
    beta: float = 1.0,
    threshold: float = 20.0,
    name: str | None = None,
) -> Tensor:
    """Take log(1 + exp(beta * x)) / beta, or x where beta * x exceeds the threshold.

    Args:
        x: Floating-point or complex numbers, of any shape.
        beta: The larger it is, the closer the result comes to relu.
        threshold: The value of beta * x above which the result is x itself, to avoid overflow.
    """
    return _C_ops.softplus(x, beta, threshold)


@public
def softsign(x: TensorLike, name: str | None = None) -> Tensor:
    """Divide x by 1 + |x|.

    Args:
        x: Floating-point or complex numbers, of any shape.
    """
    return _C_ops.softsign(x)


@public
def swiglu(x: TensorLike, y: TensorLike | None = None, name: str | None = None) -> Tensor:
    """Multiply silu(x) by y; without y, the two are the halves of x's last axis.

    Args:
        x: The gate, which goes through silu. Without y, its last axis must have an even size.
        y: The values, with the shape of x. With None, they are the second half of x's last axis.
    """
    return _C_ops.swiglu(x, y)


@public
def swish(x: TensorLike, name: str | None = None) -> Tensor:
    """Multiply x by its sigmoid, under the older name.

    Args:
        x: Floats of any shape.
    """
    return _C_ops.swish(x)


@public
def tanhshrink(x: TensorLike, name: str | None = None) -> Tensor:
    """Subtract tanh(x) from x.

    Args:
        x: Floats of any shape.
    """
    return _C_ops.tanh_shrink(x)


@public
def thresholded_relu(
    x: TensorLike,
    threshold: float = 1.0,
    value: float = 0.0,
    name: str | None = None,
) -> Tensor:
    """Replace the elements that do not exceed the threshold by a value.

    Args:
        x: Floats of any shape.
        threshold: Only the elements above it are kept.
        value: What replaces the other elements.
    """
    return _C_ops.thresholded_relu(x, threshold, value)


@public
def thresholded_relu_(
    x: TensorLike,
    threshold: float = 1.0,
    value: float = 0.0,
    name: str | None = None,
) -> Tensor:
    """`thresholded_relu`, updating x in place.

    Args:
        x: Floats of any shape.
        threshold: Only the elements above it are kept.
        value: What replaces the other elements.
    """
    return _C_ops.thresholded_relu_(x, threshold, value)
