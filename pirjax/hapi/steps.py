"""The work on one batch, as functions that `Model` compiles.

They are given all that they use, and change no Python state, so that their calls can be replayed.
The metrics stay outside, since their counts would change what a replay depends on.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

from pirjax import amp, distributed, tensor
from pirjax.compiler.nests import listed
from pirjax.frontend import Tensor
from pirjax.nn import Layer
from pirjax.optimizer import Optimizer
from pirjax.utils import map_structure


class Scores(NamedTuple):
    losses: list[Tensor]
    fields: list[Any]
    """The outputs and then the labels, for the metrics."""


class MixedPrecision(NamedTuple):
    casting: dict[str, Any]
    """The arguments of `auto_cast`."""
    scaler: amp.GradScaler


def train(
    network: Layer,
    loss: Callable[..., Any],
    optimizer: Optimizer,
    mixed: MixedPrecision | None,
    inputs: list[Tensor],
    labels: list[Tensor],
    update: bool,
) -> Scores:
    if mixed is None:
        outputs = listed(network(*inputs))
    else:
        with amp.auto_cast(**mixed.casting):
            outputs = listed(network(*inputs))
    losses = listed(loss(*outputs, *labels))
    total = tensor.add_n(losses)
    total = total if mixed is None else mixed.scaler.scale(total)
    total.backward()
    if update:
        if mixed is None:
            optimizer.minimize(total)
        else:
            mixed.scaler.minimize(optimizer, total)
        network.clear_gradients()
    return Scores(map_structure(_detached, losses), map_structure(_detached, outputs) + labels)


def evaluate(
    network: Layer,
    loss: Callable[..., Any] | None,
    inputs: list[Tensor],
    labels: list[Tensor],
    joint_size: int | None,
) -> Scores:
    """With a `joint_size`, all processes get the same scores, and so make the same decisions."""
    fields = _joined(listed(network(*inputs)) + labels, joint_size)
    return Scores([] if loss is None else listed(loss(*fields)), fields)


def predict(network: Layer, inputs: list[Tensor], joint_size: int | None) -> list[Tensor]:
    return _joined(listed(network(*inputs)), joint_size)


def _detached(value: Any) -> Any:
    return value.detach() if isinstance(value, Tensor) else value


def _joined(fields: list[Tensor], size: int | None) -> list[Tensor]:
    """All processes' shares of a batch, less the samples that were repeated to make them equal."""
    if size is None:
        return fields
    joined = []
    for field in fields:
        shares: list[Tensor] = []
        distributed.all_gather(shares, field)
        whole = tensor.stack(shares).mean() if field.ndim == 0 else tensor.concat(shares)[:size]
        joined.append(whole)
    return joined
