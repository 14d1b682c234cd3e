"""Python source, laid out as `ruff format` would leave it."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterable, Mapping, Sequence

_WIDTH = 100


def notice(origin: str) -> str:
    return f"Generated from {origin} by `make generate`. Do not edit."


def module(origin: str, offered: Mapping[str, Sequence[str]], functions: Mapping[str, str]) -> str:
    """A module that exports `functions`, and imports those of the `offered` names that they use."""
    body = "\n\n".join(functions.values())
    code = re.sub(r'""".*?"""', "", body, flags=re.DOTALL)
    used = {
        package: [name for name in names if re.search(rf"\b{name}\b", code)]
        for package, names in offered.items()
    }
    header = f'"""{notice(origin)}"""\n\nfrom __future__ import annotations\n'
    return f"{header}\n{imports(used)}\n{exports(functions)}\n\n{body}"


def imports(offered: Mapping[str, Sequence[str]]) -> str:
    text = ""
    for package in sorted(filter(offered.get, offered)):
        names = sorted(offered[package], key=_natural_order)
        line = f"from {package} import {', '.join(names)}\n"
        text += line if len(line) <= _WIDTH + 1 else call("", f"from {package} import ", names, "")
        text += "\n" * ("pirjax" not in package)
    return text


def exports(names: Iterable[str]) -> str:
    listed = "".join(f'    "{name}",\n' for name in sorted(names, key=_natural_order))
    return f"__all__ = [\n{listed}]\n"


def call(indent: str, head: str, items: Sequence[str], tail: str) -> str:
    line = f"{indent}{head}({', '.join(items)}){tail}"
    if len(line) <= _WIDTH:
        return line + "\n"
    listed = "".join(f"{indent}    {item},\n" for item in items)
    return f"{indent}{head}(\n{listed}{indent}){tail}\n"


def docstring(summary: str, sections: Mapping[str, Sequence[str]]) -> str:
    """A function's docstring. Sections without entries are left out."""
    text = ""
    for heading, entries in sections.items():
        text += f"\n    {heading}:\n" * bool(entries)
        for entry in entries:
            text += textwrap.fill(" " * 8 + entry, _WIDTH, subsequent_indent=" " * 12) + "\n"
    return f'    """{summary}.\n{text}    """\n' if text else f'    """{summary}."""\n'


def _natural_order(name: str) -> str:
    """As ruff sorts `__all__`: log2 comes before log10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(8), name)
