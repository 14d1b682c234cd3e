"""Batch normalisation whose statistics are those of the batches of several processes."""

from __future__ import annotations

from collections.abc import Sequence

from pirjax.compiler import dtypes
from pirjax.frontend import Tensor, bind, grad_mode, write
from pirjax.tensor import concat, numel, rsqrt


def normalize_joint_batch(
    x: Tensor,
    statistics: tuple[Tensor, Tensor],
    weights: tuple[Tensor, Tensor],
    momentum: float,
    epsilon: float,
    channel_axis: int,
    ranks: Sequence[int],
) -> Tensor:
    """Normalise `x`, and update the running mean and variance. Shares may differ in size.

    The variance is summed in a second pass, since a mean of squares loses it beside a large mean.
    """
    wide = x.astype(dtypes.float64 if x.dtype is dtypes.float64 else dtypes.float32)
    axes = [axis for axis in range(x.ndim) if axis != channel_axis]
    along_channels = [-1 if axis == channel_axis else 1 for axis in range(x.ndim)]
    own_count = (numel(x) // statistics[0].shape[0]).astype(wide.dtype).reshape([1])
    totals = bind("comm.sum", concat([wide.sum(axes), own_count]), ranks=ranks)[0]
    count = totals[-1].detach()
    mean = totals[:-1] / count
    centred = wide - mean.reshape(along_channels)
    variance = bind("comm.sum", centred.square().sum(axes), ranks=ranks)[0] / count
    with grad_mode(False):
        for running, new in zip(statistics, (mean, variance)):
            write(running, (running * momentum + new * (1 - momentum)).astype(running.dtype))
    weight, bias = (each.astype(wide.dtype).reshape(along_channels) for each in weights)
    scale = weight * rsqrt(variance + epsilon).reshape(along_channels)
    out: Tensor = (centred * scale + bias).astype(x.dtype)
    return out
