"""The transforms of random variables."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence

from pirjax.distribution.base import require_instance
from pirjax.distribution.numerics import Data, Shape, floats, log_odds, sum_last
from pirjax.distribution.transformed_distribution import ChainTransform as ChainTransform
from pirjax.distribution.transformed_distribution import Transform as Transform
from pirjax.distribution.transformed_distribution import checked_transforms
from pirjax.errors import ArgumentError, ShapeError
from pirjax.frontend import Tensor
from pirjax.nn.functional import log_sigmoid, softmax
from pirjax.tensor import arange, broadcast_shapes, concat, stack, zeros, zeros_like
from pirjax.tensor.arguments import axis_of, sizes
from pirjax.tensor.checks import require, require_at_least


class AbsTransform(Transform):
    """y = |x|. The inverse and its Jacobian are pairs, for -y and for y."""

    def _is_injective(self) -> bool:
        return False

    def _forward(self, x: Tensor) -> Tensor:
        return x.abs()

    def _inverse(self, y: Tensor) -> tuple[Tensor, Tensor]:
        return -y, y

    def _inverse_log_det_jacobian(self, y: Tensor) -> tuple[Tensor, Tensor]:
        return zeros([], y.dtype), zeros([], y.dtype)


class AffineTransform(Transform):
    """y = loc + scale * x.

    Args:
        loc: The shift.
        scale: The factor, which is not 0.
    """

    def __init__(self, loc: Data, scale: Data) -> None:
        self.loc, self.scale = floats(loc, scale)

    def _forward(self, x: Tensor) -> Tensor:
        return self.loc + self.scale * x

    def _inverse(self, y: Tensor) -> Tensor:
        return (y - self.loc) / self.scale

    def _forward_log_det_jacobian(self, x: Tensor) -> Tensor:
        return self.scale.abs().log().expand(self._forward_shape(sizes(x)))

    def _forward_shape(self, shape: Shape) -> Shape:
        return tuple(broadcast_shapes(shape, sizes(self.loc), sizes(self.scale)))

    _inverse_shape = _forward_shape


class ExpTransform(Transform):
    """y = exp(x)."""

    def _forward(self, x: Tensor) -> Tensor:
        return x.exp()

    def _inverse(self, y: Tensor) -> Tensor:
        return y.log()

    def _forward_log_det_jacobian(self, x: Tensor) -> Tensor:
        return x


class PowerTransform(Transform):
    """y = x ** power, for positive x."""

    def __init__(self, power: Data) -> None:
        (self.power,) = floats(power)

    def _forward(self, x: Tensor) -> Tensor:
        return x**self.power

    def _inverse(self, y: Tensor) -> Tensor:
        return y ** (1 / self.power)

    def _forward_log_det_jacobian(self, x: Tensor) -> Tensor:
        return (self.power * x ** (self.power - 1)).abs().log()

    def _forward_shape(self, shape: Shape) -> Shape:
        return tuple(broadcast_shapes(shape, sizes(self.power)))

    _inverse_shape = _forward_shape


class SigmoidTransform(Transform):
    """y = 1 / (1 + exp(-x))."""

    def _forward(self, x: Tensor) -> Tensor:
        return x.sigmoid()

    def _inverse(self, y: Tensor) -> Tensor:
        return log_odds(y)

    def _forward_log_det_jacobian(self, x: Tensor) -> Tensor:
        return log_sigmoid(x) + log_sigmoid(-x)


class TanhTransform(Transform):
    """y = tanh(x)."""

    def _forward(self, x: Tensor) -> Tensor:
        return x.tanh()

    def _inverse(self, y: Tensor) -> Tensor:
        return y.atanh()

    def _forward_log_det_jacobian(self, x: Tensor) -> Tensor:
        return log_sigmoid(x * 2) + log_sigmoid(x * -2) + math.log(4)


class SoftmaxTransform(Transform):
    """The softmax along the last axis. Its inverse, the logarithm, recovers x up to a constant."""

    _input_rank = _output_rank = 1

    def _is_injective(self) -> bool:
        return False

    def _forward(self, x: Tensor) -> Tensor:
        return softmax(x)

    def _inverse(self, y: Tensor) -> Tensor:
        return y.log()


class StickBreakingTransform(Transform):
    """From n real numbers to n + 1 shares: each takes a part of what those before it have left.

    Zeros give equal shares.
    """

    _input_rank = _output_rank = 1

    def _forward(self, x: Tensor) -> Tensor:
        logits, zero = x - _log_counts_after(x), zeros([*sizes(x)[:-1], 1], x.dtype)
        log_left = concat([zero, log_sigmoid(-logits).cumsum(-1)], -1)
        return (concat([log_sigmoid(logits), zero], -1) + log_left).exp()

    def _inverse(self, y: Tensor) -> Tensor:
        taken = y[..., :-1]
        return taken.log() - (1 - taken.cumsum(-1)).log() + _log_counts_after(taken)

    def _forward_log_det_jacobian(self, x: Tensor) -> Tensor:
        logits = x - _log_counts_after(x)
        return (log_sigmoid(logits) + log_sigmoid(-logits).cumsum(-1)).sum(-1)

    def _forward_shape(self, shape: Shape) -> Shape:
        return (*shape[:-1], shape[-1] + 1)

    def _inverse_shape(self, shape: Shape) -> Shape:
        return (*shape[:-1], shape[-1] - 1)


class ReshapeTransform(Transform):
    """Reshapes the last axes.

    Args:
        in_event_shape: Their sizes in x.
        out_event_shape: Their sizes in y, with as many elements.
    """

    def __init__(self, in_event_shape: Sequence[int], out_event_shape: Sequence[int]) -> None:
        self.in_event_shape, self.out_event_shape = tuple(in_event_shape), tuple(out_event_shape)
        if math.prod(in_event_shape) != math.prod(out_event_shape):
            raise ShapeError(f"{in_event_shape} and {out_event_shape} differ in their elements")
        self._input_rank, self._output_rank = len(in_event_shape), len(out_event_shape)

    def _forward(self, x: Tensor) -> Tensor:
        return x.reshape(self._forward_shape(sizes(x)))

    def _inverse(self, y: Tensor) -> Tensor:
        return y.reshape(self._inverse_shape(sizes(y)))

    def _forward_log_det_jacobian(self, x: Tensor) -> Tensor:
        return sum_last(zeros_like(x), self._input_rank)

    def _forward_shape(self, shape: Shape) -> Shape:
        return _with_ending(shape, self.in_event_shape, self.out_event_shape)

    def _inverse_shape(self, shape: Shape) -> Shape:
        return _with_ending(shape, self.out_event_shape, self.in_event_shape)


class IndependentTransform(ChainTransform):
    """The same function as another transform, with more axes counted as one event.

    Args:
        base: The other transform.
        reinterpreted_batch_rank: Over how many more axes the Jacobian's logarithm is summed.
    """

    def __init__(self, base: Transform, reinterpreted_batch_rank: int) -> None:
        require_instance(base, "base", Transform)
        require_at_least("reinterpreted_batch_rank", reinterpreted_batch_rank, 1)
        super().__init__([base])
        self._input_rank += reinterpreted_batch_rank
        self._output_rank += reinterpreted_batch_rank


class StackTransform(Transform):
    """A transform of its own for each slice along an axis.

    Args:
        transforms: One for each slice. They mix the same number of axes.
        axis: The axis that is sliced, which lies before those.
    """

    def __init__(self, transforms: Sequence[Transform], axis: int = 0) -> None:
        require_instance(axis, "axis", int)
        self.transforms, self.axis = checked_transforms(transforms), axis
        ranks = {(each._input_rank, each._output_rank) for each in transforms}
        if len(ranks) != 1:
            raise ArgumentError("transforms must be one or more that mix the same number of axes")
        self._input_rank, self._output_rank = ranks.pop()

    def _is_injective(self) -> bool:
        return all(each._is_injective() for each in self.transforms)

    def _forward(self, x: Tensor) -> Tensor:
        return self._map(x, [each.forward for each in self.transforms])

    def _inverse(self, y: Tensor) -> Tensor:
        return self._map(y, [each.inverse for each in self.transforms])

    def _forward_log_det_jacobian(self, x: Tensor) -> Tensor:
        return self._map(x, [each.forward_log_det_jacobian for each in self.transforms])

    def _map(self, x: Tensor, functions: Sequence[Callable[[Tensor], Tensor]]) -> Tensor:
        axis, count = axis_of(x, self.axis), len(functions)
        require(sizes(x)[axis] == count, f"axis {self.axis} must have size {count}", ShapeError)
        return stack([call(part) for call, part in zip(functions, x.unstack(axis, count))], axis)


def _log_counts_after(x: Tensor) -> Tensor:
    """For each share but the last, the logarithm of the number of shares that follow it."""
    return arange(sizes(x)[-1], 0, -1, dtype=x.dtype).log()


def _with_ending(shape: Shape, old: tuple[int, ...], new: tuple[int, ...]) -> Shape:
    kept = len(shape) - len(old)
    for size, wanted in zip(shape[kept:], old):
        require(size == wanted, f"the shape {list(shape)} must end in {list(old)}", ShapeError)
    return (*shape[:kept], *new)
