"""Normalisations with the residual sum before them."""

from __future__ import annotations

from pirjax import _C_ops
from pirjax.frontend import Tensor, args_from, bind
from pirjax.incubate.nn.functional.quantization import QUANTIZER_ARGS, refuse_quantization
from pirjax.nn import functional as F
from pirjax.tensor.arguments import axis_of, sizes

__all__ = ["fused_layer_norm", "fused_rms_norm", "fused_rms_norm_ext"]


@args_from(QUANTIZER_ARGS)
def fused_rms_norm(
    x: Tensor,
    norm_weight: Tensor | None,
    norm_bias: Tensor | None,
    epsilon: float,
    begin_norm_axis: int = 1,
    bias: Tensor | None = None,
    residual: Tensor | None = None,
    quant_scale: float = -1,
    quant_round_type: int = 0,
    quant_max_bound: float = 0,
    quant_min_bound: float = 0,
) -> tuple[Tensor, Tensor]:
    """Divide `x + bias + residual` by the root mean square of its last axes.

    Args:
        x: Floats.
        norm_weight: Multiplies the normalised values. It has an element for each that is
            normalised together.
        norm_bias: Is added last, or is None. It is shaped like the weight.
        epsilon: Is added before the square root is taken.
        begin_norm_axis: The first of the axes that are normalised together.
        bias: Is added to x. As in Paddle, it counts only beside a residual.
        residual: Is shaped like x, or is None.

    Returns:
        The result, and the sum that was normalised.
    """
    refuse_quantization(quant_scale, quant_round_type, quant_max_bound, quant_min_bound)
    total = _with_residual(x, bias, residual)
    shape = sizes(x)[axis_of(x, begin_norm_axis) :]
    weight = None if norm_weight is None else norm_weight.reshape(shape)
    out, _ = F.rms_norm(total, shape, weight, epsilon)
    return out if norm_bias is None else out + norm_bias.reshape(shape), total


def fused_rms_norm_ext(
    x: Tensor, scale: Tensor, epsilon: float = 1e-5, name: str | None = None
) -> tuple[Tensor, Tensor]:
    """Divide by the root mean square of the last axis.

    Args:
        x: Floats, [..., width].
        scale: Multiplies the normalised values, [width].
        epsilon: Is added before the square root is taken.

    Returns:
        The result, in the type of `scale`, and the reciprocal of each root mean square.
    """
    if x.dtype is not scale.dtype:
        out, reciprocal = fused_rms_norm_ext(x.astype("float32"), scale.astype("float32"), epsilon)
        return out.astype(scale.dtype), reciprocal
    return _C_ops.rms_norm(x, scale, sizes(x)[-1:], epsilon)


@args_from(fused_rms_norm)
def fused_layer_norm(
    x: Tensor,
    norm_weight: Tensor | None,
    norm_bias: Tensor | None,
    epsilon: float,
    residual_alpha: float = 1.0,
    begin_norm_axis: int = 1,
    bias: Tensor | None = None,
    residual: Tensor | None = None,
    quant_scale: float = -1,
    quant_round_type: int = 0,
    quant_max_bound: float = 0,
    quant_min_bound: float = 0,
) -> tuple[Tensor, Tensor, Tensor, Tensor]:
    """Layer normalisation of `x + bias + residual_alpha * residual`.

    Given a residual but neither `norm_weight` nor `norm_bias`, it only adds.

    Args:
        residual_alpha: Multiplies the residual.

    Returns:
        The result, the sum that was normalised, and the flattened means and variances.
    """
    refuse_quantization(quant_scale, quant_round_type, quant_max_bound, quant_min_bound)
    total = _with_residual(x, bias, None if residual is None else residual * residual_alpha)
    attrs = {"epsilon": epsilon, "begin_norm_axis": axis_of(x, begin_norm_axis)}
    out, mean, variance = bind("pd_op.layer_norm", total, norm_weight, norm_bias, **attrs)
    only_adds = residual is not None and norm_weight is None and norm_bias is None
    return total if only_adds else out, total, mean.flatten(), variance.flatten()


def _with_residual(x: Tensor, bias: Tensor | None, residual: Tensor | None) -> Tensor:
    if residual is None:
        return x
    return (x if bias is None else x + bias) + residual
