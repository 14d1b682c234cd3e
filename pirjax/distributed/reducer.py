"""Averaging gradients over processes, a bucket of them in each collective."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator, Sequence
from typing import Any

from pirjax.distributed.collectives import call, deliver
from pirjax.distributed.groups import Group
from pirjax.frontend import Tensor, constant, current_mode
from pirjax.runtime.processes import identity
from pirjax.tensor import zeros_like

MEGABYTE = 2**20
_NUMBERS = itertools.count()


class Reducer:
    """Averages the gradients of `parameters` after each backward pass that reaches one of them.

    Args:
        parameters: In the same order in all processes.
        group: The processes.
        limits: The most bytes in the first bucket, and in each of the others.
        fills_in: Whether a program takes an average for a parameter that it does not use.
    """

    _unguarded = frozenset(
        {"number", "is_enabled", "_parameters", "_group", "_limits", "_fills_in"}
        | {"_forward_was_enabled", "_is_due", "_sees_forwards"}
    )
    """A backward pass that involves a reducer is never replayed."""

    def __init__(
        self,
        parameters: Sequence[Tensor],
        group: Group,
        limits: tuple[float, float],
        fills_in: bool,
    ) -> None:
        self._parameters, self._group = parameters, group
        self._limits, self._fills_in = limits, fills_in
        self.number = next(_NUMBERS)
        self.is_enabled = True
        """False inside `no_sync`."""
        self._forward_was_enabled: bool | None = None
        """Whether any forward pass since the last backward pass was. None if there was none."""
        self._is_due, self._sees_forwards = False, True
        for parameter in parameters if group.nranks > 1 else ():
            parameter.reducer = self

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy attaches itself to the copies of the parameters."""
        return Reducer, (self._parameters, self._group, self._limits, self._fills_in)

    def note_forward(self) -> None:
        """As in Paddle, the forward pass decides. Once compiled code may skip it, it cannot."""
        self._sees_forwards &= not current_mode().records_ops
        self._forward_was_enabled = self._forward_was_enabled or self.is_enabled

    def after_backward(self) -> None:
        mode = current_mode()
        mode.prevent_replay("its backward pass averages gradients over processes")
        mode.guard(self, lambda: (self.is_enabled, identity.data_parallel_ranks))
        if self._forward_was_enabled is not None:
            self._is_due, self._forward_was_enabled = self._forward_was_enabled, None
        is_due = self._is_due if self._sees_forwards and mode.has_values else self.is_enabled
        if is_due and identity.data_parallel_ranks:
            self._average([x for x in self._parameters if x.wants_gradient])

    def _average(self, parameters: list[Tensor]) -> None:
        """Zeros stand in for a missing gradient, since another process may have used it.

        Only a process that misses one reads who has it, so the others do not wait for the device.
        """
        has_values = current_mode().has_values
        gradients = [parameter.grad for parameter in parameters]
        given = [zeros_like(x) if g is None else g for x, g in zip(parameters, gradients)]
        given.append(constant([g is not None for g in gradients], "float32"))
        *averages, shares = combine(given, self._group, "avg", *self._limits)
        if has_values and any(gradient is None for gradient in gradients):
            is_used = shares.tolist()
        else:
            is_used = [self._fills_in] * len(parameters)
        for parameter, gradient, average, is_used_elsewhere in zip(
            parameters, gradients, averages, is_used
        ):
            if gradient is not None:
                deliver([gradient], [average], sync_op=False)
            elif is_used_elsewhere:
                parameter.grad = average


def combine(
    tensors: Sequence[Tensor], group: Group, reduction: str, first_limit: float, limit: float
) -> list[Tensor]:
    """`all_reduce` of many tensors, which are left as they are."""
    return [
        result
        for bucket in buckets(tensors, first_limit, limit)
        for result in call("all_reduce", bucket, group, reduction=reduction)
    ]


def buckets(tensors: Sequence[Tensor], first_limit: float, limit: float) -> Iterator[list[Tensor]]:
    """Runs of tensors, each of which ends with the one that fills its limit in bytes."""
    bucket: list[Tensor] = []
    room = first_limit
    for tensor in tensors:
        bucket.append(tensor)
        room -= math.prod(tensor.shape) * tensor.dtype.numpy.itemsize
        if room <= 0:
            yield bucket
            bucket, room = [], limit
    if bucket:
        yield bucket
