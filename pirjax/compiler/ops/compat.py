"""The table that maps legacy (ProgramDesc) ops to PIR ops. `docs/legacy.md` has its schema."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from functools import cache
from typing import Any

from pirjax.compiler.ops.opdef import OpDef
from pirjax.compiler.ops.registry import OPS, note_extension
from pirjax.compiler.ops.schema import load_yaml, opdefs_folder
from pirjax.errors import ArgumentError, OpDefError

SOURCE = "opdefs/op_compat.yaml"
_NAMES = re.compile(r"([\w.]+)(?: \(([\w ]+)\))?")


@dataclass(frozen=True)
class Entry:
    """How one legacy op maps to a PIR op.

    The mappings are keyed by the PIR op's names, except for `defaults` and `requires`, which are
    keyed by the legacy op's.
    """

    legacy: str
    op: str
    inputs: Mapping[str, str] = field(default_factory=dict)
    outputs: Mapping[str, str] = field(default_factory=dict)
    attrs: Mapping[str, str] = field(default_factory=dict)
    tensors: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """The inputs that override an attribute, the strongest first."""
    lod: Mapping[str, str] = field(default_factory=dict)
    """For an operand or a result, the one that holds the lengths which used to be its LoD."""
    defaults: Mapping[str, Any] = field(default_factory=dict)
    requires: Mapping[str, Any] = field(default_factory=dict)
    """The only value that pirjax supports for an attribute."""
    ignores: Sequence[str] = ()
    """Attributes and inputs that have no effect on the results."""

    def old_name(self, side: str, name: str, candidates: Iterable[str]) -> str | None:
        """Which of `candidates` is our `name`. Case and underscores do not count."""
        wanted = getattr(self, side).get(name, name)
        found = [old for old in candidates if _folded(old) == _folded(wanted)]
        return wanted if wanted in found else next(iter(found), None)


class _Table:
    def __init__(self) -> None:
        self.entries: dict[str, Entry] = {}
        self.hints: list[str] = []
        self.neutral: dict[str, Any] = {}

    def add(self, text: str, source: str) -> None:
        items = load_yaml(text, source)
        if not isinstance(items, list) or not all(isinstance(item, dict) for item in items):
            raise OpDefError(f"{source}: expected a list of entries, each starting with `- op:`")
        ops = [item for item in items if item.keys().isdisjoint(("hints", "neutral"))]
        entries = [entry for item in ops for entry in _read(item, source)]
        self.entries |= {entry.legacy: entry for entry in entries}
        self.hints += [hint for item in items for hint in item.get("hints", ())]
        self.neutral |= {k: v for item in items for k, v in item.get("neutral", {}).items()}


@cache
def _table() -> _Table:
    table = _Table()
    table.add((opdefs_folder() / "op_compat.yaml").read_text(encoding="utf-8"), SOURCE)
    return table


def declare(text: str, source: str = "<yaml>") -> None:
    """Add entries in the form of `op_compat.yaml`. One for a known legacy op replaces the old."""
    note_extension()
    _table().add(text, source)


def entries() -> Mapping[str, Entry]:
    return _table().entries


def entry_for(legacy: str) -> Entry | None:
    """The entry of a legacy op. One that a user's op is named after gets an empty entry."""
    found, own = entries().get(legacy), OPS.added.values()
    return found or next((Entry(legacy, op.name) for op in own if op.short_name == legacy), None)


def is_hint(attribute: str) -> bool:
    """Whether an attribute of this name only ever advised one of Paddle's backends."""
    return any(fnmatchcase(attribute, pattern) for pattern in _table().hints)


def changes_result(attribute: str, value: Any) -> bool:
    """Whether this attribute says that a pass has fused more work into its op."""
    neutral = _table().neutral.get(attribute, value)
    return bool(value != neutral and (value or neutral))


def is_harmless(attribute: str, value: Any) -> bool:
    """Whether any op means the same without this attribute."""
    if attribute in _table().neutral:
        return not changes_result(attribute, value)
    return is_hint(attribute)


def operand_named(opdef: OpDef, name: str) -> str:
    """The operand that has, or used to have, this name."""
    return _current(opdef, "inputs", opdef.operand_names, name)


def result_named(opdef: OpDef, name: str) -> str:
    return _current(opdef, "outputs", opdef.result_names, name)


def lengths_operand(opdef: OpDef, operand: str) -> str | None:
    """The operand that takes the lengths which `operand` used to carry as its LoD."""
    return next((e.lod[operand] for e in _entries_of(opdef) if operand in e.lod), None)


def _entries_of(opdef: OpDef) -> list[Entry]:
    return [*(e for e in entries().values() if e.op == opdef.name), Entry("", opdef.name)]


def _current(opdef: OpDef, side: str, names: tuple[str, ...], name: str) -> str:
    for entry in _entries_of(opdef):
        for current in names:
            if entry.old_name(side, current, [name]):
                return current
    raise ArgumentError(f"the {side} of {opdef.short_name} are {', '.join(names)}, not {name}")


def _folded(name: str) -> str:
    return name.replace("_", "").lower()


def _read(item: dict[str, Any], source: str) -> Iterator[Entry]:
    names, fields = item.get("op"), {key: value for key, value in item.items() if key != "op"}
    where = f"{source}: op {names}"
    for key, value in fields.items():
        if key not in Entry.__dataclass_fields__.keys() - {"legacy"}:
            raise OpDefError(f"{where}: there is no field {key}")
        if not isinstance(value, list if key == "ignores" else dict):
            wanted = "a list" if key == "ignores" else "a mapping"
            raise OpDefError(f"{where}: field {key}: expected {wanted}, not {value!r}")
    for name in names if isinstance(names, list) else [names]:
        found = _NAMES.fullmatch(name) if isinstance(name, str) else None
        if not found:
            raise OpDefError(f"{where}: field op: expected `name` or `name (legacy names)`")
        op = found[1] if "." in found[1] else f"pd_op.{found[1]}"
        for legacy in (found[2] or op.partition(".")[2]).split():
            yield Entry(legacy, op, **fields)
