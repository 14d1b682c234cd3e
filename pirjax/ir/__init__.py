"""The intermediate representation. This layer knows no particular op and no JAX."""

from pirjax.ir.attributes import Attribute, AttrKind, Place
from pirjax.ir.builder import Builder
from pirjax.ir.core import Block, Operation, OpOperand, Region, Value
from pirjax.ir.location import Location
from pirjax.ir.parser import MAX_NESTING, parse_into
from pirjax.ir.printer import locate
from pirjax.ir.program import Program
from pirjax.ir.rewriter import erase_dead, replace_op
from pirjax.ir.types import UNKNOWN, ArrayType, TensorType, Type, VectorType, type_of

__all__ = [
    "MAX_NESTING",
    "UNKNOWN",
    "ArrayType",
    "AttrKind",
    "Attribute",
    "Block",
    "Builder",
    "Location",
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
