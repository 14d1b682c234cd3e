"""Dropout of elements, slices and channels."""

from __future__ import annotations

from collections.abc import Container, Sequence
from typing import Any

from pirjax import _C_ops
from pirjax.errors import ShapeError
from pirjax.frontend import Tensor, TensorLike, as_tensor, write
from pirjax.tensor import multiply, ones, scale, where
from pirjax.tensor.arguments import as_ints, sizes
from pirjax.tensor.checks import require, require_choice, require_rank, require_share
from pirjax.tensor.conventions import aliased

__all__ = [
    "alpha_dropout",
    "dropout",
    "dropout1d",
    "dropout2d",
    "dropout3d",
    "feature_alpha_dropout",
]

_MODES = {"upscale_in_train": "upscale_in_train", "downscale_in_infer": "downgrade_in_infer"}
_LOWEST_SELU = -1.0507009873554805 * 1.6732632423543772


@aliased()
def dropout(
    x: TensorLike,
    p: float | Tensor = 0.5,
    axis: int | Sequence[int] | None = None,
    training: bool = True,
    inplace: bool = False,
    mode: str = "upscale_in_train",
    name: str | None = None,
) -> Tensor:
    """Zero elements, or whole slices, at random.

    Args:
        x: A float tensor of any shape.
        p: The probability of dropping, from 0 to 1.
        axis: The axes, counted from 0, along which the choice varies; it is shared along the
            others. With None, each element is chosen separately.
        training: If False, nothing is dropped.
        inplace: Write the result into the input, and return that tensor.
        mode: "upscale_in_train" divides by `1 - p` in training; "downscale_in_infer" multiplies by
            `1 - p` at inference.
    """
    require_choice("mode", mode, _MODES)
    x = as_tensor(x)
    if not isinstance(p, Tensor):
        require_share("p", p)
        if p == 0:
            return x
    if axis is None or not training:
        out = _C_ops.dropout(x, None, p, not training, _MODES[mode])
    else:
        axes = as_ints(axis)
        require(set(axes) <= set(range(x.ndim)), f"axis must be from 0 to {x.ndim - 1}, not {axis}")
        out = multiply(x, dropout(ones(_mask_shape(x, axes), x.dtype), p, mode=mode))
    if inplace:
        write(x, out)
    return x if inplace else out


def _mask_shape(x: Tensor, axes: Container[int]) -> list[Any]:
    return [size if axis in axes else 1 for axis, size in enumerate(sizes(x))]


def dropout1d(
    input: TensorLike, p: float = 0.5, training: bool = True, inplace: bool = False
) -> Tensor:
    """Zero whole channels of signals, the same ones in every sample.

    Args:
        input: [channels, length] or [batch, channels, length].
        p: The probability of dropping a channel. The others are divided by `1 - p`.
        training: If False, nothing is dropped.
        inplace: Write the result into the input, and return that tensor.
    """
    x = as_tensor(input)
    require_rank(x, "input", 2, 3)
    return dropout(x, p, x.ndim - 2, training, inplace)


@aliased()
def dropout2d(
    x: TensorLike,
    p: float = 0.5,
    training: bool = True,
    data_format: str = "NCHW",
    name: str | None = None,
) -> Tensor:
    """Zero whole channels of each image.

    Args:
        x: Images, [batch, channels, height, width] by default.
        p: The probability of dropping a channel. The others are divided by `1 - p`.
        training: If False, nothing is dropped.
        data_format: "NCHW", or "NHWC" if the channels are last.
    """
    require_choice("data_format", data_format, ("NCHW", "NHWC"))
    return _drop_channels(as_tensor(x), p, training, data_format)


@aliased()
def dropout3d(
    x: TensorLike,
    p: float = 0.5,
    training: bool = True,
    data_format: str = "NCDHW",
    name: str | None = None,
) -> Tensor:
    """Zero whole channels of each volume.

    Args:
        x: Volumes, [batch, channels, depth, height, width] by default.
        p: The probability of dropping a channel. The others are divided by `1 - p`.
        training: If False, nothing is dropped.
        data_format: "NCDHW", or "NDHWC" if the channels are last.
    """
    require_choice("data_format", data_format, ("NCDHW", "NDHWC"))
    return _drop_channels(as_tensor(x), p, training, data_format)


def _drop_channels(x: Tensor, p: float, training: bool, layout: str) -> Tensor:
    require_rank(x, "x", len(layout))
    return dropout(x, p, [0, layout.index("C")], training)


@aliased()
def alpha_dropout(
    x: TensorLike, p: float = 0.5, training: bool = True, name: str | None = None
) -> Tensor:
    """Set elements to `selu`'s lower bound, then rescale to keep the mean and the variance.

    Args:
        x: A float tensor of any shape, usually a result of `selu`.
        p: The probability of dropping an element, from 0 to 1.
        training: If False, nothing is dropped.
    """
    x = as_tensor(x)
    return _alpha_dropout(x, p, training, range(x.ndim))


@aliased()
def feature_alpha_dropout(
    x: TensorLike, p: float = 0.5, training: bool = True, name: str | None = None
) -> Tensor:
    """`alpha_dropout` of whole channels, along axis 1.

    Args:
        x: [batch, channels, ...].
        p: The probability of dropping a channel of a sample, from 0 to 1.
        training: If False, nothing is dropped.
    """
    x = as_tensor(x)
    require(x.ndim >= 2 or not training, f"x must have rank 2 or more, not {x.ndim}", ShapeError)
    return _alpha_dropout(x, p, training, (0, 1))


def _alpha_dropout(x: Tensor, p: float, training: bool, axes: Container[int]) -> Tensor:
    require_share("p", p)
    if not training:
        return x
    # Both come from the op `dropout`, so that a saved program can be switched to inference.
    is_kept = dropout(ones(_mask_shape(x, axes), "float32"), p) > 0
    is_inference = dropout(ones([], "float32"), 1.0) > 0
    gain = 0.0 if p == 1 else ((1 - p) * (1 + p * _LOWEST_SELU**2)) ** -0.5
    dropped = scale(where(is_kept, x, _LOWEST_SELU), gain, -gain * p * _LOWEST_SELU)
    out: Tensor = where(is_inference, x, dropped)
    return out
