"""Normalisation layers."""

from __future__ import annotations

import math
from collections.abc import Sequence

from pirjax.dispatch import Tensor, TensorLike
from pirjax.nn import functional as F
from pirjax.nn.initializer import Constant
from pirjax.nn.layers.bases import Affine
from pirjax.nn.parameters import AttrLike, ParamAttr
from pirjax.tensor.arguments import as_ints

__all__ = ["BatchNorm2D", "LayerNorm"]


class BatchNorm2D(Affine):
    """`batch_norm` with its weight, bias and running statistics."""

    def __init__(
        self,
        num_features: int,
        momentum: float = 0.9,
        epsilon: float = 1e-5,
        weight_attr: AttrLike = None,
        bias_attr: AttrLike = None,
        data_format: str = "NCHW",
        use_global_stats: bool | None = None,
        name: str | None = None,
    ) -> None:
        super().__init__([num_features], num_features, weight_attr, bias_attr, Constant(1))
        self._mean, self._variance = (
            self.create_parameter([num_features], ParamAttr(None, Constant(start), trainable=False))
            for start in (0, 1)
        )
        self._arguments = momentum, epsilon, data_format, use_global_stats

    def forward(self, input: TensorLike) -> Tensor:
        tensors = self._mean, self._variance, self.weight, self.bias
        return F.batch_norm(input, *tensors, self.training, *self._arguments)


class LayerNorm(Affine):
    """`layer_norm` with a weight and a bias, which are stored flat."""

    def __init__(
        self,
        normalized_shape: int | Sequence[int],
        epsilon: float = 1e-5,
        *,
        weight_attr: AttrLike = None,
        bias_attr: AttrLike = None,
        name: str | None = None,
    ) -> None:
        size = math.prod(as_ints(normalized_shape))
        super().__init__([size], size, weight_attr, bias_attr, Constant(1))
        self._normalized_shape, self._epsilon = normalized_shape, epsilon

    def forward(self, input: TensorLike) -> Tensor:
        return F.layer_norm(input, self._normalized_shape, self.weight, self.bias, self._epsilon)
