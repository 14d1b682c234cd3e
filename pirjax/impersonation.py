"""Answering to the name `paddle`."""

from __future__ import annotations

import importlib
import sys
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType

from pirjax.errors import UnsupportedError


class _Alias(MetaPathFinder, Loader):
    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name.partition(".")[0] == "paddle" else None

    def exec_module(self, module: ModuleType) -> None:
        """The import system returns whatever `sys.modules` holds afterwards."""
        name = module.__name__
        sys.modules[name] = importlib.import_module("pirjax" + name.removeprefix("paddle"))


def install_as_paddle() -> None:
    """Make later `import paddle...` statements, in other packages too, give pirjax's modules."""
    if getattr(sys.modules.get("paddle"), "__name__", "pirjax") != "pirjax":
        raise UnsupportedError(
            "Paddle itself has already been imported", hint="call install_as_paddle() before that"
        )
    if not any(isinstance(finder, _Alias) for finder in sys.meta_path):
        sys.meta_path.insert(0, _Alias())
