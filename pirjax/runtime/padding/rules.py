"""For each op, how to run it on padded operands so that the entries that count come out exact."""

from __future__ import annotations

from pirjax.compiler.ir import Operation
from pirjax.compiler.ops import opdef_of
from pirjax.compiler.ops.registry import is_replaced
from pirjax.runtime.padding import (
    anchors,
    boxes,
    draws,
    gradients,
    images,
    movement,
    normalization,
    pointwise,
    reductions,
    sequences,
)
from pirjax.runtime.padding.ragged import Ragged, Rule, refuse

_FAMILIES = anchors, boxes, draws, images, movement, normalization, pointwise, reductions, sequences
RULES: dict[str, Rule] = {name: rule for each in _FAMILIES for name, rule in each.RULES.items()}


def rule_for(op: Operation) -> Rule:
    opdef = opdef_of(op).variant_of or opdef_of(op)
    if opdef.forward:
        return gradients.derived
    if op.has("elementwise"):
        return pointwise.elementwise
    if opdef.name in ("builtin.combine", "builtin.split"):
        return Ragged.apart
    if is_replaced(opdef):  # The rules rely on what the built-in ops compute.
        return refuse
    return RULES.get(opdef.name.removeprefix("pd_op."), refuse)
