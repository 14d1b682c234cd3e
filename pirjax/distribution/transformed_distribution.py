"""The change of variables: transforms, their chains, and the distributions that they give."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from pirjax.distribution.base import Distribution, require_instance
from pirjax.distribution.numerics import Data, Shape, floats, sum_last
from pirjax.errors import ShapeError, UnsupportedError
from pirjax.frontend import Tensor
from pirjax.tensor import zeros_like
from pirjax.tensor.checks import require, require_least_rank


class Transform:
    """A function of a random variable, with its inverse and the determinant of its Jacobian.

    A subclass defines `_forward`, `_inverse`, and one of `_forward_log_det_jacobian` and
    `_inverse_log_det_jacobian`.
    """

    _input_rank = _output_rank = 0
    """How many of the last axes it mixes, before and after."""

    def __call__(self, input: Any) -> Any:
        """Apply it to a tensor or a distribution. With a transform, chain that one after it."""
        if isinstance(input, Distribution):
            return TransformedDistribution(input, [self])
        return (
            ChainTransform([self, input]) if isinstance(input, Transform) else self.forward(input)
        )

    def forward(self, x: Data) -> Tensor:
        return self._forward(_event(x, "x", self._input_rank))

    def inverse(self, y: Data) -> Any:
        return self._inverse(_event(y, "y", self._output_rank))

    def forward_log_det_jacobian(self, x: Data) -> Tensor:
        """The logarithm of the factor by which `forward` stretches volumes at x."""
        if not self._is_injective():
            raise UnsupportedError(f"{type(self).__name__} is not injective, so it has no Jacobian")
        return self._forward_log_det_jacobian(_event(x, "x", self._input_rank))

    def inverse_log_det_jacobian(self, y: Data) -> Any:
        """The logarithm of the factor by which `inverse` stretches volumes at y."""
        return self._inverse_log_det_jacobian(_event(y, "y", self._output_rank))

    def forward_shape(self, shape: Shape) -> Shape:
        """The shape of `forward`'s result for an x of this shape."""
        return self._forward_shape(_event_shape(shape, self._input_rank))

    def inverse_shape(self, shape: Shape) -> Shape:
        """The shape of `inverse`'s result for a y of this shape."""
        return self._inverse_shape(_event_shape(shape, self._output_rank))

    def _is_injective(self) -> bool:
        return True

    def _forward(self, x: Tensor) -> Tensor:
        raise UnsupportedError(f"{type(self).__name__} has no forward")

    def _inverse(self, y: Tensor) -> Any:
        raise UnsupportedError(f"{type(self).__name__} has no inverse")

    def _forward_log_det_jacobian(self, x: Tensor) -> Tensor:
        if type(self)._inverse_log_det_jacobian is Transform._inverse_log_det_jacobian:
            raise UnsupportedError(f"{type(self).__name__} has no Jacobian")
        inverse: Tensor = self._inverse_log_det_jacobian(self._forward(x))
        return -inverse

    def _inverse_log_det_jacobian(self, y: Tensor) -> Any:
        return -self.forward_log_det_jacobian(self._inverse(y))

    def _forward_shape(self, shape: Shape) -> Shape:
        return shape

    def _inverse_shape(self, shape: Shape) -> Shape:
        return shape


class ChainTransform(Transform):
    """The `transforms`, applied from the first to the last."""

    def __init__(self, transforms: Sequence[Transform]) -> None:
        self.transforms = checked_transforms(transforms)
        for each in transforms:
            self._input_rank += max(each._input_rank - self._output_rank, 0)
            self._output_rank = max(self._output_rank - each._input_rank, 0) + each._output_rank

    def _is_injective(self) -> bool:
        return all(each._is_injective() for each in self.transforms)

    def _forward(self, x: Tensor) -> Tensor:
        for each in self.transforms:
            x = each.forward(x)
        return x

    def _inverse(self, y: Tensor) -> Tensor:
        for each in reversed(self.transforms):
            y = each.inverse(y)
        return y

    def _forward_log_det_jacobian(self, x: Tensor) -> Tensor:
        rank = self._input_rank
        total = sum_last(zeros_like(x), rank)
        for each in self.transforms:
            total = total + sum_last(each.forward_log_det_jacobian(x), rank - each._input_rank)
            x, rank = each.forward(x), rank - each._input_rank + each._output_rank
        return total

    def _forward_shape(self, shape: Shape) -> Shape:
        for each in self.transforms:
            shape = each.forward_shape(shape)
        return shape

    def _inverse_shape(self, shape: Shape) -> Shape:
        for each in reversed(self.transforms):
            shape = each.inverse_shape(shape)
        return shape


class TransformedDistribution(Distribution):
    """The distribution of a function of a random variable.

    Args:
        base: The distribution of the variable.
        transforms: The steps of the function, from the first to the last.
    """

    def __init__(self, base: Distribution, transforms: Sequence[Transform]) -> None:
        require_instance(base, "base", Distribution)
        self._base, self._chain = base, ChainTransform(transforms)
        shape = self._chain.forward_shape(base.batch_shape + base.event_shape)
        unmixed = max(len(base.event_shape) - self._chain._input_rank, 0)
        batch_rank = len(shape) - unmixed - self._chain._output_rank
        super().__init__(shape[:batch_rank], shape[batch_rank:])

    def sample(self, shape: Shape = ()) -> Tensor:
        return self._chain.forward(self._base.sample(shape))

    def rsample(self, shape: Shape = ()) -> Tensor:
        return self._chain.forward(self._base.rsample(shape))

    def log_prob(self, value: Data) -> Tensor:
        (y,), rank = floats(value), len(self.event_shape)
        stretches = []
        for each in reversed(self._chain.transforms):
            y, rank = each.inverse(y), rank - each._output_rank + each._input_rank
            stretches.append(sum_last(each.forward_log_det_jacobian(y), rank - each._input_rank))
        return sum_last(self._base.log_prob(y), rank - len(self._base.event_shape)) - sum(stretches)


def checked_transforms(transforms: Sequence[Transform]) -> Sequence[Transform]:
    require_instance(transforms, "transforms", Sequence)
    for each in transforms:
        require_instance(each, "each of transforms", Transform)
    return transforms


def _event(given: Data, name: str, rank: int) -> Tensor:
    (tensor,) = floats(given)
    require_least_rank(tensor, name, rank)
    return tensor


def _event_shape(shape: Shape, rank: int) -> Shape:
    require_instance(shape, "shape", Sequence)
    require(len(shape) >= rank, f"the shape {shape} must have {rank} or more axes", ShapeError)
    return shape
