"""The initializers as functions that fill a tensor in place, with PyTorch's names and defaults."""

from __future__ import annotations

import numpy as np

from pirjax.frontend import Tensor
from pirjax.nn import initializer
from pirjax.nn.initializer import calculate_gain
from pirjax.tensor.checks import require_rank

__all__ = [
    "calculate_gain",
    "constant_",
    "dirac_",
    "eye_",
    "kaiming_normal_",
    "kaiming_uniform_",
    "normal_",
    "ones_",
    "orthogonal_",
    "trunc_normal_",
    "uniform_",
    "xavier_normal_",
    "xavier_uniform_",
    "zeros_",
]


def _calculate_fan_in_and_fan_out(var: Tensor) -> tuple[int, int]:
    return initializer.fans(tuple(var.shape))


def constant_(tensor: Tensor, val: float) -> None:
    """Fill a tensor with one number.

    Args:
        tensor: Is overwritten in place, and keeps its shape and type.
        val: The value of every element.
    """
    initializer.Constant(val)(tensor)


def ones_(tensor: Tensor) -> None:
    """Fill a tensor with ones."""
    constant_(tensor, 1)


def zeros_(tensor: Tensor) -> None:
    """Fill a tensor with zeros."""
    constant_(tensor, 0)


def eye_(tensor: Tensor) -> None:
    """Fill a matrix with ones on its diagonal and zeros elsewhere."""
    require_rank(tensor, "the tensor", 2)
    rows, columns = map(int, tensor.shape)
    initializer.Assign(np.eye(rows, columns))(tensor)


def dirac_(tensor: Tensor, groups: int = 1) -> None:
    """Fill filters so that a convolution passes its input channels on unchanged.

    Args:
        tensor: The filters, [out_channels, in_channels / groups, *kernel_size], of rank 3 to 5.
        groups: The convolution's number of groups. It must divide `out_channels`.
    """
    initializer.Dirac(groups)(tensor)


def uniform_(tensor: Tensor, a: float = 0.0, b: float = 1.0) -> None:
    """Fill a tensor with uniform draws.

    Args:
        tensor: Is overwritten in place, and keeps its shape and type.
        a: The lower bound.
        b: The upper bound.
    """
    initializer.Uniform(a, b)(tensor)


def normal_(tensor: Tensor, mean: float = 0.0, std: float = 1.0) -> None:
    """Fill a tensor with normal draws.

    Args:
        tensor: Is overwritten in place, and keeps its shape and type.
        mean: The distribution's centre.
        std: Its standard deviation.
    """
    initializer.Normal(mean, std)(tensor)


def trunc_normal_(
    tensor: Tensor, mean: float = 0.0, std: float = 1.0, a: float = -2.0, b: float = 2.0
) -> None:
    """Fill a tensor with normal draws that lie within bounds.

    Args:
        tensor: Is overwritten in place, and keeps its shape and type.
        mean: The distribution's centre before it is truncated.
        std: Its standard deviation before it is truncated.
        a: The lower bound, as a value and not a multiple of `std`.
        b: The upper bound, likewise.
    """
    initializer.TruncatedNormal(mean, std, a, b)(tensor)


def orthogonal_(tensor: Tensor, gain: float = 1) -> None:
    """Fill a tensor with a random matrix that has orthonormal rows or columns.

    Args:
        tensor: Has 2 or more axes, and counts as a matrix of the first by the rest.
        gain: Multiplies the matrix.
    """
    initializer.Orthogonal(gain)(tensor)


def xavier_uniform_(
    tensor: Tensor, gain: float = 1.0, fan_in: float | None = None, fan_out: float | None = None
) -> None:
    """Fill a weight with uniform draws of variance `2 * gain ** 2 / (fan_in + fan_out)`.

    Args:
        tensor: A matrix, [in, out], or filters, [out, in, *kernel_size]. It is overwritten in
            place.
        gain: Multiplies the draws. `calculate_gain` gives one for each activation.
        fan_in: The number of inputs to a unit. None takes it from the shape.
        fan_out: The number of outputs from a unit. None takes it from the shape.
    """
    initializer.XavierUniform(fan_in, fan_out, gain)(tensor)


def xavier_normal_(
    tensor: Tensor, gain: float = 1.0, fan_in: float | None = None, fan_out: float | None = None
) -> None:
    """Fill a weight with normal draws of variance `2 * gain ** 2 / (fan_in + fan_out)`.

    Args:
        tensor: A matrix, [in, out], or filters, [out, in, *kernel_size]. It is overwritten in
            place.
        gain: Multiplies the draws. `calculate_gain` gives one for each activation.
        fan_in: The number of inputs to a unit. None takes it from the shape.
        fan_out: The number of outputs from a unit. None takes it from the shape.
    """
    initializer.XavierNormal(fan_in, fan_out, gain)(tensor)


def kaiming_uniform_(
    tensor: Tensor, a: float = 0, mode: str = "fan_in", nonlinearity: str = "leaky_relu"
) -> None:
    """Fill a weight with uniform draws whose variance is the activation's squared gain over a fan.

    Args:
        tensor: A matrix, [in, out], or filters, [out, in, *kernel_size]. It is overwritten in
            place.
        a: The negative slope, if the activation is "leaky_relu".
        mode: "fan_in" preserves the variance of activations, and "fan_out" that of gradients.
        nonlinearity: The activation that follows, by a name that `calculate_gain` knows.
    """
    initializer.KaimingUniform(None, a, nonlinearity, mode)(tensor)


def kaiming_normal_(
    tensor: Tensor, a: float = 0, mode: str = "fan_in", nonlinearity: str = "leaky_relu"
) -> None:
    """Fill a weight with normal draws whose variance is the activation's squared gain over a fan.

    Args:
        tensor: A matrix, [in, out], or filters, [out, in, *kernel_size]. It is overwritten in
            place.
        a: The negative slope, if the activation is "leaky_relu".
        mode: "fan_in" preserves the variance of activations, and "fan_out" that of gradients.
        nonlinearity: The activation that follows, by a name that `calculate_gain` knows.
    """
    initializer.KaimingNormal(None, a, nonlinearity, mode)(tensor)
