"""Special cases for legacy ops that need more than a table entry. Each module registers its own."""

import importlib
import pkgutil

from pirjax.compiler.formats.legacy.operation import mark_built_in

for _module in pkgutil.iter_modules(__path__):
    importlib.import_module(f"{__name__}.{_module.name}")
mark_built_in()
