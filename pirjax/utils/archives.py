"""Unpacking tar and zip files, without ever writing outside the target folder."""

from __future__ import annotations

import logging
import os
import shutil
import stat
import tarfile
import uuid
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path, PureWindowsPath
from typing import Any, NamedTuple

from pirjax.errors import DTypeError, FormatError

_logger = logging.getLogger(__name__)


class _Member(NamedTuple):
    name: str
    mode: int
    open: Callable[[], Any] | None
    """None for a folder."""


def is_archive(path: str | os.PathLike[str]) -> bool:
    return _is_tar(path) or zipfile.is_zipfile(path)


def unpack(archive: str | os.PathLike[str]) -> str:
    """Unpack beside the archive, and return the path of its one top file or folder.

    If it has several, they go into a folder with the archive's name less its last suffix. Links and
    devices are left out. Each file appears whole, so other processes may be reading meanwhile.
    """
    try:
        with _members(archive) as members:
            tops = {member.name.split("/")[0] for member in members}
            if len(tops) == 1:
                folder = os.path.dirname(archive)
                result = os.path.join(folder, *tops)
            else:
                folder = result = os.path.splitext(archive)[0]
            targets = [_target(Path(folder).resolve(), member.name, archive) for member in members]
            for member, target in zip(members, targets):
                _write(member, target)
    except (tarfile.TarError, zipfile.BadZipFile, EOFError) as error:
        raise FormatError(f"{archive} is damaged: {error}", hint="delete it") from error
    return result


def _is_tar(path: str | os.PathLike[str]) -> bool:
    """Any file that begins with zeros would pass for an empty one."""
    if not tarfile.is_tarfile(path):
        return False
    with tarfile.open(path) as tar:
        return tar.next() is not None


@contextmanager
def _members(archive: str | os.PathLike[str]) -> Iterator[list[_Member]]:
    if _is_tar(archive):
        with tarfile.open(archive) as tar:
            yield list(_tar_members(tar))
    elif zipfile.is_zipfile(archive):
        with zipfile.ZipFile(archive) as zipped:
            yield [
                _Member(info.filename, 0, None if info.is_dir() else partial(zipped.open, info))
                for info in zipped.infolist()
            ]
    else:
        raise DTypeError(f"{archive} is neither a tar file nor a zip file")


def _tar_members(tar: tarfile.TarFile) -> Iterator[_Member]:
    for info in tar:
        if info.isdir():
            yield _Member(info.name, info.mode, None)
        elif info.isfile():
            yield _Member(info.name, info.mode, partial(tar.extractfile, info))
        else:
            _logger.warning("%s: left out %s, which is a link or a device", tar.name, info.name)


def _target(folder: Path, name: str, archive: object) -> Path:
    """Windows' rules find roots and parents under either kind of slash."""
    given, target = PureWindowsPath(name), (folder / name).resolve()
    if given.root or ".." in given.parts or not target.is_relative_to(folder):
        raise FormatError(f"{archive} has the member {name!r}, which leads out of {folder}")
    return target


def _write(member: _Member, target: Path) -> None:
    if member.open is None:
        target.mkdir(parents=True, exist_ok=True)
        return
    if target.is_dir():
        raise FormatError(f"the archive's file {member.name!r} would replace the folder {target}")
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".{uuid.uuid4().hex}.part")
    try:
        with member.open() as source, draft.open("xb") as stream:
            shutil.copyfileobj(source, stream)
        if member.mode & stat.S_IXUSR:
            draft.chmod(draft.stat().st_mode | stat.S_IXUSR)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
