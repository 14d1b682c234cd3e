"""Padding rules for the ops on boxes. Each counts the padding as boxes of the last image.

That image may itself be padding, which has no other boxes.
"""

from __future__ import annotations

from functools import partial
from typing import Any

import jax.numpy as jnp
from jax import Array

from pirjax.compiler.ops.families.numerics import lowest
from pirjax.errors import ArgumentError
from pirjax.runtime.evaluate import evaluate
from pirjax.runtime.padding.ragged import Ragged, Rule
from pirjax.runtime.padding.sizes import zero
from pirjax.runtime.values import RuntimeValue


def _spare(call: Ragged, meta: Any, array: Array) -> Array:
    """How many rows of `array` are padding."""
    return array.shape[0] - call.padding.length(meta.shape[0])


def _plus(lengths: Array, extra: Array) -> Array:
    return lengths.at[-1:].add(extra.astype(lengths.dtype))


def _with_padding(call: Ragged, lengths: Any, extra: Array) -> Any:
    if lengths is None:
        return None
    call.padding.check(lengths >= 0, lengths, ArgumentError, "an image cannot have {} boxes")
    return _plus(lengths, extra)


def _evaluate(
    call: Ragged, operands: list[RuntimeValue], rows: int, lengths: int
) -> list[RuntimeValue]:
    """The operand at `lengths` divides the rows of that at `rows` among the images."""
    if lengths < len(operands):
        extra = _spare(call, call.meta(rows), operands[rows].array)
        meta, array = operands[lengths]
        operands[lengths] = RuntimeValue(meta and meta.like(), _with_padding(call, array, extra))  # type: ignore[union-attr]
    return evaluate(call.padding.state, call.op, operands)


def _require_only_rows(call: Ragged) -> None:
    """The first axis of each operand counts boxes or images, and only that may be padded."""
    call.require(call.padded_axes(*map(call.meta, range(len(call.operands)))) <= {0})


def _box_by_box(rows: int, lengths: int, call: Ragged) -> list[RuntimeValue]:
    _require_only_rows(call)
    return _evaluate(call, call.filled(zero), rows, lengths)


def _sequence_expand(call: Ragged) -> list[RuntimeValue]:
    call.require(call.meta(1) is None)
    return _box_by_box(2, 3, call)


def _multiclass_nms(call: Ragged) -> list[RuntimeValue]:
    """With the lowest score, a box is no candidate."""
    operands = call.filled(zero)
    operands[1] = call.filled(lowest)[1]
    if call.meta(1).rank == 2:
        _require_only_rows(call)
        return _evaluate(call, operands, 1, 2)
    call.require_unpadded(1, [1])
    results = call.run(operands)
    if len(results) == 3:  # The second numbers the boxes of all the images, with their padding.
        meta, found = results[1]
        image, box = jnp.divmod(found.array, max(operands[0].array.shape[1], 1))
        index = image * call.padding.length(call.meta(0).shape[1]) + box
        results[1] = RuntimeValue(meta, found._replace(array=index.astype(box.dtype)))
    return results


def _collect(call: Ragged) -> list[RuntimeValue]:
    """With the lowest score, the padding is chosen last."""
    boxes, scores, (meta, lengths) = call.filled(zero)
    for level in scores.array:
        message = "among padded proposals, no score may be -inf"
        call.padding.check(level != -jnp.inf, jnp.zeros(()), ArgumentError, message)
    extras = map(partial(_spare, call), call.meta(0), boxes.array)
    lengths = lengths and list(map(partial(_with_padding, call), lengths, extras))
    operands = [boxes, call.filled(lowest)[1], RuntimeValue(meta, lengths)]
    chosen, counts = evaluate(call.padding.state, call.op, operands)
    extra = _spare(call, call.op.outputs[0].meta, chosen.array)
    return [chosen, counts._replace(array=_plus(counts.array, -extra))]


def _distribute(call: Ragged) -> list[RuntimeValue]:
    """As boxes of endless size, the padding comes last on the top level."""
    _require_only_rows(call)
    boxes, lengths = call.filled(zero)
    count = call.padding.length(call.meta(0).shape[0])
    endless = jnp.array([0, 0, jnp.inf, jnp.inf], boxes.array.dtype)
    array = jnp.where(jnp.arange(boxes.array.shape[0])[:, None] < count, boxes.array, endless)
    results = _evaluate(call, [boxes._replace(array=array), lengths], 0, 1)
    extra, by_level = _spare(call, call.meta(0), array), results[1].array.array
    by_level[-1] = _plus(by_level[-1], -extra)
    counts = _plus(results[0].array.counts, -extra)
    return [RuntimeValue(meta, padded._replace(counts=counts)) for meta, padded in results]


RULES: dict[str, Rule] = {
    **dict.fromkeys(
        ["roi_align", "roi_pool", "roi_pool_grad", "psroi_pool"], partial(_box_by_box, 1, 2)
    ),
    **dict.fromkeys(["box_clip", "legacy.box_clip"], partial(_box_by_box, 0, 2)),
    **dict.fromkeys(["box_coder", "legacy.iou_similarity"], Ragged.evaluate),
    **dict.fromkeys(["multiclass_nms3", "legacy.multiclass_nms", "matrix_nms"], _multiclass_nms),
    "collect_fpn_proposals": _collect,
    "distribute_fpn_proposals": _distribute,
    "legacy.sequence_expand": _sequence_expand,
    "legacy.sequence_expand_as": partial(_box_by_box, 1, 2),
}
