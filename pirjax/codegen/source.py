"""Python source, laid out as `ruff format` would leave it."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Mapping, Sequence

_WIDTH = 100


def notice(origin: str) -> str:
    return f"Generated from {origin} by `make generate`. Do not edit."


def module(origin: str, offered: Mapping[str, Sequence[str]], functions: Mapping[str, str]) -> str:
    """A module that exports `functions`, and imports those of the `offered` names that they use."""
    body = "\n\n".join(functions.values())
    code = re.sub(r'""".*?"""', "", body, flags=re.DOTALL)
    imports = ""
    for package, names in sorted(offered.items()):
        if used := [name for name in names if re.search(rf"\b{name}\b", code)]:
            imports += f"from {package} import {', '.join(used)}\n"
            imports += "\n" * ("pirjax" not in package)
    exports = "".join(f'    "{name}",\n' for name in sorted(functions, key=_natural_order))
    header = f'"""{notice(origin)}"""\n\nfrom __future__ import annotations\n'
    return f"{header}\n{imports}\n__all__ = [\n{exports}]\n\n\n{body}"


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
