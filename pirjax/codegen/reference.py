"""The reference page of ops."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from pirjax.codegen.functions import literal
from pirjax.compiler.ops import Attr, OpDef, Slot
from pirjax.compiler.ops.opdef import NO_DEFAULT

_INTRODUCTION = """\
# Ops

Generated from `opdefs/` by `make generate`.

`x?` is optional and `x[]` a list. An attribute marked `*` is mutable: it takes a tensor too, and is
an operand in the IR. `(_)` marks an op with an in-place variant. Every op also has a derived
`_grad` op.

`paddle._C_ops` has a function for each op that Python may call. It takes the operands and then the
attributes, by position, and returns what Paddle's function returns in eager mode, in a trace too.
A result in parentheses exists only in the IR. An optional result that is not computed is None.
"""


def reference_page(families: Mapping[str, Sequence[OpDef]]) -> str:
    page = _INTRODUCTION
    for family, ops in families.items():
        page += f"\n## {family}\n\n| Op | Operands | Attributes | Results | What it does |\n"
        page += "|---|---|---|---|---|\n"
        page += "".join(_row(opdef) for opdef in ops if not opdef.variant_of)
    return page


def _row(opdef: OpDef) -> str:
    has_variant = bool(opdef.inplace) and not opdef.updates
    name = f"`{opdef.name.removeprefix('pd_op.')}`" + " (_)" * has_variant
    columns = map(_slot, opdef.tensors), map(_attr, opdef.attrs), map(_slot, opdef.results)
    cells = [", ".join(f"`{item}`" for item in column) for column in columns]
    return f"| {' | '.join([name, *cells, opdef.summary])} |\n"


def _slot(slot: Slot) -> str:
    text = slot.name + "[]" * slot.is_list + "?" * slot.is_optional
    return f"({text})" if slot.is_intermediate else text


def _attr(attr: Attr) -> str:
    default = "" if attr.default is NO_DEFAULT else f"={literal(attr.default)}"
    return attr.name + "*" * bool(attr.mutable) + default
