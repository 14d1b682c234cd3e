"""The intermediate representation: an SSA graph of ops with nested regions, as in MLIR.

This package knows no particular op, and does not import JAX.
"""

from pirjax.compiler.ir.attributes import Attribute, AttrKind, Place
from pirjax.compiler.ir.builder import Builder
from pirjax.compiler.ir.core import Block, Module, Operation, OpOperand, Region, Value
from pirjax.compiler.ir.location import Location
from pirjax.compiler.ir.parser import MAX_NESTING, parse_into
from pirjax.compiler.ir.printer import locate
from pirjax.compiler.ir.program import Program
from pirjax.compiler.ir.rewriter import erase_dead, replace_op
from pirjax.compiler.ir.types import UNKNOWN, ArrayType, TensorType, Type, VectorType, type_of

__all__ = [
    "MAX_NESTING",
    "UNKNOWN",
    "ArrayType",
    "AttrKind",
    "Attribute",
    "Block",
    "Builder",
    "Location",
    "Module",
    "OpOperand",
    "Operation",
    "Place",
    "Program",
    "Region",
    "TensorType",
    "Type",
    "Value",
    "VectorType",
    "erase_dead",
    "locate",
    "parse_into",
    "replace_op",
    "type_of",
]
