"""From the content of a program's file, in any of the formats, to a program without weights."""

from __future__ import annotations

import json
from contextlib import suppress

from pirjax.compiler.formats import legacy, pir_json
from pirjax.compiler.formats.expansions import expand
from pirjax.compiler.formats.file_types import Format
from pirjax.compiler.formats.files import reading
from pirjax.compiler.formats.legacy.translator import Faults
from pirjax.compiler.formats.upgrade import upgrade
from pirjax.compiler.ir import parse_into
from pirjax.compiler.ir.verifier import verify_structure
from pirjax.compiler.ops import Program
from pirjax.compiler.ops.program import retype
from pirjax.compiler.ops.ssa import rebind_updates
from pirjax.compiler.passes.modes import let_statistics_follow_mode
from pirjax.errors import PirjaxError

__all__ = ["import_graph", "parse_graph", "parse_text"]


def parse_text(text: str, source: str) -> Program:
    program = Program()
    parse_into(program, text, source)
    upgrade(program)
    rebind_updates(program, lambda op: op.has("array"))
    return program


def parse_graph(content: bytes, kind: Format, source: str, faults: Faults | None = None) -> Program:
    """Read a program in any format. `faults` is passed on to `legacy.translate`."""
    if kind == Format.PIR_TEXT:
        return parse_text(content.decode(json.detect_encoding(content)), source)
    if kind == Format.PIR_JSON:
        return pir_json.read_program(content, source)
    return legacy.translate(content, source, faults)


def import_graph(content: bytes, kind: Format, source: str) -> Program:
    """The program, checked, and with Paddle's fused ops expanded."""
    with reading(f"the {kind.value}"):
        program = parse_graph(content, kind, source)
        verify_structure(program)
        with suppress(PirjaxError):  # A program that fails here can still print.
            expand(program)
            if kind == Format.PIR_JSON:  # Paddle records some types wrongly.
                retype(program, only_wrong=True)
        if kind == Format.PROGRAM_DESC:  # As `train()` does in Paddle 2.
            let_statistics_follow_mode(program)
    return program
