"""One choice among classes, and the counts of several."""

from __future__ import annotations

import math

from pirjax.distribution.base import Distribution, require_instance
from pirjax.distribution.counts import Binomial
from pirjax.distribution.numerics import Data, Shape, floats, of_type, select, xlogy
from pirjax.errors import UsageError
from pirjax.frontend import Tensor
from pirjax.nn.functional import log_softmax, one_hot, softmax
from pirjax.tensor import arange, gather, multinomial, take_along_axis, zeros_like
from pirjax.tensor.arguments import sizes
from pirjax.tensor.checks import require_least_rank


class Categorical(Distribution):
    """A choice of an index along the last axis of `logits`.

    Paddle reads `logits` in two ways, and programs rely on both. `sample`, `entropy` and
    `kl_divergence` take their softmax, whereas `probs` and `log_prob` divide them by their sum.
    """

    def __init__(self, logits: Data, name: str | None = None) -> None:
        (self.logits,) = floats(logits)
        require_least_rank(self.logits, "logits", 1)
        super().__init__(sizes(self.logits)[:-1])

    def sample(self, shape: Shape = ()) -> Tensor:
        """Indices as int64, of the shape `shape + batch_shape`."""
        rows = softmax(self.logits.detach()).reshape([-1, sizes(self.logits)[-1]])
        drawn = multinomial(rows, math.prod(shape), replacement=True)
        return drawn.t().reshape(self._extend_shape(shape))

    def probs(self, value: Data) -> Tensor:
        """The shares of the classes `value` in the sum of `logits`.

        Without a batch, `value` has any shape. With one, it lists classes along its last axis:
        [count] for all members or [*batch_shape, count], and the result is [*batch_shape, count].
        """
        classes, shares = of_type(value, "int64"), self.logits / self.logits.sum(-1, keepdim=True)
        if not self.batch_shape:
            return gather(shares, classes.reshape([-1])).reshape(sizes(classes))
        if classes.ndim == 1:
            classes = classes.unsqueeze(list(range(len(self.batch_shape))))
        return take_along_axis(shares, classes, -1)

    def log_prob(self, value: Data) -> Tensor:
        """The logarithm of `probs`."""
        return self.probs(value).log()

    def entropy(self) -> Tensor:
        return -self._expectation(log_softmax(self.logits))

    def kl_divergence(self, other: Categorical) -> Tensor:
        """As in Paddle, the result keeps a last axis of size 1."""
        require_instance(other, "other", Categorical)
        return self._expectation(log_softmax(self.logits) - log_softmax(other.logits)).unsqueeze(-1)

    def _expectation(self, values: Tensor) -> Tensor:
        """A class that is never drawn adds nothing, even if its value is infinite."""
        weights = softmax(self.logits)
        return (weights * select(weights == 0, zeros_like(values), values)).sum(-1)


class Multinomial(Distribution):
    """How often each class comes up in a number of independent choices.

    Args:
        total_count: The number of choices, a positive int.
        probs: The classes' weights, along the last axis. They are divided by their sum.
    """

    def __init__(self, total_count: int, probs: Data) -> None:
        UsageError.unless_counts(total_count=total_count)
        (weights,) = floats(probs)
        require_least_rank(weights, "probs", 1)
        self.total_count, self.probs = total_count, weights / weights.sum(-1, keepdim=True)
        super().__init__(sizes(weights)[:-1], sizes(weights)[-1:])

    @property
    def mean(self) -> Tensor:
        return self.probs * self.total_count

    @property
    def variance(self) -> Tensor:
        return self.mean * (1 - self.probs)

    def sample(self, shape: Shape = ()) -> Tensor:
        choices = Categorical(self.probs.log()).sample([self.total_count, *shape])
        return one_hot(choices, self.event_shape[0]).astype(self.probs.dtype).sum(0)

    def log_prob(self, value: Data) -> Tensor:
        counts = of_type(value, self.probs.dtype)
        terms = xlogy(counts, self.probs) - (counts + 1).lgamma()
        return (counts.sum(-1) + 1).lgamma() + terms.sum(-1)

    def entropy(self) -> Tensor:
        counts = arange(self.total_count + 1, dtype=self.probs.dtype)
        counts = counts.reshape([-1] + [1] * self.probs.ndim)
        marginals = Binomial(self.total_count, self.probs).prob(counts)
        terms = (marginals * (counts + 1).lgamma()).sum(0) - xlogy(self.mean, self.probs)
        return terms.sum(-1) - math.lgamma(self.total_count + 1)
