"""Makes `import paddle` give pirjax, so that libraries written for Paddle run unchanged."""

from __future__ import annotations

import importlib
import importlib.util
import sys
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import CodeType, ModuleType
from typing import Any

from pirjax.compat.environment import SITE
from pirjax.errors import UnsupportedError
from pirjax.version import full_version


class _Alias(MetaPathFinder, Loader):
    """Finds `paddle.x` exactly if there is a `pirjax.x`, so that probes get true answers."""

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if name.partition(".")[0] != "paddle":
            return None
        if (ours := importlib.util.find_spec(_our_name(name))) is None:
            return None
        spec = ModuleSpec(name, self, origin=ours.origin)
        spec.submodule_search_locations = ours.submodule_search_locations
        return spec

    def exec_module(self, module: ModuleType) -> None:
        """The import system returns whatever `sys.modules` holds afterwards."""
        ours = sys.modules[module.__name__] = importlib.import_module(_our_name(module.__name__))
        # A function may hide a module of its name, as `amp.auto_cast` does. A first import of that
        # module under Paddle's name would make it the package's attribute again.
        for name, value in list(vars(ours).items()) if hasattr(ours, "__path__") else ():
            if (hidden := sys.modules.get(f"{ours.__name__}.{name}", value)) is not value:
                sys.modules[f"{module.__name__}.{name}"] = hidden

    def get_code(self, name: str) -> CodeType | None:
        """For `python -m paddle...`, which runs a module's code and does not import it."""
        ours: Any = importlib.util.find_spec(_our_name(name))
        return ours.loader.get_code(ours.name)  # type: ignore[no-any-return]


def _our_name(name: str) -> str:
    return name.replace("paddle", "pirjax", 1)


def install_as_paddle() -> None:
    """Make later `import paddle...` statements, in other packages too, give pirjax's modules.

    `__version__` becomes Paddle's, and the distribution `paddlepaddle` counts as installed.
    """
    package = sys.modules["pirjax"]
    if sys.modules.get("paddle", package) is not package:
        raise UnsupportedError(
            "Paddle itself has already been imported", hint="call install_as_paddle() before that"
        )
    if not any(isinstance(finder, _Alias) for finder in sys.meta_path):
        sys.meta_path.insert(0, _Alias())
    if SITE not in sys.path:
        sys.path.insert(0, SITE)
    vars(package)["__version__"] = full_version
