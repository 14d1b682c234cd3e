"""Generated from opdefs/interpolation.yaml by `make generate`. Do not edit."""

from __future__ import annotations

from collections.abc import Sequence

from pirjax.frontend import Tensor, TensorLike, bind

__all__ = [
    "bicubic_interp",
    "bilinear_interp",
    "interp_antialias",
    "linear_interp",
    "nearest_interp",
    "trilinear_interp",
]


def nearest_interp(
    x: TensorLike,
    out_size: TensorLike | None,
    size_tensor: Sequence[TensorLike] | None,
    scale_tensor: TensorLike | None,
    data_format: str = "NCHW",
    out_d: int = 0,
    out_h: int = 0,
    out_w: int = 0,
    scale: Sequence[float] = (),
    interp_method: str = "bilinear",
    align_corners: bool = True,
    align_mode: int = 1,
) -> Tensor:
    """Resize images or volumes by taking the nearest pixel."""
    result: Tensor = bind(
        "pd_op.nearest_interp",
        x,
        out_size,
        size_tensor,
        scale_tensor,
        data_format=data_format,
        out_d=out_d,
        out_h=out_h,
        out_w=out_w,
        scale=scale,
        interp_method=interp_method,
        align_corners=align_corners,
        align_mode=align_mode,
    )[0]
    return result


def bilinear_interp(
    x: TensorLike,
    out_size: TensorLike | None,
    size_tensor: Sequence[TensorLike] | None,
    scale_tensor: TensorLike | None,
    data_format: str = "NCHW",
    out_d: int = 0,
    out_h: int = 0,
    out_w: int = 0,
    scale: Sequence[float] = (),
    interp_method: str = "bilinear",
    align_corners: bool = True,
    align_mode: int = 1,
) -> Tensor:
    """Resize images by blending the four nearest pixels."""
    result: Tensor = bind(
        "pd_op.bilinear_interp",
        x,
        out_size,
        size_tensor,
        scale_tensor,
        data_format=data_format,
        out_d=out_d,
        out_h=out_h,
        out_w=out_w,
        scale=scale,
        interp_method=interp_method,
        align_corners=align_corners,
        align_mode=align_mode,
    )[0]
    return result


def linear_interp(
    x: TensorLike,
    out_size: TensorLike | None,
    size_tensor: Sequence[TensorLike] | None,
    scale_tensor: TensorLike | None,
    data_format: str = "NCHW",
    out_d: int = 0,
    out_h: int = 0,
    out_w: int = 0,
    scale: Sequence[float] = (),
    interp_method: str = "bilinear",
    align_corners: bool = True,
    align_mode: int = 1,
) -> Tensor:
    """Resize signals by blending the two nearest samples."""
    result: Tensor = bind(
        "pd_op.linear_interp",
        x,
        out_size,
        size_tensor,
        scale_tensor,
        data_format=data_format,
        out_d=out_d,
        out_h=out_h,
        out_w=out_w,
        scale=scale,
        interp_method=interp_method,
        align_corners=align_corners,
        align_mode=align_mode,
    )[0]
    return result


def trilinear_interp(
    x: TensorLike,
    out_size: TensorLike | None,
    size_tensor: Sequence[TensorLike] | None,
    scale_tensor: TensorLike | None,
    data_format: str = "NCHW",
    out_d: int = 0,
    out_h: int = 0,
    out_w: int = 0,
    scale: Sequence[float] = (),
    interp_method: str = "bilinear",
    align_corners: bool = True,
    align_mode: int = 1,
) -> Tensor:
    """Resize volumes by blending the eight nearest voxels."""
    result: Tensor = bind(
        "pd_op.trilinear_interp",
        x,
        out_size,
        size_tensor,
        scale_tensor,
        data_format=data_format,
        out_d=out_d,
        out_h=out_h,
        out_w=out_w,
        scale=scale,
        interp_method=interp_method,
        align_corners=align_corners,
        align_mode=align_mode,
    )[0]
    return result


def bicubic_interp(
    x: TensorLike,
    out_size: TensorLike | None,
    size_tensor: Sequence[TensorLike] | None,
    scale_tensor: TensorLike | None,
    data_format: str = "NCHW",
    out_d: int = 0,
    out_h: int = 0,
    out_w: int = 0,
    scale: Sequence[float] = (),
    interp_method: str = "bilinear",
    align_corners: bool = True,
    align_mode: int = 1,
) -> Tensor:
    """Resize images by cubic convolution over the sixteen nearest pixels."""
    result: Tensor = bind(
        "pd_op.bicubic_interp",
        x,
        out_size,
        size_tensor,
        scale_tensor,
        data_format=data_format,
        out_d=out_d,
        out_h=out_h,
        out_w=out_w,
        scale=scale,
        interp_method=interp_method,
        align_corners=align_corners,
        align_mode=align_mode,
    )[0]
    return result


def interp_antialias(
    x: TensorLike,
    out_size: TensorLike | None,
    size_tensor: Sequence[TensorLike] | None,
    scale_tensor: TensorLike | None,
    data_format: str = "NCHW",
    out_d: int = 0,
    out_h: int = 0,
    out_w: int = 0,
    scale: Sequence[float] = (),
    interp_method: str = "bilinear",
    align_corners: bool = True,
    align_mode: int = 1,
) -> Tensor:
    """Resize images with a bilinear or bicubic filter that widens as they shrink."""
    result: Tensor = bind(
        "pd_op.interp_antialias",
        x,
        out_size,
        size_tensor,
        scale_tensor,
        data_format=data_format,
        out_d=out_d,
        out_h=out_h,
        out_w=out_w,
        scale=scale,
        interp_method=interp_method,
        align_corners=align_corners,
        align_mode=align_mode,
    )[0]
    return result
