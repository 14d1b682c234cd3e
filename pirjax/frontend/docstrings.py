"""Writing the `Args:` entries of a family of functions or layers once."""

from __future__ import annotations

import functools
import inspect
import re
from collections.abc import Callable
from typing import Any, TypeVar

F = TypeVar("F", bound=Callable[..., Any])

_SECTION = re.compile(r"^Args:\n((?:    .*\n)+)", re.MULTILINE)
_ENTRY = re.compile(r"^    \**(\w+):.*\n(?:     .*\n)*", re.MULTILINE)


def args_from(*relatives: object) -> Callable[[F], F]:
    """Explain the parameters that the docstring leaves out as the first relative that has them.

    A relative is a function, a class, or a string with an `Args:` section.
    """

    def complete(target: F) -> F:
        head, own, tail = _split(target.__doc__ or "")
        known: dict[str, str] = {}
        for each in reversed(relatives):
            known |= _split(each if isinstance(each, str) else each.__doc__ or "")[1]
        known |= own
        entries = "".join(known.get(name, "") for name in parameter_names(target))
        target.__doc__ = f"{head}\n\nArgs:\n{entries}{tail}".rstrip()
        return target

    return complete


def parameter_names(target: Any) -> list[str]:
    """Those of a function or a constructor. `inspect.signature` would slow down the import."""
    is_class = isinstance(target, type)
    code = inspect.unwrap(target.__init__ if is_class else target).__code__
    named, keywords = code.co_argcount, code.co_argcount + code.co_kwonlyargcount
    star = keywords + bool(code.co_flags & inspect.CO_VARARGS)
    end, names = star + bool(code.co_flags & inspect.CO_VARKEYWORDS), code.co_varnames
    return [*names[:named], *names[keywords:star], *names[named:keywords], *names[star:end]]


@functools.lru_cache(maxsize=32)
def _split(docstring: str) -> tuple[str, dict[str, str], str]:
    """The text before the `Args:` section, its entries by name, and the text after it."""
    text = inspect.cleandoc("\n" * docstring.lstrip().startswith("Args:") + docstring) + "\n"
    if (section := _SECTION.search(text)) is None:
        head, heading, rest = text.partition("\nReturns:\n")
        return head.rstrip(), {}, heading + rest
    entries = {entry[1]: entry[0] for entry in _ENTRY.finditer(section[1])}
    return text[: section.start()].rstrip(), entries, text[section.end() :]
