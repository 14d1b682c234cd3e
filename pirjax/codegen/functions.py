"""The source of `pirjax/_C_ops/`."""

from __future__ import annotations

import json
import keyword
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from pirjax.codegen import source
from pirjax.compiler.dtypes import DType
from pirjax.compiler.ir import Attribute, Place
from pirjax.compiler.ops import Attr, OpDef, Slot
from pirjax.compiler.ops.opdef import NO_DEFAULT

_PYTHON_TYPES = {
    "int64": "int",
    "size": "int",
    "float32": "float",
    "scalar": "complex",
    "dtype": "DTypeLike | None",
    "place": "Place | None",
}
_IMPORTS = {
    "collections.abc": ["Sequence"],
    "pirjax.frontend": ["Tensor", "TensorLike", "bind"],
    "pirjax.compiler.dtypes": ["DTypeLike"],
    "pirjax.compiler.ir": ["Place"],
}


class Parameter(NamedTuple):
    name: str
    annotation: str
    default: str = ""

    def __str__(self) -> str:
        return f"{self.name}: {self.annotation}" + f" = {self.default}" * bool(self.default)


def package_module(families: Iterable[str]) -> str:
    imports = "".join(f"from pirjax._C_ops._{family} import *\n" for family in sorted(families))
    return f'"""One function for each op. {source.notice("opdefs/")}"""\n\n{imports}'


def family_module(family: str, ops: Sequence[OpDef]) -> str:
    functions = {opdef.short_name: function_source(opdef) for opdef in ops}
    return source.module(f"opdefs/{family}.yaml", _IMPORTS, functions)


def parameters(opdef: OpDef) -> list[Parameter]:
    """Those of the op's function, in Paddle's order."""
    found = [Parameter(s.name, _slot_type(s, "TensorLike", "Sequence")) for s in opdef.tensors]
    for position, attr in enumerate(opdef.attrs):
        has_default = all(later.default is not NO_DEFAULT for later in opdef.attrs[position:])
        default = literal(attr.default) if has_default else ""
        found.append(Parameter(_parameter(attr), _attr_type(attr), default))
    return found


def result_type(opdef: OpDef) -> str:
    types = [_slot_type(s, "Tensor", "list") for s in opdef.results if not s.is_intermediate]
    return types[0] if len(types) == 1 else f"tuple[{', '.join(types)}]"


def function_source(opdef: OpDef) -> str:
    """A function that binds the op, and returns all but the intermediate results."""
    returned = [i for i, slot in enumerate(opdef.results) if not slot.is_intermediate]
    returns = result_type(opdef)
    arguments = [f'"{opdef.name}"', *(slot.name for slot in opdef.tensors)]
    arguments += map(_argument, opdef.attrs)
    if len(returned) == 1:
        call = source.call("    ", f"result: {returns} = bind", arguments, f"[{returned[0]}]")
        ending = "    return result\n"
    else:
        call = source.call("    ", "results = bind", arguments, "")
        ending = f"    return {', '.join(f'results[{position}]' for position in returned)}\n"
    listed = list(map(str, parameters(opdef)))
    signature = source.call("", f"def {opdef.short_name}", listed, f" -> {returns}:")
    own = {parameter.name: parameter for parameter in parameters(opdef)}
    return signature + docstring(opdef, opdef.short_name, own) + call + ending


def docstring(opdef: OpDef, function: str, given: Mapping[str, Parameter]) -> str:
    """The summary, then the op's `doc`. `given` maps the op's parameters to the function's."""
    doc, summary = opdef.doc, opdef.summary
    names = {own.removesuffix("_"): each.name for own, each in given.items()}  # As for `lambda_`.
    if opdef.variant_of:
        updated = " and ".join(names[opdef.operand_names[position]] for position in opdef.updates)
        summary = f"`{function[:-1]}`, updating {updated} in place"
    arguments = [f"{name}: {doc[own]}" for own, name in names.items() if own in doc]
    results = [name for name in opdef.result_names if name in doc and not opdef.updates]
    returns = [f"{name}: " * (len(results) > 1) + doc[name] for name in results]
    return source.docstring(f"{summary}.", {"Args": arguments, "Returns": returns})


def literal(value: Attribute) -> str:
    match value:
        case DType():
            return json.dumps(value.label)
        case str():
            return json.dumps(value)
        case Place():
            return "None"
        case float():
            return f"{value:.7g}".replace("e-0", "e-") + ".0" * value.is_integer()
    return repr(value)


def _parameter(attr: Attr) -> str:
    return attr.name + "_" * keyword.iskeyword(attr.name)


def _argument(attr: Attr) -> str:
    name = _parameter(attr)
    return f"{name}={name}" if name == attr.name else f'**{{"{attr.name}": {name}}}'


def _slot_type(slot: Slot, tensor: str, container: str) -> str:
    return (f"{container}[{tensor}]" if slot.is_list else tensor) + " | None" * slot.is_optional


def _attr_type(attr: Attr) -> str:
    if attr.mutable:
        return "Sequence[TensorLike] | TensorLike" if attr.kind.is_list else "TensorLike"
    element = _PYTHON_TYPES.get(attr.kind.element, attr.kind.element)
    return f"Sequence[{element}]" if attr.kind.is_list else element
