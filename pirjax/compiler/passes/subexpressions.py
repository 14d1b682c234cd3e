"""Common subexpression elimination."""

from __future__ import annotations

from collections import ChainMap
from collections.abc import Hashable

from pirjax.compiler.ir import Block, Operation
from pirjax.compiler.ops import OpDef, Program, draws
from pirjax.compiler.passes.activity import NO_GRAD
from pirjax.compiler.passes.patterns import plain_name


def merge_common_subexpressions(program: Program) -> None:
    """Replace each op by an earlier one, in its block or around it, that gives the same."""
    program.infer_shapes()
    _merge(program.global_block(), ChainMap())
    program.note_inferred()


def _merge(block: Block, seen: ChainMap[Hashable, Operation]) -> None:
    for op in block.ops:
        for nested in op.blocks():
            _merge(nested, seen.new_child())
        if (key := _identity(op)) is not None and (first := seen.setdefault(key, op)) is not op:
            op.replace_all_uses_with(first.outputs)
            op.erase()


def _identity(op: Operation) -> Hashable | None:
    if not isinstance(op.info, OpDef) or op.regions or not op.has("pure") or op.has("array"):
        return None
    if op.has("random") and draws([op]):
        return None
    attrs = [op.attributes.get(attr.name, attr.default) for attr in op.info.fixed_attrs]
    # The text of the attributes tells 0.0 from -0.0, and lets NaN equal NaN.
    return plain_name(op), tuple(op.inputs), repr(attrs), op.has_attr(NO_GRAD)
