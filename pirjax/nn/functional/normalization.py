"""Normalisation."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from pirjax import _C_ops
from pirjax.compiler.symbolic import format_shape, shapes_differ
from pirjax.errors import ArgumentError, ShapeError
from pirjax.frontend import Tensor, TensorLike, as_tensor, grad_mode, write
from pirjax.nn.functional.overloads import reordered
from pirjax.nn.functional.pooling import avg_pool2d
from pirjax.nn.functional.windows import two_way_format
from pirjax.tensor.arguments import as_ints, sizes
from pirjax.tensor.checks import require_least_rank
from pirjax.tensor.conventions import aliased

__all__ = [
    "batch_norm",
    "group_norm",
    "instance_norm",
    "layer_norm",
    "local_response_norm",
    "rms_norm",
]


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
    return normalize_batch(
        x,
        running_mean,
        running_var,
        weight,
        bias,
        is_test=not training,
        momentum=momentum,
        epsilon=epsilon,
        data_format=two_way_format(data_format),
        use_global_stats=not training if use_global_stats is None else use_global_stats,
        trainable_statistics=use_global_stats is not None and not use_global_stats,
    )


def normalize_batch(
    x: TensorLike, mean: Tensor, variance: Tensor, *weights: Any, **attrs: Any
) -> Tensor:
    """The op `batch_norm`, with the running statistics written back if it changes them."""
    out, new_mean, new_variance, *_ = _C_ops.batch_norm(x, mean, variance, *weights, **attrs)
    if not attrs["use_global_stats"] and (attrs["trainable_statistics"] or not attrs["is_test"]):
        with grad_mode(False):
            write(mean, new_mean)
            write(variance, new_variance)
    return out


@aliased()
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
    if begin < 0 or shapes_differ(x.meta.shape[begin:], wanted):
        raise ShapeError(
            f"layer_norm: x has shape {format_shape(x.meta.shape)}, "
            f"which does not end in {format_shape(wanted)}"
        )
    return _C_ops.layer_norm(x, weight, bias, epsilon, begin)


def rms_norm(
    input: TensorLike,
    normalized_shape: int | Sequence[int],
    weight: TensorLike | None = None,
    eps: float = 1e-5,
    name: str | None = None,
) -> tuple[Tensor, Tensor]:
    """Divide by the root mean square of the last axes. The second result is its reciprocal."""
    return _C_ops.rms_norm(input, weight, as_ints(normalized_shape), eps)


@aliased()
@reordered(2, lambda given: not isinstance(given, float), "weight", "bias", "epsilon")
def group_norm(
    x: TensorLike,
    num_groups: int,
    epsilon: float = 1e-5,
    weight: TensorLike | None = None,
    bias: TensorLike | None = None,
    data_format: str = "NCHW",
    name: str | None = None,
) -> Tensor:
    """Normalise each group of channels in each sample."""
    return _C_ops.group_norm(x, weight, bias, epsilon, num_groups, two_way_format(data_format))


def instance_norm(
    x: TensorLike,
    running_mean: TensorLike | None = None,
    running_var: TensorLike | None = None,
    weight: TensorLike | None = None,
    bias: TensorLike | None = None,
    use_input_stats: bool = True,
    momentum: float = 0.9,
    eps: float = 1e-5,
    data_format: str = "NCHW",
    name: str | None = None,
) -> Tensor:
    """Normalise each channel of each sample.

    Paddle has retired the running statistics, so the arguments about them have no effect.
    """
    if two_way_format(data_format) != "NCHW":
        raise ArgumentError(f"instance_norm needs the channels first, not {data_format!r}")
    return _C_ops.instance_norm(x, weight, bias, eps)


@aliased()
def local_response_norm(
    x: TensorLike,
    size: int,
    alpha: float = 1e-4,
    beta: float = 0.75,
    k: float = 1.0,
    data_format: str = "NCHW",
    name: str | None = None,
) -> Tensor:
    """Divide by `(k + alpha * m) ** beta`, where m is the mean square of `size` nearby channels."""
    x, margins = as_tensor(x), [size // 2, (size - 1) // 2]
    require_least_rank(x, "the input", 3)
    if two_way_format(data_format) == "NCHW":
        squares, kernel, padding = (x * x).flatten(2), [size, 1], [*margins, 0, 0]
    else:
        squares, kernel, padding = (x * x).flatten(1, -2), [1, size], [0, 0, *margins]
    means = avg_pool2d(squares.unsqueeze(1), kernel, 1, padding, exclusive=False)
    return x / _C_ops.scale(means.reshape(sizes(x)), alpha, k) ** beta
