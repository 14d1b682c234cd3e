"""Generated from opdefs/normalization.yaml by `make generate`. Do not edit."""

from __future__ import annotations

from collections.abc import Sequence

from pirjax.frontend import Tensor, TensorLike, bind

__all__ = [
    "batch_norm",
    "batch_norm_",
    "group_norm",
    "instance_norm",
    "layer_norm",
    "rms_norm",
    "spectral_norm",
    "sync_batch_norm_",
]


def batch_norm(
    x: TensorLike,
    mean: TensorLike,
    variance: TensorLike,
    scale: TensorLike | None,
    bias: TensorLike | None,
    is_test: bool = False,
    momentum: float = 0.9,
    epsilon: float = 1e-5,
    data_format: str = "NCHW",
    use_global_stats: bool = False,
    trainable_statistics: bool = False,
) -> tuple[Tensor, Tensor, Tensor, Tensor, Tensor, Tensor | None]:
    """Normalise each channel, by the batch's statistics or by the running ones."""
    results = bind(
        "pd_op.batch_norm",
        x,
        mean,
        variance,
        scale,
        bias,
        is_test=is_test,
        momentum=momentum,
        epsilon=epsilon,
        data_format=data_format,
        use_global_stats=use_global_stats,
        trainable_statistics=trainable_statistics,
    )
    return results[0], results[1], results[2], results[3], results[4], results[5]


def batch_norm_(
    x: TensorLike,
    mean: TensorLike,
    variance: TensorLike,
    scale: TensorLike | None,
    bias: TensorLike | None,
    is_test: bool = False,
    momentum: float = 0.9,
    epsilon: float = 1e-5,
    data_format: str = "NCHW",
    use_global_stats: bool = False,
    trainable_statistics: bool = False,
) -> tuple[Tensor, Tensor, Tensor, Tensor, Tensor, Tensor | None]:
    """`batch_norm`, updating mean and variance in place."""
    results = bind(
        "pd_op.batch_norm_",
        x,
        mean,
        variance,
        scale,
        bias,
        is_test=is_test,
        momentum=momentum,
        epsilon=epsilon,
        data_format=data_format,
        use_global_stats=use_global_stats,
        trainable_statistics=trainable_statistics,
    )
    return results[0], results[1], results[2], results[3], results[4], results[5]


def sync_batch_norm_(
    x: TensorLike,
    mean: TensorLike,
    variance: TensorLike,
    scale: TensorLike | None,
    bias: TensorLike | None,
    is_test: bool = False,
    momentum: float = 0.9,
    epsilon: float = 1e-5,
    data_format: str = "NCHW",
    use_global_stats: bool = False,
    trainable_statistics: bool = False,
) -> tuple[Tensor, Tensor, Tensor, Tensor, Tensor, Tensor | None]:
    """Normalise each channel over all devices, which on one device is batch_norm_."""
    results = bind(
        "pd_op.sync_batch_norm_",
        x,
        mean,
        variance,
        scale,
        bias,
        is_test=is_test,
        momentum=momentum,
        epsilon=epsilon,
        data_format=data_format,
        use_global_stats=use_global_stats,
        trainable_statistics=trainable_statistics,
    )
    return results[0], results[1], results[2], results[3], results[4], results[5]


def layer_norm(
    x: TensorLike,
    scale: TensorLike | None,
    bias: TensorLike | None,
    epsilon: float = 1e-5,
    begin_norm_axis: int = 1,
) -> Tensor:
    """Normalise over the axes from begin_norm_axis on."""
    result: Tensor = bind(
        "pd_op.layer_norm",
        x,
        scale,
        bias,
        epsilon=epsilon,
        begin_norm_axis=begin_norm_axis,
    )[0]
    return result


def group_norm(
    x: TensorLike,
    scale: TensorLike | None,
    bias: TensorLike | None,
    epsilon: float = 1e-5,
    groups: int = -1,
    data_format: str = "NCHW",
) -> Tensor:
    """Normalise each group of channels in each sample."""
    result: Tensor = bind(
        "pd_op.group_norm",
        x,
        scale,
        bias,
        epsilon=epsilon,
        groups=groups,
        data_format=data_format,
    )[0]
    return result


def instance_norm(
    x: TensorLike,
    scale: TensorLike | None,
    bias: TensorLike | None,
    epsilon: float = 1e-5,
) -> Tensor:
    """Normalise each channel of each sample; saved_variance is the inverse deviation."""
    result: Tensor = bind("pd_op.instance_norm", x, scale, bias, epsilon=epsilon)[0]
    return result


def rms_norm(
    x: TensorLike,
    scale: TensorLike | None,
    normalized_shape: Sequence[int] = (),
    epsilon: float = 1e-5,
) -> tuple[Tensor, Tensor]:
    """Divide by the root mean square over the last axes, and give its reciprocal too."""
    results = bind("pd_op.rms_norm", x, scale, normalized_shape=normalized_shape, epsilon=epsilon)
    return results[0], results[1]


def spectral_norm(
    weight: TensorLike,
    u: TensorLike,
    v: TensorLike,
    dim: int = 0,
    power_iters: int = 1,
    eps: float = 1e-12,
) -> Tensor:
    """Divide by the largest singular value, which power iteration from u and v estimates."""
    result: Tensor = bind(
        "pd_op.spectral_norm",
        weight,
        u,
        v,
        dim=dim,
        power_iters=power_iters,
        eps=eps,
    )[0]
    return result
