"""Tensor parallelism in which the processes also share axis 0 of the activations between layers."""

from __future__ import annotations

from typing import Any, ClassVar

from pirjax.distributed.fleet.base.topology import model_parallel_group
from pirjax.distributed.fleet.hybrid.exchanges import (
    Exchange,
    _c_identity,
    exchange,
    joined_rows,
    own_rows,
    own_rows_of_sum,
)
from pirjax.distributed.fleet.hybrid.tensor_parallel import ColumnParallelLinear, RowParallelLinear
from pirjax.frontend import Tensor


def scatter(input: Tensor) -> Tensor:
    """This process's share of the rows."""
    return own_rows(input, model_parallel_group())


def all_gather(input: Tensor) -> Tensor:
    """The rows of all processes."""
    return joined_rows(input, model_parallel_group())


def reduce_scatter(input: Tensor) -> Tensor:
    """This process's share of the rows of the sum over all."""
    return own_rows_of_sum(input, model_parallel_group())


class _Op:
    """An exchange within `fleet`'s model parallel group, called as a `PyLayer` is."""

    _forward_and_backward: ClassVar[tuple[Exchange, Exchange]]

    @classmethod
    def apply(cls, input: Tensor) -> Tensor:
        return exchange(input, model_parallel_group(), *cls._forward_and_backward)


class ScatterOp(_Op):
    """`scatter`, whose gradient is `all_gather`."""

    _forward_and_backward = own_rows, joined_rows


class GatherOp(_Op):
    """`all_gather`, whose gradient is `scatter`."""

    _forward_and_backward = joined_rows, own_rows


class AllGatherOp(_Op):
    """`all_gather`, whose gradient is `reduce_scatter`."""

    _forward_and_backward = joined_rows, own_rows_of_sum


class ReduceScatterOp(_Op):
    """`reduce_scatter`, whose gradient is `all_gather`."""

    _forward_and_backward = own_rows_of_sum, joined_rows


def mark_as_sequence_parallel_parameter(parameter: Any) -> None:
    """Note that a parameter sees only a share of the rows, so that its gradients must be added."""
    parameter.sequence_parallel = True


def is_sequence_parallel_parameter(parameter: Tensor) -> bool:
    """Whether it has been marked so."""
    return getattr(parameter, "sequence_parallel", False)


class ColumnSequenceParallelLinear(ColumnParallelLinear):
    """A `ColumnParallelLinear` to which each process gives its share of the rows."""

    def _whole_input(self, x: Tensor) -> Tensor:
        return exchange(x, self.model_parallel_group, joined_rows, own_rows_of_sum)


class RowSequenceParallelLinear(RowParallelLinear):
    """A `RowParallelLinear` from which each process gets its share of the rows."""

    def _total(self, x: Tensor) -> Tensor:
        return exchange(x, self.model_parallel_group, own_rows_of_sum, joined_rows)

    def _add_bias(self, x: Tensor, bias: Tensor) -> Tensor:
        return x + _c_identity(bias, self.model_parallel_group)
