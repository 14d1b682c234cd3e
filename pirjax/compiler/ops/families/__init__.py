"""One module for each family of ops. Importing it registers its rules and lowerings."""

import importlib
import pkgutil

from pirjax.compiler.ops.registry import mark_built_in

for _family in pkgutil.iter_modules(__path__):
    importlib.import_module(f"{__name__}.{_family.name}")
mark_built_in()
