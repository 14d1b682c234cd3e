"""Parses a ProgramDesc into plain objects, resolving each name to its variable."""

from __future__ import annotations

import math
from collections import ChainMap
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from google.protobuf.message import DecodeError

from pirjax.compiler.formats.expansions.dense import WEIGHT_PADDING
from pirjax.compiler.formats.files import reading
from pirjax.compiler.formats.messages import message_class, tensor_type
from pirjax.compiler.ir import MAX_NESTING, UNKNOWN, ArrayType, TensorType
from pirjax.compiler.ops.regions import MAX_LOOP_NESTING
from pirjax.errors import FormatError

_DENSE_TENSOR, _TENSOR_ARRAY = 7, 13
_NOTHING = b"@EMPTY@"
_ATTRIBUTE_FIELDS = (
    *("i", "f", "s", "ints", "floats", "strings", "b", "bools", "block", "long", "blocks"),
    *("longs", "doubles", "variable", "variables", "double", "scalar", "scalars"),
)
"""The field that holds an attribute's value, by the number of its type."""


@dataclass(eq=False)
class Variable:
    """A name that ops read and write. Its declared type is not always true."""

    name: str
    type: TensorType | ArrayType | None = None
    is_persistable: bool = False
    stop_gradient: bool = False
    lod_level: int = 0


Slots = dict[str, list[Variable | None]]
"""None keeps the place of a list's item that nobody wants."""


@dataclass(eq=False)
class OpDesc:
    type: str
    inputs: Slots
    outputs: Slots
    attrs: dict[str, Any] = field(default_factory=dict)
    """A value may be a Variable, or a list of them."""
    body: BlockDesc | None = None
    where: str = ""

    def reads(self) -> list[Variable]:
        lists = (value if isinstance(value, list) else [value] for value in self.attrs.values())
        return _variables(*self.inputs.values(), *lists)

    def writes(self) -> list[Variable]:
        return _variables(*self.outputs.values())

    def only(self, slot: str) -> Variable:
        """The one variable in an input or an output."""
        found = _variables(self.inputs.get(slot) or self.outputs.get(slot) or [])
        if len(found) != 1:
            raise FormatError(f"{self.type} needs one variable as {slot}, and has {len(found)}")
        return found[0]


@dataclass(eq=False)
class BlockDesc:
    variables: list[Variable]
    ops: list[OpDesc]

    def walk(self) -> Iterator[OpDesc]:
        for op in self.ops:
            yield op
            if op.body:
                yield from op.body.walk()


def read_description(content: bytes) -> tuple[BlockDesc, list[Variable]]:
    """The top block, and the tensors that are stored with the program."""
    try:
        blocks = message_class("ProgramDesc").FromString(content).blocks
    except DecodeError:
        raise FormatError("this ProgramDesc is damaged or cut short") from None
    if not blocks:
        raise FormatError("this is no ProgramDesc: it has no block")
    reader = _Reader(blocks)
    top = reader.block(0, ChainMap(), loops=0)
    _correct_array_types(top)
    _declare_padded_weights(top)
    return top, [v for v in reader.persistables.values() if isinstance(v.type, TensorType)]


