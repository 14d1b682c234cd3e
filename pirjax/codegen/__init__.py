"""Writes what follows from `opdefs/`: `_C_ops`, the `generated.py` modules, `docs/ops.md`."""

from __future__ import annotations

from collections import defaultdict
from pathlib import Path

from pirjax.codegen.functions import family_module, package_module
from pirjax.codegen.public import Forwarder, forwarders, public_module
from pirjax.codegen.reference import reference_page
from pirjax.compiler.ops import OPS, OpDef


def generated_files() -> dict[str, str]:
    """The text of each generated file, by its path in a checkout."""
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
    return files


def stale_files(root: Path) -> list[str]:
    """The generated files under `root` that are out of date, missing or left over."""
    wanted = generated_files()
    present = {path.relative_to(root).as_posix() for path in root.glob("pirjax/_C_ops/*.py")}
    return sorted(
        name for name in present | wanted.keys() if _text(root / name) != wanted.get(name)
    )


def regenerate(root: Path) -> None:
    wanted = generated_files()
    for name in stale_files(root):
        if name in wanted:
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_text(wanted[name], encoding="utf-8", newline="\n")
        else:
            (root / name).unlink()


def _text(path: Path) -> str | None:
    return path.read_text(encoding="utf-8") if path.exists() else None
