"""Batch normalisation layers."""

from __future__ import annotations

from typing import ClassVar

from pirjax import _C_ops
from pirjax.compiler import dtypes
from pirjax.compiler.dtypes import DTypeLike, as_dtype, default_float
from pirjax.frontend import Tensor, TensorLike, args_from, as_tensor, current_mode
from pirjax.frontend.policy import NO_POLICY
from pirjax.nn import functional as F
from pirjax.nn.base import Layer
from pirjax.nn.functional.synchronized import normalize_joint_batch
from pirjax.nn.functional.windows import two_way_format
from pirjax.nn.initializer import Constant
from pirjax.nn.layer.normalization import INPUT_RANKS, scale_and_bias
from pirjax.nn.layer.special_activations import activated
from pirjax.nn.parameters import AttrLike, ParamAttr
from pirjax.runtime.processes import identity
from pirjax.tensor.checks import require_rank


class _WithRunningStatistics(Layer):
    """Holds a weight, a bias and running statistics. Asked for float16, it makes them float32."""

    def __init__(
        self,
        size: int,
        dtype: DTypeLike,
        attrs: tuple[AttrLike, AttrLike],
        names: tuple[str | None, str | None],
        averages: bool = True,
    ) -> None:
        dtype = dtypes.float32 if as_dtype(dtype) is dtypes.float16 else dtype
        super().__init__(dtype=dtype)
        self.weight, self.bias = scale_and_bias(self, size, *attrs, dtype=dtype)
        self._mean, self._variance = (
            self.create_parameter(
                [size],
                ParamAttr(name, Constant(start), trainable=False, do_model_average=averages),
                dtype,
            )
            for name, start in zip(names, (0, 1))
        )


class _BatchNormBase(_WithRunningStatistics):
    """`batch_norm` with a weight, a bias and running statistics.

    Args:
        num_features: The number of channels.
        momentum: The share of the old value that an update of the running statistics keeps.
        epsilon: Is added to the variance before its square root is taken.
        weight_attr: A `ParamAttr`, an initializer or a name for the weight, which starts as ones.
            False means no weight.
        bias_attr: The same for the bias, which starts as zeros.
        data_format: A layout such as "NCHW" if the channels are axis 1, or "NHWC" if they are last.
        use_global_stats: True always uses the running statistics, and False always the batch's.
            With None, they are used outside training.
    """

    _rank: ClassVar[int | None] = None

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
        names = (None, None) if name is None else (f"{name}_mean", f"{name}_variance")
        super().__init__(num_features, default_float(), (weight_attr, bias_attr), names)
        self._num_features, self._momentum, self._epsilon = num_features, momentum, epsilon
        self._weight_attr, self._bias_attr, self._name = weight_attr, bias_attr, name
        self._data_format = data_format
        self._use_global_stats = use_global_stats

    def forward(self, input: TensorLike) -> Tensor:
        self._check_data_format(self._data_format)
        self._check_input_dim(input)
        tensors = input, self._mean, self._variance, self.weight, self.bias
        options = self._momentum, self._epsilon, self._data_format, self._use_global_stats
        return F.batch_norm(*tensors, self.training, *options)

    def _check_data_format(self, input: str) -> None:
        two_way_format(input)

    def _check_input_dim(self, input: TensorLike) -> None:
        require_rank(input, "the input", *INPUT_RANKS[self._rank])

    def extra_repr(self) -> str:
        return (
            f"num_features={self._num_features}, momentum={self._momentum}, epsilon={self._epsilon}"
            + f", data_format={self._data_format}" * (self._data_format != "NCHW")
            + f", name={self._name}" * (self._name is not None)
        )


