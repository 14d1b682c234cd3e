"""Finds signatures and docstrings in pirjax's source without importing it.

Importing would need the generated modules, which may be missing or stale.
"""

from __future__ import annotations

import ast
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

CHECKOUT = Path(__file__).parents[2]
_ENTRY = re.compile(r"^( +)\**(\w+): (.*(?:\n\1 .*)*)", re.MULTILINE)
"""An entry under `Args:`. Its further lines are indented more than its first."""


class Definition(NamedTuple):
    module: str
    node: Any
    """The function, the class, or the value that is assigned."""


class Sources:
    """The package's modules. The texts in `generated`, by path, replace those on the disk."""

    def __init__(self, generated: Mapping[str, str]) -> None:
        self._generated = generated
        self._statements: dict[str, list[ast.stmt]] = {}

    def statements(self, module: str) -> list[ast.stmt]:
        if module not in self._statements:
            stem = module.replace(".", "/")
            path = f"{stem}/__init__.py" if (CHECKOUT / stem).is_dir() else f"{stem}.py"
            text = self._generated.get(path) or (CHECKOUT / path).read_text(encoding="utf-8")
            self._statements[module] = ast.parse(text).body
        return self._statements[module]

    def origin(self, module: str, name: str) -> str | None:
        """The module from which `module` takes a name, or itself if it defines the name."""
        for statement in self.statements(module):
            if _defined_name(statement) == name:
                return module
            if isinstance(statement, ast.ImportFrom) and statement.module:
                names = [alias.name for alias in statement.names]
                if name in (self._exports(statement.module) if names == ["*"] else names):
                    return statement.module
        return None

    def find(self, module: str, name: str) -> Definition:
        """Follow imports to the statement that defines a name. Of overloads, it is the last."""
        if (origin := self.origin(module, name)) is None:
            raise LookupError(f"{module} neither defines nor imports {name}")
        if origin != module:
            return self.find(origin, name)
        node = [each for each in self.statements(module) if _defined_name(each) == name][-1]
        return Definition(module, getattr(node, "value", node))

    def entries(self, definition: Definition) -> dict[str, str]:
        """The `Args:` entries of a function, class or string, with those that `args_from` adds."""
        module, node = definition
        text = str(node.value) if isinstance(node, ast.Constant) else ast.get_docstring(node) or ""
        found = _ENTRY.findall(text.partition("Args:\n")[2].partition("\n\n")[0])
        entries = {name: " ".join(entry.split()) for _, name, entry in found}
        for decorator in getattr(node, "decorator_list", ()):
            if ast.unparse(decorator).startswith("args_from("):
                for relative in decorator.args:
                    entries = self.entries(self._relative(module, relative)) | entries
        return entries

    def _relative(self, module: str, argument: ast.expr) -> Definition:
        if isinstance(argument, ast.Name):
            return self.find(module, argument.id)
        if ast.unparse(argument).startswith("F."):
            return self.find("pirjax.nn.functional", ast.unparse(argument).removeprefix("F."))
        return Definition(module, argument)

    def _exports(self, module: str) -> list[str]:
        return list(ast.literal_eval(self.find(module, "__all__").node))


def _defined_name(statement: ast.stmt) -> str | None:
    if isinstance(statement, ast.Assign):
        return ast.unparse(statement.targets[0])
    if isinstance(statement, ast.AnnAssign):
        return ast.unparse(statement.target)
    return getattr(statement, "name", None)
