"""The cases of all the modules here, each named by its op and its number among that op's cases."""

import importlib
import pkgutil
from collections import Counter

CASES = {}
_counts = Counter()
for _module in pkgutil.iter_modules(__path__):
    for _case in importlib.import_module(f"{__name__}.{_module.name}").CASES:
        _name = _case.type + ("_grad" if _case.seeds else "")
        CASES[f"{_module.name}-{_name}-{_counts[_name]}"] = _case
        _counts[_name] += 1
