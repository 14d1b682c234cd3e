"""Linear maps, embeddings, distances, and layers that only reshape."""

from __future__ import annotations

from typing import Any

from pirjax.compiler.dtypes import DTypeLike
from pirjax.frontend import EAGER, Tensor, TensorLike, grad_mode
from pirjax.nn import functional as F
from pirjax.nn.base import Layer
from pirjax.nn.functional.dense import padding_row
from pirjax.nn.layers.bases import Affine, FunctionLayer
from pirjax.nn.parameters import AttrLike
from pirjax.tensor import flatten, unflatten
from pirjax.tensor.checks import require, require_shape

__all__ = [
    "Bilinear",
    "CosineSimilarity",
    "Embedding",
    "Flatten",
    "Identity",
    "Linear",
    "PairwiseDistance",
    "Unflatten",
]


class Linear(Affine):
    """`x @ weight + bias`, where the weight is [in_features, out_features]."""

    def __init__(
        self,
        in_features: int,
        out_features: int,
        weight_attr: AttrLike = None,
        bias_attr: AttrLike = None,
        name: str | None = None,
    ) -> None:
        super().__init__([in_features, out_features], out_features, weight_attr, bias_attr)
        self.name = name

    def forward(self, input: TensorLike) -> Tensor:
        return F.linear(input, self.weight, self.bias)

    def extra_repr(self) -> str:
        return _described(self.weight, "in_features={0}, out_features={1}", self.name)


class Bilinear(Layer):
    """`x1 @ weight[k] @ x2 + bias[0, k]` for each output k."""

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
        return F.bilinear(x1, x2, self.weight, self.bias)

    def extra_repr(self) -> str:
        sizes = "in1_features={1}, in2_features={2}, out_features={0}"
        return _described(self.weight, sizes, self._name)


def _described(weight: Tensor, template: str, name: str | None) -> str:
    text = f"{template.format(*weight.shape)}, dtype={weight.dtype.label}"
    return f"{text}, name={name}" if name else text


class Embedding(FunctionLayer, function=F.embedding):
    """A table with a learned row for each id. The row `padding_idx` starts as zeros."""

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
        super().__init__(None, padding_idx, max_norm, norm_type, sparse, scale_grad_by_freq, name)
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

    def extra_repr(self) -> str:
        shown = ["padding_idx", "sparse", "scale_grad_by_freq", "name"]
        settings = [f"{key}={value}" for key in shown if (value := getattr(self, key)) is not None]
        return ", ".join([*map(str, self.weight.shape), *settings])


class CosineSimilarity(
    FunctionLayer, function=F.cosine_similarity, inputs=2, aliases={"dim": "axis"}
): ...


class PairwiseDistance(
    FunctionLayer, function=F.pairwise_distance, inputs=2, aliases={"eps": "epsilon", "norm": "p"}
):
    def extra_repr(self) -> str:
        return ", ".join(
            f"{name}={value}"
            for name, value in self._arguments.items()
            if name == "p" or value != self._settings[name].default
        )


class Flatten(Layer):
    """Merges the axes after the batch, or the given range of them."""

    def __init__(self, start_axis: int = 1, stop_axis: int = -1) -> None:
        super().__init__()
        self.start_axis, self.stop_axis = start_axis, stop_axis

    def forward(self, input: TensorLike) -> Tensor:
        return flatten(input, self.start_axis, self.stop_axis)


class Unflatten(FunctionLayer, function=unflatten): ...


class Identity(Layer):
    """Returns its input. It takes any arguments, so that it can stand in for another layer."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__()

    def forward(self, input: Any) -> Any:
        return input
