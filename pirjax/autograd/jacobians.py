"""Jacobians and Hessians, from one backward pass for each row."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from pirjax.errors import ShapeError
from pirjax.frontend import Tensor
from pirjax.frontend.autodiff.api import Tensors, grad
from pirjax.tensor import stack, zeros_like
from pirjax.tensor.checks import require_choice, require_rank


def jacobian(ys: Tensors, xs: Tensors, batch_axis: int | None = None) -> Any:
    """Compute the matrix of derivatives of `ys` by `xs`. It can be differentiated in turn.

    Args:
        ys: A vector [m] or a 0-D tensor that was computed from `xs`, or a sequence of them.
        xs: A vector [n] or a 0-D tensor, or a sequence of them.
        batch_axis: With 0, each tensor has a batch axis in front, whose samples must be
            independent. None means that there is no such axis.

    Returns:
        [m, n], without the axis of a 0-D tensor; or [batch, m, n], with size 1 for such an axis.
        For sequences, `result[i][j]` belongs to `ys[i]` and `xs[j]`.
    """
    require_choice("batch_axis", batch_axis, (None, 0))
    if not isinstance(ys, Tensor):
        return tuple(jacobian(y, xs, batch_axis) for y in ys)
    sources, batched = [xs] if isinstance(xs, Tensor) else list(xs), int(batch_axis is not None)
    for tensor in (ys, *sources):
        require_rank(tensor, "each of ys and xs", batched, batched + 1)
    columns = [ys] if ys.ndim == batched else [ys[..., i] for i in range(int(ys.shape[-1]))]
    matrices = []
    for x, rows in zip(sources, zip(*(_gradients(y, sources) for y in columns))):
        matrix = stack(rows, batched) if batched or ys.ndim else rows[0]
        matrices.append(matrix.unsqueeze(-1) if batched and x.ndim == 1 else matrix)
    return matrices[0] if isinstance(xs, Tensor) else tuple(matrices)


def hessian(ys: Tensor, xs: Tensors, batch_axis: int | None = None) -> Any:
    """Compute the matrix of second derivatives of `ys` by `xs`.

    Args:
        ys: A tensor of one element, or of one for each sample, that was computed from `xs`.
        xs: A vector [n] or a 0-D tensor, or a sequence of them.
        batch_axis: With 0, each tensor has a batch axis in front, whose samples must be
            independent. None means that there is no such axis.

    Returns:
        [n, n] or [batch, n, n]. For a sequence, `result[i][j]` belongs to `xs[i]` and `xs[j]`.
    """
    if any(size != 1 for size in ys.shape[batch_axis is not None :]):
        raise ShapeError(f"hessian needs one number, or one for each row, not the shape {ys.shape}")
    first = _gradients(ys, [xs] if isinstance(xs, Tensor) else xs)
    return jacobian(first[0] if isinstance(xs, Tensor) else first, xs, batch_axis)


def _gradients(y: Tensor, xs: Sequence[Tensor]) -> list[Tensor]:
    found = grad(y, xs, create_graph=True, allow_unused=True)
    return [zeros_like(x) if g is None else g for x, g in zip(xs, found)]
