"""Resizing images, and rearranging their pixels."""

from __future__ import annotations

from collections.abc import Sequence
from numbers import Real
from typing import Any

from pirjax import _C_ops
from pirjax.errors import ArgumentError, DTypeError
from pirjax.frontend import Tensor, TensorLike, args_from, as_tensor, bind
from pirjax.nn.functional.bins import average_bins
from pirjax.nn.functional.overloads import reordered
from pirjax.nn.functional.windows import PerAxis, Space, per_axis, two_way_format
from pirjax.tensor import stack, to_tensor
from pirjax.tensor.arguments import Ints
from pirjax.tensor.checks import require, require_choice, require_rank
from pirjax.tensor.conventions import aliased

__all__ = ["fold", "interpolate", "temporal_shift", "unfold", "upsample"]

_MODES = ("nearest", "linear", "bilinear", "trilinear", "bicubic", "area")

PLURALS = {
    name: f"{name}s" for name in ("output_size", "kernel_size", "stride", "padding", "dilation")
}
"""From PyTorch's names for the parameters of `fold` to Paddle's."""


@aliased()
@reordered(5, lambda given: type(given) is not int, "recompute_scale_factor", "antialias")
def interpolate(
    x: TensorLike,
    size: Ints | None = None,
    scale_factor: Sequence[TensorLike] | TensorLike | None = None,
    mode: str = "nearest",
    align_corners: bool = False,
    align_mode: int = 0,
    data_format: str | None = None,
    recompute_scale_factor: bool | None = None,
    antialias: bool = False,
    name: str | None = None,
) -> Tensor:
    """Resize signals, images or volumes to `size`, or by `scale_factor`.

    Args:
        x: [batch, channels, *spatial] by default, with 1 to 3 spatial axes.
        size: The result's spatial sizes, or one int for all. Give either this or `scale_factor`.
        scale_factor: Multiplies the spatial sizes, which are rounded down: one number, or one for
            each axis.
        mode: "nearest"; "linear" for signals; "bilinear" or "bicubic" for images; "trilinear" for
            volumes; or "area", which averages bins and needs `size`.
        align_corners: Make the first and last samples of the input and the result coincide. It does
            not apply to "nearest".
        align_mode: In the linear modes without `align_corners`, 0 samples at pixel centres, and 1
            at `index / scale`.
        data_format: "NCW", "NCHW" or "NCDHW", or "NWC", "NHWC" or "NDHWC" if the channels are last.
            None means that they are axis 1.
        recompute_scale_factor: Space the samples by the ratio of the rounded sizes, not by
            `scale_factor`.
        antialias: Widen the filter when shrinking. It applies to "bilinear" and "bicubic".
    """
    x, mode = as_tensor(x), mode.lower()
    space = _space_of(x, data_format)
    _check_mode(mode, align_corners, antialias)
    require((size is None) != (scale_factor is None), "give either size or scale_factor")
    if recompute_scale_factor:
        require(scale_factor is not None, "recompute_scale_factor needs scale_factor")
        factors = per_axis(scale_factor, space.rank, "scale_factor")
        size = list(map(_scaled, space.sizes(x), factors))
    if mode == "area":
        if size is None:
            raise ArgumentError("the mode area needs size")
        return average_bins(space, x, size)
    operands, attrs = _by_factor(space, scale_factor) if size is None else _to_size(space, size)
    (out,) = bind(
        "pd_op.interp_antialias" if antialias else f"pd_op.{mode}_interp",
        x,
        *operands,
        data_format=two_way_format(space.op_format),
        interp_method=mode,
        align_corners=align_corners,
        align_mode=align_mode,
        **{"out_d": -1, "out_h": -1, "out_w": -1} | attrs,
    )
    return as_tensor(out)


def _space_of(x: Tensor, data_format: str | None) -> Space:
    require_rank(x, "the input", 3, 4, 5)
    given = data_format and data_format.upper()
    return Space(x.ndim - 2, {"NCW": "NCL", "NWC": "NLC"}.get(given or "", given))


def _check_mode(mode: str, align_corners: bool, antialias: bool) -> None:
    require_choice("mode", mode, _MODES)
    if not isinstance(align_corners, bool) or not isinstance(antialias, bool):
        raise DTypeError("align_corners and antialias must be True or False")
    if align_corners and mode == "nearest":
        raise ArgumentError("align_corners does not apply to the mode nearest")
    if antialias and mode not in ("bilinear", "bicubic"):
        raise ArgumentError(f"antialias does not apply to the mode {mode}")


