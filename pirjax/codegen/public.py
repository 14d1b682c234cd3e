"""The source of the public functions that only forward to an op: those with an `api` entry."""

from __future__ import annotations

import ast
from collections.abc import Sequence
from typing import NamedTuple

from pirjax.codegen import source
from pirjax.codegen.functions import Parameter, docstring, parameters, result_type
from pirjax.compiler.ops import OPS, OpDef
from pirjax.errors import OpDefError

_IMPORTS = {
    "collections.abc": ["Sequence"],
    "pirjax": ["_C_ops"],
    "pirjax.frontend": ["Tensor", "TensorLike"],
    "pirjax.compiler.dtypes": ["DTypeLike"],
    "pirjax.tensor.arguments": ["Ints", "as_ints", "operands", "operands_in_place"],
    "pirjax.tensor.conventions": ["public"],
}


class Forwarder(NamedTuple):
    package: str
    name: str
    opdef: OpDef
    arguments: dict[str, Parameter]
    """The function's parameters, each under the name of the op's parameter that receives it."""


def forwarders(opdef: OpDef) -> list[Forwarder]:
    """The functions that an op's `api` declares, with their in-place variants."""
    declared = [] if opdef.variant_of else [_forwarder(opdef, entry) for entry in opdef.api]
    variant = OPS.get(f"{opdef.name}_") if opdef.inplace else None
    return declared + [f._replace(name=f"{f.name}_", opdef=variant) for f in declared if variant]


def _forwarder(opdef: OpDef, entry: str) -> Forwarder:
    """Read `package.name` or `package.name(x, axis=None)`."""
    path, bracket, rest = entry.partition("(")
    package, _, name = path.rpartition(".")
    own = parameters(opdef)
    if not bracket:
        return Forwarder(package, name, opdef, {parameter.name: parameter for parameter in own})
    try:
        (definition,) = ast.parse(f"def f({rest}: ...").body
    except SyntaxError:
        raise OpDefError(f"{opdef.source}: op {opdef.name}: cannot read api {entry!r}") from None
    assert isinstance(definition, ast.FunctionDef)
    listed, defaults = definition.args.args, list(map(ast.unparse, definition.args.defaults))
    by_name, arguments = {parameter.name: parameter for parameter in own}, {}
    defaults = [""] * (len(listed) - len(defaults)) + defaults
    for position, (arg, default) in enumerate(zip(listed, defaults)):
        target = by_name.get(arg.arg) or own[position]
        arguments[target.name] = target._replace(name=arg.arg, default=default.replace("'", '"'))
    return Forwarder(package, name, opdef, arguments)


def public_module(functions: Sequence[Forwarder]) -> str:
    ordered = sorted(functions, key=lambda function: function.name)
    definitions = {function.name: _definition(function) for function in ordered}
    return source.module("the `api` entries in opdefs/", _IMPORTS, definitions)


def _definition(function: Forwarder) -> str:
    opdef, given = function.opdef, function.arguments
    listed, passed, is_positional = [], [], True
    for parameter in given.values():
        annotation = "Ints" if _takes_ints(parameter) else parameter.annotation
        annotation += " | None" * (parameter.default == "None" and "None" not in annotation)
        listed.append(str(parameter._replace(annotation=annotation)))
    for own in parameters(opdef):
        if own.name in given:
            parameter = given[own.name]
            value = f"as_ints({parameter.name})" if _takes_ints(parameter) else parameter.name
            passed.append(value if is_positional else f"{own.name}={value}")
        else:
            is_positional = False
    if opdef.promote and len(opdef.tensors) == 2:  # Either may be a Python number.
        passed[:2] = [f"*operands{'_in_place' * bool(opdef.updates)}({', '.join(passed[:2])})"]
    listed.append("name: str | None = None")
    return (
        "@public\n"
        + source.call("", f"def {function.name}", listed, f" -> {result_type(opdef)}:")
        + docstring(opdef, function.name, given)
        + source.call("    ", f"return _C_ops.{opdef.short_name}", passed, "")
    )


def _takes_ints(parameter: Parameter) -> bool:
    return parameter.annotation.startswith(("Sequence[int]", "Sequence[TensorLike] | TensorLike"))
