"""Rewriting calls, conditions, subscripts and list comprehensions into calls of `operators`."""

from __future__ import annotations

import ast
from typing import Any

from pirjax.frontend.conversion.scopes import contains
from pirjax.frontend.conversion.syntax import PREFIX, at, load, operator, thunk

_CONSUMERS = ("list", "max", "min", "sum", "tuple")
"""They read a generator to its end at once, so a list serves as well."""
_ITEMS, _ITEM = f"{PREFIX}_items", f"{PREFIX}_item"


class ExpressionRewriter(ast.NodeTransformer):
    """An operand that Python may skip becomes a lambda. `self_name` serves `super()` in those."""

    def __init__(self, self_name: str | None) -> None:
        self.self_name = self_name

    def condition(self, node: ast.expr) -> ast.expr:
        """An expression of which only the truth matters: it gives a bool or a 0-D bool tensor."""
        if isinstance(node, ast.BoolOp) and _can_defer(*node.values[1:]):
            return self._short_circuit(node, list(map(self.condition, node.values)))
        return at(node, operator("truth", self.visit(node)))

    def visit_BoolOp(self, node: ast.BoolOp) -> ast.AST:
        if not _can_defer(*node.values[1:]):
            return self.generic_visit(node)
        return self._short_circuit(node, list(map(self.visit, node.values)))

    def _short_circuit(self, node: ast.BoolOp, operands: list[ast.expr]) -> ast.expr:
        name, result = "and_" if isinstance(node.op, ast.And) else "or_", operands.pop()
        while operands:
            result = operator(name, operands.pop(), thunk(result))
        return at(node, result)

    def visit_UnaryOp(self, node: ast.UnaryOp) -> ast.AST:
        if not isinstance(node.op, ast.Not):
            return self.generic_visit(node)
        return at(node, operator("not_", self.condition(node.operand)))

    def visit_IfExp(self, node: ast.IfExp) -> ast.AST:
        if not _can_defer(node.body, node.orelse):
            return self.generic_visit(node)
        branches = thunk(self.visit(node.body)), thunk(self.visit(node.orelse))
        return at(node, operator("if_expression", self.condition(node.test), *branches))

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        is_ordering = isinstance(node.ops[0], (ast.Lt, ast.LtE, ast.Gt, ast.GtE))
        if (is_ordering and len(node.ops) == 1) or not _can_defer(*node.comparators):
            return self.generic_visit(node)
        arguments: list[ast.expr] = [self.visit(node.left)]
        for comparison, right in zip(node.ops, node.comparators):
            arguments += [ast.Constant(type(comparison).__name__), thunk(self.visit(right))]
        return at(node, operator("compare", *arguments))

    def visit_Call(self, node: ast.Call) -> ast.AST:
        match node:
            case ast.Call(ast.Name("super"), [], []) if self.self_name:
                node.args = [at(node, load("__class__")), at(node, load(self.self_name))]
                return node
            case ast.Call(ast.Name(name), [ast.GeneratorExp() as items, *_]) if name in _CONSUMERS:
                node.args[0] = ast.copy_location(ast.ListComp(items.elt, items.generators), items)
        if isinstance(callee := node.func, ast.Attribute) and callee.end_lineno != node.lineno:
            node.lineno, node.col_offset = callee.end_lineno or 0, 0  # As Python places a method.
        self.generic_visit(node)
        node.func = at(node, operator("convert", node.func))
        return node

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        self.generic_visit(node)
        node.value = at(node, operator("subscriptable", node.value))
        return node

    def visit_comprehension(self, node: ast.comprehension) -> ast.AST:
        """That of a set, a dict or a generator, which stays Python's."""
        self.generic_visit(node)
        node.iter = at(node.iter, operator("whole", node.iter))
        return node

    def visit_ListComp(self, node: ast.ListComp) -> ast.AST:
        if not _can_defer(node) or any(each.is_async for each in node.generators):
            return self.generic_visit(node)
        items: Any = ast.List([self.visit(node.elt)], ast.Load())
        for each in reversed(node.generators):
            for test in reversed(each.ifs):
                nothing = ast.List([], ast.Load())
                items = operator(
                    "if_expression", self.condition(test), *map(thunk, (items, nothing))
                )
            loops = [
                ast.comprehension(each.target, load(_ITEMS), [], 0),
                ast.comprehension(ast.Name(_ITEM, ast.Store()), items, [], 0),
            ]
            collect = thunk(ast.ListComp(load(_ITEM), loops), _ITEMS)
            items = operator("comprehension", self.visit(each.iter), collect)
        return at(node, items)  # type: ignore[no-any-return]


def _can_defer(*nodes: ast.expr) -> bool:
    """These would mean something else inside a lambda."""
    return not contains(nodes, ast.NamedExpr, ast.Yield, ast.YieldFrom, ast.Await)
