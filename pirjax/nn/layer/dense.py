"""Linear maps, embeddings, and layers that leave the elements as they are."""

from __future__ import annotations

from typing import Any

from pirjax.compiler.dtypes import DTypeLike
from pirjax.frontend import EAGER, Tensor, TensorLike, args_from, grad_mode
from pirjax.nn import functional as F
from pirjax.nn.base import Layer
from pirjax.nn.functional.dense import padding_row
from pirjax.nn.layer.bases import FunctionLayer, synonym
from pirjax.nn.parameters import AttrLike
from pirjax.tensor import flatten
from pirjax.tensor.checks import require, require_shape
from pirjax.tensor.conventions import aliased


class Linear(Layer):
    """Computes `input @ weight + bias`, where the weight is [in_features, out_features].

    Args:
        in_features: The size of the input's last axis.
        out_features: The size of the result's last axis.
        weight_attr: A `ParamAttr`, an initializer or a name for the weight.
        bias_attr: The same for the bias. False means no bias.
    """

    def __init__(
        self,
        in_features: int,
        out_features: int,
        weight_attr: AttrLike = None,
        bias_attr: AttrLike = None,
        name: str | None = None,
    ) -> None:
        super().__init__()
        self.weight = self.create_parameter([in_features, out_features], weight_attr)
        self.bias = self.create_parameter([out_features], bias_attr, is_bias=True)
        self.name = name

    def forward(self, input: TensorLike) -> Tensor:
        return F.linear(input, self.weight, self.bias)

    def extra_repr(self) -> str:
        return _describe_weight(self.weight, "in_features={0}, out_features={1}", self.name)


class Bilinear(Layer):
    """Computes `x1 @ weight[k] @ x2 + bias[0, k]` for each output k.

    Args:
        in1_features: The size of the first input's last axis.
        in2_features: The size of the second input's last axis.
        out_features: The size of the result's last axis.
        weight_attr: A `ParamAttr`, an initializer or a name for the weight.
        bias_attr: The same for the bias. False means no bias.
    """

    def __init__(
        self,
        in1_features: int,
        in2_features: int,
        out_features: int,
        weight_attr: AttrLike = None,
        bias_attr: AttrLike = None,
        name: str | None = None,
    ) -> None:
        super().__init__()
        self._name = name
        self.weight = self.create_parameter([out_features, in1_features, in2_features], weight_attr)
        self.bias = self.create_parameter([1, out_features], bias_attr, is_bias=True)

    def forward(self, x1: TensorLike, x2: TensorLike) -> Tensor:
        """Combine two batches of vectors into [batch, out_features].

        Args:
            x1: [batch, in1_features].
            x2: [batch, in2_features].
        """
        return F.bilinear(x1, x2, self.weight, self.bias)

    def extra_repr(self) -> str:
        sizes = "in1_features={1}, in2_features={2}, out_features={0}"
        return _describe_weight(self.weight, sizes, self._name)


def _describe_weight(weight: Tensor, template: str, name: str | None) -> str:
    text = f"{template.format(*weight.shape)}, dtype={weight.dtype.label}"
    return f"{text}, name={name}" if name else text


@args_from(F.embedding)
class Embedding(FunctionLayer):
    """A table with a learned row for each id. The row `padding_idx` starts as zeros.

    Args:
        num_embeddings: How many rows there are. Ids run from 0 to one less than this.
        embedding_dim: The length of a row.
        _weight: A tensor of [num_embeddings, embedding_dim] to use as the table.
        _freeze: Give the table no gradient.
        device: Where the parameters are made. None means the current device.
        dtype: The parameters' element type. None means the default float type.
        weight_attr: A `ParamAttr`, an initializer or a name for the table.
    """

    _weight, _name, _padding_idx = synonym("weight"), synonym("name"), synonym("padding_idx")
    _max_norm, _norm_type = synonym("max_norm"), synonym("norm_type")
    _sparse, _scale_grad_by_freq = synonym("sparse"), synonym("scale_grad_by_freq")

    def __init__(
        self,
        num_embeddings: int,
        embedding_dim: int,
        padding_idx: int | None = None,
        max_norm: float | None = None,
        norm_type: float = 2.0,
        *,
        scale_grad_by_freq: bool = False,
        sparse: bool = False,
        _weight: Tensor | None = None,
        _freeze: bool = False,
        device: Any = None,
        dtype: DTypeLike | None = None,
        weight_attr: AttrLike = None,
        name: str | None = None,
    ) -> None:
        super().__init__(padding_idx=padding_idx, max_norm=max_norm, norm_type=norm_type, name=name)
        self.sparse, self.scale_grad_by_freq = sparse, scale_grad_by_freq
        shape = [num_embeddings, embedding_dim]
        require(min(shape) > 0, f"the table's sizes must be positive, not {shape}")
        self._num_embeddings, self._embedding_dim = shape
        if _weight is None:
            self.weight = self.create_parameter(shape, weight_attr, dtype, device=device)
        else:
            require_shape(_weight, "_weight", shape)
            self.weight = _weight
        if _weight is not None or _freeze:
            self.weight.stop_gradient = _freeze
        if padding_idx is not None:
            with EAGER, grad_mode(False):
                self.weight[padding_row(padding_idx, num_embeddings)] = 0

    @aliased()
    def forward(self, x: TensorLike) -> Tensor:
        options = self.max_norm, self.norm_type, self.sparse, self.scale_grad_by_freq
        return F.embedding(x, self.weight, self.padding_idx, *options, self.name)

    def extra_repr(self) -> str:
        shown = "padding_idx", "sparse", "scale_grad_by_freq", "name"
        rows, columns = self.weight.shape
        return f"{rows}, {columns}, {self._describe(*shown, padding_idx=None, name=None)}"


class Flatten(Layer):
    """Merges a range of axes into one: by default, all after the batch.

    Args:
        start_axis: The first axis to merge.
        stop_axis: The last axis to merge. A negative one counts from the end.
    """

    def __init__(self, start_axis: int = 1, stop_axis: int = -1) -> None:
        super().__init__()
        self.start_axis, self.stop_axis = start_axis, stop_axis

    def forward(self, input: TensorLike) -> Tensor:
        return flatten(input, self.start_axis, self.stop_axis)


class Identity(Layer):
    """Returns its input. It takes any arguments, so that it can stand in for another layer.

    Args:
        *args: Are ignored.
        **kwargs: Are ignored.
    """

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__()

    def forward(self, input: Any) -> Any:
        return input
