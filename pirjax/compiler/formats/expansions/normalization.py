"""Normalisations with the sums and activations around them fused in."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from typing import Any

from pirjax.compiler.formats.expansions.activations import activate
from pirjax.compiler.formats.expansions.dense import fully_connected
from pirjax.compiler.formats.expansions.registry import Emitter, expands, refuse
from pirjax.compiler.ir import Value

_QUANTIZER = "quant_round_type quant_max_bound quant_min_bound"
"""These matter only with a positive `quant_scale`."""


@expands("fast_ln", results="y")
def layer_norm(
    emit: Emitter,
    x: Value,
    scale: Value | None = None,
    bias: Value | None = None,
    *,
    epsilon: float = 1e-5,
) -> Value:
    """Layer normalisation over the last axis."""
    return emit("layer_norm", x, scale, bias, epsilon=epsilon, begin_norm_axis=len(x.shape) - 1)


@expands("fast_rms_norm", "fused_rms_norm_ext", results="y")
def rms_norm(emit: Emitter, x: Value, scale: Value, *, epsilon: float = 1e-5) -> Value:
    return emit("rms_norm", x, scale, normalized_shape=scale.shape, epsilon=epsilon)


@expands("skip_layernorm", ignores="begin_norm_axis")  # Paddle's kernel takes the last axis.
def skip_layer_norm(
    emit: Emitter, x: Value, y: Value, scale: Value, bias: Value, *, epsilon: float = 1e-5
) -> Value:
    return layer_norm(emit, emit("add", x, y), scale, bias, epsilon=epsilon)


@expands("fused_embedding_eltwise_layernorm", lists="ids embs")
def embeddings(
    emit: Emitter,
    ids: Sequence[Value],
    embs: Sequence[Value],
    bias: Value,
    scale: Value,
    *,
    epsilon: float = 1e-5,
) -> Value:
    """Ids are [batch, length], perhaps with a last axis of size 1."""
    flat = (emit("squeeze", each, axis=[2]) if len(each.shape) == 3 else each for each in ids)
    rows = [emit("embedding", each, table) for each, table in zip(flat, embs, strict=True)]
    return layer_norm(emit, reduce(emit.plus, rows), scale, bias, epsilon=epsilon)


@expands(
    "fused_fc_elementwise_layernorm",
    results="out mean variance",
    forwards="epsilon begin_norm_axis",
)
def fc_sum_layer_norm(
    emit: Emitter,
    x: Value,
    w: Value,
    y: Value,
    bias0: Value | None = None,
    scale: Value | None = None,
    bias1: Value | None = None,
    *,
    x_num_col_dims: int = 1,
    activation_type: str = "",
    **attrs: Any,
) -> list[Value]:
    out = fully_connected(
        emit, x, w, bias0, in_num_col_dims=x_num_col_dims, activation_type=activation_type
    )
    return emit.all("layer_norm", emit("add", out, y), scale, bias1, **attrs)


def _with_residual(
    emit: Emitter, x: Value, bias: Value | None, residual: Value | None, alpha: float = 1
) -> Value:
    """Without a residual, Paddle's kernels leave out the bias too."""
    return emit.plus(emit.plus(x, bias), emit.times(residual, alpha)) if residual else x


@expands("fused_bias_residual_layernorm", results="out residual_out", ignores=_QUANTIZER)
def residual_layer_norm(
    emit: Emitter,
    x: Value,
    bias: Value | None = None,
    residual: Value | None = None,
    norm_weight: Value | None = None,
    norm_bias: Value | None = None,
    *,
    epsilon: float,
    begin_norm_axis: int,
    residual_alpha: float = 1,
    quant_scale: float = -1,
) -> list[Value]:
    """With a residual but no weights, it only adds."""
    refuse(quant_scale=quant_scale > 0)
    total = _with_residual(emit, x, bias, residual, residual_alpha)
    if residual and not (norm_weight or norm_bias):
        return [total, total]
    attrs = {"epsilon": epsilon, "begin_norm_axis": begin_norm_axis}
    return [emit("layer_norm", total, norm_weight, norm_bias, **attrs), total]


@expands("fused_rms_norm_quant", results="out residual_out", ignores=_QUANTIZER)
def residual_rms_norm(
    emit: Emitter,
    x: Value,
    bias: Value | None = None,
    residual: Value | None = None,
    norm_weight: Value | None = None,
    norm_bias: Value | None = None,
    *,
    epsilon: float,
    begin_norm_axis: int,
    quant_scale: float = -1,
) -> list[Value]:
    refuse(quant_scale=quant_scale > 0)
    total = _with_residual(emit, x, bias, residual)
    shape = total.shape[begin_norm_axis:]
    weight, offset = (v and emit("reshape", v, shape=shape) for v in (norm_weight, norm_bias))
    out = emit("rms_norm", total, weight, normalized_shape=shape, epsilon=epsilon)
    return [emit.plus(out, offset), total]


@expands("fused_bias_dropout_residual_layer_norm", results="y bias_dropout_residual_out")
def dropout_layer_norm(
    emit: Emitter,
    x: Value,
    residual: Value,
    bias: Value | None = None,
    ln_scale: Value | None = None,
    ln_bias: Value | None = None,
    *,
    dropout_rate: float = 0.5,
    is_test: bool = False,
    dropout_fix_seed: bool = True,
    dropout_seed: int = 1,
    dropout_implementation: str = "downgrade_in_infer",
    ln_epsilon: float = 1e-5,
) -> list[Value]:
    seed = dropout_seed if dropout_fix_seed else None
    dropped = emit.dropout(emit.plus(x, bias), dropout_rate, is_test, dropout_implementation, seed)
    total = emit("add", residual, dropped)
    return [layer_norm(emit, total, ln_scale, ln_bias, epsilon=ln_epsilon), total]


@expands(
    "fused_batch_norm_act", results="out mean_out variance_out", order="x scale bias mean variance"
)
@expands(
    "fused_bn_add_activation",
    results="out mean_out variance_out",
    order="x z scale bias mean variance",
)
def batch_norm(
    emit: Emitter,
    x: Value,
    scale: Value,
    bias: Value,
    mean: Value,
    variance: Value,
    z: Value | None = None,
    *,
    momentum: float = 0.9,
    epsilon: float = 1e-5,
    act_type: str = "relu",
) -> list[Value]:
    """These exist only for training, and only with the channels last."""
    attrs = {"momentum": momentum, "epsilon": epsilon, "data_format": "NHWC"}
    operands = x, mean, variance, scale, bias
    out, *statistics = emit.all("batch_norm", *operands, trainable_statistics=True, **attrs)
    return [activate(emit, emit.plus(out, z), act_type), *statistics[:2]]


@expands("add_group_norm_silu", results="y residual_out", forwards="epsilon groups data_format")
def group_norm(
    emit: Emitter,
    x: Value,
    residual: Value | None = None,
    scale: Value | None = None,
    bias: Value | None = None,
    *,
    activation: str = "",
    **attrs: Any,
) -> list[Value]:
    total = emit.plus(x, residual)
    return [activate(emit, emit("group_norm", total, scale, bias, **attrs), activation), total]
