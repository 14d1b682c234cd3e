"""The source of the modules at Paddle's internal paths, which `compat/module_paths.yaml` lists."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterable, Mapping, Sequence

import yaml

from pirjax.codegen import source
from pirjax.codegen.definitions import CHECKOUT
from pirjax.codegen.layers import LayerModule, layer_modules

_TABLE = "pirjax/compat/module_paths.yaml"


def inner_modules(generated: Mapping[str, str]) -> dict[str, str]:
    """The text of each by its path, given those of the generated functions."""
    table = yaml.safe_load((CHECKOUT / _TABLE).read_text(encoding="utf-8"))
    layers, files = layer_modules(generated), {}
    for path in sorted({*table, *layers}):
        is_package = any(other.startswith(f"{path}.") for other in table)
        file = f"pirjax/{path.replace('.', '/')}{'/__init__' * is_package}.py"
        files[file] = _module(path, table.get(path, {}), layers.get(path))
    imports = "".join(f"import pirjax.{path}\n" for path in sorted(table))
    files["pirjax/compat/module_paths.py"] = (
        f'"""Imports Paddle\'s internal modules, which makes them attributes of their packages.\n\n'
        f'{source.notice(_TABLE)}\n"""\n\n{imports.rstrip()}  # noqa: F401\n'
    )
    return files


def _module(path: str, origins: Mapping[str, str], layers: LayerModule | None) -> str:
    exports = {(origin, name) for origin, names in origins.items() for name in names.split()}
    origin = f"layers.yaml and {_TABLE}" if layers else _TABLE
    docstring = f'"""What Paddle has in `paddle.{path}`.\n\n{source.notice(origin)}\n"""\n'
    if layers is None:
        lines = (_import(origin, [f"{name} as {name}"]) for origin, name in _sorted(exports))
        return f"{docstring}\n{''.join(lines)}"
    names = sorted([*layers.names, *(name for _, name in exports)], key=_order)
    head = [
        docstring,
        "from __future__ import annotations\n",
        _imports(pair for pair in layers.imports if not pair[0].startswith("pirjax")),
        _imports(pair for pair in layers.imports | exports if pair[0].startswith("pirjax")),
        "__all__ = [\n" + "".join(f'    "{name}",\n' for name in names) + "]\n",
    ]
    return "\n\n".join(["\n".join(filter(None, head)), *layers.classes])


def _imports(pairs: Iterable[tuple[str, str]]) -> str:
    by_module = itertools.groupby(_sorted(pairs), key=lambda pair: pair[0])
    return "".join(_import(module, [name for _, name in group]) for module, group in by_module)


def _import(module: str, names: Sequence[str]) -> str:
    line = f"from {module} import {', '.join(names)}"
    listed = "".join(f"    {name},\n" for name in names)
    return f"{line}\n" if len(line) <= 100 else f"from {module} import (\n{listed})\n"


def _sorted(imports: Iterable[tuple[str, str]]) -> list[tuple[str, str]]:
    return sorted(imports, key=lambda pair: (pair[0], _order(pair[1], fold_case=True)))


def _order(name: str, fold_case: bool = False) -> tuple[bool, bool, str]:
    """As ruff sorts names: constants, then classes, then the rest, with log2 before log10."""
    padded = re.sub(r"\d+", lambda digits: digits[0].zfill(8), name)
    return not name.isupper(), not name[0].isupper(), padded.lower() if fold_case else padded
