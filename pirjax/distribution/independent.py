"""Joining the members of a batch into one distribution."""

from __future__ import annotations

from pirjax.distribution.base import Distribution, require_instance
from pirjax.distribution.numerics import Data, Shape, sum_last
from pirjax.errors import ArgumentError
from pirjax.frontend import Tensor


class Independent(Distribution):
    """The joint distribution of independent parts, such as a normal one with diagonal covariance.

    Args:
        base: The distribution of the parts.
        reinterpreted_batch_rank: How many of the last axes of its batch become axes of the event.
    """

    def __init__(self, base: Distribution, reinterpreted_batch_rank: int) -> None:
        require_instance(base, "base", Distribution)
        batch, rank = base.batch_shape, reinterpreted_batch_rank
        if not 0 < rank <= len(batch):
            raise ArgumentError(
                f"reinterpreted_batch_rank must be from 1 to the batch's {len(batch)}, not {rank}"
            )
        self._base, self._reinterpreted_batch_rank = base, rank
        super().__init__(batch[:-rank], batch[-rank:] + base.event_shape)

    @property
    def mean(self) -> Tensor:
        return self._base.mean

    @property
    def variance(self) -> Tensor:
        return self._base.variance

    def sample(self, shape: Shape = ()) -> Tensor:
        return self._base.sample(shape)

    def rsample(self, shape: Shape = ()) -> Tensor:
        return self._base.rsample(shape)

    def log_prob(self, value: Data) -> Tensor:
        return sum_last(self._base.log_prob(value), self._reinterpreted_batch_rank)

    def entropy(self) -> Tensor:
        return sum_last(self._base.entropy(), self._reinterpreted_batch_rank)
