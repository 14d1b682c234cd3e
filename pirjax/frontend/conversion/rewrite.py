"""Rewriting a function, so that each branch and each loop's body is a nested function.

    if x > 0:           def then():
        y = x               nonlocal y
                            y = x
                        operators.if_statement(operators.truth(x > 0), then, otherwise, ...)

The variables that such a function uses are cells of its closure, which `state` saves and restores.
"""

from __future__ import annotations

import ast
import copy
from typing import Any

from pirjax.frontend.conversion.expressions import ExpressionRewriter
from pirjax.frontend.conversion.jumps import JumpLowering, can_lower
from pirjax.frontend.conversion.liveness import Liveness
from pirjax.frontend.conversion.scopes import bound_names, contains, read_names, walk_scope
from pirjax.frontend.conversion.syntax import (
    PREFIX,
    at,
    function,
    load,
    operator,
    parameters,
    thunk,
)

_READING_FRAMES = {"eval", "exec", "locals"}


def rewrite(node: ast.FunctionDef | ast.Lambda, is_method: bool) -> None:
    """Convert a function in place. With `is_method`, it has the `__class__` that `super` needs."""
    first = next((each.arg for each in (*node.args.posonlyargs, *node.args.args)), None)
    rewriter = _FunctionRewriter(first if is_method else None, is_method)
    if isinstance(node, ast.Lambda):
        node.body = rewriter.visit(node.body)
    elif _READING_FRAMES.isdisjoint(read_names(node)):
        node.body = rewriter.function_body(node)