class _Reader:
    def __init__(self, blocks: Any) -> None:
        self._unread = dict(enumerate(blocks))
        self.persistables: dict[bytes, Variable] = {}
        """Persistable variables share one scope, whichever blocks declare them."""

    def block(self, index: int, outer: ChainMap[bytes, Variable], loops: int) -> BlockDesc:
        if index not in self._unread:
            raise FormatError(f"block {index} does not exist, or belongs to another op")
        if len(outer.maps) > MAX_NESTING or loops > MAX_LOOP_NESTING:
            raise FormatError(
                f"blocks are nested more than {MAX_NESTING} deep, or loops {MAX_LOOP_NESTING}"
            )
        block = self._unread.pop(index)
        scope = outer.new_child({var.name: self._variable(var) for var in block.vars})
        ops = []
        for position, op in enumerate(block.ops):
            where = f"op {position} of block {index}, {_text(op.type)}"
            with reading(where):
                ops.append(self._op(op, scope, loops, where))
        return BlockDesc([v for v in scope.maps[0].values() if not v.is_persistable], ops)

    def _variable(self, var: Any) -> Variable:
        variable = Variable(_text(var.name), None, var.persistable, var.stop_gradient)
        with reading(f"variable {variable.name!r}"):
            if var.type.kind == _DENSE_TENSOR:
                variable.type = tensor_type(var.type.dense.tensor)
                variable.lod_level = var.type.dense.lod_level
            elif var.type.kind == _TENSOR_ARRAY:
                variable.type = ArrayType(tensor_type(var.type.array.tensor).dtype)
        return self.persistables.setdefault(var.name, variable) if var.persistable else variable

    def _op(self, op: Any, scope: ChainMap[bytes, Variable], loops: int, where: str) -> OpDesc:
        def resolve(name: bytes) -> Variable | None:
            if name not in scope and name != _NOTHING:
                scope.maps[-1][name] = Variable(_text(name))
            return scope.get(name)

        inputs, outputs = (
            {_text(s.name): list(map(resolve, s.arguments)) for s in slots if s.arguments}
            for slots in (op.inputs, op.outputs)
        )
        type_ = "fetch" if op.type == b"fetch_v2" else _text(op.type)
        described = OpDesc(type_, inputs, outputs, where=where)
        for attr in op.attrs:
            if not 0 <= attr.type < len(_ATTRIBUTE_FIELDS):
                raise FormatError(f"attribute {_text(attr.name)} has the unknown type {attr.type}")
            kind = _ATTRIBUTE_FIELDS[attr.type]
            value = getattr(attr, kind)
            convert = resolve if kind.startswith("variable") else _plain
            if kind == "block":
                described.body = self.block(value, scope, loops + (described.type == "while"))
            elif kind == "blocks" and value and described.type == "pylayer":
                described.body = self.block(value[0], scope, loops)  # The forward block.
            elif kind.endswith("s") and kind != "s":
                described.attrs[_text(attr.name)] = list(map(convert, value))
            else:
                described.attrs[_text(attr.name)] = convert(value)
        return described


def _correct_array_types(top: BlockDesc) -> None:
    """An array is declared before anything is written to it, often with the wrong element type."""
    ops, known = list(top.walk()), dict[Variable, ArrayType]()
    for op in ops:
        items = [v.type for v in _variables(op.inputs.get("X", [])) if v.type]
        if op.type == "write_to_array" and items:
            known |= dict.fromkeys(op.writes(), ArrayType(items[0].dtype))
    for op in (*ops, *reversed(ops)):
        if op.type in ("assign", "select_input"):
            arrays = [v for v in op.reads() + op.writes() if isinstance(v.type, ArrayType)]
            if types := [known[array] for array in arrays if array in known]:
                known |= {array: types[0] for array in arrays if array not in known}
    for array, type_ in known.items():
        array.type = type_


def _declare_padded_weights(top: BlockDesc) -> None:
    """The pass that pads the weights of an `fc` stores them without declaring their type."""
    for op in top.walk():
        if op.type == "fc" and op.attrs.get("padding_weights"):
            with reading(op.where):
                x, w, out = (op.only(slot).type for slot in ("Input", "W", "Out"))
                if isinstance(x, TensorType) and isinstance(w, TensorType) and not w.shape:
                    rows = x.shape[op.attrs.get("in_num_col_dims", 1) :]
                    columns = out.shape[-1:] if isinstance(out, TensorType) else ()
                    shape = (_padded(rows), _padded(columns))
                    op.only("W").type = TensorType(shape, x.dtype)


def _padded(sizes: tuple[int, ...]) -> int:
    return math.prod(sizes) + WEIGHT_PADDING if min(sizes, default=UNKNOWN) > 0 else UNKNOWN


def _variables(*lists: list[Any]) -> list[Variable]:
    return [item for items in lists for item in items if isinstance(item, Variable)]


def _text(name: bytes) -> str:
    return name.decode(errors="replace")


def _plain(value: Any) -> Any:
    if isinstance(value, (int, float, bytes)):
        return _text(value) if isinstance(value, bytes) else value
    return {1: value.b, 2: value.i, 3: value.r, 4: complex(value.c.real, value.c.imag)}[value.type]
