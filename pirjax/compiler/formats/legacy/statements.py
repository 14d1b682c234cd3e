"""Recovers structured branches and loops from a block, and finds their results by liveness."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeAlias

from pirjax.compiler.formats.files import reading
from pirjax.compiler.formats.legacy.description import BlockDesc, OpDesc, Variable
from pirjax.errors import FormatError, UnsupportedError

Statement: TypeAlias = "OpDesc | ControlFlow"
_BETWEEN_SELECTS = ("select_input", "cast", "assign", "assign_value", "fill_constant")


@dataclass(eq=False)
class ControlFlow:
    """A loop, which has one body, or a branch, which has two."""

    condition: Variable
    bodies: list[list[Statement]]
    local: set[Variable]
    where: str
    results: list[Variable] = field(default_factory=list)
    """The outer variables that it writes, if anything reads them afterwards."""

    def writes(self) -> list[Variable]:
        return self._writes

    @cached_property
    def _writes(self) -> list[Variable]:
        written = (v for body in self.bodies for each in body for v in each.writes())
        return [variable for variable in dict.fromkeys(written) if variable not in self.local]

    @cached_property
    def exposed(self) -> set[Variable]:
        """The outer variables whose earlier value a body may read."""
        return set().union(*(_live_before(body, set()) for body in self.bodies)) - self.local


def statements_of(block: BlockDesc, kept: Iterable[Variable]) -> list[Statement]:
    """`kept` are the variables whose last value is wanted."""
    statements = _recover(block)
    _choose_results(statements, set(kept))
    return statements


def _recover(block: BlockDesc) -> list[Statement]:
    pending, statements = deque(block.ops), list[Statement]()
    while pending:
        op = pending.popleft()
        with reading(op.where):
            if op.type == "while":
                statements.append(_control_flow(op.only("Condition"), [op]))
            elif op.type in ("conditional_block", "conditional_block_infer"):
                statements += _branch(op, pending)
            elif op.type == "pylayer" and op.body:
                results = op.outputs.get("Out", [])
                inputs = {"Input": op.inputs.get("Input", []), "Result": results}
                marker = OpDesc(op.type, inputs, {"Out": results}, where=op.where)
                statements += [*_recover(op.body), marker]
            else:
                statements.append(op)
    return statements


def _control_flow(condition: Variable, ops: Sequence[OpDesc]) -> ControlFlow:
    blocks = [op.body for op in ops if op.body]
    if len(blocks) != len(ops):
        raise FormatError("its sub_block is missing")
    local = {variable for block in blocks for variable in block.variables}
    return ControlFlow(condition, list(map(_recover, blocks)), local, ops[0].where)


def _branch(op: OpDesc, pending: deque[OpDesc]) -> list[Statement]:
    """A `cond` is saved as two blocks, the second on the negated condition, and then selects."""
    if not op.attrs.get("is_scalar_condition"):
        raise UnsupportedError("a conditional_block must have a scalar condition")
    condition = op.only("Cond")
    if not _else_follows(op, pending):
        branch = _control_flow(condition, [op])
        branch.bodies.append([])
        return [branch]
    negation = pending.popleft()
    branch = _control_flow(condition, [op, pending.popleft()])
    return [negation, branch, *_fold_selects(branch, pending)]


def _else_follows(op: OpDesc, pending: deque[OpDesc]) -> bool:
    if len(pending) < 2 or (pending[0].type, pending[1].type) != ("logical_not", op.type):
        return False
    condition, negated = op.only("Cond"), pending[0].only("Out")
    bodies = [each.body for each in (op, pending[1]) if each.body]
    return (
        pending[0].reads() == [condition] != [negated]
        and pending[1].inputs.get("Cond") == [negated]
        and not any(condition in each.writes() for body in bodies for each in body.walk())
    )


def _fold_selects(branch: ControlFlow, pending: deque[OpDesc]) -> list[OpDesc]:
    """Make each select on the branch's condition an assignment in both bodies. Give the rest."""
    rest, masks, read, written = [], set[Variable](), set[Variable](), set[Variable]()
    while pending and pending[0].type in _BETWEEN_SELECTS:
        op = pending.popleft()
        choices = op.inputs.get("X", [])
        if (
            op.type == "select_input"
            and len(choices) == 2
            and op.only("Mask") in masks
            and written.isdisjoint([*choices, op.only("Out")])
            and op.only("Out") not in read
        ):
            for body, choice in zip(branch.bodies, reversed(choices)):
                body.append(OpDesc("assign", {"X": [choice]}, op.outputs, where=op.where))
            continue
        rest.append(op)
        masks.difference_update(op.writes())
        if op.type == "cast" and choices == [branch.condition] and branch.condition not in written:
            masks.update(op.writes())
        read.update(op.reads())
        written.update(op.writes())
    return rest


def _step_back(statement: Statement, live: set[Variable]) -> None:
    if isinstance(statement, ControlFlow):
        # What every way through a branch writes is dead before it, unless it is read there too.
        always = [
            {v for op in b if isinstance(op, OpDesc) for v in op.writes()} for b in statement.bodies
        ]
        live -= set.intersection(*always) if len(always) > 1 else set()
        live |= statement.exposed | {statement.condition}
    else:
        updates = statement.type == "write_to_array"
        live -= set(statement.writes())
        live.update(statement.reads(), statement.writes() if updates else ())


def _live_before(statements: Sequence[Statement], live: set[Variable]) -> set[Variable]:
    for statement in reversed(statements):
        _step_back(statement, live)
    return live


def _choose_results(statements: Sequence[Statement], live: set[Variable]) -> None:
    for statement in reversed(statements):
        if isinstance(statement, ControlFlow):
            again = statement.exposed if len(statement.bodies) == 1 else set()
            statement.results = [v for v in statement.writes() if v in live or v in again]
            for body in statement.bodies:
                _choose_results(body, {*statement.results, statement.condition})
        _step_back(statement, live)
