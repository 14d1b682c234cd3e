"""Importing parts of a package when they are first used, so that a process starts sooner."""

from __future__ import annotations

import pkgutil
import sys
from functools import cache
from importlib import import_module


def import_on_first_use(package: str, *exporters: str) -> None:
    """Make each of a package's modules an attribute of it, as in PEP 562.

    The package also gets what `import *` would take from those modules that `exporters` names.
    Editors and type checkers need the same imports under `TYPE_CHECKING`.
    """
    scope = vars(sys.modules[package])

    @cache
    def modules() -> set[str]:
        return {module.name for module in pkgutil.iter_modules(scope["__path__"])}

    def complete() -> None:
        for exporter in exporters:
            found = vars(import_module(f"{package}.{exporter}"))
            for name in found.get("__all__") or [name for name in found if name[0] != "_"]:
                scope.setdefault(name, found[name])

    def attribute(name: str) -> object:
        is_special = name.startswith("__") and name != "__all__"  # `import *` asks for that one.
        if not is_special:
            if name in modules():
                return import_module(f"{package}.{name}")
            complete()
        if name not in scope:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        return scope[name]

    def names() -> list[str]:
        complete()
        return sorted(scope)

    scope.update(__getattr__=attribute, __dir__=names)
