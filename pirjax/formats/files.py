"""Opening files so that errors name them, and replacing them so that a failure loses nothing."""

from __future__ import annotations

import os
import shutil
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, TypeAlias

from pirjax.errors import DTypeError, FormatError, MissingFileError, PirjaxError, WriteError

PathLike: TypeAlias = str | os.PathLike[str]
Writer: TypeAlias = Callable[[BinaryIO], object]


def as_path(path: PathLike) -> Path:
    if not isinstance(path, (str, os.PathLike)):
        raise DTypeError(f"a path must be a str or a Path, not {type(path).__name__}")
    return Path(path).expanduser()


@contextmanager
def opened(path: Path) -> Iterator[BinaryIO]:
    """Whatever goes wrong while the file is being read is reported under its name."""
    try:
        if path.exists() and not path.is_file():
            raise FormatError("this is not a regular file")
        with path.open("rb") as stream:
            yield stream
    except PirjaxError as error:
        if not error.message.startswith(str(path.with_suffix(""))):
            error.message = f"{path}: {error.message}"
        raise
    except OSError as error:
        cls = MissingFileError if isinstance(error, FileNotFoundError) else FormatError
        raise cls(f"{path}: {error.strerror}") from None


def write_together(writers: Mapping[Path, Writer]) -> None:
    """Write files of one folder. Either all of them change, or none does."""
    folder = next(iter(writers)).parent
    try:
        for path in filter(Path.is_dir, writers):
            raise WriteError(f"{path}: this is a folder")
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".pirjax-", dir=folder) as scratch:
            new, old = Path(scratch, "new"), Path(scratch, "old")
            new.mkdir()
            old.mkdir()
            for path, write in writers.items():
                with (new / path.name).open("wb") as stream:
                    write(stream)
                    stream.flush()
                    os.fsync(stream.fileno())
            _move_into_place(list(writers), new, old)
    except OSError as error:
        if isinstance(error, PirjaxError):
            raise
        names = " and ".join(map(str, writers))
        raise WriteError(f"cannot write {names}: {error.strerror or error}") from error


def _move_into_place(paths: list[Path], new: Path, old: Path) -> None:
    for path in filter(Path.exists, paths):
        shutil.copymode(path, new / path.name)
    for path in filter(Path.exists, paths[:-1]):
        try:
            os.link(path, old / path.name)
        except OSError:  # Some file systems have no hard links.
            shutil.copy2(path, old / path.name)
    moved = []
    try:
        for path in paths:
            os.replace(new / path.name, path)
            moved.append(path)
    except BaseException:
        for path in moved:
            if (old / path.name).exists():
                os.rename(old / path.name, path)
            elif path != paths[-1]:
                path.unlink()
        raise
