"""Finds everything that keeps a model from running. Loading it stops at the first such thing."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, Literal, NamedTuple

from pirjax.compiler.formats import checkpoints, legacy, parameters, pir_json
from pirjax.compiler.formats.expansions import REFUSAL, expand
from pirjax.compiler.formats.files import BoundedReader, opened
from pirjax.compiler.formats.layout import ModelFiles
from pirjax.compiler.formats.malformed import reading
from pirjax.compiler.formats.model import parse_text, read_graph, read_weights
from pirjax.compiler.formats.sniffing import (
    HEAD_BYTES,
    Format,
    graph_format,
    is_pickle,
    refuse_impostors,
)
from pirjax.compiler.ir import Operation, Value, erase_dead
from pirjax.compiler.ops import Program
from pirjax.compiler.ops.program import infer_results, require_known_ops
from pirjax.compiler.passes import remove_dead_code
from pirjax.compiler.symbolic import Constraints
from pirjax.errors import (
    ArgumentError,
    DTypeError,
    FormatError,
    MissingOpsError,
    PirjaxError,
    UnsupportedError,
)

Kind = Literal["op", "option", "type", "program", "weight"]
_DENSE = "0.t_dtensor"
_READABLE_TYPES = ("NULL", _DENSE, "0.t_vec", "1.t_dense_tensor_array")


class Obstacle(NamedTuple):
    kind: Kind
    """An unknown op; an unsupported attribute or operand; an unsupported type of value; an op whose
    operands do not fit it; or a weight that is missing or does not fit."""
    subject: str
    """The name of the op, the type or the weight."""
    reason: str = ""


def find_obstacles(files: ModelFiles) -> Counter[Obstacle]:
    """Each obstacle, with how often it occurs. A program too damaged to read raises instead."""
    program, found = None, Counter[Obstacle]()
    try:
        program, _ = read_graph(files.graph)
        needed = program.clone()
        remove_dead_code(needed)
        require_known_ops(needed)
        needed.infer_shapes()
    except PirjaxError as error:
        if program is None and isinstance(error, FormatError):
            raise
        program = _survey(files.graph, found)
        if not found:
            raise
    if program is not None:
        try:
            read_weights(files.weights, program, files.graph)
        except FormatError as error:
            found.update(list(_bad_weights(files, program)) or [_about_file(files, error)])
    return found


# The program


def _survey(path: Path, found: Counter[Obstacle]) -> Program | None:
    """Read past every op that fails, going by the types that the file records for its results."""
    faults: dict[Operation, PirjaxError] = {}
    program = None
    try:
        program = _read_leniently(path, found, faults)
        for op in program.walk():
            try:
                program.dialects.verify(op)
            except PirjaxError as error:
                _set_aside(op, error, faults)
        erase_dead([op for op in program.walk() if not op.has("parameter")])
        _infer_leniently(program, faults)
        expand(program)
        _infer_leniently(program, faults)
    except MissingOpsError as error:
        found.update({Obstacle("op", name): count for name, count in error.ops.items()})
    except PirjaxError as error:
        if not (found or faults):
            raise
        found[Obstacle("program", path.name, error.message)] += 1
    for op in program.walk() if program else faults:
        if op.info is None:
            found.update(_obstacles_of(op, faults.get(op)))
    return program


def _read_leniently(
    path: Path, found: Counter[Obstacle], faults: dict[Operation, PirjaxError]
) -> Program:
    def retyped(node: dict[str, Any]) -> dict[str, Any]:
        """Sparse tensors and selected rows also start with an element type and a shape."""
        if "TT" in node and (tag := node["TT"]["#"]) not in _READABLE_TYPES:
            found[Obstacle("type", tag.partition(".t_")[2] or tag)] += 1
            node["TT"] = {"#": _DENSE, "D": node["TT"].get("D") or [{"#": "0.t_f32"}, []]}
        return node

    with opened(path) as stream, reading("the program"):
        content = stream.read()
        match graph_format(content[:HEAD_BYTES]):
            case Format.PIR_JSON:
                dense = json.dumps(json.loads(content, object_hook=retyped))
                return pir_json.read_program(dense.encode(), str(path))
            case Format.PIR_TEXT:
                return parse_text(content.decode(json.detect_encoding(content)), str(path))
        return legacy.translate(content, str(path), faults)


def _set_aside(op: Operation, error: PirjaxError, faults: dict[Operation, PirjaxError]) -> None:
    """From now on, treat the op as an unknown one."""
    faults[op] = error
    op.info = None
    op.set_attr(REFUSAL, error.message)


def _infer_leniently(program: Program, faults: dict[Operation, PirjaxError]) -> None:
    constraints = Constraints()
    for op in program.global_block().ops:
        while True:
            try:
                infer_results(op, constraints)
                break
            except PirjaxError as error:
                guilty = constraints.origin  # It may be inside one of the op's regions.
                if not isinstance(guilty, Operation) or guilty.info is None:
                    raise
                _set_aside(guilty, error, faults)


def _obstacles_of(op: Operation, error: PirjaxError | None) -> Iterator[Obstacle]:
    if error is None:
        reason = str(op.attributes.get(REFUSAL, ""))
        yield Obstacle("option" if reason else "op", op.op_name, reason)
        return
    name = op.op_name.removeprefix(f"{legacy.UNMAPPED}.")
    reason = error.message.removeprefix(f"{name.rpartition('.')[2]}: ")
    if isinstance(error, (UnsupportedError, ArgumentError)):
        yield Obstacle("option", name, reason)
    elif not any(map(_has_untyped_source, op.inputs)):
        yield Obstacle("option" if isinstance(error, DTypeError) else "program", name, reason)


def _has_untyped_source(value: Value | None) -> bool:
    """Whether an op that could not be translated made it, and the file gives it no shape.

    Paddle's passes leave such variables behind, and an error that rests on one says nothing.
    """
    source = value and value.get_defining_op()
    return bool(value and source and source.info is None and not getattr(value.ir_type, "shape", 1))


# The weights


def _bad_weights(files: ModelFiles, program: Program) -> Iterator[Obstacle]:
    wanted = {value.name: value for value in program.all_parameters()}
    path = files.weights
    if not path.exists() and parameters.has_files(path.parent, wanted):
        path = path.parent
    arrays: dict[str, Any] = {}
    if not path.is_dir():
        try:
            _read_unchecked(path, wanted, arrays)
        except FormatError as error:
            yield _about_file(files, error)
            wanted = {name: wanted[name] for name in arrays.keys() & wanted.keys()}
    for name, parameter in sorted(wanted.items()):
        try:
            if path.is_dir():
                parameters.read_folder(path, {name: parameter}, files.graph)
            elif name in arrays:
                parameters.select(arrays, {name: parameter})
            else:
                raise FormatError("it is not in the file")
        except FormatError as error:
            yield Obstacle("weight", name, error.message)


def _read_unchecked(path: Path, wanted: Mapping[str, Value], arrays: dict[str, Any]) -> None:
    """Put the file's tensors in `arrays`, whatever their types, up to the first damaged one."""
    with opened(path) as stream:
        refuse_impostors(head := stream.read(HEAD_BYTES))
        if is_pickle(head):
            arrays.update(checkpoints.read_by_variable(path))
            return
        stream.seek(0)
        reader = BoundedReader(stream)
        for position, name in enumerate(sorted(wanted), 1):
            try:
                arrays[name] = parameters.read_record(reader)
            except FormatError as error:
                error.message = f"weight {name!r} ({position} of {len(wanted)}): {error.message}"
                raise
        if stream.read(1):
            raise FormatError(f"more bytes follow the program's {len(wanted)} weights")


def _about_file(files: ModelFiles, error: FormatError) -> Obstacle:
    path = str(files.weights)
    return Obstacle("weight", path, error.message.removeprefix(f"{path}: "))
