"""Replacing a layer's weight by a function of other parameters, computed when it is read."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, TypeVar

from pirjax.errors import ArgumentError
from pirjax.frontend import Parameter, Tensor, grad_mode, write
from pirjax.nn.base import Layer
from pirjax.nn.initializer import Assign, Normal
from pirjax.nn.layer.conv import Conv1DTranspose, Conv2DTranspose, Conv3DTranspose
from pirjax.nn.layer.dense import Linear
from pirjax.tensor.arguments import axis_of

__all__ = ["remove_weight_norm", "spectral_norm", "weight_norm"]

L = TypeVar("L", bound=Layer)
_EPSILON = 1e-12


@dataclass
class _WeightNorm:
    name: str
    axis: int | None

    def norm(self, weight: Tensor) -> Tensor:
        others = [axis for axis in range(weight.ndim) if axis != self.axis]
        squares = weight.square().sum(others, keepdim=True) if others else weight.square()
        norm: Tensor = (squares + _EPSILON).sqrt()
        return norm

    def __call__(self, layer: Layer) -> Tensor:
        direction, length = getattr(layer, f"{self.name}_v"), getattr(layer, f"{self.name}_g")
        norm = self.norm(direction)
        weight: Tensor = direction / norm * length.reshape(norm.shape)
        return weight


def weight_norm(layer: L, name: str = "weight", dim: int | None = 0) -> L:
    """Replace a weight by two parameters: its direction `<name>_v` and its lengths `<name>_g`.

    Args:
        layer: Is changed in place, and returned.
        name: The name of the layer's parameter.
        dim: The axis whose slices each have a length of their own. With None or -1, the whole
            weight has one.
    """
    weight = _parameter(layer, name)
    rule = _WeightNorm(name, None if dim in (None, -1) else axis_of(weight, dim))
    length = rule.norm(weight.detach()).reshape([] if rule.axis is None else [-1])
    delattr(layer, name)
    _add_copy(layer, f"{name}_v", weight)
    _add_copy(layer, f"{name}_g", length)
    layer._derived[name] = rule
    return layer


def remove_weight_norm(layer: L, name: str = "weight") -> L:
    """Make the weight a plain parameter again."""
    if not isinstance(layer._derived.get(name), _WeightNorm):
        raise ArgumentError(f"weight_norm was not applied to this layer's {name}")
    _add_copy(layer, name, layer._derived.pop(name)(layer))
    delattr(layer, f"{name}_v")
    delattr(layer, f"{name}_g")
    return layer


@dataclass
class _SpectralNorm:
    name: str
    axis: int
    iterations: int
    epsilon: float

    def parts(self, layer: Layer) -> list[Tensor]:
        return [getattr(layer, f"{self.name}_{part}") for part in ("orig", "u", "v")]

    def matrix(self, weight: Tensor) -> Any:
        order = sorted(range(weight.ndim), key=lambda axis: axis != self.axis)
        return weight.transpose(order).reshape([weight.shape[self.axis], -1])

    def unit(self, vector: Tensor) -> Any:
        return vector / vector.square().sum().sqrt().clip(min=self.epsilon)

    def refine(self, layer: Layer, inputs: Any) -> None:
        """Bring u and v closer to the leading singular vectors."""
        weight, u, v = self.parts(layer)
        with grad_mode(False):
            for _ in range(self.iterations if layer.training else 0):
                write(v, self.unit(u @ self.matrix(weight)))
                write(u, self.unit(self.matrix(weight) @ v))

    def __call__(self, layer: Layer) -> Tensor:
        weight, u, v = self.parts(layer)
        largest: Tensor = u.detach() @ self.matrix(weight) @ v.detach()
        return weight / largest


def spectral_norm(
    layer: L,
    name: str = "weight",
    n_power_iterations: int = 1,
    eps: float = 1e-12,
    dim: int | None = None,
) -> L:
    """Divide a weight by its largest singular value, estimated anew at each call in training.

    Args:
        layer: Is changed in place, and returned.
        name: The name of the layer's parameter, which becomes `<name>_orig`.
        n_power_iterations: The steps of power iteration at each call, at least 1.
        eps: The least divisor in normalising the singular vectors.
        dim: The axis that becomes the matrix's rows. None means the outputs' axis: 1 for `Linear`
            and transposed convolutions, and 0 otherwise.
    """
    if n_power_iterations < 1:
        raise ArgumentError(f"n_power_iterations must be positive, not {n_power_iterations}")
    if dim is None:  # The axis of the outputs.
        dim = int(isinstance(layer, (Linear, Conv1DTranspose, Conv2DTranspose, Conv3DTranspose)))
    weight = _parameter(layer, name)
    rule = _SpectralNorm(name, axis_of(weight, dim), n_power_iterations, eps)
    delattr(layer, name)
    layer.add_parameter(f"{name}_orig", weight)
    for part, size in zip("uv", rule.matrix(weight).shape):
        start = layer.create_parameter([size], Normal(), weight.dtype).detach()
        layer.register_buffer(f"{name}_{part}", rule.unit(start))
    layer._derived[name] = rule
    layer.register_forward_pre_hook(rule.refine)
    return layer


def _parameter(layer: Layer, name: str) -> Parameter:
    if (weight := layer._parameters.get(name)) is None:
        reason = "is already normalised" if name in layer._derived else "is not a parameter"
        raise ArgumentError(f"this layer's {name} {reason}")
    return weight


def _add_copy(layer: Layer, name: str, value: Tensor) -> None:
    layer.add_parameter(name, layer.create_parameter(value.shape, Assign(value), value.dtype))
