"""Generated from opdefs/pooling.yaml by `make generate`. Do not edit."""

from __future__ import annotations

from collections.abc import Sequence

from pirjax.frontend import Tensor, TensorLike, bind

__all__ = [
    "fractional_max_pool2d",
    "fractional_max_pool2d_grad",
    "fractional_max_pool3d",
    "fractional_max_pool3d_grad",
    "lp_pool2d",
    "max_pool2d_with_index",
    "max_pool3d_with_index",
    "pool2d",
    "pool3d",
    "unpool",
    "unpool3d",
]


def pool2d(
    x: TensorLike,
    kernel_size: Sequence[TensorLike] | TensorLike,
    strides: Sequence[int],
    paddings: Sequence[int],
    ceil_mode: bool,
    exclusive: bool,
    data_format: str,
    pooling_type: str,
    global_pooling: bool = False,
    adaptive: bool = False,
    padding_algorithm: str = "EXPLICIT",
) -> Tensor:
    """Take the maximum or the average of each window; if adaptive, kernel_size is the output's."""
    result: Tensor = bind(
        "pd_op.pool2d",
        x,
        kernel_size=kernel_size,
        strides=strides,
        paddings=paddings,
        ceil_mode=ceil_mode,
        exclusive=exclusive,
        data_format=data_format,
        pooling_type=pooling_type,
        global_pooling=global_pooling,
        adaptive=adaptive,
        padding_algorithm=padding_algorithm,
    )[0]
    return result


def pool3d(
    x: TensorLike,
    kernel_size: Sequence[int],
    strides: Sequence[int],
    paddings: Sequence[int],
    ceil_mode: bool,
    exclusive: bool,
    data_format: str,
    pooling_type: str,
    global_pooling: bool = False,
    adaptive: bool = False,
    padding_algorithm: str = "EXPLICIT",
) -> Tensor:
    """Pool volumes as pool2d does images."""
    result: Tensor = bind(
        "pd_op.pool3d",
        x,
        kernel_size=kernel_size,
        strides=strides,
        paddings=paddings,
        ceil_mode=ceil_mode,
        exclusive=exclusive,
        data_format=data_format,
        pooling_type=pooling_type,
        global_pooling=global_pooling,
        adaptive=adaptive,
        padding_algorithm=padding_algorithm,
    )[0]
    return result


def lp_pool2d(
    x: TensorLike,
    kernel_size: Sequence[int],
    strides: Sequence[int] = (1, 1),
    paddings: Sequence[int] = (0, 0),
    ceil_mode: bool = False,
    exclusive: bool = True,
    data_format: str = "NCHW",
    pooling_type: str = "lp",
    global_pooling: bool = False,
    adaptive: bool = False,
    padding_algorithm: str = "EXPLICIT",
    norm_type: float = 0.0,
) -> Tensor:
    """Take the root of the sum of each window's powers, of degree norm_type."""
    result: Tensor = bind(
        "pd_op.lp_pool2d",
        x,
        kernel_size=kernel_size,
        strides=strides,
        paddings=paddings,
        ceil_mode=ceil_mode,
        exclusive=exclusive,
        data_format=data_format,
        pooling_type=pooling_type,
        global_pooling=global_pooling,
        adaptive=adaptive,
        padding_algorithm=padding_algorithm,
        norm_type=norm_type,
    )[0]
    return result


def max_pool2d_with_index(
    x: TensorLike,
    kernel_size: Sequence[int],
    strides: Sequence[int] = (1, 1),
    paddings: Sequence[int] = (0, 0),
    global_pooling: bool = False,
    adaptive: bool = False,
    ceil_mode: bool = False,
) -> tuple[Tensor, Tensor]:
    """Take each window's first maximum, and its position in the flattened image."""
    results = bind(
        "pd_op.max_pool2d_with_index",
        x,
        kernel_size=kernel_size,
        strides=strides,
        paddings=paddings,
        global_pooling=global_pooling,
        adaptive=adaptive,
        ceil_mode=ceil_mode,
    )
    return results[0], results[1]


def max_pool3d_with_index(
    x: TensorLike,
    kernel_size: Sequence[int],
    strides: Sequence[int] = (1, 1, 1),
    paddings: Sequence[int] = (0, 0, 0),
    global_pooling: bool = False,
    adaptive: bool = False,
    ceil_mode: bool = False,
) -> tuple[Tensor, Tensor]:
    """Take each window's first maximum, and its position in the flattened volume."""
    results = bind(
        "pd_op.max_pool3d_with_index",
        x,
        kernel_size=kernel_size,
        strides=strides,
        paddings=paddings,
        global_pooling=global_pooling,
        adaptive=adaptive,
        ceil_mode=ceil_mode,
    )
    return results[0], results[1]


def unpool(
    x: TensorLike,
    indices: TensorLike,
    ksize: Sequence[int],
    strides: Sequence[int],
    padding: Sequence[int],
    output_size: Sequence[TensorLike] | TensorLike,
    data_format: str = "NCHW",
) -> Tensor:
    """Put each element at its index in an image of zeros, whose size is output_size."""
    result: Tensor = bind(
        "pd_op.unpool",
        x,
        indices,
        ksize=ksize,
        strides=strides,
        padding=padding,
        output_size=output_size,
        data_format=data_format,
    )[0]
    return result


def unpool3d(
    x: TensorLike,
    indices: TensorLike,
    ksize: Sequence[int],
    strides: Sequence[int] = (1, 1, 1),
    paddings: Sequence[int] = (0, 0, 0),
    output_size: Sequence[int] = (0, 0, 0),
    data_format: str = "NCDHW",
) -> Tensor:
    """Put each element at its index in a volume of zeros."""
    result: Tensor = bind(
        "pd_op.unpool3d",
        x,
        indices,
        ksize=ksize,
        strides=strides,
        paddings=paddings,
        output_size=output_size,
        data_format=data_format,
    )[0]
    return result


def fractional_max_pool2d(
    x: TensorLike,
    output_size: Sequence[int],
    kernel_size: Sequence[int] = (0, 0),
    random_u: float = 0.0,
    return_mask: bool = True,
) -> tuple[Tensor, Tensor]:
    """Take the maxima of uneven bins, shifted by random_u or, if that is 0, by a random number."""
    results = bind(
        "pd_op.fractional_max_pool2d",
        x,
        output_size=output_size,
        kernel_size=kernel_size,
        random_u=random_u,
        return_mask=return_mask,
    )
    return results[0], results[1]


def fractional_max_pool3d(
    x: TensorLike,
    output_size: Sequence[int],
    kernel_size: Sequence[int] = (0, 0, 0),
    random_u: float = 0.0,
    return_mask: bool = True,
) -> tuple[Tensor, Tensor]:
    """Pool volumes as fractional_max_pool2d does images."""
    results = bind(
        "pd_op.fractional_max_pool3d",
        x,
        output_size=output_size,
        kernel_size=kernel_size,
        random_u=random_u,
        return_mask=return_mask,
    )
    return results[0], results[1]


def fractional_max_pool2d_grad(x: TensorLike, mask: TensorLike, out_grad: TensorLike) -> Tensor:
    """Send each bin's gradient to the element where its maximum was found."""
    result: Tensor = bind("pd_op.fractional_max_pool2d_grad", x, mask, out_grad)[0]
    return result


def fractional_max_pool3d_grad(x: TensorLike, mask: TensorLike, out_grad: TensorLike) -> Tensor:
    """Send each bin's gradient to the element where its maximum was found."""
    result: Tensor = bind("pd_op.fractional_max_pool3d_grad", x, mask, out_grad)[0]
    return result
