"""Normalisation layers that keep no running statistics."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any, ClassVar

from pirjax import _C_ops
from pirjax.compiler.dtypes import DTypeLike
from pirjax.errors import ArgumentError
from pirjax.frontend import Tensor, TensorLike
from pirjax.nn import functional as F
from pirjax.nn.base import Layer
from pirjax.nn.functional.windows import two_way_format
from pirjax.nn.initializer import Constant, Normal
from pirjax.nn.layers.described import Described
from pirjax.nn.layers.ranks import default_format
from pirjax.nn.parameters import AttrLike
from pirjax.runtime.devices import DeviceLike
from pirjax.tensor.arguments import as_ints
from pirjax.tensor.checks import require_rank
from pirjax.tensor.conventions import aliased

__all__ = [
    "GroupNorm",
    "InstanceNorm1D",
    "InstanceNorm2D",
    "InstanceNorm3D",
    "LayerNorm",
    "LocalResponseNorm",
    "SpectralNorm",
]


def scale_and_bias(
    layer: Layer, size: int, weight_attr: AttrLike, bias_attr: AttrLike, **placement: Any
) -> tuple[Any, Any]:
    """Two new parameters, which start as the identity. An attr of False gives None."""
    return (
        layer.create_parameter([size], weight_attr, default_initializer=Constant(1), **placement),
        layer.create_parameter([size], bias_attr, is_bias=True, **placement),
    )


class LayerNorm(Layer):
    """`layer_norm` with a weight and a bias, which are stored flat."""

    @aliased()
    def __init__(
        self,
        normalized_shape: int | Sequence[int],
        epsilon: float = 1e-5,
        *,
        elementwise_affine: bool = True,
        bias: bool = True,
        device: DeviceLike = None,
        dtype: DTypeLike | None = None,
        weight_attr: AttrLike = None,
        bias_attr: AttrLike = None,
        name: str | None = None,
    ) -> None:
        super().__init__()
        self._normalized_shape, self._epsilon = list(as_ints(normalized_shape)), epsilon
        self._weight_attr = weight_attr if elementwise_affine else False
        self._bias_attr = bias_attr if elementwise_affine and bias else False
        size, attrs = math.prod(self._normalized_shape), (self._weight_attr, self._bias_attr)
        self.weight, self.bias = scale_and_bias(self, size, *attrs, dtype=dtype, device=device)

    def forward(self, input: TensorLike) -> Tensor:
        return F.layer_norm(input, self._normalized_shape, self.weight, self.bias, self._epsilon)

    def extra_repr(self) -> str:
        return f"normalized_shape={self._normalized_shape}, epsilon={self._epsilon}"


class GroupNorm(Layer):
    """`group_norm` with a weight and a bias. One whose learning rate is 0 gets no gradient."""

    @aliased()
    def __init__(
        self,
        num_groups: int,
        num_channels: int,
        epsilon: float = 1e-5,
        *,
        affine: bool = True,
        device: DeviceLike = None,
        dtype: DTypeLike | None = None,
        weight_attr: AttrLike = None,
        bias_attr: AttrLike = None,
        data_format: str = "NCHW",
        name: str | None = None,
    ) -> None:
        super().__init__()
        self._num_groups, self._num_channels, self._epsilon = num_groups, num_channels, epsilon
        self._data_format = two_way_format(data_format)
        attrs: tuple[AttrLike, AttrLike] = (weight_attr, bias_attr) if affine else (False, False)
        self._weight_attr, self._bias_attr = attrs
        self.weight, self.bias = scale_and_bias(
            self, num_channels, *attrs, dtype=dtype, device=device
        )
        for parameter, attr in zip((self.weight, self.bias), attrs):
            if getattr(attr, "learning_rate", None) == 0:
                parameter.stop_gradient = True

    def forward(self, input: TensorLike) -> Tensor:
        options = float(self._epsilon), self.weight, self.bias, self._data_format
        return F.group_norm(input, self._num_groups, *options)

    def extra_repr(self) -> str:
        sizes = f"num_groups={self._num_groups}, num_channels={self._num_channels}"
        return f"{sizes}, epsilon={self._epsilon}"


class _InstanceNormBase(Layer):
    _ranks: ClassVar[tuple[int, ...]]

    def __init__(
        self,
        num_features: int,
        epsilon: float = 1e-5,
        momentum: float = 0.9,
        weight_attr: AttrLike = None,
        bias_attr: AttrLike = None,
        data_format: str = "NCHW",
        name: str | None = None,
    ) -> None:
        super().__init__()
        if (weight_attr is False) != (bias_attr is False):
            raise ArgumentError("weight_attr and bias_attr must both be False, or neither")
        self._num_features, self._epsilon, self._momentum = num_features, epsilon, momentum
        self._data_format = data_format
        self.scale, self.bias = scale_and_bias(self, num_features, weight_attr, bias_attr)

    def _check_input_dim(self, input: TensorLike) -> None:
        require_rank(input, "the input", *self._ranks)

    def forward(self, input: TensorLike) -> Tensor:
        self._check_input_dim(input)
        options = self._momentum, self._epsilon, self._data_format
        return F.instance_norm(input, None, None, self.scale, self.bias, True, *options)

    def extra_repr(self) -> str:
        return f"num_features={self._num_features}, epsilon={self._epsilon}"


@default_format("NCL")
class InstanceNorm1D(_InstanceNormBase):
    """`instance_norm` of vectors or signals, with a `scale` and a bias."""

    _ranks = (2, 3)


class InstanceNorm2D(_InstanceNormBase):
    """`instance_norm` of images, with a `scale` and a bias."""

    _ranks = (4,)


@default_format("NCDHW")
class InstanceNorm3D(_InstanceNormBase):
    """`instance_norm` of volumes, with a `scale` and a bias."""

    _ranks = (5,)


class LocalResponseNorm(
    Described, function=F.local_response_norm, shows="size alpha beta k data_format? name?"
): ...


class SpectralNorm(Layer):
    """Divides a weight by its largest singular value, estimated from two fixed random vectors."""

    def __init__(
        self,
        weight_shape: Sequence[int],
        dim: int = 0,
        power_iters: int = 1,
        eps: float = 1e-12,
        dtype: DTypeLike = "float32",
    ) -> None:
        super().__init__(dtype=dtype)
        size = math.prod(weight_shape)
        if size < 1 or dim >= len(weight_shape):
            raise ArgumentError(
                f"a weight of shape {list(weight_shape)} has no rows along axis {dim}"
            )
        self._weight_shape = list(weight_shape)
        self._dim, self._power_iters, self._eps = dim, power_iters, eps
        self.weight_u, self.weight_v = (
            self.create_parameter([length], dtype=dtype, default_initializer=Normal())
            for length in (weight_shape[dim], size // weight_shape[dim])
        )
        self.weight_u.stop_gradient = self.weight_v.stop_gradient = True

    def forward(self, x: TensorLike) -> Tensor:
        options = self._dim, self._power_iters, self._eps
        return _C_ops.spectral_norm(x, self.weight_u, self.weight_v, *options)
