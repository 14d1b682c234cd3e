"""What Paddle has in `paddle.nn.layer.norm`.

Generated from layers.yaml and pirjax/compat/module_paths.yaml by `make generate`. Do not edit.
"""

from __future__ import annotations

from pirjax.frontend import Tensor, TensorLike
from pirjax.nn import functional as F
from pirjax.nn.base import Layer
from pirjax.nn.layer.bases import FunctionLayer, synonym
from pirjax.nn.layer.batch_norm import BatchNorm, SyncBatchNorm, _BatchNormBase
from pirjax.nn.layer.normalization import GroupNorm, LayerNorm, SpectralNorm, _InstanceNormBase
from pirjax.nn.parameters import AttrLike
from pirjax.tensor.conventions import aliased

__all__ = [
    "BatchNorm",
    "BatchNorm1D",
    "BatchNorm2D",
    "BatchNorm3D",
    "GroupNorm",
    "InstanceNorm1D",
    "InstanceNorm2D",
    "InstanceNorm3D",
    "Layer",
    "LayerNorm",
    "LocalResponseNorm",
    "SpectralNorm",
    "SyncBatchNorm",
    "_BatchNormBase",
]


class BatchNorm1D(_BatchNormBase):
    """Applies `batch_norm` to 1-D data, with a weight, a bias and running statistics.

    Args:
        num_features: The number of channels.
        momentum: The share of the old value that an update of the running statistics keeps.
        epsilon: Is added to the variance before its square root is taken.
        weight_attr: A `ParamAttr`, an initializer or a name for the weight, which starts as ones.
            False means no weight.
        bias_attr: The same for the bias, which starts as zeros.
        data_format: "NCL", or the same with "C" last.
        use_global_stats: True always uses the running statistics, and False always the batch's.
            With None, they are used outside training.
    """

    _rank = 1

    def __init__(
        self,
        num_features: int,
        momentum: float = 0.9,
        epsilon: float = 1e-05,
        weight_attr: AttrLike = None,
        bias_attr: AttrLike = None,
        data_format: str = "NCL",
        use_global_stats: bool | None = None,
        name: str | None = None,
    ) -> None:
        super().__init__(
            num_features=num_features,
            momentum=momentum,
            epsilon=epsilon,
            weight_attr=weight_attr,
            bias_attr=bias_attr,
            data_format=data_format,
            use_global_stats=use_global_stats,
            name=name,
        )


class BatchNorm2D(_BatchNormBase):
    """Applies `batch_norm` to 2-D data, with a weight, a bias and running statistics.

    Args:
        num_features: The number of channels.
        momentum: The share of the old value that an update of the running statistics keeps.
        epsilon: Is added to the variance before its square root is taken.
        weight_attr: A `ParamAttr`, an initializer or a name for the weight, which starts as ones.
            False means no weight.
        bias_attr: The same for the bias, which starts as zeros.
        data_format: "NCHW", or the same with "C" last.
        use_global_stats: True always uses the running statistics, and False always the batch's.
            With None, they are used outside training.
    """

    _rank = 2

    def __init__(
        self,
        num_features: int,
        momentum: float = 0.9,
        epsilon: float = 1e-05,
        weight_attr: AttrLike = None,
        bias_attr: AttrLike = None,
        data_format: str = "NCHW",
        use_global_stats: bool | None = None,
        name: str | None = None,
    ) -> None:
        super().__init__(
            num_features=num_features,
            momentum=momentum,
            epsilon=epsilon,
            weight_attr=weight_attr,
            bias_attr=bias_attr,
            data_format=data_format,
            use_global_stats=use_global_stats,
            name=name,
        )


class BatchNorm3D(_BatchNormBase):
    """Applies `batch_norm` to 3-D data, with a weight, a bias and running statistics.

    Args:
        num_features: The number of channels.
        momentum: The share of the old value that an update of the running statistics keeps.
        epsilon: Is added to the variance before its square root is taken.
        weight_attr: A `ParamAttr`, an initializer or a name for the weight, which starts as ones.
            False means no weight.
        bias_attr: The same for the bias, which starts as zeros.
        data_format: "NCDHW", or the same with "C" last.
        use_global_stats: True always uses the running statistics, and False always the batch's.
            With None, they are used outside training.
    """

    _rank = 3

    def __init__(
        self,
        num_features: int,
        momentum: float = 0.9,
        epsilon: float = 1e-05,
        weight_attr: AttrLike = None,
        bias_attr: AttrLike = None,
        data_format: str = "NCDHW",
        use_global_stats: bool | None = None,
        name: str | None = None,
    ) -> None:
        super().__init__(
            num_features=num_features,
            momentum=momentum,
            epsilon=epsilon,
            weight_attr=weight_attr,
            bias_attr=bias_attr,
            data_format=data_format,
            use_global_stats=use_global_stats,
            name=name,
        )


