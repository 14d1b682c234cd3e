"""The ops: their declarations, shape rules and lowerings."""

from pirjax.compiler.ops import families as families
from pirjax.compiler.ops.builder import Builder
from pirjax.compiler.ops.context import Context
from pirjax.compiler.ops.opdef import OpDef
from pirjax.compiler.ops.program import Program
from pirjax.compiler.ops.registry import OPS, data_rule, declare, lookup, lowering, require, rule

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
