"""Covariance and correlation."""

from __future__ import annotations

from pirjax import _C_ops
from pirjax.compiler.dtypes import Kind
from pirjax.compiler.ops.families.precisions import real_of
from pirjax.frontend import Tensor, TensorLike, as_tensor
from pirjax.linalg.common import adjoint
from pirjax.tensor import matmul, ones
from pirjax.tensor.arguments import sizes
from pirjax.tensor.checks import require, require_rank

__all__ = ["corrcoef", "cov"]


def cov(
    x: TensorLike,
    rowvar: bool = True,
    ddof: bool = True,
    fweights: TensorLike | None = None,
    aweights: TensorLike | None = None,
    name: str | None = None,
) -> Tensor:
    """The covariance of each pair of variables.

    Args:
        x: A matrix, [variables, observations], or a vector with the observations of one variable.
        rowvar: Whether the rows are the variables. If not, the columns are.
        ddof: Divide by the number of observations less 1, which is unbiased, not by their number.
        fweights: How often each observation was made, as a vector of whole numbers.
        aweights: How much each observation matters, as a vector without negative numbers.

    Returns:
        A matrix, [variables, variables], or a 0-D tensor for one variable.
    """
    x = _variables(x, rowvar)
    counts, importance = _weights(x, fweights, "fweights"), _weights(x, aweights, "aweights")
    weights = counts * importance
    total = weights.sum()
    if fweights is not None:
        require(counts == counts.round(), "fweights must be whole numbers")
    if fweights is not None or aweights is not None:
        require(total != 0, "the weights must not add up to 0")
    correction = (weights * importance).sum() / total if aweights is not None and ddof else ddof
    freedom = total - correction
    deviations = x - (x * weights).sum(1, keepdim=True) / total
    out = matmul(deviations, adjoint(deviations * weights)) / freedom.clip(min=0)
    return out[0, 0] if x.shape[0] == 1 else out


def corrcoef(x: TensorLike, rowvar: bool = True, name: str | None = None) -> Tensor:
    """The Pearson correlation of each pair of variables.

    Args:
        x: A matrix, [variables, observations], or a vector with the observations of one variable.
        rowvar: Whether the rows are the variables. If not, the columns are.

    Returns:
        A matrix, [variables, variables], or a 0-D tensor for one variable.
    """
    covariance = cov(x, rowvar)
    if covariance.ndim == 0:
        return covariance / covariance
    spread = _C_ops.diagonal(covariance).abs().sqrt()
    out = covariance / spread[:, None] / spread
    # Rounding can take a correlation beyond ±1.
    if out.dtype.kind == Kind.COMPLEX:
        return _C_ops.complex(out.real().clip(-1, 1), out.imag().clip(-1, 1))
    return out.clip(-1, 1)


def _variables(x: TensorLike, rowvar: bool) -> Tensor:
    """A row for each variable. As in NumPy, a single row is always one variable."""
    x = as_tensor(x)
    require_rank(x, "x", 1, 2)
    x = x[None] if x.ndim == 1 else x
    return x if rowvar or x.meta.shape[0] == 1 else _C_ops.transpose(x, [1, 0])


def _weights(x: Tensor, given: TensorLike | None, name: str) -> Tensor:
    """A real number for each observation."""
    real, observations = real_of(x.dtype), sizes(x)[1]
    if given is None:
        return ones([observations], real)
    weights = as_tensor(given).astype(real)
    require_rank(weights, name, 1)
    require(sizes(weights)[0] == observations, f"{name} must have one for each observation")
    require(weights >= 0, f"{name} must not be negative")
    return weights
