"""The cases of `test_api.py`, by `module: source`. `case.py` says how to write them."""

import importlib
import pkgutil

from tests.oracle.api.case import cases_of

CASES = {
    f"{module.name}: {case}": case
    for module in pkgutil.iter_modules(__path__)
    for case in cases_of(importlib.import_module(f"{__name__}.{module.name}"))
}
