"""Layers and functions as files that Paddle loads."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pirjax.errors import ArgumentError
from pirjax.formats import PathLike, as_path, write_model
from pirjax.formats.layout import JSON
from pirjax.jit.loading import TranslatedLayer
from pirjax.jit.static_function import StaticFunction
from pirjax.jit.tracer import record
from pirjax.nn import Layer
from pirjax.ops import Program
from pirjax.passes import for_test


def save(
    layer: Any,
    path: PathLike,
    input_spec: Sequence[Any] | None = None,
    *,
    combine_params: bool = True,
    clip_extra: bool = True,
    skip_forward: bool = False,
    skip_prune_program: bool = False,
) -> None:
    """Write `path.json` and `path.pdiparams` for a layer, a function or a program.

    Dropout and batch norm are saved as at inference. A `to_static` function that has specs, or has
    been called, needs no `input_spec`; nor does a loaded model. The weights are always combined,
    and the ops carry nothing extra to clip or prune.
    """
    if skip_forward:
        raise ArgumentError("skip_forward would leave nothing to save: only forward is saved")
    graph = graph_file(path)
    write_model(graph, for_test(_program_of(layer, input_spec)))


def graph_file(path: PathLike) -> Path:
    """The JSON file of a prefix."""
    prefix = as_path(path)
    if not prefix.name or os.fspath(path).endswith(("/", os.sep)):
        raise ArgumentError(
            f"{os.fspath(path)!r} names no file", hint="pass a prefix: folder/inference"
        )
    return Path(f"{prefix}{JSON}")


def _program_of(layer: Any, specs: Sequence[Any] | None) -> Program:
    if specs is not None and not isinstance(specs, (list, tuple)):
        raise ArgumentError(f"input_spec must be a list, not {type(specs).__name__}")
    if isinstance(layer, Program):
        if specs is not None:
            raise ArgumentError("a program has its inputs", hint="see pir.with_input_shapes")
        return layer
    if specs is not None:
        return record(layer, specs, {}, "trace").program
    if isinstance(layer, TranslatedLayer):
        return layer.program()
    function = layer.forward if isinstance(layer, Layer) else layer
    if not isinstance(function, StaticFunction):
        raise ArgumentError("saving needs the inputs' shapes", hint="pass input_spec")
    return record(layer, *function.signature(), "trace").program
