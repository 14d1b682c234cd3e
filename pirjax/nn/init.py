"""The initializers as functions that fill a tensor in place, with PyTorch's names and defaults."""

from __future__ import annotations

import numpy as np

from pirjax.frontend import Tensor
from pirjax.nn import initializer
from pirjax.nn.initializer import calculate_gain as calculate_gain
from pirjax.tensor.checks import require_rank


def _calculate_fan_in_and_fan_out(var: Tensor) -> tuple[int, int]:
    return initializer.fans(tuple(var.shape))


def constant_(tensor: Tensor, val: float) -> None:
    initializer.Constant(val)(tensor)


def ones_(tensor: Tensor) -> None:
    constant_(tensor, 1)


def zeros_(tensor: Tensor) -> None:
    constant_(tensor, 0)


def eye_(tensor: Tensor) -> None:
    require_rank(tensor, "the tensor", 2)
    rows, columns = map(int, tensor.shape)
    initializer.Assign(np.eye(rows, columns))(tensor)


def dirac_(tensor: Tensor, groups: int = 1) -> None:
    initializer.Dirac(groups)(tensor)


def uniform_(tensor: Tensor, a: float = 0.0, b: float = 1.0) -> None:
    initializer.Uniform(a, b)(tensor)


def normal_(tensor: Tensor, mean: float = 0.0, std: float = 1.0) -> None:
    initializer.Normal(mean, std)(tensor)


def trunc_normal_(
    tensor: Tensor, mean: float = 0.0, std: float = 1.0, a: float = -2.0, b: float = 2.0
) -> None:
    initializer.TruncatedNormal(mean, std, a, b)(tensor)


def orthogonal_(tensor: Tensor, gain: float = 1) -> None:
    initializer.Orthogonal(gain)(tensor)


def xavier_uniform_(
    tensor: Tensor, gain: float = 1.0, fan_in: float | None = None, fan_out: float | None = None
) -> None:
    initializer.XavierUniform(fan_in, fan_out, gain)(tensor)


def xavier_normal_(
    tensor: Tensor, gain: float = 1.0, fan_in: float | None = None, fan_out: float | None = None
) -> None:
    initializer.XavierNormal(fan_in, fan_out, gain)(tensor)


def kaiming_uniform_(
    tensor: Tensor, a: float = 0, mode: str = "fan_in", nonlinearity: str = "leaky_relu"
) -> None:
    initializer.KaimingUniform(None, a, nonlinearity, mode)(tensor)


def kaiming_normal_(
    tensor: Tensor, a: float = 0, mode: str = "fan_in", nonlinearity: str = "leaky_relu"
) -> None:
    initializer.KaimingNormal(None, a, nonlinearity, mode)(tensor)
