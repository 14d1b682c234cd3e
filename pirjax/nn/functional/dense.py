"""Linear maps and dropout."""

from __future__ import annotations

from collections.abc import Sequence

from pirjax import _C_ops
from pirjax.dispatch import Tensor, TensorLike, as_tensor, write
from pirjax.errors import ArgumentError
from pirjax.tensor import add, multiply, ones
from pirjax.tensor.arguments import as_ints

__all__ = ["dropout", "linear", "one_hot"]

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