class InstanceNorm1D(_InstanceNormBase):
    """Applies `instance_norm` to 1-D data, with a `scale` and a bias.

    Args:
        num_features: The number of channels.
        epsilon: Is added to the variance before its square root is taken.
        momentum: Has no effect, as there are no running statistics.
        weight_attr: A `ParamAttr`, an initializer or a name for `scale`, which starts as ones.
            False means none, and `bias_attr` must then be False too.
        bias_attr: The same for the bias, which starts as zeros.
        data_format: "NC", "NCL", "NCHW" or "NCDHW": the channels must be axis 1.
    """

    _rank = 1

    def __init__(
        self,
        num_features: int,
        epsilon: float = 1e-05,
        momentum: float = 0.9,
        weight_attr: AttrLike = None,
        bias_attr: AttrLike = None,
        data_format: str = "NCL",
        name: str | None = None,
    ) -> None:
        super().__init__(
            num_features=num_features,
            epsilon=epsilon,
            momentum=momentum,
            weight_attr=weight_attr,
            bias_attr=bias_attr,
            data_format=data_format,
            name=name,
        )


class InstanceNorm2D(_InstanceNormBase):
    """Applies `instance_norm` to 2-D data, with a `scale` and a bias.

    Args:
        num_features: The number of channels.
        epsilon: Is added to the variance before its square root is taken.
        momentum: Has no effect, as there are no running statistics.
        weight_attr: A `ParamAttr`, an initializer or a name for `scale`, which starts as ones.
            False means none, and `bias_attr` must then be False too.
        bias_attr: The same for the bias, which starts as zeros.
        data_format: "NC", "NCL", "NCHW" or "NCDHW": the channels must be axis 1.
    """

    _rank = 2

    def __init__(
        self,
        num_features: int,
        epsilon: float = 1e-05,
        momentum: float = 0.9,
        weight_attr: AttrLike = None,
        bias_attr: AttrLike = None,
        data_format: str = "NCHW",
        name: str | None = None,
    ) -> None:
        super().__init__(
            num_features=num_features,
            epsilon=epsilon,
            momentum=momentum,
            weight_attr=weight_attr,
            bias_attr=bias_attr,
            data_format=data_format,
            name=name,
        )


class InstanceNorm3D(_InstanceNormBase):
    """Applies `instance_norm` to 3-D data, with a `scale` and a bias.

    Args:
        num_features: The number of channels.
        epsilon: Is added to the variance before its square root is taken.
        momentum: Has no effect, as there are no running statistics.
        weight_attr: A `ParamAttr`, an initializer or a name for `scale`, which starts as ones.
            False means none, and `bias_attr` must then be False too.
        bias_attr: The same for the bias, which starts as zeros.
        data_format: "NC", "NCL", "NCHW" or "NCDHW": the channels must be axis 1.
    """

    _rank = 3

    def __init__(
        self,
        num_features: int,
        epsilon: float = 1e-05,
        momentum: float = 0.9,
        weight_attr: AttrLike = None,
        bias_attr: AttrLike = None,
        data_format: str = "NCDHW",
        name: str | None = None,
    ) -> None:
        super().__init__(
            num_features=num_features,
            epsilon=epsilon,
            momentum=momentum,
            weight_attr=weight_attr,
            bias_attr=bias_attr,
            data_format=data_format,
            name=name,
        )


class LocalResponseNorm(FunctionLayer):
    """Divide by `(k + alpha * m) ** beta`, where m is the mean square of `size` nearby channels.

    This is `nn.functional.local_response_norm` as a layer.

    Args:
        size: How many channels the mean covers. Those past either end count as zeros.
        alpha: Multiplies the mean square.
        beta: The exponent of the divisor.
        k: Is added before the power is taken, and keeps the divisor from 0.
        data_format: A layout such as "NCHW" if the channels are axis 1, or "NHWC" if they are last.
    """

    size: int
    alpha: float
    beta: float
    k: float
    data_format: str
    name: str | None
    _size = synonym("size")
    _alpha = synonym("alpha")
    _beta = synonym("beta")
    _k = synonym("k")
    _data_format = synonym("data_format")
    _name = synonym("name")

    def __init__(
        self,
        size: int,
        alpha: float = 0.0001,
        beta: float = 0.75,
        k: float = 1.0,
        data_format: str = "NCHW",
        name: str | None = None,
    ) -> None:
        super().__init__(size=size, alpha=alpha, beta=beta, k=k, data_format=data_format, name=name)

    @aliased(input="x")
    def forward(self, input: TensorLike) -> Tensor:
        """Call `local_response_norm` with the layer's settings.

        Args:
            input: [batch, channels, ...] by default, with at least 3 axes.
        """
        return F.local_response_norm(
            input,
            size=self.size,
            alpha=self.alpha,
            beta=self.beta,
            k=self.k,
            data_format=self.data_format,
            name=self.name,
        )

    def extra_repr(self) -> str:
        return self._describe(
            "size",
            "alpha",
            "beta",
            "k",
            "data_format",
            "name",
            data_format="NCHW",
            name=None,
        )
