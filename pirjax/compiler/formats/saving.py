"""Writing programs and their weights as a model's files."""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial
from operator import methodcaller
from pathlib import Path
from typing import Any

from pirjax.compiler.formats import parameters
from pirjax.compiler.formats.json_writer import write_program
from pirjax.compiler.formats.layout import JSON, WEIGHTS
from pirjax.compiler.formats.portable import for_paddle
from pirjax.compiler.formats.writing import Writer, write_together
from pirjax.compiler.ir.verifier import verify_structure
from pirjax.compiler.ops import Program

__all__ = ["write_model", "write_programs"]


def write_model(graph: Path, program: Program) -> list[Path]:
    """Write a `.json` that Paddle loads, or else text, and the weights. Return the files."""
    return write_programs({graph: program})


def write_programs(
    programs: Mapping[Path, Program], combined: Path | None = None, *, prunes: bool = True
) -> list[Path]:
    """Write each program beside its weights, or with all weights in the file `combined`."""
    weights: dict[Path, dict[str, Any]] = {graph.with_suffix(WEIGHTS): {} for graph in programs}
    graphs = {}
    for graph, program in programs.items():
        verify_structure(program)
        portable = for_paddle(program, prunes=prunes) if graph.suffix == JSON else None
        graphs[graph] = write_program(portable) if portable else str(program)
        arrays = weights.setdefault(combined or graph.with_suffix(WEIGHTS), {})
        arrays |= parameters.arrays_of(program)
    writers: dict[Path, Writer | None] = {
        # Paddle's predictor takes no weights file, but not an empty one.
        path: partial(parameters.write_combined, arrays=arrays) if arrays else None
        for path, arrays in weights.items()
    }
    writers |= {path: methodcaller("write", text.encode()) for path, text in graphs.items()}
    write_together(writers)
    return [path for path, write in writers.items() if write]
