"""Edits that passes share: replacing an op, inserting one, and erasing dead ops."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from pirjax.compiler.ir.builder import Builder
from pirjax.compiler.ir.core import Block, Operation, Region, Value
from pirjax.compiler.ir.types import are_compatible
from pirjax.errors import IRError


def replace_op(op: Operation, values: Sequence[Value]) -> None:
    """Replace an op's results by other values, and erase it with the ops that only it needed.

    Args:
        op: An op that is in a block.
        values: One value for each result, of the same element type and a compatible shape.
    """
    for result, value in zip(op.outputs, values):
        if not are_compatible(result.ir_type, value.as_value().ir_type):
            raise IRError(
                f"cannot replace a result of {op.op_name} of type {result.ir_type} "
                f"by a value of type {value.as_value().ir_type}"
            )
    op.replace_all_uses_with(values)
    erase_with_producers(op)


def erase_with_producers(op: Operation) -> None:
    """Erase `op`, and then the ops that only it needed."""
    producers = _producers(op)
    op.erase()
    erase_dead(producers)


def insert_after(op: Operation, result: Value, name: str) -> None:
    """Apply the unary op `name` to a result of `op`, and redirect that result's uses to it."""
    uses, builder = list(result.uses), Builder(op.get_parent_block(), before=op)
    unary = builder.create(name, [result], {}, [result.ir_type])
    op.move_before(unary)
    for use in uses:
        use.set_source(unary.result(0))


def discard(blocks: Sequence[Block]) -> None:
    """Drop blocks that no op owns, so that no outer value counts their ops as users."""
    Operation("", regions=[Region(*blocks)]).erase()


def is_dead(op: Operation) -> bool:
    """Whether erasing `op` would change nothing."""
    is_unused = not any(result.uses for result in op.outputs)
    return (
        is_unused
        and op.has("pure")
        and all(nested.has("pure") or nested.has("terminator") for nested in op.walk())
    )


def erase_dead(candidates: Iterable[Operation]) -> None:
    """Erase the dead ops among `candidates`, and those that die with them."""
    pending = list(candidates)
    while pending:
        op = pending.pop()
        if op.parent is not None and is_dead(op):
            pending += _producers(op)
            op.erase()


def _producers(op: Operation) -> list[Operation]:
    return [value.owner for value in op.reads() if isinstance(value.owner, Operation)]
