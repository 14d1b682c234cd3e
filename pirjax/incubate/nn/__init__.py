"""What Paddle fuses into single GPU kernels. Here each is composed of ops, which XLA fuses."""

from pirjax.incubate.nn import functional as functional
from pirjax.incubate.nn.layer.fused_dropout_add import FusedDropoutAdd
from pirjax.incubate.nn.layer.fused_linear import FusedLinear

__all__ = ["FusedDropoutAdd", "FusedLinear"]
