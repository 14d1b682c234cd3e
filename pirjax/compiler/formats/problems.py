"""Lists every problem that keeps a model from running, where loading stops at the first."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal, NamedTuple

from pirjax import errors
from pirjax.compiler.formats import checkpoints, legacy, parameters
from pirjax.compiler.formats.expansions import REFUSAL, expand
from pirjax.compiler.formats.file_types import HEAD_BYTES, Format, graph_format, holds_pickle
from pirjax.compiler.formats.files import opened, reading
from pirjax.compiler.formats.graphs import parse_graph
from pirjax.compiler.formats.layout import ModelFiles
from pirjax.compiler.formats.legacy.translator import Faults
from pirjax.compiler.formats.model import read_graph, read_weights
from pirjax.compiler.ir import Operation, Value, erase_dead
from pirjax.compiler.ops import Program
from pirjax.compiler.ops.program import infer_results, require_known_ops
from pirjax.compiler.passes import remove_dead_code
from pirjax.compiler.symbolic import Constraints
from pirjax.errors import FormatError, PirjaxError

Kind = Literal["op", "option", "type", "program", "weight"]
_DENSE = "0.t_dtensor"
_READABLE_TYPES = ("NULL", _DENSE, "0.t_vec", "1.t_dense_tensor_array")


class Problem(NamedTuple):
    kind: Kind
    """An unknown op; an unsupported attribute or operand; an unsupported type of value; an op whose
    operands do not fit it; or a weight that is missing or does not fit."""
    subject: str
    """The name of the op, the type or the weight."""
    reason: str = ""


def find_problems(files: ModelFiles) -> Counter[Problem]:
    """Each problem, with how often it occurs. A program too damaged to read raises instead."""
    program, found = None, Counter[Problem]()
    try:
        program, _ = read_graph(files.graph)
        needed = program.clone()
        remove_dead_code(needed)
        require_known_ops(needed)
        needed.infer_shapes()
    except PirjaxError as error:
        if program is None and isinstance(error, FormatError):
            raise
        program = _find_in_program(files.graph, found)
        if not found:
            raise
    if program is not None:
        try:
            read_weights(files.weights, program, files.graph)
        except FormatError as error:
            found.update(list(_bad_weights(files, program)) or [_about_file(files, error)])
    return found


# The program


def _find_in_program(path: Path, found: Counter[Problem]) -> Program | None:
    """Read past every op that fails, going by the types that the file records for its results."""
    faults: Faults = {}
    program = None
    try:
        program = _read_leniently(path, found, faults)
        for op in program.walk():
            try:
                program.dialects.verify(op)
            except PirjaxError as error:
                _mark_unknown(op, error, faults)
        erase_dead([op for op in program.walk() if not op.has("parameter")])
        _infer_leniently(program, faults)
        expand(program)
        _infer_leniently(program, faults)
    except errors.MissingOpsError as error:
        found.update({Problem("op", name): count for name, count in error.ops.items()})
    except PirjaxError as error:
        if not (found or faults):
            raise
        found[Problem("program", path.name, error.message)] += 1
    for op in program.walk() if program else faults:
        if op.info is None:
            found.update(_problems_of(op, faults.get(op)))
    return program


def _read_leniently(path: Path, found: Counter[Problem], faults: Faults) -> Program:
    def retyped(node: dict[str, Any]) -> dict[str, Any]:
        """Sparse tensors and selected rows also start with an element type and a shape."""
        if "TT" in node and (tag := node["TT"]["#"]) not in _READABLE_TYPES:
            found[Problem("type", tag.partition(".t_")[2] or tag)] += 1
            node["TT"] = {"#": _DENSE, "D": node["TT"].get("D") or [{"#": "0.t_f32"}, []]}
        return node

    with opened(path) as stream, reading("the program"):
        content = stream.read()
        if (kind := graph_format(content[:HEAD_BYTES])) == Format.PIR_JSON:
            content = json.dumps(json.loads(content, object_hook=retyped)).encode()
        return parse_graph(content, kind, str(path), faults)


def _mark_unknown(op: Operation, error: PirjaxError, faults: Faults) -> None:
    """From now on, treat the op as an unknown one."""
    faults[op] = error
    op.info = None
    op.set_attr(REFUSAL, error.message)


def _infer_leniently(program: Program, faults: Faults) -> None:
    constraints = Constraints()
    for op in program.global_block().ops:
        while True:
            try:
                infer_results(op, constraints)
                break
            except PirjaxError as error:
                failed = constraints.origin  # It may be inside one of the op's regions.
                if not isinstance(failed, Operation) or failed.info is None:
                    raise
                _mark_unknown(failed, error, faults)


def _problems_of(op: Operation, error: PirjaxError | None) -> Iterator[Problem]:
    if error is None:
        reason = str(op.attributes.get(REFUSAL, ""))
        yield Problem("option" if reason else "op", op.op_name, reason)
        return
    name = op.op_name.removeprefix(f"{legacy.UNMAPPED}.")
    reason = error.message.removeprefix(f"{name.rpartition('.')[2]}: ")
    if isinstance(error, (errors.UnsupportedError, errors.ArgumentError)):
        yield Problem("option", name, reason)
    elif not any(map(_has_untyped_source, op.inputs)):
        yield Problem("option" if isinstance(error, errors.DTypeError) else "program", name, reason)


def _has_untyped_source(value: Value | None) -> bool:
    """Whether an op that could not be translated made it, and the file gives it no shape.

    Paddle's passes leave such variables behind, and an error that rests on one says nothing.
    """
    source = value and value.get_defining_op()
    return bool(value and source and source.info is None and not getattr(value.ir_type, "shape", 1))


# The weights


def _bad_weights(files: ModelFiles, program: Program) -> Iterator[Problem]:
    wanted = {value.name: value for value in program.all_parameters()}
    path, folder = files.weights, parameters.weights_folder(files.weights, wanted)
    arrays: dict[str, Any] = {}
    if not folder:
        try:  # Whatever their types, the arrays before the first damaged one are kept.
            with opened(path) as stream:
                if holds_pickle(stream):
                    arrays = checkpoints.read_by_variable(path)
                else:
                    arrays.update(parameters.read_combined(stream, dict.fromkeys(wanted)))
        except FormatError as error:
            yield _about_file(files, error)
            wanted = {name: wanted[name] for name in arrays.keys() & wanted.keys()}
    for name, parameter in sorted(wanted.items()):
        try:
            if folder:
                parameters.read_folder(folder, {name: parameter}, files.graph)
            elif name in arrays:
                parameters.select(arrays, {name: parameter})
            else:
                raise FormatError("it is not in the file")
        except FormatError as error:
            yield Problem("weight", name, error.message)


def _about_file(files: ModelFiles, error: FormatError) -> Problem:
    path = str(files.weights)
    return Problem("weight", path, error.message.removeprefix(f"{path}: "))
