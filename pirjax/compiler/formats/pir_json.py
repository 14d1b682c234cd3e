"""Reading PIR JSON, versions 1 to 4.

The versions differ in the widths of numbers and in attributes added since. Attributes take their
kinds from the op's declaration, and `upgrade` fills in the rest, so one reader serves them all.
"""

from __future__ import annotations

import json
from typing import Any

from pirjax.compiler import dtypes, ir
from pirjax.compiler.formats import upgrade
from pirjax.compiler.formats.files import reading
from pirjax.compiler.formats.gradient_flags import cut_where_flagged, flag_results
from pirjax.compiler.ir import Attribute, Block, Operation, TensorType, Value
from pirjax.compiler.ops import Program
from pirjax.compiler.ops.ssa import rebind_updates
from pirjax.errors import FormatError, UnsupportedError

VERSIONS = range(1, 5)
DIALECTS = {"0": "builtin", "1": "pd_op", "2": "cf", "3": "custom_op", "4": "pd_dist"}
PLACES = {1: "cpu", 2: "gpu"}
MNEMONICS = {"bool": "b", "ui8": "u8"}
"""The element types that JSON and text spell differently."""
OWN_OP = "pirjax"
"""A key that Paddle ignores. It holds the op that pirjax reads instead of the enclosing one."""
_NOT_FINITE = {"INF": float("inf"), "-INF": float("-inf"), "NaN": float("nan")}


def read_program(content: bytes, source: str) -> Program:
    try:
        document = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise FormatError(f"not PIR JSON: {error}") from None
    with reading("the header"):
        header = document.get("base_code") if isinstance(document, dict) else None
        if header is None or header["magic"] != "pir":
            raise FormatError("this JSON is not a Paddle program")
        if header["version"] not in VERSIONS:
            raise FormatError(
                f"PIR version {header['version']!r} is not supported; "
                f"pirjax reads versions {VERSIONS[0]} to {VERSIONS[-1]}"
            )
        ((block,),) = (region["blocks"] for region in document["program"]["regions"])
        program = Program()
        _Reader(program, source).read_ops(block["ops"])
    has_true_flags = not any(map(_is_fetch_with_stale_flags, program.ops_with("output")))
    upgrade.upgrade(program)
    rebind_updates(program, lambda op: not op.attributes.get("is_test"))
    upgrade.drop_unused_loop_variables(program)
    upgrade.cast_promoted_operands(program)
    if has_true_flags:
        cut_where_flagged(program)
    else:
        flag_results(program)
    return program


def _is_fetch_with_stale_flags(op: Operation) -> bool:
    """pirjax 0.1.0 flagged values that do have gradients. Only it wrote these two in this order."""
    return list(op.attributes)[-2:] == ["stop_gradient", "persistable"]


