"""Which ops run in 16 bits and which in float32, as on Paddle's GPUs.

The white and black lists have Paddle's names, many of which are those of ProgramDesc's ops.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import TypeAlias

from pirjax.compiler.ops import OpDef, compat

Lists: TypeAlias = dict[str, dict[str, set[str]]]


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


_PRODUCTS = _names(
    "conv2d einsum flash_attn fused_gemm_epilogue fused_rotary_position_embedding linear_v2 matmul "
    "matmul_v2 max_pool2d_with_index mul"
)
_IN_FLOAT16_ONLY = _names(
    "fake_quantize_dequantize_abs_max fake_quantize_dequantize_moving_average_abs_max "
    "fused_attention fused_feedforward"
)
"""These occur only in files, and are read as several ops. So they name no op here."""
_WIDE_RANGE = _names(
    "acos asin atanh cosh erfinv exp expm1 log log10 log2 pow reciprocal rsqrt sinh softplus "
    "square tan tanh_shrink"
)
_LONG_SUMS = _names(
    "cumprod cumsum dist frobenius_norm group_norm layer_norm log_softmax mean pnorm reduce_mean "
    "reduce_prod reduce_sum renorm softmax softmin"
)
_LOSSES = _names(
    "c_softmax_with_cross_entropy c_softmax_with_multi_label_cross_entropy cross_entropy "
    "cross_entropy2 hsigmoid_loss huber_loss log_loss margin_cross_entropy nll_loss "
    "sigmoid_cross_entropy_with_logits softmax_with_cross_entropy triplet_margin_loss"
)
_SCATTERING = _names(
    "bicubic_interp_v2 bilinear_interp_v2 linear_interp_v2 lookup_table lookup_table_v2 "
    "nearest_interp_v2 scatter trilinear_interp_v2"
)
"""Ops that add up at scattered places, in their result or their gradient. O2 widens these too."""

_FLOAT32_FAMILIES = frozenset(
    f"opdefs/{family}.yaml"
    for family in _names(
        "alignment boxes complex decoding factoring fourier nms priors proposals recurrent roi "
        "sampling sequence solving spectra"
    )
)
_KEEPING_TRAITS = _names("array collective gradient ranged structural view")
_KEEPING_OPS = _names(
    "assign cast empty_like full_like full_with_tensor is_empty numel shape shape64 share_data_"
)
NORMS = _names("batch_norm layer_norm")
"""Only their first operand counts, and is cast: statistics and weights stay as they are."""


def white_list() -> Lists:
    """The ops that run in 16 bits, by that type's name and then by the level."""
    by_dtype = {"float16": _PRODUCTS | _IN_FLOAT16_ONLY, "bfloat16": _PRODUCTS}
    return {
        dtype: {level: set(names) for level in ("OD", "O1", "O2")}
        for dtype, names in by_dtype.items()
    }


def black_list() -> Lists:
    """The ops that run in float32, by the name of the 16-bit type and then by the level."""
    unsafe = _WIDE_RANGE | _LONG_SUMS | _LOSSES
    return {
        dtype: {"OD": set(), "O1": {*unsafe, *_SCATTERING}, "O2": set(_SCATTERING)}
        for dtype in ("float16", "bfloat16")
    }


def ops_named(names: Iterable[str]) -> frozenset[str]:
    """The short names of the ops that have these names now, or had them in ProgramDesc."""
    legacy, given = compat.entries(), frozenset(names) - _IN_FLOAT16_ONLY
    return given | {legacy[name].op.removeprefix("pd_op.") for name in given if name in legacy}


def is_never_cast(opdef: OpDef) -> bool:
    """Whether the op is a grad op, updates in place, or only moves or describes its operand."""
    return (
        bool(opdef.updates)
        or not opdef.traits.isdisjoint(_KEEPING_TRAITS)
        or opdef.short_name in _KEEPING_OPS
        or opdef.name.startswith(("builtin.", "dist_op."))
    )


def needs_float32(opdef: OpDef) -> bool:
    """Whether no list can make the op run in 16 bits, as with boxes and matrix decompositions."""
    return opdef.source in _FLOAT32_FAMILIES