@args_from(_BatchNormBase)
class SyncBatchNorm(_BatchNormBase):
    """Batch normalisation that, in training, takes its statistics over all processes.

    Args:
        weight_attr: A `ParamAttr`, an initializer or a name for the weight, which starts as ones.
            With False it is not trained.
    """

    def __init__(
        self,
        num_features: int,
        momentum: float = 0.9,
        epsilon: float = 1e-5,
        weight_attr: AttrLike = None,
        bias_attr: AttrLike = None,
        data_format: str = "NCHW",
        name: str | None = None,
    ) -> None:
        super().__init__(
            num_features, momentum, epsilon, weight_attr, bias_attr, data_format, None, name
        )
        for key, start in (("weight", 1), ("bias", 0)):
            if getattr(self, key) is None:  # Paddle's layer then holds a constant.
                attr = ParamAttr(initializer=Constant(start), trainable=False)
                constant = self.create_parameter([num_features], attr, self._dtype, key == "bias")
                setattr(self, key, constant)

    def forward(self, x: TensorLike) -> Tensor:
        mode, (_, world_size) = current_mode(), identity.launched_rank_and_world_size()
        if world_size == 1 or not self.training or mode.is_for_inference:
            return super().forward(x)
        mode.prevent_replay("SyncBatchNorm depends on the other processes")
        mode.guard(identity, lambda: identity.data_parallel_ranks)
        if not (ranks := identity.data_parallel_ranks):
            return super().forward(x)
        self._check_input_dim(x := as_tensor(x))
        axis = 1 if two_way_format(self._data_format) == "NCHW" else x.ndim - 1
        tensors = (self._mean, self._variance), (self.weight, self.bias)
        with NO_POLICY:  # As batch norm, it takes any type and works in float32.
            return normalize_joint_batch(x, *tensors, self._momentum, self._epsilon, axis, ranks)

    @classmethod
    def convert_sync_batchnorm(cls, layer: Layer) -> Layer:
        """Replace each `BatchNorm1D`, `2D` and `3D` by a layer that shares its parameters."""
        converted = layer
        if isinstance(layer, _BatchNormBase):
            attrs = layer.weight is not None, layer.bias is not None
            options = layer._momentum, layer._epsilon, *attrs, layer._data_format
            converted = SyncBatchNorm(layer._num_features, *options)
            converted._name = layer._name
            for name, parameter in layer.named_parameters(include_sublayers=False):
                setattr(converted, name, parameter)
        for name, child in list(layer.named_children()):
            converted.add_sublayer(name, cls.convert_sync_batchnorm(child))
        return converted


class BatchNorm(_WithRunningStatistics):
    """The older batch normalisation layer, which takes any rank and can apply an activation.

    Args:
        num_channels: The size of the input's axis of channels.
        act: The name of an activation to apply last, such as "relu".
        is_test: Start in evaluation mode.
        momentum: The share of the old value that an update of the running statistics keeps.
        epsilon: Is added to the variance before its square root is taken.
        param_attr: A `ParamAttr`, an initializer or a name for the weight, which starts as ones.
            False means no weight.
        bias_attr: The same for the bias, which starts as zeros.
        dtype: The parameters' element type. "float16" gives float32.
        data_layout: A layout such as "NCHW" if the channels are axis 1, or "NHWC" if they are last.
        in_place: Has no effect, since XLA manages the memory.
        moving_mean_name: A name for the running mean.
        moving_variance_name: A name for the running variance.
        do_model_average_for_mean_and_var: The `do_model_average` attribute of both statistics.
        use_global_stats: Use the running statistics in training too.
        trainable_statistics: Use the batch's statistics in evaluation too.
    """

    _stays_in_float32 = True
    """As in Paddle, `Layer.float16` and `bfloat16` pass over exactly this class by default."""

    def __init__(
        self,
        num_channels: int,
        act: str | None = None,
        is_test: bool = False,
        momentum: float = 0.9,
        epsilon: float = 1e-5,
        param_attr: AttrLike = None,
        bias_attr: AttrLike = None,
        dtype: DTypeLike = "float32",
        data_layout: str = "NCHW",
        in_place: bool = False,
        moving_mean_name: str | None = None,
        moving_variance_name: str | None = None,
        do_model_average_for_mean_and_var: bool = True,
        use_global_stats: bool = False,
        trainable_statistics: bool = False,
    ) -> None:
        names = moving_mean_name, moving_variance_name
        averages = do_model_average_for_mean_and_var
        super().__init__(num_channels, dtype, (param_attr, bias_attr), names, averages)
        self._act, self._momentum, self._epsilon, self._in_place = act, momentum, epsilon, in_place
        self._data_layout, self._is_test, self.training = data_layout, is_test, not is_test
        self._use_global_stats, self._trainable_statistics = use_global_stats, trainable_statistics

    def forward(self, input: TensorLike) -> Tensor:
        out, *_ = _C_ops.batch_norm(
            input,
            self._mean,
            self._variance,
            self.weight,
            self.bias,
            is_test=not self.training,
            momentum=self._momentum,
            epsilon=self._epsilon,
            data_format=two_way_format(self._data_layout),
            use_global_stats=self._use_global_stats,
            trainable_statistics=self._trainable_statistics,
        )
        return activated(out, self._act)
