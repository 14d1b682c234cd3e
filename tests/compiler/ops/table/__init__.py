"""The op table: every row is checked by `tests/compiler/ops/test_table.py`, and against Paddle.

Each module has `ROWS`. It may also have `NOT_COMPARED` and `GRADIENT_NOT_COMPARED`, from a row's
name to the reason why Paddle cannot be its oracle.
"""

import importlib
import pkgutil

_MODULES = [importlib.import_module(f"{__name__}.{m.name}") for m in pkgutil.iter_modules(__path__)]


def _merged(name):
    return {row: why for module in _MODULES for row, why in getattr(module, name, {}).items()}


ROWS = [row for module in _MODULES for row in getattr(module, "ROWS", ())]
NOT_COMPARED = _merged("NOT_COMPARED")
GRADIENT_NOT_COMPARED = _merged("GRADIENT_NOT_COMPARED")