class _Reader:
    def __init__(self, program: Program, source: str) -> None:
        self._builder = ir.Builder(program.global_block())
        self._builder.location = ir.Location(source)
        self._scopes: list[dict[int, Value]] = [{}]

    def read_ops(self, ops: list[Any]) -> None:
        for position, op in enumerate(ops):
            with reading(f"op {position} of its block"):
                if op["#"] == "p":
                    self._parameter(op)
                elif (own := op.get(OWN_OP, op)) is not None:
                    self._operation(own)

    def _parameter(self, op: dict[str, Any]) -> None:
        *_, name = op["A"]
        persistable, stop_gradient, trainable = op.get("OA", (1, 0, 1))
        attributes: dict[str, Attribute] = {
            "parameter_name": _text(name),
            "persistable": (True,),
            "stop_gradient": (bool(stop_gradient),),
            "trainable": (bool(trainable),),
        }
        op_name, type_ = "builtin.parameter", _tensor_type(op["O"]["TT"])
        if not persistable:  # It is scratch memory, such as a recurrent layer's dropout state.
            op_name = "pd_op.full"
            type_ = TensorType(tuple(max(size, 0) for size in type_.shape), type_.dtype)
            attributes = {"shape": type_.shape, "value": 0, "dtype": type_.dtype}
        created = self._builder.create(op_name, (), attributes, [type_])
        self._scopes[-1][op["O"]["%"]] = created.result(0)

    def _operation(self, op: dict[str, Any]) -> None:
        dialect, _, short_name = op["#"].partition(".")
        name = f"{DIALECTS.get(dialect, dialect)}.{short_name}"
        info = self._builder.program.dialects.lookup(name)
        kinds = info.attribute_kinds if info else {}
        attributes = {_text(a["N"]): _attribute(a["AT"]) for a in (*op["A"], *op.get("OA", ()))}
        for key in attributes.keys() & kinds.keys():
            with reading(f"attribute {key} of {name}"):
                attributes[key] = kinds[key].convert(attributes[key])
        operands = [self._value(operand["%"]) for operand in op["I"]]
        regions = [ir.Region(*map(self._block, each["blocks"])) for each in op.get("regions", ())]
        types = [_type(result["TT"]) for result in op["O"]]
        created = self._builder.create(name, operands, attributes, types, regions)
        self._scopes[-1].update(zip((result["%"] for result in op["O"]), created.outputs))

    def _value(self, number: int) -> Value | None:
        if number == 0:
            return None
        for scope in reversed(self._scopes):
            if number in scope:
                return scope[number]
        raise FormatError(f"value {number!r} is used but not defined")

    def _block(self, block: dict[str, Any]) -> Block:
        if len(self._scopes) > ir.MAX_NESTING:
            raise FormatError(f"regions are nested more than {ir.MAX_NESTING} deep")
        created = Block(self._builder.program, [_type(each["TT"]) for each in block["args"]])
        self._scopes.append({a["#"]: v for a, v in zip(block["args"], created.arguments)})
        with self._builder.at(created):
            self.read_ops(block["ops"])
        self._scopes.pop()
        return created


def _type(type_: dict[str, Any]) -> ir.Type | None:
    match type_["#"]:
        case "NULL":
            return None
        case "0.t_vec":
            return ir.VectorType(tuple(map(_tensor_type, type_["D"])))
        case "1.t_dense_tensor_array":
            return ir.ArrayType(_element(type_["D"][0]))
    return _tensor_type(type_)


def _tensor_type(type_: dict[str, Any]) -> TensorType:
    if type_["#"] != "0.t_dtensor":
        raise UnsupportedError(f"values of type {type_['#']} are not supported")
    element, shape, *_ = type_["D"]
    if not all(isinstance(size, int) for size in shape):
        raise FormatError(f"{shape!r} is not a shape")
    return TensorType(tuple(max(size, ir.UNKNOWN) for size in shape), _element(element))


def _element(type_: dict[str, Any]) -> dtypes.DType:
    mnemonic = type_["#"].removeprefix("0.t_")
    return dtypes.BY_MNEMONIC[MNEMONICS.get(mnemonic, mnemonic)]


def _attribute(attribute: dict[str, Any], depth: int = 0) -> Attribute:
    if "VD" in attribute:
        return _NOT_FINITE[attribute["VD"]]
    if depth > ir.MAX_NESTING:
        raise FormatError(f"lists are nested more than {ir.MAX_NESTING} deep")
    data = attribute.get("D")
    match attribute["#"].partition(".a_")[2], data:
        case "array", list():
            return tuple(_attribute(item, depth + 1) for item in data)
        case "intarray", list():
            return tuple(map(int, data))
        case "bool", bool() | 0 | 1:
            return bool(data)
        case "f32" | "f64", int() | float():
            return float(data)
        case "c64" | "c128", [real, imaginary]:
            return complex(real, imaginary)
        case "dtype", str():
            return None if data.startswith("Undefined") else dtypes.BY_LABEL[data]
        case "place", [kind, index, *_]:
            return ir.Place(PLACES.get(kind, "undefined"), 0 if kind == 1 else max(int(index), 0))
        case "scalar", [_, bool() | int() | float() as number]:
            return number
        case _, int() | str():
            return data
    return json.dumps(data)  # A kind that no op of ours takes is kept as text, for printing.


def _text(value: Any) -> str:
    if not isinstance(value, str):
        raise FormatError(f"expected a name, not {value!r}")
    return value
