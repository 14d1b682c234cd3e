"""Pooling over a sliding window, and undoing it."""

from __future__ import annotations

import math
from typing import Any, TypeAlias

from pirjax.errors import ArgumentError
from pirjax.frontend import Tensor, TensorLike, args_from, bind
from pirjax.nn.functional.open_windows import any_open, maxima, pooled
from pirjax.nn.functional.overloads import reordered
from pirjax.nn.functional.windows import Padding, PerAxis, Space
from pirjax.tensor import arange
from pirjax.tensor.arguments import Ints, sizes
from pirjax.tensor.conventions import aliased

__all__ = [
    "avg_pool1d",
    "avg_pool2d",
    "avg_pool3d",
    "lp_pool1d",
    "lp_pool2d",
    "max_pool1d",
    "max_pool2d",
    "max_pool3d",
    "max_unpool1d",
    "max_unpool2d",
    "max_unpool3d",
]

Maxima: TypeAlias = Any
"""A tensor of maxima or, with `return_mask`, that and their positions in the flattened input."""

Window: TypeAlias = tuple[PerAxis, PerAxis | None, Padding, bool]
"""The arguments `kernel_size`, `stride`, `padding` and `ceil_mode`."""

ceil_mode_fifth = reordered(4, lambda given: isinstance(given, bool), "ceil_mode")

_WINDOW_ARGS = """Args:
    kernel_size: The window's size: one int, or one for each spatial axis.
    stride: The step between windows: one int, or one for each spatial axis. None means
        `kernel_size`.
    padding: The margin around the input: one int; one for each spatial axis; a flat list of before
        and after for each; a pair for every axis of the input; "VALID" for none; or "SAME" for a
        result of the input's size over the stride, rounded up.
    ceil_mode: Round the result's size up, keeping a last window that only partly fits.
    return_mask: Also return the index of each maximum within its flattened channel. The channels
        must be axis 1.
    exclusive: Leave the padding out of the count that divides each sum.
    divisor_override: Multiplies each average by the kernel's volume over this number, so that a
        full window's sum is divided by it.
    norm_type: The power. Infinity gives the maximum.
"""

_UNPOOL_ARGS = """Args:
    indices: Where each maximum goes within its flattened channel, as `return_mask` gives it.
    kernel_size: The window's size in the pooling: one int, or one for each spatial axis.
    stride: The step between windows in the pooling. None means `kernel_size`.
    padding: The margin in the pooling: one int, or one for each spatial axis.
    output_size: The result's spatial sizes, or its whole shape. None means `(size - 1) * stride +
        kernel_size - 2 * padding`, from which a given size must differ by less than the stride.
"""


def _attributes(space: Space, window: Window) -> dict[str, Any]:
    kernel_size, stride, padding, ceil_mode = window
    attrs = space.padding(padding)
    if ceil_mode and attrs["padding_algorithm"] == "VALID":
        raise ArgumentError("ceil_mode pads the input, so padding cannot be 'VALID'")
    return attrs | {
        "kernel_size": space.numbers(kernel_size, "kernel_size"),
        "strides": space.numbers(kernel_size if stride is None else stride, "stride"),
        "ceil_mode": ceil_mode,
    }


def _is_open(attrs: dict[str, Any]) -> bool:
    """Whether the window is only known when the program runs. Adaptive pooling has none."""
    amounts = *attrs["kernel_size"], *attrs["strides"], *attrs["paddings"]
    return not attrs.get("adaptive") and any_open(amounts)


def pool(space: Space, x: TensorLike, window: Window, op: str = "pool", **attrs: Any) -> Tensor:
    """Call the 2-D or 3-D pooling op, whichever suits `space`."""
    attrs |= _attributes(space, window) | {"data_format": space.op_format}
    if _is_open(attrs):
        return space.lower(pooled(space.lift(x), space.op_axes, **attrs))
    return space.lower(*bind(f"pd_op.{op}{space.op_rank}d", space.lift(x), **attrs))


def pool_with_mask(space: Space, x: TensorLike, window: Window, **attrs: Any) -> tuple[Tensor, ...]:
    """The maxima, and their positions."""
    if space.is_channels_last:
        raise ArgumentError("return_mask needs a data_format with the channels first")
    x, attrs = space.lift(x), attrs | _attributes(space, window)
    if _is_open(attrs):
        spatial = sizes(x)[2:]
        index = arange(math.prod(spatial), dtype="int32").reshape(spatial)
        return tuple(map(space.lower, maxima(x, space.op_axes, index, **attrs)))
    if (algorithm := attrs.pop("padding_algorithm")) == "SAME":  # This op takes only sizes.
        attrs["paddings"] = _same_paddings(Space(space.op_rank), x, **attrs)
    elif algorithm not in ("EXPLICIT", "VALID"):
        raise ArgumentError(f"padding must be 'SAME', 'VALID' or sizes, not {algorithm!r}")
    return tuple(map(space.lower, bind(f"pd_op.max_pool{space.op_rank}d_with_index", x, **attrs)))


