"""The ops: their declarations, shape rules and lowerings."""

from pirjax.compiler.ops import families as families
from pirjax.compiler.ops.builder import Builder
from pirjax.compiler.ops.context import Context, LoweringState, Options
from pirjax.compiler.ops.infer import tensors_in, without_data
from pirjax.compiler.ops.opdef import Attr, OpDef, Slot
from pirjax.compiler.ops.program import Program, draws, opdef_of
from pirjax.compiler.ops.regions import body_of, yielded
from pirjax.compiler.ops.registry import OPS, data_rule, declare, lookup, lowering, require, rule

__all__ = [
    "OPS",
    "Attr",
    "Builder",
    "Context",
    "LoweringState",
    "OpDef",
    "Options",
    "Program",
    "Slot",
    "body_of",
    "data_rule",
    "declare",
    "draws",
    "lookup",
    "lowering",
    "opdef_of",
    "require",
    "rule",
    "tensors_in",
    "without_data",
    "yielded",
]
