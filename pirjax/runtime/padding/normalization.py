"""Padding rules for normalisation. Statistics are taken over the entries that count."""

from __future__ import annotations

from collections.abc import Sequence

import jax.numpy as jnp

from pirjax.compiler.ops import opdef_of
from pirjax.compiler.ops.families.normalization import Sample
from pirjax.compiler.ops.families.windows import Layout
from pirjax.compiler.symbolic import product
from pirjax.runtime.padding.ragged import Ragged, Rule
from pirjax.runtime.padding.sizes import zero
from pirjax.runtime.values import RuntimeValue


def _layout(call: Ragged) -> Layout:
    """The channels are not padded, so nor are the weights."""
    layout = Layout.of(call.attr("data_format", "NCHW"), call.meta(0).rank)
    call.require_unpadded(0, [layout.channels])
    for position in range(1, len(opdef_of(call.op).tensors)):
        call.require_unpadded(position)
    return layout


def _normalized(call: Ragged, axes: Sequence[int]) -> list[RuntimeValue]:
    """With each channel's statistics taken along these axes."""
    meta, operands = call.meta(0), call.masked(zero)
    if call.padded_axes(meta).isdisjoint(axes):
        return call.run(operands)
    everywhere = RuntimeValue(None, jnp.ones(operands[0].array.shape, bool))
    mask = call.padding.filled(meta, everywhere, zero, axes).array
    count = call.padding.length(product(meta.shape[axis] for axis in axes))
    return call.run(operands, sample=Sample(mask, count))


def _batch_norm(call: Ragged) -> list[RuntimeValue]:
    is_inference = call.attr("is_test") and not call.attr("trainable_statistics")
    layout, is_fixed = _layout(call), call.attr("use_global_stats") or is_inference
    return _normalized(call, [] if is_fixed else [0, *layout.spatial])


def _group_norm(call: Ragged) -> list[RuntimeValue]:
    return _normalized(call, _layout(call).spatial)


def _layer_norm(call: Ragged) -> list[RuntimeValue]:
    return call.apart(range(call.axis("begin_norm_axis"), call.meta(0).rank))


def _rms_norm(call: Ragged) -> list[RuntimeValue]:
    return call.apart(range(-len(call.attr("normalized_shape")), 0))


RULES: dict[str, Rule] = {
    **dict.fromkeys(["batch_norm", "sync_batch_norm_"], _batch_norm),
    **dict.fromkeys(["group_norm", "instance_norm"], _group_norm),
    "layer_norm": _layer_norm,
    "rms_norm": _rms_norm,
}
