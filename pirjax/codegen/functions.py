"""The source of `pirjax/_C_ops/`, laid out as `ruff format` would leave it."""

from __future__ import annotations

import json
import keyword
import re
from collections.abc import Iterable, Sequence

from pirjax.dtypes import DType
from pirjax.ir import Attribute, Place
from pirjax.ops.opdef import NO_DEFAULT, Attr, OpDef, Slot

_WIDTH = 100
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
    "pirjax.dispatch": ["Tensor", "TensorLike", "bind"],
    "pirjax.dtypes": ["DTypeLike"],
    "pirjax.ir": ["Place"],
}


def package_module(families: Iterable[str]) -> str:
    imports = "".join(f"from pirjax._C_ops._{family} import *\n" for family in sorted(families))
    return f'"""One function for each op. {_notice("opdefs/")}"""\n\n{imports}'


def family_module(family: str, ops: Sequence[OpDef]) -> str:
    functions = "\n\n".join(map(function_source, ops))
    code = re.sub(r'""".*?"""', "", functions)
    imports = ""
    for module, names in _IMPORTS.items():
        if used := [name for name in names if re.search(rf"\b{name}\b", code)]:
            imports += f"from {module} import {', '.join(used)}\n" + "\n" * ("pirjax" not in module)
    names = sorted((op.short_name for op in ops), key=_natural_order)
    exports = "".join(f'    "{name}",\n' for name in names)
    header = f'"""{_notice(f"opdefs/{family}.yaml")}"""\n\nfrom __future__ import annotations\n'
    return f"{header}\n{imports}\n__all__ = [\n{exports}]\n\n\n{functions}"


def function_source(opdef: OpDef) -> str:
    """A function with Paddle's argument order, which returns all but the intermediate results."""
    parameters = [
        f"{slot.name}: {_slot_type(slot, 'TensorLike', 'Sequence')}" for slot in opdef.tensors
    ]
    for position, attr in enumerate(opdef.attrs):
        has_default = all(later.default is not NO_DEFAULT for later in opdef.attrs[position:])
        default = f" = {literal(attr.default)}" if has_default else ""
        parameters.append(f"{_parameter(attr)}: {_attr_type(attr)}{default}")
    returned = {i: slot for i, slot in enumerate(opdef.results) if not slot.is_intermediate}
    types = [_slot_type(slot, "Tensor", "list") for slot in returned.values()]
    result_type = types[0] if len(types) == 1 else f"tuple[{', '.join(types)}]"
    arguments = [f'"{opdef.name}"', *(slot.name for slot in opdef.tensors)]
    arguments += map(_argument, opdef.attrs)
    updated = " and ".join(opdef.operand_names[position] for position in opdef.updates)
    summary = (
        f"`{opdef.variant_of.short_name}`, updating {updated} in place"
        if opdef.variant_of
        else opdef.summary
    )
    if len(returned) == 1:
        call = _call("    ", f"result: {result_type} = bind", arguments, f"[{min(returned)}]")
        ending = "    return result\n"
    else:
        call = _call("    ", "results = bind", arguments, "")
        ending = f"    return {', '.join(f'results[{position}]' for position in returned)}\n"
    signature = _call("", f"def {opdef.short_name}", parameters, f" -> {result_type}:")
    return f'{signature}    """{summary}."""\n{call}{ending}'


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


def _natural_order(name: str) -> str:
    """As ruff sorts `__all__`: log2 comes before log10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(8), name)


def _parameter(attr: Attr) -> str:
    return attr.name + "_" * keyword.iskeyword(attr.name)


def _argument(attr: Attr) -> str:
    name = _parameter(attr)
    return f"{name}={name}" if name == attr.name else f'**{{"{attr.name}": {name}}}'


def _notice(source: str) -> str:
    return f"Generated from {source} by `python -m pirjax.codegen`. Do not edit."


def _slot_type(slot: Slot, tensor: str, container: str) -> str:
    return (f"{container}[{tensor}]" if slot.is_list else tensor) + " | None" * slot.is_optional


def _attr_type(attr: Attr) -> str:
    if attr.mutable:
        return "Sequence[TensorLike] | TensorLike" if attr.kind.is_list else "TensorLike"
    element = _PYTHON_TYPES.get(attr.kind.element, attr.kind.element)
    return f"Sequence[{element}]" if attr.kind.is_list else element


def _call(indent: str, head: str, items: Sequence[str], tail: str) -> str:
    line = f"{indent}{head}({', '.join(items)}){tail}"
    if len(line) <= _WIDTH:
        return line + "\n"
    listed = "".join(f"{indent}    {item},\n" for item in items)
    return f"{indent}{head}(\n{listed}{indent}){tail}\n"
