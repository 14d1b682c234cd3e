"""Parses PIR text: the printer's form, and Paddle's older one with `pd_op.tensor<...>` types."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

from pirjax.compiler.dtypes import BY_LABEL, BY_MNEMONIC, DType
from pirjax.compiler.ir.attributes import Attribute, AttrKind, Place
from pirjax.compiler.ir.builder import Builder
from pirjax.compiler.ir.core import Block, Region, Value
from pirjax.compiler.ir.location import Location
from pirjax.compiler.ir.printer import BARE_NAME, NULL_TYPE, NULL_VALUE
from pirjax.compiler.ir.program import Program
from pirjax.compiler.ir.scanner import Scanner
from pirjax.compiler.ir.types import ArrayType, TensorType, Type, VectorType
from pirjax.errors import DTypeError

MAX_NESTING = 32
"""How deep regions, and lists in attributes, may be nested."""

_VALUE = re.compile(r"%\w+")
_TENSOR = re.compile(r"(?:pd_op\.|builtin\.)?tensor<((?:(?:-1|\d{1,18})x)*)(\w+)>", re.ASCII)
_ARRAY = re.compile(r"pd_op\.tensor_array<(\w+)>")
_TYPE_STARTS = ("tensor<", "pd_op.", "builtin.", "vec[", NULL_TYPE)
_TAG = re.compile(r"\(([\w.]+)\)")
_NUMBER = re.compile(r"[-+]?(?:(\d{1,39}(?![\d.eE]))|\d+\.?\d*(?:[eE][-+]?\d+)?|inf|nan)", re.ASCII)
_PLACE = re.compile(r"Place\((\w+)(?::(\d{1,9}))?\)", re.ASCII)
_SHAPE_DATA = re.compile(r'\[[^\n"{}:]*\]')
_ATTRIBUTES_AHEAD = re.compile(r'(?=\{[\w"])')
_EMPTY_REGION = re.compile(r"\{\s*\}")
_WORDS: dict[str, Attribute] = {"true": True, "false": False, "Undefined": None, **BY_LABEL}


def parse_into(program: Program, text: str, source: str = "<text>") -> None:
    """Append the ops in `text` to `program`."""
    _Parser(program, Scanner(text, source)).parse()


class _Parser:
    def __init__(self, program: Program, scanner: Scanner) -> None:
        self._in = scanner
        self._builder = Builder(program.global_block())
        self._scopes: list[dict[str, Value]] = [{}]
        self._tensor_types: dict[str, TensorType] = {}

    def parse(self) -> None:
        self._in.expect("{")
        self._operations()
        self._in.expect("}")
        if not self._in.at_end():
            raise self._in.unexpected("the end of the text")

    # Operations and regions

    def _operations(self) -> None:
        while not self._in.sees(("}", "^")):
            if not self._in.sees("("):
                raise self._in.unexpected("an operation or '}'")
            self._operation()

    def _operation(self) -> None:
        start, location = self._in.position, Location(self._in.source, self._in.line())
        names = self._in.bracketed("()", self._value_name)
        self._in.expect("=")
        name = self._in.string("an op's name in double quotes")
        info = self._builder.program.dialects.lookup(name)
        kinds = info.attribute_kinds if info else {}
        read_rest = self._loop if self._in.sees("(cond=") else self._branch_or_plain
        operands, attributes, types, regions = read_rest(kinds)
        if len(types) != len(names):
            message = f"{name} has {len(names)} results but {len(types)} result types"
            raise self._in.error(message, start)
        self._builder.location = location
        op = self._builder.create(name, operands, attributes, types, regions)
        for result_name, result in zip(names, op.outputs):
            self._define(result_name, result)

    def _branch_or_plain(self, kinds: Mapping[str, AttrKind]) -> tuple[Any, ...]:
        operands = self._in.bracketed("()", self._operand)
        attributes = self._attributes(kinds)
        if self._in.accept("->"):
            types, regions = self._result_types(), [self._region()]
            regions.append(self._region() if self._in.accept("else") else Region(self._new_block()))
            return operands, attributes, types, regions
        self._in.expect(":")
        self._check_operand_types(operands)
        self._in.expect("->")
        types, regions = self._result_types(), []
        while self._in.sees("{"):
            regions.append(Region() if self._in.match(_EMPTY_REGION) else self._region())
        return operands, attributes, types, regions

    def _loop(self, kinds: Mapping[str, AttrKind]) -> tuple[Any, ...]:
        self._in.expect("(cond=")
        condition = self._operand()
        self._in.expect(",")
        self._in.expect("inputs=")
        starts = [] if self._in.sees(")") else self._in.separated(self._operand)
        self._in.expect(")")
        attributes = self._attributes(kinds) if self._in.match(_ATTRIBUTES_AHEAD) else {}
        region = self._region([start.ir_type if start else None for start in starts])
        types = [argument.ir_type for argument in region.blocks[0].arguments]
        return [condition, *starts], attributes, types, [region]

    def _region(self, implied_types: list[Type | None] | None = None) -> Region:
        if len(self._scopes) > MAX_NESTING:
            raise self._in.error(f"regions are nested more than {MAX_NESTING} deep")
        self._in.expect("{")
        blocks = [self._block(implied_types or [])]
        while self._in.sees("^"):
            blocks.append(self._block([]))
        self._in.expect("}")
        return Region(*blocks)

    def _new_block(self) -> Block:
        return Block(self._builder.program)

    def _block(self, implied_types: list[Type | None]) -> Block:
        block = self._new_block()
        self._scopes.append({})
        if self._in.accept("^") and self._in.sees("%"):
            self._in.separated(lambda: self._argument(block, implied_types))
        with self._builder.at(block):
            self._operations()
        self._scopes.pop()
        return block

    def _argument(self, block: Block, implied_types: list[Type | None]) -> None:
        name, position = self._value_name(), len(block.arguments)
        if self._in.sees(":") or position >= len(implied_types):
            self._in.expect(":")
            self._define(name, block.add_arg(self._type()))
        else:
            self._define(name, block.add_arg(implied_types[position]))
        if self._in.sees("{"):  # Paddle's `{stop_gradient:true}`, which follows from the ops.
            self._attributes({})

    # Values

    def _value_name(self) -> re.Match[str]:
        return self._in.require(_VALUE, "a value such as %0")

    def _define(self, name: re.Match[str], value: Value) -> None:
        if name[0] in self._scopes[-1]:
            raise self._in.error(f"{name[0]} is defined twice", name.start())
        self._scopes[-1][name[0]] = value

    def _operand(self) -> Value | None:
        if self._in.accept(NULL_VALUE):
            return None
        name = self._value_name()
        for scope in reversed(self._scopes):
            if name[0] in scope:
                return scope[name[0]]
        raise self._in.error(f"{name[0]} is not defined here", name.start())

    # Types

    def _check_operand_types(self, operands: list[Value | None]) -> None:
        start = self._in.position
        written = self._in.bracketed("()", self._type)
        actual = [operand.ir_type if operand else None for operand in operands]
        if written != actual:
            have, want = (", ".join(map(str, types)) for types in (actual, written))
            raise self._in.error(f"the operands have types ({have}), not ({want})", start)

    def _result_types(self) -> list[Type | None]:
        return self._in.separated(self._type) if self._in.sees(_TYPE_STARTS) else []

    def _type(self) -> Type | None:
        if self._in.accept(NULL_TYPE):
            return None
        if self._in.accept("vec"):
            return VectorType(tuple(self._in.bracketed("[]", self._tensor_type)))
        if self._in.sees("pd_op.tensor_array"):
            return ArrayType(self._element(self._in.require(_ARRAY, "a tensor array's type"), 1))
        return self._tensor_type()

    def _tensor_type(self) -> TensorType:
        found = self._in.require(_TENSOR, "a type such as tensor<-1x4xf32>")
        if found[0] not in self._tensor_types:
            shape = tuple(map(int, found[1].split("x")[:-1]))
            self._tensor_types[found[0]] = TensorType(shape, self._element(found, 2))
        return self._tensor_types[found[0]]

    def _element(self, found: re.Match[str], group: int) -> DType:
        if found[group] not in BY_MNEMONIC:
            raise self._in.error(f"{found[group]!r} is not an element type", found.start(group))
        return BY_MNEMONIC[found[group]]

    # Attributes

    def _attributes(self, kinds: Mapping[str, AttrKind]) -> dict[str, Attribute]:
        attributes: dict[str, Attribute] = {}
        self._in.bracketed("{}", lambda: self._named_attribute(attributes, kinds))
        return attributes

    def _named_attribute(self, into: dict[str, Attribute], kinds: Mapping[str, AttrKind]) -> None:
        start, what = self._in.position, "an attribute's name"
        name = self._in.string(what) if self._in.sees('"') else self._in.require(BARE_NAME, what)[0]
        self._in.expect(":")
        if name in into:
            raise self._in.error(f"attribute {name} is given twice", start)
        if self._in.accept("(shape_data)"):  # Shapes are inferred, so a stale note cannot mislead.
            self._in.require(_SHAPE_DATA, "a symbolic shape")
            return
        value = self._attribute(depth=0)
        try:
            into[name] = kinds[name].convert(value) if name in kinds else value
        except DTypeError as error:
            raise self._in.error(f"attribute {name} {error.message}", start) from None

    def _attribute(self, depth: int) -> Attribute:
        start = self._in.position
        if depth > MAX_NESTING:
            raise self._in.error(f"lists are nested more than {MAX_NESTING} deep")
        tag = self._in.match(_TAG)
        if self._in.sees("["):
            items = self._in.bracketed("[]", lambda: self._attribute(depth + 1))
            return self._complex(items, start) if tag and tag[1] == "Complex" else tuple(items)
        if self._in.sees('"'):
            return self._in.string("a string")
        if number := self._in.match(_NUMBER):
            is_float = not number[1] or (tag and tag[1] in ("Float", "Double"))
            return float(number[0]) if is_float else int(number[0])
        if place := self._in.match(_PLACE):
            return Place(place[1], int(place[2] or 0))
        word = self._in.require(BARE_NAME, "an attribute's value")[0]
        self._in.accept("(ALL_DTYPE)")
        return _WORDS.get(word, word)  # Paddle prints layouts such as NCHW without quotes.

    def _complex(self, parts: list[Attribute], start: int) -> complex:
        match parts:
            case [int() | float() as real, int() | float() as imaginary]:
                return complex(real, imaginary)
        raise self._in.error("a complex number is written (Complex)[real,imaginary]", start)
