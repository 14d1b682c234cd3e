"""Replacing `return`, `break` and `continue` by flags, since a region has only one way out."""

from __future__ import annotations

import ast
import itertools
from typing import NamedTuple

from pirjax.frontend.conversion.scopes import blocks_of, contains, walk_scope
from pirjax.frontend.conversion.syntax import PREFIX, assign, at, load, unless

RESULT, RETURNED = f"{PREFIX}_result", f"{PREFIX}_returned"
_LOOPS = (ast.For, ast.While)


class _Loop(NamedTuple):
    stopped: str
    """The flag that ends the loop."""
    skipping: str
    """The flag that ends the iteration."""


def can_lower(body: list[ast.stmt]) -> bool:
    """A jump out of `finally` also discards an exception, which no flag can do."""
    finals = (s for node in walk_scope(body) for s in getattr(node, "finalbody", ()))
    return not any(map(_may_jump, finals))


class JumpLowering:
    """Afterwards a function's only `return` is its last statement, if it had one in a branch."""

    def __init__(self, body: list[ast.stmt]) -> None:
        self.stop_flags: dict[ast.stmt, str] = {}
        """For each loop that can end early, the flag that it must test before an iteration."""
        self._numbers = itertools.count()
        compound = (node for node in walk_scope(body) if isinstance(node, (ast.If, *_LOOPS)))
        self._lowers_returns = contains(compound, ast.Return)
        if not self._lowers_returns:
            self.body = self._block(body, ())
            return
        first, last = body[0], body[-1]
        ending = [] if _always_leaves(body) else [at(last, ast.Return(None))]
        self.body = [
            at(first, _set(RETURNED, False)),
            *self._block(body + ending, ()),
            at(last, ast.Return(load(RESULT))),
        ]

    def _block(self, statements: list[ast.stmt], loops: tuple[_Loop, ...]) -> list[ast.stmt]:
        lowered: list[ast.stmt] = []
        for position, statement in enumerate(statements):
            if not _may_jump(statement) or not (loops or self._lowers_returns):
                lowered += self._statement(statement, loops)
                continue
            rest = statements[position + 1 :]
            if isinstance(statement, ast.If):  # Where one branch leaves, the other needs no flag.
                if _always_leaves(statement.body):
                    statement.orelse, rest = statement.orelse + rest, []
                elif _always_leaves(statement.orelse):
                    statement.body, rest = statement.body + rest, []
            is_final = not rest or _always_leaves([statement])
            lowered += self._statement(statement, loops)
            return lowered if is_final else [*lowered, self._guarded(rest, loops)]
        return lowered

    def _guarded(self, statements: list[ast.stmt], loops: tuple[_Loop, ...]) -> ast.stmt:
        return unless(loops[-1].skipping if loops else RETURNED, self._block(statements, loops))

    def _statement(self, node: ast.stmt, loops: tuple[_Loop, ...]) -> list[ast.stmt]:
        if isinstance(node, _LOOPS):
            return self._loop(node, loops)
        if isinstance(node, ast.Return) and self._lowers_returns:
            flags = [RETURNED, *itertools.chain(*loops)]
            lowered = [assign(RESULT, node.value or ast.Constant(None))]
        elif isinstance(node, (ast.Break, ast.Continue)):
            flags, lowered = list(loops[-1][isinstance(node, ast.Continue) :]), []
        else:
            return [self._compound(node, loops)]
        return [at(node, each) for each in (*lowered, *(_set(flag, True) for flag in flags))]

    def _compound(self, node: ast.stmt, loops: tuple[_Loop, ...]) -> ast.stmt:
        body_jumps = isinstance(node, (ast.Try, ast.TryStar)) and any(map(_may_jump, node.body))
        for block in blocks_of(node):
            block[:] = self._block(block, loops)
        flags = [*[RETURNED] * self._lowers_returns, *itertools.chain(*loops)]
        if isinstance(node, (ast.Try, ast.TryStar)) and body_jumps and flags:
            node.orelse = node.orelse and [unless(flags[-1], node.orelse)]
            for handler in node.handlers:  # An exception cancels a jump that was under way.
                handler.body[:0] = [at(handler, _set(flag, False)) for flag in flags]
        return node

    def _loop(self, node: ast.For | ast.While, loops: tuple[_Loop, ...]) -> list[ast.stmt]:
        number = next(self._numbers)
        loop = _Loop(f"{PREFIX}_stopped_{number}", f"{PREFIX}_skipping_{number}")
        jumps = any(map(_may_jump, node.body))
        can_stop = contains(node.body, ast.Return) or _has_own(node.body, ast.Break)
        node.body = self._block(node.body, (*loops, loop))
        node.body[:0] = [at(node, _set(loop.skipping, False))] * jumps
        ending, node.orelse = self._block(node.orelse, loops), []
        if not can_stop:
            return [node, *ending]
        self.stop_flags[node] = loop.stopped
        ending = ending and [unless(loop.stopped, ending)]
        return [at(node, _set(loop.stopped, False)), node, *ending]


def _set(flag: str, value: bool) -> ast.stmt:
    return assign(flag, ast.Constant(value))


def _may_jump(statement: ast.stmt) -> bool:
    return contains([statement], ast.Return) or _has_own([statement], ast.Break, ast.Continue)


def _has_own(statements: list[ast.stmt], *kinds: type) -> bool:
    """Whether there is such a statement that no loop among `statements` is the target of."""
    for node in statements:
        blocks = [node.orelse] if isinstance(node, (*_LOOPS, ast.AsyncFor)) else blocks_of(node)
        if isinstance(node, kinds) or any(_has_own(block, *kinds) for block in blocks):
            return True
    return False


def _always_leaves(statements: list[ast.stmt]) -> bool:
    """Whether control can never reach the end of the statements."""
    match statements[-1:]:
        case [ast.Return() | ast.Break() | ast.Continue() | ast.Raise()]:
            return True
        case [ast.If(_, body, orelse)]:
            return _always_leaves(body) and _always_leaves(orelse)
        case [ast.While(ast.Constant(True), body)]:
            return not _has_own(body, ast.Break)
    return False
