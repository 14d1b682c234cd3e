"""The source of the modules at Paddle's internal paths, which `compat/module_paths.yaml` lists."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping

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


def _module(path: str, exports: Mapping[str, str], layers: LayerModule | None) -> str:
    imports = {(home, name) for home, names in exports.items() for name in names.split()}
    classes, own, needed = layers or ([], [], set())
    names = sorted([*own, *(name for _, name in imports)], key=_order)
    origin = f"layers.yaml and {_TABLE}" if layers else _TABLE
    parts = [
        f'"""What Paddle has in `paddle.{path}`.\n\n{source.notice(origin)}\n"""\n',
        "from __future__ import annotations\n" * bool(layers),
        _imports(pair for pair in needed if not pair[0].startswith("pirjax")),
        _imports(pair for pair in imports | needed if pair[0].startswith("pirjax")),
        "__all__ = [\n" + "".join(f'    "{name}",\n' for name in names) + "]\n",
    ]
    return "\n\n".join(["\n".join(filter(None, parts)), *classes])


def _imports(pairs: Iterable[tuple[str, str]]) -> str:
    by_module = defaultdict(list)
    for module, name in sorted(pairs, key=lambda pair: (pair[0], _order(pair[1], fold_case=True))):
        by_module[module].append(name)
    text = ""
    for module, names in by_module.items():
        line = f"from {module} import {', '.join(names)}\n"
        listed = "".join(f"    {name},\n" for name in names)
        text += line if len(line) <= 101 else f"from {module} import (\n{listed})\n"
    return text


def _order(name: str, fold_case: bool = False) -> tuple[bool, bool, str]:
    """As ruff sorts names: constants, then classes, then the rest, with log2 before log10."""
    padded = re.sub(r"\d+", lambda digits: digits[0].zfill(8), name)
    return not name.isupper(), not name[0].isupper(), padded.lower() if fold_case else padded
