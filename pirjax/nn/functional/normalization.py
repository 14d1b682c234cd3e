"""Normalisation."""

from __future__ import annotations

from collections.abc import Sequence

from pirjax import _C_ops
from pirjax.dispatch import Tensor, TensorLike, as_tensor, grad_mode, write
from pirjax.errors import ArgumentError, ShapeError
from pirjax.symbolic import format_shape
from pirjax.tensor.arguments import as_ints

__all__ = ["batch_norm", "layer_norm"]


def batch_norm(
    x: TensorLike,
    running_mean: Tensor,
    running_var: Tensor,
    weight: TensorLike | None = None,
    bias: TensorLike | None = None,
    training: bool = False,
    momentum: float = 0.9,
    epsilon: float = 1e-5,
    data_format: str = "NCHW",
    use_global_stats: bool | None = None,
    name: str | None = None,
) -> Tensor:
    """Normalise each channel. Using the batch's statistics also updates the running ones."""
    if data_format not in ("NC", "NCL", "NCHW", "NCDHW", "NLC", "NHWC", "NDHWC"):
        raise ArgumentError(f"data_format must be like 'NCHW' or 'NHWC', not {data_format!r}")
    uses_running = not training if use_global_stats is None else use_global_stats
    out, mean, variance, *_ = _C_ops.batch_norm(
        x,
        running_mean,
        running_var,
        weight,
        bias,
        not training,
        momentum,
        epsilon,
        "NCHW" if data_format[1] == "C" else "NHWC",
        uses_running,
        trainable_statistics=use_global_stats is False,
    )
    if not uses_running:
        with grad_mode(False):
            write(running_mean, mean)
            write(running_var, variance)
    return out


def layer_norm(
    x: TensorLike,
    normalized_shape: int | Sequence[int],
    weight: TensorLike | None = None,
    bias: TensorLike | None = None,
    epsilon: float = 1e-5,
    name: str | None = None,
) -> Tensor:
    """Normalise over the last axes, which must have `normalized_shape`."""
    x, wanted = as_tensor(x), as_ints(normalized_shape)
    begin = x.ndim - len(wanted)
    sizes = zip(x.meta.shape[begin:], wanted)
    if begin < 0 or any(isinstance(a, int) and isinstance(b, int) and a != b for a, b in sizes):
        raise ShapeError(
            f"layer_norm: x has shape {format_shape(x.meta.shape)}, "
            f"which does not end in {format_shape(wanted)}"
        )
    return _C_ops.layer_norm(x, weight, bias, epsilon, begin)
