"""Compiled code that outlives the process.

JAX's own cache is a global setting, and is asked only after a function has been traced and lowered,
which takes a third of the time. This one is asked first.
"""

from __future__ import annotations

import functools
import hashlib
import logging
import os
import pickle
import platform
import stat
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import jax
import jaxlib.version

from pirjax.compiler.ops.schema import opdefs_folder

_LOG = logging.getLogger("pirjax")
_SUFFIX = ".pirjax-code"
MOST_BYTES = 2 * 2**30
"""Past this, the entries that were used least recently are deleted."""


class CacheKey(NamedTuple):
    """Says what a kernel is compiled from, so that another process can recognise its code."""

    text: str
    locations: str = ""
    """A digest of the source lines of its ops. Only error messages depend on those."""

    def extended(self, *details: object) -> CacheKey:
        return self._replace(text=f"{self.text} {details!r}")


class DiskCache:
    """A folder of entries. A damaged entry is a miss, and a failure to write is only logged."""

    def __init__(self, folder: str | os.PathLike[str]) -> None:
        self.folder = Path(folder).expanduser().absolute()

    def read(self, key: str) -> Any | None:
        path = self._path(key)
        try:
            content = path.read_bytes()
        except OSError:
            return None
        if not self._is_private() or content[:4] != _checksum(content[4:]):
            return None
        with suppress(OSError):
            path.touch()
        return pickle.loads(content[4:])

    def write(self, key: str, entry: object) -> None:
        content = pickle.dumps(entry)
        try:
            self.folder.mkdir(0o700, parents=True, exist_ok=True)
            if self._is_private():
                self._replace(self._path(key), _checksum(content) + content)
                self._trim()
        except OSError as error:
            _complain(f"compiled code cannot be kept in {self.folder}: {error.strerror}")

    def _path(self, key: str) -> Path:
        return self.folder / (digest(_environment() + key) + _SUFFIX)

    def _is_private(self) -> bool:
        """Whoever can write an entry can run code in this process."""
        if not hasattr(os, "geteuid"):
            return True
        info = self.folder.stat()
        if info.st_uid in (os.geteuid(), 0) and not info.st_mode & stat.S_IWOTH:
            return True
        _complain(f"{self.folder} is not used for compiled code, since others can write to it")
        return False

    def _replace(self, path: Path, content: bytes) -> None:
        handle, draft = tempfile.mkstemp(_SUFFIX, ".", self.folder)
        try:
            with open(handle, "wb") as stream:
                stream.write(content)
            os.replace(draft, path)
        finally:
            Path(draft).unlink(missing_ok=True)

    def _trim(self) -> None:
        total = 0
        for _, size, path in sorted(self._entries(), reverse=True):
            total += size
            if total > MOST_BYTES:
                Path(path).unlink(missing_ok=True)

    def _entries(self) -> Iterator[tuple[int, int, str]]:
        for entry in os.scandir(self.folder):
            with suppress(FileNotFoundError):  # Another process may be trimming too.
                if entry.name.endswith(_SUFFIX):
                    yield entry.stat().st_mtime_ns, entry.stat().st_size, entry.path


_chosen: list[DiskCache | None] = []


def set_cache_dir(folder: str | os.PathLike[str] | None) -> None:
    """Keep compiled code in this folder from now on or, with None, on no disk.

    Until this is called, the environment variable PIRJAX_CACHE_DIR decides.
    """
    _chosen[:] = [None if folder is None else DiskCache(folder)]


def default_cache() -> DiskCache | None:
    if _chosen:
        return _chosen[0]
    folder = os.environ.get("PIRJAX_CACHE_DIR")
    return DiskCache(folder) if folder else None


def digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()


def _checksum(content: bytes) -> bytes:
    return zlib.crc32(content).to_bytes(4)


@functools.cache
def _complain(message: str) -> None:
    _LOG.warning("pirjax: %s", message)


@functools.cache
def _environment() -> str:
    """All that decides what a program compiles to, but for the program and the options.

    Every source file of the package counts, so that no list of them can go out of date.
    """
    code = hashlib.sha256()
    for path in sorted([*Path(__file__).parents[1].rglob("*.py"), *opdefs_folder().glob("*.yaml")]):
        code.update(path.read_bytes())
    versions = jax.__version__, jaxlib.version.__version__, platform.python_version()
    return repr((code.hexdigest(), versions, _processor(), os.environ.get("XLA_FLAGS")))


def _processor() -> str:
    """XLA uses every instruction that this CPU has, and a home folder may be on many machines."""
    with suppress(OSError), open("/proc/cpuinfo", encoding="ascii", errors="replace") as lines:
        for line in lines:
            if line.startswith(("flags", "Features")):
                return f"{line} {len(os.sched_getaffinity(0))}"
    return f"{platform.node()} {platform.machine()} {os.cpu_count()}"
