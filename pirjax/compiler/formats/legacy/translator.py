"""Translates a whole ProgramDesc, op by op. Every write to a variable makes a new SSA value."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import Any

from pirjax.compiler.formats.files import reading
from pirjax.compiler.formats.legacy import control_flow, gradients
from pirjax.compiler.formats.legacy import special as special
from pirjax.compiler.formats.legacy.description import BlockDesc, OpDesc, Variable, read_description
from pirjax.compiler.formats.legacy.gradients import Forward, forward_type
from pirjax.compiler.formats.legacy.operation import SPECIAL_CASES, LegacyOp
from pirjax.compiler.formats.legacy.state import State
from pirjax.compiler.formats.legacy.statements import ControlFlow, Statement, statements_of
from pirjax.compiler.ir import Location, Operation, Value
from pirjax.compiler.ops import Program, compat
from pirjax.compiler.ops.builder import RecordingBuilder
from pirjax.compiler.ops.program import lengths_name, retype
from pirjax.errors import FormatError, MissingOpsError, PirjaxError

UNMAPPED = "unmapped"
"""The dialect of the ops that have no translation."""
Faults = dict[Operation, PirjaxError]
_STRUCTURAL = ("feed", "fetch", "while", "conditional_block", "conditional_block_infer")


def translate(content: bytes, source: str, faults: Faults | None = None) -> Program:
    """The program, without weights. It has a parameter for each tensor that is stored with it.

    With `faults`, an op that cannot be translated stays unmapped, and its error goes there.
    """
    top, stored = read_description(content)
    try:
        with reading("the ProgramDesc"):
            return _Translator(top, source, faults).program(stored)
    except PirjaxError as error:
        # What follows an unmapped op rests on declared types, which may be why it failed.
        types = [op.type for op in top.walk() if op.type not in _STRUCTURAL and not entry_of(op)]
        if types:
            raise MissingOpsError(Counter(f"{UNMAPPED}.{type_}" for type_ in types)) from error
        raise


def entry_of(desc: OpDesc) -> compat.Entry | None:
    type_ = forward_type(desc) or desc.type
    found = compat.entry_for(type_)
    return found or (compat.Entry(type_, f"pd_op.{type_}") if type_ in SPECIAL_CASES else None)


class _Translator:
    def __init__(self, top: BlockDesc, source: str, faults: Faults | None) -> None:
        self._top, self._faults = top, faults
        self._program = Program()
        self._builder = RecordingBuilder(self._program.global_block())
        self._builder.location = Location(source)
        self._state = State(
            self._builder,
            has_feeds=any(op.type == "feed" for op in top.ops),
            has_gradients=any(map(forward_type, top.walk())),
        )
        self._forwards: dict[tuple[str, str], Forward] = {}
        """By an op's type and the name of a variable that it wrote."""

    def program(self, stored: Sequence[Variable]) -> Program:
        state, has_fetches = self._state, any(op.type == "fetch" for op in self._top.ops)
        for feed in sorted((op for op in self._top.ops if op.type == "feed"), key=_column):
            with reading(feed.where):
                state.add_input(feed.only("Out"))
        parameters = {variable: self._parameter(variable) for variable in stored}
        state.values.update(parameters)
        # Without fetches, the user will choose among all the variables.
        kept = stored if has_fetches else [*stored, *self._top.variables]
        self._run(statements_of(self._top, kept))
        for variable, parameter in parameters.items():
            if (last := state.peek(variable)) is not parameter:
                attrs = {"parameter_name": variable.name}
                self._builder.create_inferred("builtin.set_parameter", [last], attrs)
        self._program.aliases |= {
            v.name: x for v, x in state.values.items() if isinstance(x, Value)
        }
        self._program.has_warned = state.has_warned
        self._program.note_edit()
        retype(self._program)
        return self._program

    def _parameter(self, variable: Variable) -> Value:
        assert variable.type
        attrs = {
            "parameter_name": variable.name,
            "persistable": (True,),
            "stop_gradient": (variable.stop_gradient or not variable.type.dtype.is_inexact,),
        }
        return self._builder.create_typed("builtin.parameter", (), attrs, [variable.type]).result(0)

    def _run(self, statements: Sequence[Statement]) -> None:
        for statement in statements:
            try:
                with reading(statement.where):
                    self._statement(statement)
            except PirjaxError as error:
                if not any(line.startswith("in op ") for line in error.context):
                    error.context.append(f"in {statement.where}")
                raise

    def _statement(self, statement: Statement) -> None:
        if isinstance(statement, ControlFlow):
            is_loop = len(statement.bodies) == 1
            build = control_flow.translate_loop if is_loop else control_flow.translate_branch
            build(self._state, statement, self._run)
        elif statement.type == "fetch":
            self._fetch(statement)
        elif statement.type != "feed":
            try:
                with reading(statement.where):
                    self._op(statement)
            except PirjaxError as error:
                if self._faults is None:
                    raise
                self._faults[self._unmapped(statement)] = error

    def _op(self, desc: OpDesc) -> None:
        entry = entry_of(desc)
        if entry is None:
            self._unmapped(desc)
        elif entry.legacy == desc.type:
            self._forward(desc, entry)
        else:
            self._gradient(desc, entry)

    def _fetch(self, desc: OpDesc) -> None:
        if self._builder.block is not self._program.global_block():
            raise FormatError("a fetch must be in the top block")
        variable = desc.only("X")
        value = self._state.read(variable)
        attrs = {"name": variable.name, "col": _column(desc)}
        self._builder.create_typed("pd_op.fetch", [value], attrs, [value.ir_type])
        if lengths := self._state.computed_lengths(value):
            self._program.aliases[lengths_name(variable.name)] = lengths

    def _forward(self, desc: OpDesc, entry: compat.Entry) -> Forward:
        self._builder.made = []
        op = LegacyOp(self._state, desc, entry)
        op.translate()
        forward = Forward(op, self._builder.made)
        self._builder.made = []
        self._forwards |= {(desc.type, variable.name): forward for variable in desc.writes()}
        return forward

    def _gradient(self, desc: OpDesc, entry: compat.Entry) -> None:
        keys = ((entry.legacy, name) for name in gradients.forward_results(desc))
        forward = next(filter(None, map(self._forwards.get, keys)), None)
        forward = forward or self._forward(gradients.implied_forward(desc, entry.legacy), entry)
        gradients.translate_gradient(LegacyOp(self._state, desc, entry), forward)

    def _unmapped(self, desc: OpDesc) -> Operation:
        """The op stays, with its declared types, so that the program can be looked at."""
        operands = [self._state.peek(variable) for variable in desc.reads()]
        attrs = {k: _as_attribute(v) for k, v in desc.attrs.items() if not compat.is_hint(k)}
        results = [variable for variable in desc.writes() if variable.type]
        types = [variable.type for variable in results]
        op = self._builder.create_typed(f"{UNMAPPED}.{desc.type}", operands, attrs, types)
        self._state.values.update(zip(results, op.outputs))
        return op


def _as_attribute(value: Any) -> Any:
    if isinstance(value, list):
        return tuple(map(_as_attribute, value))
    return value.name if isinstance(value, Variable) else value


def _column(desc: OpDesc) -> int:
    if not isinstance(column := desc.attrs.get("col", 0), int):
        raise FormatError(f"col must be a number, not {column!r}").within(f"in {desc.where}")
    return column
