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
from pirjax.nn.parameters import AttrLike
from pirjax.runtime.devices import DeviceLike
from pirjax.tensor.arguments import as_ints
from pirjax.tensor.checks import require_rank
from pirjax.tensor.conventions import aliased

INPUT_RANKS = {None: (2, 3, 4, 5), 1: (2, 3), 2: (4,), 3: (5,)}
"""The ranks of input that a layer for 1-D, 2-D or 3-D data takes, or one for any data."""


def scale_and_bias(
    layer: Layer, size: int, weight_attr: AttrLike, bias_attr: AttrLike, **placement: Any
) -> tuple[Any, Any]:
    """A new weight of ones and a new bias of zeros. An attr of False gives None instead."""
    return (
        layer.create_parameter([size], weight_attr, default_initializer=Constant(1), **placement),
        layer.create_parameter([size], bias_attr, is_bias=True, **placement),
    )


class LayerNorm(Layer):
    """`layer_norm` with a weight and a bias, which are stored flat.

    Args:
        normalized_shape: The sizes of the last axes, which are normalised together. An int means
            one axis.
        epsilon: Is added to the variance before its square root is taken.
        elementwise_affine: With False, there is neither a weight nor a bias.
        bias: With False, there is no bias.
        device: Where the parameters are made. None means the current device.
        dtype: The parameters' element type. None means the default float type.
        weight_attr: A `ParamAttr`, an initializer or a name for the weight, which starts as ones.
            False means no weight.
        bias_attr: The same for the bias, which starts as zeros.
    """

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
    """`group_norm` with a weight and a bias. One whose learning rate is 0 gets no gradient.

    Args:
        num_groups: How many groups of neighbouring channels there are. It must divide the channels.
        num_channels: The size of the input's axis of channels.
        epsilon: Is added to the variance before its square root is taken.
        affine: With False, there is neither a weight nor a bias.
        device: Where the parameters are made. None means the current device.
        dtype: The parameters' element type. None means the default float type.
        weight_attr: A `ParamAttr`, an initializer or a name for the weight, which starts as ones.
            False means no weight.
        bias_attr: The same for the bias, which starts as zeros.
        data_format: A layout such as "NCHW" if the channels are axis 1, or "NHWC" if they are last.
    """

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
    """`instance_norm` with a `scale` and a bias.

    Args:
        num_features: The number of channels.
        epsilon: Is added to the variance before its square root is taken.
        momentum: Has no effect, as there are no running statistics.
        weight_attr: A `ParamAttr`, an initializer or a name for `scale`, which starts as ones.
            False means none, and `bias_attr` must then be False too.
        bias_attr: The same for the bias, which starts as zeros.
        data_format: "NC", "NCL", "NCHW" or "NCDHW": the channels must be axis 1.
    """

    _rank: ClassVar[int]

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
        require_rank(input, "the input", *INPUT_RANKS[self._rank])

    def forward(self, input: TensorLike) -> Tensor:
        self._check_input_dim(input)
        options = self._momentum, self._epsilon, self._data_format
        return F.instance_norm(input, None, None, self.scale, self.bias, True, *options)

    def extra_repr(self) -> str:
        return f"num_features={self._num_features}, epsilon={self._epsilon}"


class SpectralNorm(Layer):
    """Divides a weight by its largest singular value, estimated from two fixed random vectors.

    Args:
        weight_shape: The shape of the weight that each call is given.
        dim: The axis that gives the matrix its rows. The others are merged into its columns.
        power_iters: How many steps of power iteration each call takes.
        eps: Is added to each vector's norm before dividing by it.
        dtype: The element type of the two vectors.
    """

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
