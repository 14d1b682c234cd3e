"""Normalisation."""

from __future__ import annotations

from collections.abc import Sequence

from pirjax import _C_ops
from pirjax.compiler.symbolic import format_shape, shapes_differ
from pirjax.errors import ArgumentError, ShapeError
from pirjax.frontend import Tensor, TensorLike, as_tensor
from pirjax.nn.functional.overloads import reordered
from pirjax.nn.functional.window_pooling import avg_pool2d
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
    """Normalise each channel. Using the batch's statistics also updates the running ones.

    Args:
        x: [batch, channels, ...] by default.
        running_mean: The moving average of each channel's mean, [channels]. It is updated in place.
        running_var: The moving average of each channel's variance, [channels]. It is updated in
            place.
        weight: Multiplies each normalised channel, [channels].
        bias: Is added to each channel last, [channels].
        training: Use the batch's statistics, unless `use_global_stats` says otherwise.
        momentum: The share of the old value that an update of the running statistics keeps.
        epsilon: Is added to the variance before its square root is taken.
        data_format: A layout such as "NCHW" if the channels are axis 1, or "NHWC" if they are last.
        use_global_stats: True always uses the running statistics, and False always the batch's.
            With None, they are used outside training.
    """
    return _C_ops.batch_norm(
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
    )[0]


@aliased()
def layer_norm(
    x: TensorLike,
    normalized_shape: int | Sequence[int],
    weight: TensorLike | None = None,
    bias: TensorLike | None = None,
    epsilon: float = 1e-5,
    name: str | None = None,
) -> Tensor:
    """Normalise over the last axes, which must have `normalized_shape`.

    Args:
        x: [..., *normalized_shape].
        normalized_shape: The sizes of the last axes, which are normalised together. An int means
            one axis.
        weight: Multiplies the normalised values. It has `normalized_shape`, or is that flattened.
        bias: Is added last, and is shaped like the weight.
        epsilon: Is added to the variance before its square root is taken.
    """
    x, wanted = as_tensor(x), as_ints(normalized_shape)
    begin = x.ndim - len(wanted)
    if begin < 0 or shapes_differ(x.meta.shape[begin:], wanted):
        shape, end = format_shape(x.meta.shape), format_shape(wanted)
        raise ShapeError(f"layer_norm: x has shape {shape}, which does not end in {end}")
    return _C_ops.layer_norm(x, weight, bias, epsilon, begin)


def rms_norm(
    input: TensorLike,
    normalized_shape: int | Sequence[int],
    weight: TensorLike | None = None,
    eps: float = 1e-5,
    name: str | None = None,
) -> tuple[Tensor, Tensor]:
    """Divide by the root mean square of the last axes.

    Args:
        input: [..., *normalized_shape].
        normalized_shape: The sizes of the last axes, which are normalised together. An int means
            one axis.
        weight: Multiplies the normalised values, and has `normalized_shape`.
        eps: Is added to the mean square before its root is taken.

    Returns:
        The result, and the reciprocal of the root mean square, which lacks the normalised axes.
    """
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
    """Normalise each group of channels in each sample.

    Args:
        x: [batch, channels, ...] by default.
        num_groups: How many groups of neighbouring channels there are. It must divide the channels.
        epsilon: Is added to the variance before its square root is taken.
        weight: Multiplies each normalised channel, [channels].
        bias: Is added to each channel last, [channels].
        data_format: A layout such as "NCHW" if the channels are axis 1, or "NHWC" if they are last.
    """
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
    """Normalise each channel of each sample by its own mean and variance.

    Args:
        x: [batch, channels, ...].
        running_mean: Has no effect, as in Paddle.
        running_var: Has no effect, as in Paddle.
        weight: Multiplies each normalised channel, [channels].
        bias: Is added to each channel last, [channels].
        use_input_stats: Has no effect: the input's statistics are always used.
        momentum: Has no effect, as there are no running statistics.
        eps: Is added to the variance before its square root is taken.
        data_format: "NC", "NCL", "NCHW" or "NCDHW": the channels must be axis 1.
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
    """Divide by `(k + alpha * m) ** beta`, where m is the mean square of `size` nearby channels.

    Args:
        x: [batch, channels, ...] by default, with at least 3 axes.
        size: How many channels the mean covers. Those past either end count as zeros.
        alpha: Multiplies the mean square.
        beta: The exponent of the divisor.
        k: Is added before the power is taken, and keeps the divisor from 0.
        data_format: A layout such as "NCHW" if the channels are axis 1, or "NHWC" if they are last.
    """
    x, margins = as_tensor(x), [size // 2, (size - 1) // 2]
    require_least_rank(x, "the input", 3)
    if two_way_format(data_format) == "NCHW":
        squares, kernel, padding = (x * x).flatten(2), [size, 1], [*margins, 0, 0]
    else:
        squares, kernel, padding = (x * x).flatten(1, -2), [1, size], [0, 0, *margins]
    means = avg_pool2d(squares.unsqueeze(1), kernel, 1, padding, exclusive=False)
    return x / _C_ops.scale(means.reshape(sizes(x)), alpha, k) ** beta