def _same_paddings(space: Space, x: Tensor, kernel_size: Any, strides: Any, **_: Any) -> Any:
    axes = zip(map(int, space.sizes(x)), kernel_size, strides)
    totals = [max(-size % stride + kernel - stride, 0) for size, kernel, stride in axes]
    ends = [n for total in totals for n in (total // 2, (total + 1) // 2)]
    return space.padding(ends)["paddings"]


def _max(space: Space, x: TensorLike, window: Window, return_mask: bool) -> Maxima:
    if return_mask:
        return pool_with_mask(space, x, window)
    return pool(space, x, window, pooling_type="max")


def _average(
    space: Space, x: TensorLike, window: Window, exclusive: bool, divisor: float | None = None
) -> Tensor:
    """As in Paddle, a divisor replaces the kernel's volume, even where a window covers less."""
    out = pool(space, x, window, pooling_type="avg", exclusive=exclusive)
    if divisor is None:
        return out
    return out * math.prod(space.numbers(window[0], "kernel_size")) / divisor


def _unpool(
    space: Space, x: TensorLike, indices: TensorLike, window: Window, output_size: Any
) -> Tensor:
    attrs = _attributes(space, window)
    kernel, strides, paddings = attrs["kernel_size"], attrs["strides"], attrs["paddings"]
    if len(paddings) != len(kernel) or attrs["padding_algorithm"] == "SAME":
        raise ArgumentError(f"unpooling needs one padding for each axis, not {window[2]!r}")
    axes = zip(space.numbers(space.sizes(x), "x"), kernel, strides, paddings)
    wanted = usual = [(size - 1) * stride + k - 2 * padding for size, k, stride, padding in axes]
    if output_size is not None:
        is_full = isinstance(output_size, (list, tuple)) and len(output_size) == space.rank + 2
        wanted = space.numbers(output_size[2:] if is_full else output_size, "output_size")
    for size, default, stride in zip(wanted, usual, strides):
        if isinstance(size, int) and isinstance(default, int) and abs(size - default) >= stride:
            raise ArgumentError(
                f"an output size must be within {stride - 1} of {default}, not {size}"
            )
    (out,) = bind(
        "pd_op.unpool3d" if space.rank == 3 else "pd_op.unpool",
        space.lift(x),
        space.lift(indices),
        ksize=kernel,
        strides=strides,
        output_size=wanted,
        data_format=space.op_format,
        **{"paddings" if space.rank == 3 else "padding": paddings},
    )
    return space.lower(out)


@aliased()
@args_from(_WINDOW_ARGS)
def max_pool1d(
    x: TensorLike,
    kernel_size: PerAxis,
    stride: PerAxis | None = None,
    padding: Padding = 0,
    return_mask: bool = False,
    ceil_mode: bool = False,
    name: str | None = None,
) -> Maxima:
    """The maximum of each window of a signal.

    Args:
        x: Signals, [batch, channels, length].
    """
    return _max(Space(1), x, (kernel_size, stride, padding, ceil_mode), return_mask)


@args_from(_WINDOW_ARGS)
def max_pool2d(
    x: TensorLike,
    kernel_size: PerAxis,
    stride: PerAxis | None = None,
    padding: Padding = 0,
    return_mask: bool = False,
    ceil_mode: bool = False,
    data_format: str = "NCHW",
    name: str | None = None,
) -> Maxima:
    """The maximum of each window of an image.

    Args:
        x: Images, [batch, channels, height, width] by default.
        data_format: "NCHW", or "NHWC" if the channels are last.
    """
    return _max(Space(2, data_format), x, (kernel_size, stride, padding, ceil_mode), return_mask)


@args_from(_WINDOW_ARGS)
def max_pool3d(
    x: TensorLike,
    kernel_size: PerAxis,
    stride: PerAxis | None = None,
    padding: Padding = 0,
    return_mask: bool = False,
    ceil_mode: bool = False,
    data_format: str = "NCDHW",
    name: str | None = None,
) -> Maxima:
    """The maximum of each window of a volume.

    Args:
        x: Volumes, [batch, channels, depth, height, width] by default.
        data_format: "NCDHW", or "NDHWC" if the channels are last.
    """
    return _max(Space(3, data_format), x, (kernel_size, stride, padding, ceil_mode), return_mask)


@args_from(_WINDOW_ARGS)
def avg_pool1d(
    x: TensorLike,
    kernel_size: PerAxis,
    stride: PerAxis | None = None,
    padding: Padding = 0,
    exclusive: bool = True,
    ceil_mode: bool = False,
    name: str | None = None,
) -> Tensor:
    """The average of each window of a signal.

    Args:
        x: Signals, [batch, channels, length].
    """
    return _average(Space(1), x, (kernel_size, stride, padding, ceil_mode), exclusive)


@args_from(max_pool2d, _WINDOW_ARGS)
def avg_pool2d(
    x: TensorLike,
    kernel_size: PerAxis,
    stride: PerAxis | None = None,
    padding: Padding = 0,
    ceil_mode: bool = False,
    exclusive: bool = True,
    divisor_override: float | None = None,
    data_format: str = "NCHW",
    name: str | None = None,
) -> Tensor:
    """The average of each window of an image."""
    window = kernel_size, stride, padding, ceil_mode
    return _average(Space(2, data_format), x, window, exclusive, divisor_override)


@args_from(max_pool3d, _WINDOW_ARGS)
def avg_pool3d(
    x: TensorLike,
    kernel_size: PerAxis,
    stride: PerAxis | None = None,
    padding: Padding = 0,
    ceil_mode: bool = False,
    exclusive: bool = True,
    divisor_override: float | None = None,
    data_format: str = "NCDHW",
    name: str | None = None,
) -> Tensor:
    """The average of each window of a volume."""
    window = kernel_size, stride, padding, ceil_mode
    return _average(Space(3, data_format), x, window, exclusive, divisor_override)


@aliased()
@ceil_mode_fifth
@args_from(_WINDOW_ARGS)
def lp_pool1d(
    x: TensorLike,
    norm_type: float,
    kernel_size: PerAxis,
    stride: PerAxis | None = None,
    padding: Padding = 0,
    ceil_mode: bool = False,
    data_format: str = "NCL",
    name: str | None = None,
) -> Tensor:
    """The root of the sum of the powers in each window of a signal.

    Args:
        x: Signals, [batch, channels, length] by default.
        data_format: "NCL", or "NLC" if the channels are last.
    """
    window = kernel_size, stride, padding, ceil_mode
    return pool(Space(1, data_format), x, window, "lp_pool", norm_type=float(norm_type))


@aliased()
@ceil_mode_fifth
@args_from(max_pool2d, _WINDOW_ARGS)
def lp_pool2d(
    x: TensorLike,
    norm_type: float,
    kernel_size: PerAxis,
    stride: PerAxis | None = None,
    padding: Padding = 0,
    ceil_mode: bool = False,
    data_format: str = "NCHW",
    name: str | None = None,
) -> Tensor:
    """The root of the sum of the powers in each window of an image."""
    window = kernel_size, stride, padding, ceil_mode
    return pool(Space(2, data_format), x, window, "lp_pool", norm_type=float(norm_type))


@args_from(_UNPOOL_ARGS)
def max_unpool1d(
    x: TensorLike,
    indices: TensorLike,
    kernel_size: PerAxis,
    stride: PerAxis | None = None,
    padding: Padding = 0,
    data_format: str = "NCL",
    output_size: Ints | None = None,
    name: str | None = None,
) -> Tensor:
    """Put the maxima of `max_pool1d` back at their positions, among zeros.

    Args:
        x: The maxima, [batch, channels, length].
        data_format: Must be "NCL".
    """
    window = kernel_size, stride, padding, False
    return _unpool(Space(1, data_format), x, indices, window, output_size)


@args_from(_UNPOOL_ARGS)
def max_unpool2d(
    x: TensorLike,
    indices: TensorLike,
    kernel_size: PerAxis,
    stride: PerAxis | None = None,
    padding: Padding = 0,
    data_format: str = "NCHW",
    output_size: Ints | None = None,
    name: str | None = None,
) -> Tensor:
    """Put the maxima of `max_pool2d` back at their positions, among zeros.

    Args:
        x: The maxima, [batch, channels, height, width].
        data_format: Must be "NCHW".
    """
    window = kernel_size, stride, padding, False
    return _unpool(Space(2, data_format), x, indices, window, output_size)


@args_from(_UNPOOL_ARGS)
def max_unpool3d(
    x: TensorLike,
    indices: TensorLike,
    kernel_size: PerAxis,
    stride: PerAxis | None = None,
    padding: Padding = 0,
    data_format: str = "NCDHW",
    output_size: Ints | None = None,
    name: str | None = None,
) -> Tensor:
    """Put the maxima of `max_pool3d` back at their positions, among zeros.

    Args:
        x: The maxima, [batch, channels, depth, height, width].
        data_format: Must be "NCDHW".
    """
    window = kernel_size, stride, padding, False
    return _unpool(Space(3, data_format), x, indices, window, output_size)
