"""Linear maps, normalisation and dropout."""

from __future__ import annotations

from collections.abc import Sequence

from pirjax import _C_ops
from pirjax.dispatch import Tensor, TensorLike, as_tensor, grad_mode, write
from pirjax.errors import ArgumentError, ShapeError
from pirjax.symbolic import format_shape
from pirjax.tensor import add, multiply, ones
from pirjax.tensor.arguments import as_ints

__all__ = ["batch_norm", "dropout", "layer_norm", "linear", "one_hot"]

_DROPOUT_MODES = {
    "upscale_in_train": "upscale_in_train",
    "downscale_in_infer": "downgrade_in_infer",
}


def linear(
    x: TensorLike, weight: TensorLike, bias: TensorLike | None = None, name: str | None = None
) -> Tensor:
    """`x @ weight + bias`, where the weight is [in, out]."""
    out = _C_ops.matmul(x, weight)
    return out if bias is None else add(out, bias)


def one_hot(x: TensorLike, num_classes: TensorLike, name: str | None = None) -> Tensor:
    """For each index, a float32 row that is 1 at that position and 0 elsewhere."""
    return _C_ops.one_hot(x, num_classes)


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


def dropout(
    x: TensorLike,
    p: float | Tensor = 0.5,
    axis: int | Sequence[int] | None = None,
    training: bool = True,
    inplace: bool = False,
    mode: str = "upscale_in_train",
    name: str | None = None,
) -> Tensor:
    """Zero each element with probability p or, given `axis`, each slice along those axes."""
    if mode not in _DROPOUT_MODES:
        raise ArgumentError(f"mode must be one of {', '.join(_DROPOUT_MODES)}, not {mode!r}")
    if not isinstance(p, Tensor) and not 0 <= p <= 1:
        raise ArgumentError(f"p must lie between 0 and 1, not {p}")
    x = as_tensor(x)
    if axis is None:
        out = _C_ops.dropout(x, None, p, not training, _DROPOUT_MODES[mode])
    else:
        sizes, kept = _C_ops.shape64(x), [range(x.ndim)[i] for i in as_ints(axis)]
        mask = ones([sizes.gather(i) if i in kept else 1 for i in range(x.ndim)], x.dtype)
        out = multiply(x, dropout(mask, p, training=training, mode=mode))
    if inplace:
        write(x, out)
    return x if inplace else out
