"""Atomic writes: a failure, or a killed process, leaves the old files as they were."""

from __future__ import annotations

import os
import platform
import shutil
import stat
import tempfile
import time
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, NamedTuple, TypeAlias

from pirjax.errors import PirjaxError, WriteError

Writer: TypeAlias = Callable[[BinaryIO], object]

_PREFIX = ".pirjax-"
_FOREIGN_DRAFT_SECONDS = 24 * 3600
"""Locks may not reach across hosts, so another host's draft must also be this old to be removed."""
_next_sweep: dict[Path, float] = {}


class _Replacement(NamedTuple):
    target: Path
    draft: Path | None
    """None if the target is to be removed."""
    backup: Path


def write_together(writers: Mapping[Path, Writer | None]) -> None:
    """Write files, and remove those whose writer is None. Either all change, or none does.

    As with `open`, a link is followed, a pipe or a device is written to, and a read-only file is
    refused.
    """
    try:
        with ExitStack() as stack:
            replacements, streams = [], []
            for path, write in writers.items():
                if path.is_dir():
                    raise WriteError(f"{path}: this is a folder")
                target = Path(os.path.realpath(path)) if write else path
                if path.exists() and not target.is_file():
                    streams += [(path, write)] if write else []
                elif write or path.exists():
                    replacements.append(stack.enter_context(_drafted(target, write)))
            for path, write in streams:
                with path.open("wb") as stream:
                    write(stream)
            _replace_all(replacements)
    except OSError as error:
        if isinstance(error, PirjaxError):
            raise
        names = " and ".join(map(str, writers))
        raise WriteError(f"cannot write {names}: {error.strerror or error}") from error


@contextmanager
def _drafted(target: Path, write: Writer | None) -> Iterator[_Replacement]:
    """The new content, on disk beside the target and with its owner and permissions."""
    target.parent.mkdir(parents=True, exist_ok=True)
    exists = os.path.lexists(target)
    if exists:
        os.close(os.open(target, os.O_WRONLY))  # Renaming over it would not ask for permission.
    with _scratch_folder(target.parent) as scratch:
        draft = scratch / "new"
        with draft.open("wb") as stream:
            if write:
                write(stream)
            stream.flush()
            os.fsync(stream.fileno())
        if exists:
            status = target.stat()
            with suppress(OSError, AttributeError):  # It takes a privilege, and Windows has none.
                os.chown(draft, -1, status.st_gid)
                os.chown(draft, status.st_uid, -1)
            draft.chmod(stat.S_IMODE(status.st_mode))
        yield _Replacement(target, draft if write else None, scratch / "old")


def _replace_all(replacements: list[_Replacement]) -> None:
    for target, _, backup in replacements[:-1]:
        if target.exists():
            try:
                os.link(target, backup, follow_symlinks=False)
            except (OSError, NotImplementedError):  # Some file systems have no hard links.
                shutil.copy2(target, backup, follow_symlinks=False)
    with ExitStack() as rollback:
        for each in replacements:
            if each.draft:
                os.replace(each.draft, each.target)
            else:
                each.target.unlink()
            if each is not replacements[-1]:
                rollback.callback(_restore, each)
        rollback.pop_all()


def _restore(replaced: _Replacement) -> None:
    target, _, backup = replaced
    if not os.path.lexists(backup):
        target.unlink()
        return
    try:
        os.replace(backup, target)
    except OSError as error:
        kept = Path(tempfile.mkdtemp(prefix="recovered-", dir=target.parent), target.name)
        shutil.move(backup, kept)
        raise WriteError(
            f"the save failed, and {target} cannot be put back: {error.strerror}",
            hint=f"its old content is in {kept}",
        ) from error


@contextmanager
def _scratch_folder(parent: Path) -> Iterator[Path]:
    """A private folder, which is locked for as long as this process lives to use it."""
    own_prefix = f"{_PREFIX}{zlib.crc32(platform.node().encode()):08x}-"
    _remove_abandoned(parent, own_prefix)
    scratch = Path(tempfile.mkdtemp(prefix=own_prefix, dir=parent))
    try:
        with _locking(scratch):
            yield scratch
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


@contextmanager
def _locking(scratch: Path) -> Iterator[bool]:
    """Gives False if another holds the lock, or if the file system has no locks."""
    import filelock  # It imports asyncio, which takes a while.

    lock = filelock.FileLock(scratch / "lock", timeout=0)
    with suppress(OSError, NotImplementedError):
        lock.acquire()
    try:
        yield lock.is_locked
    finally:
        lock.release()


def _remove_abandoned(parent: Path, own_prefix: str) -> None:
    """Remove the drafts of killed processes. In a crowded folder, that gets 5% of the time."""
    start = time.monotonic()
    if start < _next_sweep.get(parent, start):
        return
    for scratch in list(parent.glob(f"{_PREFIX}*")):
        with suppress(OSError):
            age = time.time() - (scratch / "new").stat().st_mtime  # It is made after the lock.
            is_due = scratch.name.startswith(own_prefix) or age > _FOREIGN_DRAFT_SECONDS
            if is_due and not scratch.is_symlink():
                with _locking(scratch) as is_abandoned:
                    pass
                if is_abandoned:
                    shutil.rmtree(scratch)
    if (spent := time.monotonic() - start) > 0.005:
        _next_sweep[parent] = start + 20 * spent
