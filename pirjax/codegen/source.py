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


def imports(offered: Mapping[str, Iterable[str]]) -> str:
    """Import these names from each module. pirjax's modules come last, after a blank line."""
    foreign, own = "", ""
    for module in sorted(filter(offered.get, offered)):
        names = sorted(offered[module], key=lambda name: sort_key(name, fold_case=True))
        if module.startswith("pirjax"):
            own += import_line(module, names)
        else:
            foreign += import_line(module, names)
    return "\n".join(filter(None, [foreign, own]))


def import_line(module: str, names: Sequence[str]) -> str:
    line = f"from {module} import {', '.join(names)}"
    return f"{line}\n" if len(line) <= _WIDTH else call("", f"from {module} import ", names, "")


def exports(names: Iterable[str]) -> str:
    listed = "".join(f'    "{name}",\n' for name in sorted(names, key=sort_key))
    return f"__all__ = [\n{listed}]\n"


def call(indent: str, head: str, items: Sequence[str], tail: str) -> str:
    line = f"{indent}{head}({', '.join(items)}){tail}"
    if len(line) <= _WIDTH:
        return line + "\n"
    listed = "".join(f"{indent}    {item},\n" for item in items)
    return f"{indent}{head}(\n{listed}{indent}){tail}\n"


def docstring(summary: str, sections: Mapping[str, Sequence[str]], depth: int = 1) -> str:
    """A docstring, indented by `depth` levels. Sections without entries are left out."""
    wrapper = textwrap.TextWrapper(_WIDTH - 4 * depth, break_on_hyphens=False)
    paragraphs = [wrapper.fill(each) for each in f'"""{summary}'.split("\n\n")]
    wrapper.initial_indent, wrapper.subsequent_indent = " " * 4, " " * 8
    for heading, entries in sections.items():
        if entries:
            paragraphs.append("\n".join([f"{heading}:", *map(wrapper.fill, entries)]))
    text = "\n\n".join(paragraphs)
    return textwrap.indent(text + ('\n"""\n' if "\n" in text else '"""\n'), "    " * depth)


def sort_key(name: str, fold_case: bool = False) -> tuple[bool, bool, str]:
    """As ruff sorts names: constants, then classes, then the rest, with log2 before log10."""
    padded = re.sub(r"\d+", lambda digits: digits[0].zfill(8), name)
    return not name.isupper(), not name[0].isupper(), padded.lower() if fold_case else padded