class _FunctionRewriter(ExpressionRewriter):
    def __init__(self, self_name: str | None, is_method: bool) -> None:
        super().__init__(self_name)
        self._is_method = is_method
        self._globals: set[str] = set()
        self._locals: set[str] = set()
        self._hoisted: list[ast.Global | ast.Nonlocal] = []
        self._live: dict[ast.stmt, set[str]] = {}
        self._stop_flags: dict[ast.stmt, str] = {}

    def function_body(self, node: ast.FunctionDef) -> list[ast.stmt]:
        body, nodes = node.body, list(walk_scope(node.body))
        if contains(body, ast.Yield, ast.YieldFrom) or not can_lower(body):
            return self._block(body)  # Its statements stay as they are.
        self._hoisted = [each for each in nodes if isinstance(each, (ast.Global, ast.Nonlocal))]
        self._globals = {n for each in nodes if isinstance(each, ast.Global) for n in each.names}
        jumps = JumpLowering(body)
        self._locals = bound_names(jumps.body).difference(*(each.names for each in self._hoisted))
        self._stop_flags, self._live = jumps.stop_flags, Liveness(jumps.body, jumps.stop_flags).live
        # An annotation makes a name local without binding it, which `nonlocal` needs.
        annotations = [
            at(body[0], ast.AnnAssign(ast.Name(name, ast.Store()), ast.Constant(None), None, 1))
            for name in sorted(self._locals)
        ]
        return [*self._hoisted, *annotations, *self._block(jumps.body)]

    def _block(self, statements: list[ast.stmt]) -> list[ast.stmt]:
        module = ast.Module(statements, [])
        self.generic_visit(module)
        return module.body

    # Scopes

    def visit_FunctionDef(self, node: ast.FunctionDef | ast.Lambda) -> ast.AST:
        rewrite(node, self._is_method)
        return node

    visit_Lambda = visit_FunctionDef

    def visit_ClassDef(self, node: ast.AST) -> ast.AST:
        """A method is converted when it is called."""
        return node

    visit_AsyncFunctionDef = visit_ClassDef

    def visit_Global(self, node: ast.Global | ast.Nonlocal) -> ast.AST:
        return at(node, ast.Pass()) if node in self._hoisted else node

    visit_Nonlocal = visit_Global

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AST:
        """A name that is declared `nonlocal` cannot be annotated."""
        plain = ast.Assign([node.target], node.value) if node.value else ast.Pass()
        return self.generic_visit(ast.copy_location(plain, node))

    # Control flow

    def visit_If(self, node: ast.If) -> Any:
        if node not in self._live:
            return self.generic_visit(node)
        variables = self._variables(node, [*node.body, *node.orelse])
        branches = [self._nested("then", node.body), self._nested("else", node.orelse)]
        return self._staged(node, "if_statement", [self.condition(node.test)], branches, variables)

    def visit_While(self, node: ast.While) -> Any:
        if node not in self._live:
            return self.generic_visit(node)
        variables, assigned = self._variables(node, [node]), bound_names([node.test])
        test = self.condition(node.test)
        flag = self._stop_flags.get(node)
        parts = [
            self._function("test", assigned, [at(node.test, ast.Return(test))]),
            self._nested("body", node.body),
        ]
        return self._staged(node, "while_statement", [_flag_reader(flag)], parts, variables)

    def visit_For(self, node: ast.For) -> Any:
        if node not in self._live:
            return self.generic_visit(node)
        variables = self._variables(node, [node.target, *node.body])
        unpacking = at(node.target, ast.Assign([node.target], load(f"{PREFIX}_item")))
        body = self._nested("body", [unpacking, *node.body], f"{PREFIX}_item")
        arguments = [self.visit(node.iter), _flag_reader(self._stop_flags.get(node))]
        return self._staged(node, "for_statement", arguments, [body], variables)

    def _variables(self, node: ast.stmt, parts: list[Any]) -> list[ast.expr]:
        """Of the local variables that `parts` assign, those needed later and the others."""
        assigned = bound_names(parts) & self._locals
        groups = assigned & self._live[node], assigned - self._live[node]
        return [ast.Tuple(list(map(ast.Constant, sorted(names))), ast.Load()) for names in groups]

    def _nested(self, role: str, body: list[ast.stmt], *names: str) -> ast.stmt:
        return self._function(role, bound_names(body), self._block(body), *names)

    def _function(
        self, role: str, assigned: set[str], body: list[ast.stmt], *names: str
    ) -> ast.stmt:
        declared: list[ast.stmt] = [ast.Global(sorted(self._globals))] if self._globals else []
        if shared := assigned - self._globals:
            declared.append(ast.Nonlocal(sorted(shared)))
        return function(f"{PREFIX}_{role}", parameters(*names), declared + body)

    def _staged(
        self,
        node: ast.stmt,
        name: str,
        arguments: list[ast.expr],
        functions: list[Any],
        variables: list[ast.expr],
    ) -> list[ast.stmt]:
        call = operator(name, *arguments, *(load(each.name) for each in functions), *variables)
        return [at(node, each) for each in (*functions, ast.Expr(call))]

    # Exceptions

    def visit_Assert(self, node: ast.Assert) -> ast.AST:
        if node.msg and contains([node.msg], ast.NamedExpr, ast.Yield):
            return self.generic_visit(node)
        message = [thunk(_printable(self.visit(node.msg)))] if node.msg else []
        check = ast.Expr(operator("assert_statement", self.condition(node.test), *message))
        return at(node, ast.If(load("__debug__"), [check], []))

    def visit_Raise(self, node: ast.Raise) -> ast.AST:
        self.generic_visit(node)
        node.exc = node.exc and at(node, operator("raised", _printable(node.exc)))
        return node

    def visit_Try(self, node: ast.Try) -> ast.AST:
        caught = [copy.deepcopy(each.type) or load("BaseException") for each in node.handlers]
        if not caught or contains(node.body, ast.Yield, ast.YieldFrom):
            return self.generic_visit(node)
        scope = operator("catching", thunk(ast.Tuple(caught, ast.Load())))
        self.generic_visit(node)
        node.body = [at(node, ast.With([ast.withitem(scope)], node.body))]
        escape = ast.ExceptHandler(operator("uncatchable"), None, [ast.Raise()])
        node.handlers.insert(0, at(node.handlers[0], escape))
        return node


def _printable(message: ast.expr) -> ast.expr:
    for part in list(ast.walk(message)):
        if isinstance(part, ast.FormattedValue):
            part.value = at(part.value, operator("printable", part.value))
    return message


def _flag_reader(flag: str | None) -> ast.expr:
    return thunk(ast.Constant(False) if flag is None else load(flag))
