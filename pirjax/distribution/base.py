"""What all distributions have."""

from __future__ import annotations

from typing import Any

from pirjax.distribution.numerics import Data, Shape
from pirjax.errors import DTypeError, UnsupportedError
from pirjax.frontend import Tensor, grad_mode


class Distribution:
    """A batch of distributions of one family. A draw has the shape `batch_shape + event_shape`.

    Args:
        batch_shape: The axes along which the parameters differ.
        event_shape: The axes of one outcome, which `log_prob` reduces.
    """

    def __init__(self, batch_shape: Shape = (), event_shape: Shape = ()) -> None:
        super().__init__()
        self._batch_shape, self._event_shape = tuple(batch_shape), tuple(event_shape)

    @property
    def batch_shape(self) -> tuple[Any, ...]:
        return self._batch_shape

    @property
    def event_shape(self) -> tuple[Any, ...]:
        return self._event_shape

    @property
    def mean(self) -> Tensor:
        raise self._lacks("mean")

    @property
    def variance(self) -> Tensor:
        raise self._lacks("variance")

    @property
    def stddev(self) -> Tensor:
        return self.variance.sqrt()

    def sample(self, shape: Shape = ()) -> Tensor:
        """Independent draws, of the shape `shape + batch_shape + event_shape`."""
        with grad_mode(False):
            return self.rsample(shape)

    def rsample(self, shape: Shape = ()) -> Tensor:
        """Like `sample`, but gradients flow from the draws to the parameters."""
        raise self._lacks("rsample")

    def log_prob(self, value: Data) -> Tensor:
        """The logarithm of the density or the mass at `value`, which broadcasts with the batch."""
        raise self._lacks("log_prob")

    def prob(self, value: Data) -> Tensor:
        """The density or the mass at `value`, which broadcasts with the batch."""
        return self.log_prob(value).exp()

    def entropy(self) -> Tensor:
        """In nats, for each member of the batch."""
        raise self._lacks("entropy")

    def kl_divergence(self, other: Any) -> Tensor:
        """KL(self || other) in nats, for another distribution of the same family."""
        raise self._lacks("kl_divergence")

    def _extend_shape(self, sample_shape: Shape) -> tuple[Any, ...]:
        return (*sample_shape, *self._batch_shape, *self._event_shape)

    def _lacks(self, method: str) -> UnsupportedError:
        return UnsupportedError(f"{type(self).__name__} has no {method}")


def require_instance(given: object, name: str, kind: type) -> None:
    if not isinstance(given, kind):
        raise DTypeError(f"{name} must be of the class {kind.__name__}, not {type(given).__name__}")
