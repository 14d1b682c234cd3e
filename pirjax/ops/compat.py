"""The names that ops' operands and results had in ProgramDesc, from `opdefs/op_compat.yaml`."""

from __future__ import annotations

from functools import cache
from typing import Any

from pirjax.errors import ArgumentError
from pirjax.ops.opdef import OpDef
from pirjax.ops.schema import load_yaml, opdefs_folder


@cache
def _entries() -> dict[str, dict[str, Any]]:
    text = (opdefs_folder() / "op_compat.yaml").read_text(encoding="utf-8")
    return {f"pd_op.{entry['op']}": entry for entry in load_yaml(text, "opdefs/op_compat.yaml")}


def operand_named(opdef: OpDef, name: str) -> str:
    """The operand that has, or used to have, this name."""
    return _current(opdef, "inputs", opdef.operand_names, name)


def result_named(opdef: OpDef, name: str) -> str:
    return _current(opdef, "outputs", opdef.result_names, name)


def lengths_operand(opdef: OpDef, operand: str) -> str | None:
    """The operand that takes the lengths which `operand` used to carry as its LoD."""
    name: str | None = _entries().get(opdef.name, {}).get("lod", {}).get(operand)
    return name


def _current(opdef: OpDef, side: str, names: tuple[str, ...], name: str) -> str:
    renamed = {old: new for new, old in _entries().get(opdef.name, {}).get(side, {}).items()}
    current: str = renamed.get(name, name.lower())
    if current not in names:
        raise ArgumentError(f"the {side} of {opdef.short_name} are {', '.join(names)}, not {name}")
    return current
