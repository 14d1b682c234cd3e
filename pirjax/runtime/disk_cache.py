"""Compiled code, and the programs that it comes from, in a form that outlives the process.

JAX's own cache is a global setting, and is asked only after a function has been traced and lowered,
which takes a third of the time. This one is asked first.

Processes share a folder without locks: an entry is written under another name and then renamed.
"""

from __future__ import annotations

import functools
import hashlib
import logging
import os
import pickle
import stat
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal, NamedTuple

from pirjax.runtime.fingerprint import fingerprint

_LOG = logging.getLogger("pirjax")
_SUFFIX = ".pirjax-code"
_OFF = "off"
"""The value of PIRJAX_CACHE_DIR that turns the cache off."""
MOST_BYTES = 2 * 2**30
"""Near this, the entries that were used least recently are deleted."""
_MOST_ENTRIES = 2**15
"""A small entry counts as this share of the limit, since file systems limit files too."""
_HEADROOM = 1 / 8
"""The share of the limit that trimming leaves free."""
_TRIMS_PER_HEADROOM = 8
"""How often, on average, the folder is trimmed in the time that it takes to write so much."""


class CacheKey(NamedTuple):
    """Says what a kernel is compiled from, so that another process can recognise its code."""

    text: str
    locations: str = ""
    """A digest of the source lines of its ops. Only error messages depend on those."""

    def extended(self, *details: object) -> CacheKey:
        return self._replace(text=f"{self.text} {details!r}")


class DiskCache:
    """A folder of entries. A damaged entry is a miss, and a failure to write is only logged.

    A folder that the user has not asked for `is_quiet`: its failures are not warnings.
    """

    def __init__(self, folder: str | os.PathLike[str], *, is_quiet: bool = False) -> None:
        self.folder = Path(os.path.expanduser(folder)).absolute()
        self._log_level = logging.INFO if is_quiet else logging.WARNING

    def read(self, key: str) -> Any | None:
        path = self._path(key)
        try:
            if not self._is_private():
                return None
            with open(path, "rb") as stream:
                if not _is_protected(os.fstat(stream.fileno())):
                    return None
                checksum, content = stream.read(4), stream.read()
        except OSError:
            return None
        if checksum != _checksum(path, content):
            return None
        with suppress(OSError):
            os.utime(path)
        return pickle.loads(content)

    def write(self, key: str, entry: object) -> None:
        path, content = self._path(key), pickle.dumps(entry)
        try:
            _make_folder(self.folder)
            if self._is_private() and len(content) < MOST_BYTES * (1 - _HEADROOM):
                if _is_time_to_trim(path, len(content)):
                    self._trim(len(content))
                self._replace(path, _checksum(path, content) + content)
        except OSError as error:
            self._complain(f"compiled code cannot be kept in {self.folder}: {error.strerror}")

    def _path(self, key: str) -> Path:
        return self.folder / (digest(fingerprint() + key) + _SUFFIX)

    def _is_private(self) -> bool:
        """Whoever can write an entry can run code in this process."""
        if _is_protected(self.folder.stat()):
            return True
        self._complain(
            f"{self.folder} is not used for compiled code, since others can write to it; "
            "it must be your own, and `chmod go-w` closes it to them"
        )
        return False

    def _complain(self, message: str) -> None:
        _log_once(self._log_level, message)

    def _replace(self, path: Path, content: bytes) -> None:
        """A draft has an entry's suffix, so one that a killed process leaves is trimmed in time."""
        handle, draft = tempfile.mkstemp(_SUFFIX, ".", self.folder)
        try:
            with open(handle, "wb") as stream:
                stream.write(content)
            os.replace(draft, path)
        finally:
            Path(draft).unlink(missing_ok=True)

    def _trim(self, new_bytes: int) -> None:
        total = _charge(new_bytes)
        for _, size, path in sorted(self._entries(), reverse=True):
            total += _charge(size)
            if total > MOST_BYTES * (1 - _HEADROOM):
                Path(path).unlink(missing_ok=True)

    def _entries(self) -> Iterator[tuple[int, int, str]]:
        for entry in os.scandir(self.folder):
            with suppress(FileNotFoundError):  # Another process may be trimming too.
                if entry.name.endswith(_SUFFIX):
                    yield entry.stat().st_mtime_ns, entry.stat().st_size, entry.path


_chosen: list[DiskCache | None] = []


def set_cache_dir(folder: str | os.PathLike[str] | None) -> None:
    """Keep compiled code in this folder from now on or, with None, on no disk.

    Until this is called, the environment variable PIRJAX_CACHE_DIR names the folder, or is `off`.
    Without it, the folder is `pirjax` in XDG_CACHE_HOME, or else in `~/.cache`.
    """
    _chosen[:] = [None if folder is None else DiskCache(folder)]


def default_cache() -> DiskCache | None:
    if _chosen:
        return _chosen[0]
    if folder := os.environ.get("PIRJAX_CACHE_DIR"):
        return None if folder == _OFF else DiskCache(folder)
    caches = _user_caches()
    return DiskCache(caches / "pirjax", is_quiet=True) if caches else None


def cache_in(folder: str | os.PathLike[str] | Literal[False] | None) -> DiskCache | None:
    """The cache in that folder. With None it is the default one, and with False there is none."""
    return default_cache() if folder is None else DiskCache(folder) if folder else None


def digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()


def _user_caches() -> Path | None:
    """None without a home, or with another user's, as under `sudo -E`."""
    caches = Path(os.environ.get("XDG_CACHE_HOME", ""))
    try:
        if caches.is_absolute():
            nearest = next(folder for folder in (caches, *caches.parents) if folder.exists())
        else:
            nearest = Path.home()
            caches = nearest / ".cache"
        return caches if caches.is_absolute() and _has_trusted_owner(nearest.stat()) else None
    except (OSError, RuntimeError):
        return None


def _make_folder(folder: Path) -> None:
    """`Path.mkdir` would leave the parents that it makes open to whomever the umask admits."""
    if folder.parent != folder and not folder.parent.exists():
        _make_folder(folder.parent)
    folder.mkdir(0o700, exist_ok=True)


def _has_trusted_owner(info: os.stat_result) -> bool:
    return not hasattr(os, "geteuid") or info.st_uid in (os.geteuid(), 0)


def _is_protected(info: os.stat_result) -> bool:
    """Whether only this user and root can write to a file. Windows has no such mode bits."""
    is_open = os.name == "posix" and info.st_mode & (stat.S_IWGRP | stat.S_IWOTH)
    return _has_trusted_owner(info) and not is_open


def _is_time_to_trim(path: Path, size: int) -> bool:
    """Trimming scans the folder, so a write does it only with a chance that follows its size.

    The entry's name, a hash, is the random number. So processes need no shared count of bytes.
    """
    draw = int(path.name[:8], 16) / 16**8
    return draw < _charge(size) / (MOST_BYTES * _HEADROOM / _TRIMS_PER_HEADROOM)


def _charge(size: int) -> int:
    return max(size, MOST_BYTES // _MOST_ENTRIES)


def _checksum(path: Path, content: bytes) -> bytes:
    """It covers the name too, so an entry is valid only for its own key."""
    return zlib.crc32(content, zlib.crc32(path.name.encode())).to_bytes(4)


@functools.cache
def _log_once(level: int, message: str) -> None:
    _LOG.log(level, "pirjax: %s", message)
