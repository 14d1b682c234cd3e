"""The ops: their declarations, shape rules and lowerings."""

from pirjax.ops import families as families
from pirjax.ops.builder import Builder
from pirjax.ops.context import Context
from pirjax.ops.opdef import OpDef
from pirjax.ops.program import Program
from pirjax.ops.registry import OPS, data_rule, declare, lookup, lowering, require, rule

__all__ = [
    "OPS",
    "Builder",
    "Context",
    "OpDef",
    "Program",
    "data_rule",
    "declare",
    "lookup",
    "lowering",
    "require",
    "rule",
]
