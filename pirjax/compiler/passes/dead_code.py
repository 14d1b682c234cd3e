"""Dead code elimination."""

from __future__ import annotations

from pirjax.compiler.ir import erase_dead
from pirjax.compiler.ops import Program


def remove_dead_code(program: Program) -> None:
    """Erase the ops that no output and no write depends on. Inputs stay."""
    erase_dead(program.walk())
