"""The legacy ops that libraries still call as Paddle 2 did: `op(x, "axis", 0)`.

The arguments are a tensor or None for each input, the length of each output that is a list, and
then the attributes' names and values in turn.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from pirjax import framework as _framework  # noqa: F401 - before its modules, for threads
from pirjax.errors import ArgumentError
from pirjax.framework.legacy_ops import call_legacy_op


def _op(name: str, input_slots: str, output_slots: str) -> Callable[..., Any]:
    """An output slot that ends in `*` is a list."""
    inputs, outputs = input_slots.split(), output_slots.split()
    lists = [slot for slot in outputs if slot.endswith("*")]
    first_attr = len(inputs) + len(lists)

    def call(*args: Any) -> Any:
        if len(args) < first_attr or (len(args) - first_attr) % 2:
            wanted = [*inputs, *(f"the length of {slot[:-1]}" for slot in lists)]
            raise ArgumentError(f"{name} takes {', '.join(wanted)}, and then names with values")
        lengths = dict(zip(lists, args[len(inputs) :]))
        counts = {slot.rstrip("*"): lengths.get(slot, 1) for slot in outputs}
        attrs = dict(zip(args[first_attr::2], args[first_attr + 1 :: 2]))
        found = call_legacy_op(name, dict(zip(inputs, args)), counts, attrs)
        results = [found[slot[:-1]] if slot in lists else found[slot][0] for slot in outputs]
        return results[0] if len(results) == 1 else tuple(results)

    call.__name__ = call.__qualname__ = name
    call.__doc__ = f"From {', '.join(inputs)} to {', '.join(outputs)}."
    return call


anchor_generator = _op("anchor_generator", "Input", "Anchors Variances")
argsort = _op("argsort", "X", "Out Indices")
box_coder = _op("box_coder", "PriorBox PriorBoxVar TargetBox", "OutputBox")
distribute_fpn_proposals = _op(
    "distribute_fpn_proposals", "FpnRois RoisNum", "MultiFpnRois* RestoreIndex MultiLevelRoIsNum*"
)
generate_proposals_v2 = _op(
    "generate_proposals_v2",
    "Scores BboxDeltas ImShape Anchors Variances",
    "RpnRois RpnRoiProbs RpnRoisNum",
)
matrix_nms = _op("matrix_nms", "BBoxes Scores", "Out Index RoisNum")
multiclass_nms3 = _op("multiclass_nms3", "BBoxes Scores RoisNum", "Out Index NmsRoisNum")
prior_box = _op("prior_box", "Input Image", "Boxes Variances")
