"""Products and sums with the steps that follow them."""

from __future__ import annotations

from collections.abc import Callable

from pirjax.errors import UnsupportedError
from pirjax.frontend import Tensor, args_from
from pirjax.frontend.policy import cast_as
from pirjax.incubate.nn.functional.quantization import QUANTIZER_ARGS, refuse_quantization
from pirjax.nn import functional as F
from pirjax.tensor import matmul
from pirjax.tensor.checks import require_choice

__all__ = [
    "fused_bias_act",
    "fused_dropout_add",
    "fused_linear",
    "fused_linear_activation",
    "fused_matmul_bias",
]


@cast_as("matmul")
def fused_matmul_bias(
    x: Tensor,
    y: Tensor,
    bias: Tensor | None = None,
    transpose_x: bool = False,
    transpose_y: bool = False,
    name: str | None = None,
) -> Tensor:
    """Compute `x @ y + bias`.

    Args:
        x: [..., inner].
        y: [inner, columns].
        bias: [columns], or None.
        transpose_x: Swap the last two axes of x first.
        transpose_y: The same for y.
    """
    product = matmul(x, y, transpose_x, transpose_y)
    return product if bias is None else product + bias


@args_from(fused_matmul_bias)
def fused_linear(
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    transpose_weight: bool = False,
    name: str | None = None,
) -> Tensor:
    """Compute `x @ weight + bias`.

    Args:
        weight: [inner, columns].
        transpose_weight: The weight is stored as [columns, inner].
    """
    return fused_matmul_bias(x, weight, bias, transpose_y=transpose_weight)


@args_from(fused_matmul_bias)
def fused_linear_activation(
    x: Tensor,
    y: Tensor,
    bias: Tensor | None,
    trans_x: bool = False,
    trans_y: bool = False,
    activation: str | None = None,
) -> Tensor:
    """Compute `activation(x @ y + bias)`.

    Args:
        trans_x: Swap the last two axes of x first.
        trans_y: The same for y.
        activation: "relu", "gelu" or None. As in cuBLAS, GELU is its approximation by tanh.
    """
    require_choice("activation", activation, (None, "none", "relu", "gelu"))
    out = fused_matmul_bias(x, y, bias, trans_x, trans_y)
    if activation == "gelu":
        return F.gelu(out, approximate=True)
    return F.relu(out) if activation == "relu" else out


def _geglu(x: Tensor) -> Tensor:
    gate, value = x.chunk(2, axis=-1)
    return F.gelu(gate) * value


_ACTIVATIONS: dict[str, Callable[[Tensor], Tensor]] = {
    "gelu": F.gelu,
    "relu": F.relu,
    "geglu": _geglu,
    "swiglu": F.swiglu,
}


@args_from(QUANTIZER_ARGS)
def fused_bias_act(
    x: Tensor,
    bias: Tensor | None = None,
    dequant_scales: Tensor | None = None,
    shift: Tensor | None = None,
    smooth: Tensor | None = None,
    act_method: str = "gelu",
    compute_dtype: str = "default",
    quant_scale: float = -1,
    quant_round_type: int = 0,
    quant_max_bound: float = 0,
    quant_min_bound: float = 0,
) -> Tensor:
    """Compute `activation(x + bias)`.

    Args:
        x: Floats, [..., width].
        bias: [width], or None.
        dequant_scales: Must be None: it belongs to quantised models.
        shift: Likewise.
        smooth: Likewise.
        act_method: "gelu" or "relu", or else "geglu" or "swiglu", with which the first half of
            the last axis gates the second.
        compute_dtype: "default", or the name of x's own type: "fp32", "fp16" or "bf16".
    """
    refuse_quantization(quant_scale, quant_round_type, quant_max_bound, quant_min_bound)
    if any(given is not None for given in (dequant_scales, shift, smooth)):
        raise UnsupportedError("fused_bias_act takes no dequant_scales, shift or smooth")
    own_type = x.dtype.label.replace("bfloat", "bf").replace("float", "fp")
    require_choice("compute_dtype", compute_dtype, ("default", own_type))
    require_choice("act_method", act_method, _ACTIVATIONS)
    return _ACTIVATIONS[act_method](x if bias is None else x + bias)


@args_from(F.dropout)
def fused_dropout_add(
    x: Tensor,
    y: Tensor,
    p: float = 0.5,
    training: bool = True,
    mode: str = "upscale_in_train",
    name: str | None = None,
) -> Tensor:
    """Compute `dropout(x) + y`.

    Args:
        y: The residual, of which nothing is dropped.
    """
    return F.dropout(x, p, training=training, mode=mode) + y
