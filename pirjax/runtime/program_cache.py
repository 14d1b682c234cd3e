"""Programs in the disk cache, so that a later process need not translate, infer or optimize."""

from __future__ import annotations

import logging
from collections.abc import Callable, Hashable
from typing import TypeVar

from pirjax.compiler.ir.serialization import deserialize_into, outline, serialize
from pirjax.compiler.ops import Program
from pirjax.compiler.ops.registry import is_pristine
from pirjax.runtime.disk_cache import CacheKey, DiskCache, digest
from pirjax.runtime.fingerprint import is_source_unchanged

P = TypeVar("P", bound=Program | None)
_LOG = logging.getLogger("pirjax")
_FEWEST_OPS = 64
"""A smaller program is made in about the time that it takes to keep it."""


class ProgramCache:
    """Keeps programs with their shapes and without their weights.

    A key cannot cover the user's ops, rules, lowerings or translations. A process that has any
    neither reads nor writes programs.
    """

    def __init__(self, disk: DiskCache | None) -> None:
        self._disk = disk

    def read(self, key: str, empty: Program) -> Program | None:
        """Fill `empty` with the program that is kept under `key`, if there is one."""
        try:
            if self._disk and is_pristine() and (content := self._disk.read(f"program {key}")):
                deserialize_into(empty, content)
                return empty
        except Exception as error:  # Unpickling can raise anything.
            _LOG.info("pirjax: making a program again, since the kept one does not load: %s", error)
        return None

    def write(self, key: str, program: Program) -> None:
        try:
            # Readers are imported on first use, so they can be newer than the fingerprint.
            if self._disk and is_pristine() and _is_large(program) and is_source_unchanged():
                self._disk.write(f"program {key}", serialize(program))
        except Exception as error:  # So can pickling.
            _LOG.info("pirjax: this program cannot be kept: %s", error)

    def transformed(
        self, transform: Callable[..., P], program: Program, *options: Hashable
    ) -> Program | P:
        """`transform(program, *options)`, which gives a copy that depends on nothing else."""
        if not (self._disk and is_pristine() and _is_large(program)):
            return transform(program, *options)
        key = repr((transform.__module__, transform.__qualname__, key_of(program), options))
        if found := self.read(key, program.empty_copy()):
            return found
        if (made := transform(program, *options)) is not None:
            self.write(key, made)
        return made


def key_of(program: Program) -> CacheKey:
    places: dict[object, int] = {}
    numbers = [places.setdefault(op.location, len(places)) for op in program.walk()]
    return CacheKey(digest(repr(outline(program))), digest(repr((places, numbers))))


def _is_large(program: Program) -> bool:
    return program.num_ops() >= _FEWEST_OPS
