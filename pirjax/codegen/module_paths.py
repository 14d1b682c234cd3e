"""The source of the modules at Paddle's internal paths, which `compat/module_paths.yaml` lists."""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial

import yaml

from pirjax.codegen import source
from pirjax.codegen.definitions import CHECKOUT
from pirjax.codegen.layers import LayerModule, layer_modules

_TABLE = "pirjax/compat/module_paths.yaml"
_LONGEST_PATH = 68
"""With a longer one, a docstring's first line would not fit."""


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
    exports = {origin: names.split() for origin, names in origins.items()}
    origin = f"layers.yaml and {_TABLE}" if layers else _TABLE
    place = f"in `paddle.{path}`" if len(path) <= _LONGEST_PATH else "at this path"
    docstring = f'"""What Paddle has {place}.\n\n{source.notice(origin)}\n"""\n'
    if layers is None:
        lines = (
            source.import_line(module, [f"{name} as {name}"])
            for module in sorted(exports)
            for name in sorted(exports[module], key=partial(source.sort_key, fold_case=True))
        )
        return f"{docstring}\n{''.join(lines)}"
    for module, names in exports.items():
        layers.imports[module].update(names)
        layers.names.extend(names)
    head = [docstring, "from __future__ import annotations\n", source.imports(layers.imports)]
    return "\n\n".join(["\n".join([*head, source.exports(layers.names)]), *layers.classes])
