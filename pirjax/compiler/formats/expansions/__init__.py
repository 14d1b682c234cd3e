"""Decomposes fused and composite ops into plain ops, as a model's file is read.

The plain ops already have lowerings and gradients. If the model is saved again, Paddle can run them
on a CPU.
"""

from __future__ import annotations

import importlib
import pkgutil

from pirjax.compiler.formats.expansions.registry import EXPANSIONS, Emitter, Expansion
from pirjax.compiler.formats.files import reading
from pirjax.compiler.formats.gradient_flags import stops_gradients
from pirjax.compiler.ir import Operation, Value
from pirjax.compiler.ir.layers import STRUCT_NAME
from pirjax.compiler.ops import Builder, Program, compat
from pirjax.compiler.ops.builder import RecordingBuilder
from pirjax.compiler.passes.activity import NO_GRAD
from pirjax.errors import PirjaxError, UnsupportedError

__all__ = ["EXPANSIONS", "REFUSAL", "Emitter", "expand"]

REFUSAL = "refused_because"
"""The attribute that says why an op which has an expansion stayed."""
_DIALECTS = ("pd_op", "onednn_op")
_INHERITED = (NO_GRAD, STRUCT_NAME)
_NOTES = ("stop_gradient", "persistable", "trainable", *_INHERITED)

for _module in pkgutil.iter_modules(__path__):  # Importing a module registers its expansions.
    importlib.import_module(f"{__name__}.{_module.name}")


def expand(program: Program) -> None:
    """Expand every op that can be. One that cannot stays as an unknown op, with the reason."""
    found = [(op, expansion) for op in program.walk() if (expansion := _expansion_of(op))]
    if not found:
        return
    program.infer_shapes()
    for op, expansion in found:
        builder = RecordingBuilder(op.get_parent_block(), op)
        try:
            with reading(op.op_name):
                values = _results(builder, op, expansion)
        except PirjaxError as error:
            for made in reversed(builder.made):
                made.erase()
            op.set_attr(REFUSAL, error.message)
        else:
            _replace(op, values, builder.made)
        program.note_inferred()
    program.note_edit()  # Later ops still have the sizes that came from the recorded types.


def _expansion_of(op: Operation) -> Expansion | None:
    dialect, _, name = op.op_name.partition(".")
    is_candidate = op.info is None and dialect in _DIALECTS and REFUSAL not in op.attributes
    return EXPANSIONS.get(name) if is_candidate else None


def _results(builder: Builder, op: Operation, expansion: Expansion) -> dict[Value, Value]:
    """The value that replaces each result."""
    attrs = {name: v for name, v in op.attributes.items() if name in expansion.attrs}
    for name in sorted(op.attributes.keys() - {*attrs, *expansion.ignores, *_NOTES}):
        if not compat.is_harmless(name, op.attributes[name]):
            raise UnsupportedError(f"{name} is {op.attributes[name]!r}, which is not supported")
    operands = [builder.split(x) if x and x.is_combine() else x for x in op.inputs]
    values = expansion.apply(Emitter(builder), operands, attrs)
    replaced = {result: value for result, value in zip(op.outputs, values) if value}
    for result in op.outputs:
        if result.uses and result not in replaced:
            raise UnsupportedError(f"result {result.position} is used, but is not computed")
    return replaced


def _replace(op: Operation, values: dict[Value, Value], made: list[Operation]) -> None:
    inherited = {name: op.attributes[name] for name in _INHERITED if name in op.attributes}
    if stops_gradients(op):
        inherited[NO_GRAD] = True
    for new in made:
        new.attributes.update(inherited)
    for result, value in values.items():
        if "stop_gradient" in op.attributes and value.owner in made:
            value.stop_gradient = result.stop_gradient
        result.replace_all_uses_with(value)
    op.erase()