def _scaled(size: Any, factor: Any) -> Any:
    product = size * (factor.astype("float64") if isinstance(factor, Tensor) else float(factor))
    return product.astype("int32") if isinstance(product, Tensor) else int(product)


def _to_size(space: Space, size: Any) -> tuple[list[Any], dict[str, Any]]:
    """The op's three optional operands, and its attributes."""
    if isinstance(size, Tensor):
        return [size.expand([space.rank]).astype("int32"), None, None], {}
    items = per_axis(size, space.rank, "size")
    if not all(isinstance(item, Real) for item in items):
        return [None, [as_tensor(item).astype("int32") for item in items], None], {}
    return [None] * 3, dict(zip(("out_w", "out_h", "out_d"), map(int, reversed(items))))


def _by_factor(space: Space, factor: Any) -> tuple[list[Any], dict[str, Any]]:
    """The op's three optional operands, and its attributes."""
    if not isinstance(factor, Tensor):
        items = per_axis(factor, space.rank, "scale_factor")
        if all(isinstance(item, Real) for item in items):
            return [None] * 3, {"scale": list(map(float, items))}
        factor = stack([to_tensor(item, "float64").reshape([]) for item in items])
    factor = factor if factor.dtype.is_inexact else factor.astype("float32")
    return [None, None, factor.expand([space.rank])], {}


@args_from(interpolate)
def upsample(
    x: TensorLike,
    size: Ints | None = None,
    scale_factor: Sequence[TensorLike] | TensorLike | None = None,
    mode: str = "nearest",
    align_corners: bool = False,
    align_mode: int = 0,
    data_format: str | None = None,
    name: str | None = None,
) -> Tensor:
    """`interpolate` without `recompute_scale_factor` and `antialias`."""
    return interpolate(x, size, scale_factor, mode, align_corners, align_mode, data_format)


def temporal_shift(
    x: TensorLike,
    seg_num: int,
    shift_ratio: float = 0.25,
    name: str | None = None,
    data_format: str = "NCHW",
) -> Tensor:
    """In clips of `seg_num` frames, delay some channels by a frame and advance as many.

    Args:
        x: The frames of each clip in turn, [clips * seg_num, channels, height, width] by default.
        seg_num: The number of frames in a clip. Zeros are shifted in at its ends.
        shift_ratio: The share of the channels that moves in each direction.
        data_format: "NCHW", or "NHWC" if the channels are last.
    """
    return _C_ops.temporal_shift(x, seg_num, shift_ratio, data_format)


def _patches(
    kernel_sizes: PerAxis, strides: PerAxis, paddings: PerAxis, dilations: PerAxis
) -> list[list[int]]:
    is_full = isinstance(paddings, Sequence) and len(paddings) == 4
    return [
        per_axis(kernel_sizes, 2, "kernel_sizes"),
        per_axis(strides, 2, "strides"),
        per_axis(paddings, 4, "paddings") if is_full else per_axis(paddings, 2, "paddings") * 2,
        per_axis(dilations, 2, "dilations"),
    ]


@aliased()
def unfold(
    x: TensorLike,
    kernel_sizes: PerAxis,
    strides: PerAxis = 1,
    paddings: PerAxis = 0,
    dilations: PerAxis = 1,
    name: str | None = None,
) -> Tensor:
    """Copy each window of an image into a column.

    Args:
        x: Images, [batch, channels, height, width].
        kernel_sizes: The window's height and width, or one int for both.
        strides: The steps between windows, down and across, or one int for both.
        paddings: The margin around the image: one int; [vertical, horizontal]; or [top, left,
            bottom, right].
        dilations: The steps between a window's elements, down and across, or one int for both.

    Returns:
        [batch, channels * kernel_height * kernel_width, windows].
    """
    return _C_ops.unfold(x, *_patches(kernel_sizes, strides, paddings, dilations))


@aliased(**{plural: singular for singular, plural in PLURALS.items()})
@args_from(unfold)
def fold(
    x: TensorLike,
    output_sizes: PerAxis,
    kernel_sizes: PerAxis,
    strides: PerAxis = 1,
    paddings: PerAxis = 0,
    dilations: PerAxis = 1,
    name: str | None = None,
) -> Tensor:
    """Add each column into its window of an image: the adjoint of `unfold`.

    Args:
        x: Columns, [batch, channels * kernel_height * kernel_width, windows].
        output_sizes: The image's height and width, or one int for both.

    Returns:
        [batch, channels, *output_sizes].
    """
    sizes = per_axis(output_sizes, 2, "output_sizes")
    return _C_ops.fold(x, sizes, *_patches(kernel_sizes, strides, paddings, dilations))
