"""Reads a `PyLayer` from one of Paddle's files, which hold its `forward` but not its `backward`."""

from __future__ import annotations

from collections.abc import Sequence

from pirjax.compiler import ir
from pirjax.compiler.formats.gradient_flags import stops_gradients
from pirjax.compiler.ir import Operation, TensorType, Value


def inline_forward(builder: ir.Builder, op: Operation) -> list[Value] | None:
    blocks = op.blocks()
    last = blocks[0].back() if len(blocks) == 1 and not blocks[0].arguments else None
    if not last or not last.has("terminator"):
        return None
    outputs, inputs = [value for value in last.inputs if value], op.reads()
    if len(outputs) != len(op.outputs):
        return None
    is_cut = stops_gradients(op)
    for nested in blocks[0].ops[:-1]:
        nested.move_before(op)
    if is_cut:
        return [builder.unary("pd_op.share_data_", value) for value in outputs]
    return with_unsaved_gradient(builder, outputs, inputs)


def with_unsaved_gradient(
    builder: ir.Builder, outputs: Sequence[Value], inputs: Sequence[Value]
) -> list[Value]:
    """The results of a `PyLayer`, which raise if a gradient is passed back through them.

    A file has only its `forward`, whose derivative is seldom what its `backward` gave.
    """
    varying = list(dict.fromkeys(filter(_is_inexact, outputs)))
    sources = list(filter(_is_inexact, inputs))
    if not (varying and sources):
        return list(outputs)
    types = [value.ir_type for value in varying]
    block = ir.Block(builder.program, types)
    inner = ir.Builder(block)
    inner.location = builder.location
    inner.create("cf.yield", [inner.unary("builtin.unsaved_gradient", x) for x in sources])
    op = builder.create("cf.custom_gradient", varying + sources, {}, types, [ir.Region(block)])
    passed = dict(zip(varying, op.outputs))
    return [passed.get(value, value) for value in outputs]


def _is_inexact(value: Value) -> bool:
    return isinstance(value.ir_type, TensorType) and value.dtype.is_inexact
