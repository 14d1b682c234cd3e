"""Padding."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from pirjax import _C_ops
from pirjax.frontend import Tensor, TensorLike, as_tensor
from pirjax.nn.functional.open_windows import padded
from pirjax.nn.functional.windows import FORMATS, Space
from pirjax.tensor import assign
from pirjax.tensor.arguments import Ints, sizes
from pirjax.tensor.checks import require, require_rank
from pirjax.tensor.conventions import aliased

__all__ = ["pad", "zeropad2d"]


@aliased()
def pad(
    x: TensorLike,
    pad: Ints,
    mode: str = "constant",
    value: float | Tensor = 0.0,
    data_format: str | None = None,
    pad_from_left_axis: bool = True,
    name: str | None = None,
) -> Tensor:
    """Extend axes at both ends.

    Args:
        x: A tensor of any rank in the constant mode, and of rank 3 to 5 in the others.
        pad: A flat list of amounts, before and after for each axis. With a pair for all axes but
            two, they are for the spatial ones, last first: [left, right, top, bottom] for images.
            In the constant mode, any other number of pairs starts at the last axis.
        mode: "constant" fills with `value`, "reflect" mirrors about the edge, "replicate" repeats
            the edge, and "circular" wraps around.
        value: What the constant mode fills with.
        data_format: Says which axes are spatial: "NCL", "NCHW" or "NCDHW", or "NLC", "NHWC" or
            "NDHWC" if the channels are last. None means that they are axis 1.
        pad_from_left_axis: If there is a pair for every axis, start at the first axis, not the
            last.
    """
    x, amounts = as_tensor(x), _amounts(pad)
    if not amounts:
        return assign(x)
    if mode == "constant" and len(amounts) != 2 * (x.ndim - 2):
        if len(amounts) == 2 * x.ndim and pad_from_left_axis:
            return padded(x, amounts, value)
        return _fill_from_last_axis(x, amounts, value)
    require_rank(x, "x", 3, 4, 5)
    layout = data_format.upper() if data_format else None
    is_channels_last = Space(x.ndim - 2, layout).is_channels_last
    count = 2 * (x.ndim - 2)
    require(len(amounts) == count, f"pad must be {count} amounts, not {len(amounts)}")
    if mode == "constant" and isinstance(value, Tensor):  # pad3d's value is an attribute.
        return _fill_from_last_axis(x, [0, 0] * is_channels_last + amounts, value)
    missing = [axis + 2 - is_channels_last for axis in range(5 - x.ndim)]
    volumes = x.unsqueeze(missing) if missing else x
    amounts += [0, 0] * len(missing)
    out = _C_ops.pad3d(volumes, amounts, mode, float(value), FORMATS[3][is_channels_last])
    return out.squeeze(missing) if missing else out


def _amounts(pad: Any) -> list[Any]:
    if isinstance(pad, Tensor):
        require_rank(pad, "pad", 1)
        return [pad[position] for position in range(sizes(pad)[0])]
    return list(pad.tolist() if isinstance(pad, np.ndarray) else pad)


def _fill_from_last_axis(x: Tensor, amounts: Sequence[Any], value: float | Tensor) -> Tensor:
    require(len(amounts) <= 2 * x.ndim, f"{len(amounts)} amounts are too many for rank {x.ndim}")
    every = [*amounts, *[0] * (2 * x.ndim - len(amounts))]
    pairs = list(zip(every[::2], every[1::2]))
    return padded(x, [amount for pair in reversed(pairs) for amount in pair], value)


def zeropad2d(
    x: TensorLike, padding: Ints, data_format: str = "NCHW", name: str | None = None
) -> Tensor:
    """Put zeros on the left, right, top and bottom of images.

    Args:
        x: Images, [batch, channels, height, width] by default.
        padding: The amounts, as [left, right, top, bottom].
        data_format: "NCHW", or "NHWC" if the channels are last.
    """
    return pad(x, padding, data_format=data_format)
