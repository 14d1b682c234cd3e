"""For each op, how to run it on padded operands so that the entries that count come out exact."""

from __future__ import annotations

from pirjax.compiler.ops import OpDef
from pirjax.compiler.ops.registry import is_built_in, is_replaced
from pirjax.runtime.padding import (
    anchors,
    boxes,
    draws,
    gradients,
    images,
    losses,
    movement,
    normalization,
    pointwise,
    products,
    reductions,
    sequences,
)
from pirjax.runtime.padding.ragged import Ragged, Rule, refuse

_FAMILIES = (
    anchors,
    boxes,
    draws,
    images,
    losses,
    movement,
    normalization,
    pointwise,
    products,
    reductions,
    sequences,
)
RULES: dict[str, Rule] = {name: rule for each in _FAMILIES for name, rule in each.RULES.items()}


def rule_for(opdef: OpDef) -> Rule:
    opdef = opdef.variant_of or opdef
    if opdef.forward:
        return gradients.derived
    if "elementwise" in opdef.traits:
        return pointwise.elementwise
    if opdef.name in ("builtin.combine", "builtin.split"):
        return Ragged.apart
    if is_replaced(opdef):  # The rules rely on what the built-in ops compute.
        return refuse
    return RULES.get(opdef.name.removeprefix("pd_op."), refuse)


def has_rule(opdef: OpDef) -> bool:
    """Whether the op is built in, and can be padded along some sizes at least."""
    return is_built_in(opdef) and rule_for(opdef.forward or opdef) is not refuse
