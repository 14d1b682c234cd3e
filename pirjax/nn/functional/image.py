"""Convolving, pooling and resizing batches of images."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, TypeAlias

from pirjax import _C_ops
from pirjax.dispatch import Tensor, TensorLike, as_tensor, bind
from pirjax.errors import ArgumentError, UnsupportedError
from pirjax.tensor import add, reshape
from pirjax.tensor.arguments import repeated

__all__ = [
    "adaptive_avg_pool2d",
    "avg_pool2d",
    "conv2d",
    "conv2d_transpose",
    "interpolate",
    "max_pool2d",
]

Pair: TypeAlias = int | Sequence[int]
Padding: TypeAlias = str | int | Sequence[int] | Sequence[Sequence[int]]
"""`"SAME"` or `"VALID"`; one size; two; (top, bottom, left, right); or a pair for every axis."""


def _window(stride: Pair, padding: Padding, data_format: str) -> dict[str, Any]:
    attrs = {"strides": repeated(stride, 2, "stride"), "data_format": data_format}
    if isinstance(padding, str):
        return attrs | {"padding_algorithm": padding.upper()}
    sizes: list[Any] = list(padding) if isinstance(padding, Sequence) else [padding] * 2
    if len(sizes) == 4 and isinstance(sizes[0], Sequence):
        batch, channels = sizes.pop(0), sizes.pop(0 if data_format == "NCHW" else -1)
        if any((*batch, *channels)):
            raise ArgumentError(
                f"the batch and channel axes cannot be padded, but padding is {padding}"
            )
        sizes = [*sizes[0], *sizes[1]]
    return attrs | {"paddings": sizes}


def _with_bias(out: Tensor, bias: TensorLike | None, data_format: str) -> Tensor:
    if bias is None:
        return out
    return add(out, reshape(bias, [1, -1, 1, 1]) if data_format == "NCHW" else bias)


def conv2d(
    x: TensorLike,
    weight: TensorLike,
    bias: TensorLike | None = None,
    stride: Pair = 1,
    padding: Padding = 0,
    dilation: Pair = 1,
    groups: int = 1,
    data_format: str = "NCHW",
    name: str | None = None,
) -> Tensor:
    """Convolve images with a weight shaped [out, in / groups, height, width]."""
    is_depthwise = groups > 1 and as_tensor(weight).meta.shape[1:2] == (1,)
    (out,) = bind(
        "pd_op.depthwise_conv2d" if is_depthwise else "pd_op.conv2d",
        x,
        weight,
        dilations=repeated(dilation, 2, "dilation"),
        groups=groups,
        **_window(stride, padding, data_format),
    )
    return _with_bias(out, bias, data_format)


def conv2d_transpose(
    x: TensorLike,
    weight: TensorLike,
    bias: TensorLike | None = None,
    stride: Pair = 1,
    padding: Padding = 0,
    output_padding: Pair = 0,
    dilation: Pair = 1,
    groups: int = 1,
    output_size: Pair | Tensor | None = None,
    data_format: str = "NCHW",
    name: str | None = None,
) -> Tensor:
    """Apply the adjoint of `conv2d`, with a weight shaped [in, out / groups, height, width]."""
    extra = repeated(output_padding, 2, "output_padding")
    if output_size is not None and any(extra):
        raise ArgumentError("give output_size or output_padding, not both")
    out = _C_ops.conv2d_transpose(
        x,
        weight,
        output_padding=extra if any(extra) else [],
        output_size=[] if output_size is None else _sizes(output_size, "output_size"),
        dilations=repeated(dilation, 2, "dilation"),
        groups=groups,
        **_window(stride, padding, data_format),
    )
    return _with_bias(out, bias, data_format)


def _sizes(given: Any, name: str) -> Any:
    return given if isinstance(given, Tensor) and given.ndim else repeated(given, 2, name)


def _pool(
    x: TensorLike,
    kernel_size: Pair,
    stride: Pair | None,
    padding: Padding,
    data_format: str,
    **attrs: Any,
) -> Tensor:
    window = _window(kernel_size if stride is None else stride, padding, data_format)
    (out,) = bind(
        "pd_op.pool2d", x, kernel_size=repeated(kernel_size, 2, "kernel_size"), **window, **attrs
    )
    return as_tensor(out)


def max_pool2d(
    x: TensorLike,
    kernel_size: Pair,
    stride: Pair | None = None,
    padding: Padding = 0,
    return_mask: bool = False,
    ceil_mode: bool = False,
    data_format: str = "NCHW",
    name: str | None = None,
) -> Tensor:
    """The maximum of each window."""
    if return_mask:
        raise UnsupportedError("max_pool2d does not support return_mask")
    return _pool(
        x, kernel_size, stride, padding, data_format, pooling_type="max", ceil_mode=ceil_mode
    )


def avg_pool2d(
    x: TensorLike,
    kernel_size: Pair,
    stride: Pair | None = None,
    padding: Padding = 0,
    ceil_mode: bool = False,
    exclusive: bool = True,
    divisor_override: float | None = None,
    data_format: str = "NCHW",
    name: str | None = None,
) -> Tensor:
    """The average of each window. `exclusive` leaves the padding out of it."""
    attrs = {"pooling_type": "avg", "ceil_mode": ceil_mode, "exclusive": exclusive}
    out = _pool(x, kernel_size, stride, padding, data_format, **attrs)
    if divisor_override is None:
        return out
    height, width = repeated(kernel_size, 2, "kernel_size")
    return _C_ops.scale(out, height * width / divisor_override)


def adaptive_avg_pool2d(
    x: TensorLike,
    output_size: int | Sequence[int | None],
    data_format: str = "NCHW",
    name: str | None = None,
) -> Tensor:
    """Average over a grid of bins. A size of None keeps the input's."""
    first = 2 if data_format == "NCHW" else 1
    sizes: list[Any] = [
        _C_ops.shape64(x).gather(first + axis) if size is None else size
        for axis, size in enumerate(repeated(output_size, 2, "output_size"))
    ]
    return _pool(x, sizes, 1, 0, data_format, pooling_type="avg", adaptive=True)


def interpolate(
    x: TensorLike,
    size: Any = None,
    scale_factor: Any = None,
    mode: str = "nearest",
    align_corners: bool = False,
    align_mode: int = 0,
    data_format: str | None = None,
    name: str | None = None,
) -> Tensor:
    """Resize images to `size`, or by `scale_factor`."""
    mode = mode.lower()
    if mode not in ("nearest", "bilinear"):
        raise UnsupportedError(f"interpolate supports the modes nearest and bilinear, not {mode!r}")
    if (size is None) == (scale_factor is None):
        raise ArgumentError("give either size or scale_factor")
    if align_corners and mode == "nearest":
        raise ArgumentError("align_corners does not apply to the mode nearest")
    out_size = size_list = scale_tensor = None
    attrs: dict[str, Any] = {"out_d": -1, "out_h": -1, "out_w": -1}
    if isinstance(scale_factor, Tensor):
        scale_tensor = scale_factor
    elif size is None:
        attrs["scale"] = repeated(scale_factor, 2, "scale_factor")
    elif isinstance(size := _sizes(size, "size"), Tensor):
        out_size = size
    elif all(isinstance(item, int) for item in size):
        attrs["out_h"], attrs["out_w"] = size
    else:
        size_list = size
    op = _C_ops.nearest_interp if mode == "nearest" else _C_ops.bilinear_interp
    attrs |= {"interp_method": mode, "align_corners": align_corners, "align_mode": align_mode}
    return op(x, out_size, size_list, scale_tensor, data_format or "NCHW", **attrs)
