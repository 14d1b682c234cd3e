"""The exponential of a matrix, by scaling and squaring."""

from __future__ import annotations

import math

from pirjax import _C_ops
from pirjax.frontend import Tensor, TensorLike, as_tensor, current_mode
from pirjax.linalg.common import as_matrices
from pirjax.tensor import matmul
from pirjax.tensor.arguments import sizes

__all__ = ["matrix_exp"]

_DEGREE = 9
_LARGEST_NORM = 2.0
"""Up to this norm, the Padé approximant of that degree is exact in float64."""
_COEFFICIENTS = [math.comb(_DEGREE, k) / math.perm(2 * _DEGREE, k) for k in range(_DEGREE + 1)]


def matrix_exp(x: TensorLike, name: str | None = None) -> Tensor:
    """The sum of x to the power k over k factorial, for each square matrix."""
    x = as_tensor(x)
    if x.ndim == 0:
        return _C_ops.exp(x)
    column_sums = _C_ops.p_norm(as_matrices(x).detach().abs(), 1, -2, keepdim=True)
    halvings = (_C_ops.p_norm(column_sums, math.inf, keepdim=True) / _LARGEST_NORM).log2().ceil()
    halvings = halvings.nan_to_num(0, 0, 0).clip(min=0)
    return _squared(_pade(x * 0.5**halvings), halvings)


def _pade(x: Tensor) -> Tensor:
    """p(x) / p(-x), from the even and the odd terms of the polynomial p."""
    powers = [_C_ops.eye(sizes(x)[-1], -1, x.dtype), matmul(x, x)]
    while len(powers) <= _DEGREE // 2:
        powers.append(matmul(powers[-1], powers[1]))
    even, odd = (
        sum(power * c for power, c in zip(powers, _COEFFICIENTS[parity::2])) for parity in (0, 1)
    )
    odd = matmul(x, odd)
    return _C_ops.solve(even - odd, even + odd)


def _squared(x: Tensor, times: Tensor) -> Tensor:
    """Square each matrix as often as `times` says."""

    def step(state: list[Tensor]) -> list[Tensor]:
        x, times = state
        return [(times > 1).any(), _C_ops.where(times > 0, matmul(x, x), x), times - 1]

    return current_mode().loop((times > 0).any(), [x, times], step)[0]
