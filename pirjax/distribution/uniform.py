"""The uniform distribution."""

from __future__ import annotations

from pirjax.distribution.base import Distribution, require_instance
from pirjax.distribution.numerics import Data, Shape, broadcast, floats, of_type
from pirjax.frontend import Tensor
from pirjax.tensor import uniform
from pirjax.tensor.arguments import sizes


class Uniform(Distribution):
    """A constant density between two bounds. As in Paddle, it is 0 at the bounds themselves.

    Args:
        low: The lower bound.
        high: The upper bound.
    """

    def __init__(self, low: Data, high: Data, name: str | None = None) -> None:
        self.low, self.high = floats(low, high)
        super().__init__(sizes(broadcast(self.low, self.high)[0]))

    @property
    def mean(self) -> Tensor:
        return (self.low + self.high) / 2

    @property
    def variance(self) -> Tensor:
        return (self.high - self.low).square() / 12

    def sample(self, shape: Shape = (), seed: int = 0) -> Tensor:
        """Draws that, as in Paddle, carry gradients just as those of `rsample` do.

        Args:
            shape: The sizes that come before the batch's.
            seed: With 0, draw from the global generator. Any other always gives the same draw.
        """
        noise = uniform(self._extend_shape(shape), self.low.dtype, 0.0, 1.0, seed)
        return self.low + noise * (self.high - self.low)

    def rsample(self, shape: Shape = ()) -> Tensor:
        return Uniform.sample(self, shape)

    def log_prob(self, value: Data) -> Tensor:
        return self._indicator(value).log() - self.entropy()

    def prob(self, value: Data) -> Tensor:
        return self._indicator(value) / (self.high - self.low)

    probs = prob

    def entropy(self) -> Tensor:
        return (self.high - self.low).log()

    def kl_divergence(self, other: Uniform) -> Tensor:
        require_instance(other, "other", Uniform)
        is_covered = (other.low <= self.low) & (self.high <= other.high)
        return other.entropy() - self.entropy() - is_covered.astype(self.low.dtype).log()

    def _indicator(self, value: Data) -> Tensor:
        x = of_type(value, self.low.dtype)
        return ((self.low < x) & (x < self.high)).astype(x.dtype)
