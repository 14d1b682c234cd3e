"""The layer of `fused_linear`."""

from __future__ import annotations

from pirjax.frontend import Tensor, args_from
from pirjax.incubate.nn.functional import fused_linear
from pirjax.nn import Layer, Linear
from pirjax.nn.parameters import AttrLike


@args_from(Linear, fused_linear)
class FusedLinear(Layer):
    """As `nn.Linear`, with a weight that may be stored transposed."""

    def __init__(
        self,
        in_features: int,
        out_features: int,
        weight_attr: AttrLike = None,
        bias_attr: AttrLike = None,
        transpose_weight: bool = False,
        name: str | None = None,
    ) -> None:
        super().__init__()
        shape = [out_features, in_features] if transpose_weight else [in_features, out_features]
        self.weight = self.create_parameter(shape, weight_attr)
        self.bias = self.create_parameter([out_features], bias_attr, is_bias=True)
        self.transpose_weight, self.name = transpose_weight, name

    def forward(self, input: Tensor) -> Tensor:
        return fused_linear(input, self.weight, self.bias, self.transpose_weight)
