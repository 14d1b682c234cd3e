"""Writes the generated files.

`_C_ops`, the `generated.py` modules and `docs/ops.md` follow from `opdefs/`. The `exports.py`
modules and the stub of Tensor's methods follow from the source of `tensor/` and `linalg/`.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

from pirjax.codegen.exports import exports_module
from pirjax.codegen.functions import family_module, package_module
from pirjax.codegen.module_paths import inner_modules
from pirjax.codegen.public import Forwarder, forwarders, public_module
from pirjax.codegen.reference import reference_page
from pirjax.codegen.stub import tensor_stub
from pirjax.compiler.ops import OPS, OpDef

_STUB = "pirjax/frontend/tensor_methods.pyi"


def generated_files() -> dict[str, str]:
    """The text of each file that follows from the ops, by its path in a checkout."""
    families: defaultdict[str, list[OpDef]] = defaultdict(list)
    for opdef in OPS.values():
        if opdef.source.startswith("opdefs/"):  # Not the ops that a user has declared.
            families[Path(opdef.source).stem].append(opdef)
    public = {
        family: callable_ops
        for family, ops in families.items()
        if (callable_ops := [opdef for opdef in ops if "internal" not in opdef.traits])
    }
    files = {f"pirjax/_C_ops/_{name}.py": family_module(name, ops) for name, ops in public.items()}
    files["pirjax/_C_ops/__init__.py"] = package_module(public)
    packages: defaultdict[str, list[Forwarder]] = defaultdict(list)
    for function in (f for ops in public.values() for opdef in ops for f in forwarders(opdef)):
        packages[function.package.replace(".", "/")].append(function)
    files |= {f"pirjax/{path}/generated.py": public_module(fs) for path, fs in packages.items()}
    files["docs/ops.md"] = reference_page(families)
    for package in "linalg", "tensor":
        files[f"pirjax/{package}/exports.py"] = exports_module(package, files)
    return files


def stale_files(root: Path) -> list[str]:
    """The generated files under `root` that are out of date, missing or left over."""
    return [name for name, _ in _changes(root)]


def regenerate(root: Path) -> None:
    while changes := _changes(root):
        for name, text in changes:
            if text is None:
                (root / name).unlink()
            else:
                (root / name).parent.mkdir(parents=True, exist_ok=True)
                (root / name).write_text(text, encoding="utf-8", newline="\n")


def _changes(root: Path) -> list[tuple[str, str | None]]:
    """Each stale file and its right text. Later stages wait until earlier ones are up to date."""

    def differing(wanted: Mapping[str, str | None]) -> list[tuple[str, str | None]]:
        return [(name, text) for name, text in sorted(wanted.items()) if _text(root / name) != text]

    present = (path.relative_to(root).as_posix() for path in root.glob("pirjax/_C_ops/*.py"))
    files = generated_files()
    first = differing({**dict.fromkeys(present), **files})
    return first or differing(inner_modules(files)) or differing({_STUB: tensor_stub()})


def _text(path: Path) -> str | None:
    return path.read_text(encoding="utf-8") if path.exists() else None
