"""Importing parts of a package when they are first used, so that a process starts sooner.

Several threads can then be importing at once. Python locks a module before it imports the module's
package, and a package imports its modules, so those two can deadlock. Code outside such a package
therefore imports the package before any module in it.
"""

from __future__ import annotations

import pkgutil
import sys
from functools import cache
from importlib import import_module


def import_on_first_use(package: str, *exporters: str) -> None:
    """Make each of a package's modules an attribute of it, as in PEP 562.

    The package also gets what `import *` would take from those modules that `exporters` names.
    `dir()` and `import *` import these or, if there are none, all its modules. Editors and type
    checkers need the same imports under `TYPE_CHECKING`.
    """
    scope = vars(sys.modules[package])

    @cache
    def modules() -> set[str]:
        return {module.name for module in pkgutil.iter_modules(scope["__path__"])}

    def take_exports() -> None:
        for exporter in exporters:
            found = vars(import_module(f"{package}.{exporter}"))
            for name in found.get("__all__") or [name for name in found if name[0] != "_"]:
                scope.setdefault(name, found[name])

    def names() -> list[str]:
        for module in exporters or sorted(modules()):
            import_module(f"{package}.{module}")
        take_exports()
        return sorted(scope)

    def attribute(name: str) -> object:
        if name == "__all__":  # `import *` asks for it, and then takes what the scope has.
            names()
        elif not name.startswith("__"):
            if name in modules():
                return import_module(f"{package}.{name}")
            take_exports()
        if name not in scope:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        return scope[name]

    scope.update(__getattr__=attribute, __dir__=names)
