"""The table of declared ops. A program uses few, so each is read from YAML when it is asked for."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from pirjax.compiler.ops.opdef import OpDef, Source
from pirjax.compiler.ops.schema import qualified, read_opdefs
from pirjax.errors import OpDefError

_NAME = re.compile(r"\n[- ] op: (\S+)")
_BACKWARD = re.compile(r"\n  backward: (\S+)")
_ANCHOR = re.compile(r"[&*][\w-]+")


class _Section(NamedTuple):
    """A run of a file's entries that refers to none of the others."""

    text: str
    source: str


class Declarations(Mapping[str, OpDef]):
    """Ops and their in-place variants by full name: those of `files`, and then those added."""

    def __init__(self, files: Iterable[Path]) -> None:
        self.added: dict[str, OpDef] = {}
        self.in_files: dict[str, _Section] = {}
        """Where each op of the files is. In-place variants have no entry, so they are not here."""
        self._read: dict[_Section, dict[str, OpDef]] = {}
        for path in files:
            for text in _sections(path.read_text(encoding="utf-8")):
                section = _Section(text, f"{path.parent.name}/{path.name}")
                for name in map(qualified, _NAME.findall(f"\n{text}")):
                    if name in self.in_files:
                        raise _declared_twice(name, section.source)
                    self.in_files[name] = section

    def add(self, text: str, source: str) -> list[OpDef]:
        """Add the ops in a YAML text, all or none."""
        found = self._declared_by(text, source)
        for name in filter(self.__contains__, found):
            raise _declared_twice(name, source)
        self.added |= found
        return [opdef for opdef in found.values() if not opdef.variant_of]

    def __getitem__(self, name: str) -> OpDef:
        if name in self.added:
            return self.added[name]
        section = self.in_files.get(name) or self.in_files.get(name.removesuffix("_"))
        return (self._ops_of(section) if section else {})[name]

    def __iter__(self) -> Iterator[str]:
        for section in dict.fromkeys(self.in_files.values()):
            yield from self._ops_of(section)
        yield from self.added

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def _ops_of(self, section: _Section) -> dict[str, OpDef]:
        """Threads that read a section at the same time all get the same objects."""
        if section not in self._read:
            self._read.setdefault(section, self._declared_by(*section))
        return self._read[section]

    def _declared_by(self, text: str, source: str) -> dict[str, OpDef]:
        declared = read_opdefs(text, source)
        backwards = {opdef.backward for opdef in declared}
        found: dict[str, OpDef] = {}
        for opdef in declared:
            if opdef.name in backwards:
                opdef = replace(opdef, traits=opdef.traits | {"gradient"})
            if opdef.name in found:
                raise _declared_twice(opdef.name, source)
            found[opdef.name] = opdef
            if opdef.inplace and not opdef.updates:
                if (name := opdef.name + "_") in found or name in self.in_files:
                    raise _declared_twice(name, source)
                found[name] = replace(opdef, name=name, variant_of=opdef)
        for opdef in declared:
            if opdef.backward:
                try:
                    sources_by_name(opdef, found.get(opdef.backward) or self[opdef.backward])
                except KeyError as error:
                    where = f"{source}: op {opdef.short_name}: field backward"
                    raise OpDefError(f"{where}: {error} is not declared") from None
        return found


def sources_by_name(forward: OpDef, grad: OpDef) -> list[Source]:
    """Where each tensor operand of a declared backward op comes from."""
    sources = {slot.name: Source("operand", i) for i, slot in enumerate(forward.tensors)}
    for position, slot in enumerate(forward.results):
        sources[slot.name] = Source("result", position)
        sources[f"{slot.name}_grad"] = Source("cotangent", position)
    return [sources[slot.name] for slot in grad.tensors]


def _sections(text: str) -> Iterator[str]:
    """Cut a file wherever no link crosses. Blank lines in front keep the numbers of the lines."""
    head, *rest = f"\n{text}".split("\n- ")
    entries = [f"\n- {part}" for part in rest]
    links = list(map(_links, entries))
    last_with = {link: position for position, own in enumerate(links) for link in own}
    start, end, lines = 0, 0, head.count("\n")
    for position, own in enumerate(links):
        end = max([end, position, *map(last_with.__getitem__, own)])
        if end == position:
            section = "\n" * lines + "".join(entries[start : end + 1])
            yield section.removeprefix("\n") + "\n"
            start, lines = end + 1, section.count("\n")


def _links(entry: str) -> list[str]:
    """What an entry may have in common with another: a YAML anchor, or a backward op's name."""
    anchors = [f"&{mention[1:]}" for mention in _ANCHOR.findall(entry)]
    return anchors + _NAME.findall(entry) + _BACKWARD.findall(entry)


def _declared_twice(name: str, source: str) -> OpDefError:
    return OpDefError(f"{source}: op {name.partition('.')[2]}: field op: already declared")
