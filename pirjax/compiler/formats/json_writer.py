"""Writing PIR JSON, with each attribute tagged as its op's declaration says."""

from __future__ import annotations

import itertools
import json
import math
from typing import Any

from pirjax.compiler import ir
from pirjax.compiler.dtypes import DType
from pirjax.compiler.formats.pir_json import DIALECTS, MNEMONICS, OWN_OP, PLACES, VERSIONS
from pirjax.compiler.ir import AttrKind, Block, Operation, Program, Value, locate
from pirjax.compiler.ir.layers import STRUCT_NAME, recorded_layers, struct_name
from pirjax.compiler.passes.activity import NO_GRAD
from pirjax.compiler.passes.modes import FOLLOWS_MODE
from pirjax.errors import UnsupportedError

_DIALECT_NUMBERS = {name: number for number, name in DIALECTS.items()}
_PLACE_NUMBERS = {name: number for number, name in PLACES.items()}
_MNEMONICS = {ours: theirs for theirs, ours in MNEMONICS.items()}
_TAGS = {
    "bool": "bool",
    "int": "i32",
    "int64": "i64",
    "float32": "f32",
    "float": "f64",
    "str": "str",
}
_MARKS = dict.fromkeys([NO_GRAD, FOLLOWS_MODE], AttrKind("bool", False))
"""Attributes that any op may have, and that Paddle ignores."""


def write_program(program: Program) -> str:
    """The program must have only Paddle's own ops; see `for_paddle`."""
    document = {
        "base_code": {"magic": "pir", "trainable": True, "version": VERSIONS[-1]},
        "program": {"regions": [_Writer().region(program.global_block())]},
    }
    return json.dumps(document, separators=(",", ":"), ensure_ascii=False)


class _Writer:
    def __init__(self) -> None:
        self._ids: dict[Value | None, int] = {None: 0}
        self._results, self._arguments = itertools.count(1), itertools.count(-1, -1)
        self._regions = itertools.count()

    def region(self, block: Block) -> dict[str, Any]:
        number = next(self._regions)
        self._ids.update(zip(block.arguments, self._arguments))
        arguments = [{"#": self._ids[a], "TT": _type(a.ir_type)} for a in block.arguments]
        ops = [written for op in block for written in self._as_paddles(op)]
        body = {"#": f"block_{number}", "args": arguments, "ops": ops}
        return {"#": f"region_{number}", "blocks": [body]}

    def _as_paddles(self, op: Operation) -> list[dict[str, Any]]:
        """Paddle's files have no backward functions, so for Paddle such an op only copies."""
        own = self._op(op)
        if not op.has("custom_gradient"):
            return [own]
        return [
            {"#": "1.assign", "I": [operand], "O": [result], "A": []}
            | {"OA": [_flags("stop_gradient", [value.stop_gradient])]}
            | {OWN_OP: None if value.position else own}
            for operand, result, value in zip(own["I"], own["O"], op.outputs)
        ]

    def _op(self, op: Operation) -> dict[str, Any]:
        self._ids.update(zip(op.outputs, self._results))
        results = [{"%": self._ids[result], "TT": _type(result.ir_type)} for result in op.outputs]
        stops = [result.stop_gradient for result in op.outputs]
        if op.has("parameter"):
            flags = [1, int(stops[0]), int(not stops[0])]
            return {
                "#": "p",
                "A": [0, 1, 1, op.label],
                "O": results[0],
                "OA": flags,
                "DA": [],
                "QA": [],
            }
        dialect, _, name = op.op_name.partition(".")
        kinds = {**(op.info.attribute_kinds if op.info else {}), **_MARKS}
        per_result = {"persistable": [True]} if op.has("output") else {}
        per_result["stop_gradient"] = stops
        try:
            attributes = [
                _named(key, op.attributes[key], kind)
                for key, kind in kinds.items()
                if op.has_attr(key)
            ]
        except UnsupportedError as error:
            raise error.within(*locate(op)) from None
        if not op.has("structural") and (layers := recorded_layers(op)):
            attributes.append(_named(STRUCT_NAME, struct_name(layers), AttrKind("str", False)))
        written = {
            "#": f"{_DIALECT_NUMBERS.get(dialect, dialect)}.{name}",
            "I": [{"%": self._ids[operand]} for operand in op.inputs],
            "O": results,
            "A": attributes,
            "OA": [_flags(k, v) for k, v in per_result.items() if results],
        }
        return written | ({"regions": list(map(self.region, op.blocks()))} if op.regions else {})


def _type(type_: ir.Type | None) -> dict[str, Any]:
    if type_ is None:
        return {"#": "NULL"}
    if isinstance(type_, ir.VectorType):
        return {"#": "0.t_vec", "D": list(map(_type, type_.elements))}
    element = {"#": f"0.t_{_MNEMONICS.get(type_.dtype.mnemonic, type_.dtype.mnemonic)}"}
    if isinstance(type_, ir.ArrayType):
        return {"#": "1.t_dense_tensor_array", "D": [element, [], "NCHW"]}
    return {"#": "0.t_dtensor", "D": [element, type_.shape, "NCHW", [], 0]}


def _flags(name: str, flags: list[bool]) -> dict[str, Any]:
    return _named(name, flags, AttrKind("bool", True))


def _named(name: str, value: Any, kind: AttrKind) -> dict[str, Any]:
    if not kind.is_list:
        return {"N": name, "AT": _attribute(value, kind.element)}
    if kind.element == "size":
        return {"N": name, "AT": {"#": "1.a_intarray", "D": value}}
    return {"N": name, "AT": {"#": "0.a_array", "D": [_attribute(v, kind.element) for v in value]}}


def _attribute(value: Any, element: str) -> dict[str, Any]:
    match value:
        case ir.Place():
            return {"#": "1.a_place", "D": [_PLACE_NUMBERS.get(value.kind, 0), value.index, ""]}
        case DType() | None:
            return {"#": "1.a_dtype", "D": value.label if value else "Undefined(ALL_DTYPE)"}
        case complex():
            return {"#": "0.a_c128", "D": [value.real, value.imag]}
    if element == "scalar":
        # Paddle stores doubles, and so rounds large integers; it reads exact ones too.
        element, value = ("float", float(value)) if float(value) == value else ("int64", value)
    if value != value:
        raise UnsupportedError("Paddle cannot load an attribute that is NaN")
    if element == "int" and not -(2**31) <= value < 2**31:
        raise UnsupportedError(f"Paddle keeps this attribute in 32 bits, too few for {value}")
    if isinstance(value, float) and math.isinf(value):
        return {"#": f"0.a_{_TAGS[element]}", "VD": "INF" if value > 0 else "-INF"}
    return {"#": f"0.a_{_TAGS[element]}", "D": value}
