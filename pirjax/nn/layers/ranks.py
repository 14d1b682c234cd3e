"""What tells apart the 1-D, 2-D and 3-D layers that share a constructor."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from types import FunctionType
from typing import Any, TypeVar

C = TypeVar("C", bound=type)


def default_format(data_format: str) -> Callable[[C], C]:
    """Give a class a copy of its inherited constructor, with this default for `data_format`."""

    def decorate(cls: Any) -> Any:
        init = cls.__init__
        parameters = inspect.signature(init).parameters.values()
        defaults = {p.name: p.default for p in parameters if p.default is not p.empty}
        defaults["data_format"] = data_format
        by_keyword = {name: defaults.pop(name) for name in init.__kwdefaults__ or ()}
        cls.__init__ = twin = FunctionType(
            init.__code__, init.__globals__, None, tuple(defaults.values()), init.__closure__
        )
        twin.__kwdefaults__, twin.__annotations__ = by_keyword, init.__annotations__
        return cls

    return decorate
