"""Which variables are still needed after each branch, and from one iteration to the next."""

from __future__ import annotations

import ast
from collections.abc import Mapping

from pirjax.frontend.conversion.scopes import blocks_of, bound_names, captured_names, read_names


class Liveness:
    """Analyses a function's body, whose jumps have been lowered. It errs towards "live"."""

    def __init__(self, body: list[ast.stmt], stop_flags: Mapping[ast.stmt, str]) -> None:
        self._stop_flags = stop_flags
        self.live: dict[ast.stmt, set[str]] = {}
        """For each `if`, `while` and `for`, the names that may be read once its body has run."""
        captured = captured_names(body)
        self._block(body, captured, captured)

    def _block(self, statements: list[ast.stmt], live: set[str], pinned: set[str]) -> set[str]:
        """The names that are live before the statements. Those in `pinned` always are."""
        for statement in reversed(statements):
            live = self._statement(statement, live, pinned) | pinned
        return live

    def _statement(self, node: ast.stmt, live: set[str], pinned: set[str]) -> set[str]:
        if isinstance(node, ast.If):
            self.live[node] = live
            branches = (self._block(block, live, pinned) for block in blocks_of(node))
            return read_names(node.test).union(*branches)
        if isinstance(node, (ast.While, ast.For)):
            return self._loop(node, live, pinned)
        if isinstance(node, ast.Assign):
            return (live - bound_names(node.targets)) | read_names(node)
        if isinstance(node, ast.With):
            return self._block(node.body, live, pinned) | read_names(*node.items)
        live = live | read_names(node)
        for block in blocks_of(node):  # Any statement in a `try` may be its last.
            self._block(block, live, live)
        return live

    def _loop(self, node: ast.While | ast.For, live: set[str], pinned: set[str]) -> set[str]:
        target = [node.target] if isinstance(node, ast.For) else []
        tests = [node.test] if isinstance(node, ast.While) else []
        live = live | read_names(*target, *tests)
        live |= {self._stop_flags[node]} if node in self._stop_flags else set()
        while not (needed := self._block(node.body, live, pinned) - bound_names(target)) <= live:
            live = live | needed
        self.live[node] = live
        return live | read_names(node.iter) if isinstance(node, ast.For) else live
