"""Padding rules for the ops that lay boxes over the cells of a feature map, and propose some."""

from __future__ import annotations

import jax.numpy as jnp

from pirjax.compiler.ops.families.numerics import lowest
from pirjax.runtime.padding.movement import regrouped
from pirjax.runtime.padding.ragged import Ragged, Rule
from pirjax.runtime.padding.sizes import zero
from pirjax.runtime.values import RuntimeValue


def _anchors(call: Ragged) -> list[RuntimeValue]:
    call.uses_positions(*call.result.shape)
    return call.apart()


def _priors(call: Ragged) -> list[RuntimeValue]:
    """They are relative to the image, so they need its true size and the map's."""
    extents = [list(map(call.padding.length, call.meta(i).shape[2:])) for i in (0, 1)]
    results = call.run(call.operands, extents=extents)
    if call.result.rank == 4:
        return results
    rows = []
    for _, boxes in results:
        by_cell = boxes.reshape(*call.operands[0].array.shape[2:], -1, 4)
        shape = *call.meta(0).shape[2:], *by_cell.shape[2:]
        rows.append(regrouped(call, by_cell, shape, call.result.shape))
    return [RuntimeValue(call.result.like(x.shape), x) for x in rows]


def _proposals(call: Ragged) -> list[RuntimeValue]:
    """Suppression keeps no box whose score is -inf. An image without any proposes one of zeros."""
    call.require(call.attr("nms_thresh") > 0)
    call.require_unpadded(0, [1])
    call.require_unpadded(2, [1])
    images, per_cell, *sizes = call.meta(0).shape
    operands = [call.filled(lowest)[0], *call.filled(zero)[1:]]
    for position in 3, 4:  # The anchors and their variances may have any shape.
        meta = call.meta(position)
        boxes = regrouped(call, operands[position].array, meta.shape, [*sizes, per_cell, 4])
        operands[position] = RuntimeValue(meta.like(boxes.shape), boxes)
    results = call.run(operands)
    spare = jnp.asarray(operands[0].array.shape[0]) - call.padding.length(images)
    return [RuntimeValue(meta, x._replace(counts=x.counts - spare)) for meta, x in results]


RULES: dict[str, Rule] = {
    **dict.fromkeys(["prior_box", "legacy.density_prior_box"], _priors),
    **dict.fromkeys(["generate_proposals", "legacy.generate_proposals"], _proposals),
    "anchor_generator": _anchors,
}
