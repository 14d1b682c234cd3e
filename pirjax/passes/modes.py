"""Switching dropout, batch norm and their kin between inference and training."""

from __future__ import annotations

from pirjax.ir import Operation
from pirjax.ops import Program
from pirjax.ops.ssa import rebind_updates


def for_test(program: Program) -> Program:
    """A copy that runs as at inference, and so leaves the running statistics alone."""
    twin = program.clone()
    switched = _switch(twin, is_test=True)
    for write in twin.ops_with("write"):
        if write.reads()[0].owner in switched:
            write.erase()
    return twin


def for_training(program: Program) -> Program:
    """A copy that drops out, normalises by the batch, and updates the running statistics."""
    twin = program.clone()
    rebind_updates(twin, _switch(twin, is_test=False).__contains__)
    return twin


def _switch(program: Program, *, is_test: bool) -> set[Operation]:
    ops = {op for op in program.walk() if op.attributes.get("is_test", is_test) != is_test}
    for op in ops:
        op.set_attr("is_test", is_test)
    return ops
