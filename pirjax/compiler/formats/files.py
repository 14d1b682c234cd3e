"""Helpers for reading untrusted files: errors that say where, and a reader with bounded memory."""

from __future__ import annotations

import io
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, TypeAlias

from pirjax.errors import DTypeError, FormatError, MissingFileError, PirjaxError

PathLike: TypeAlias = str | os.PathLike[str]
_CHUNK_BYTES = 2**22
_LINE_BYTES = 1024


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


@contextmanager
def in_memory(content: bytes, name: str) -> Iterator[BinaryIO]:
    """Like `opened`, for a file's content that the caller already holds."""
    try:
        yield io.BytesIO(content)
    except PirjaxError as error:
        if not error.message.startswith(name):
            error.message = f"{name}: {error.message}"
        raise


class BoundedReader:
    """Reads a stream that need not be seekable, and consumes only the bytes that are asked for.

    It reads in chunks, so a huge size in a corrupt header allocates no more than the stream holds.
    """

    def __init__(self, stream: BinaryIO) -> None:
        self._stream, self._peeked = stream, b""
        self.position = 0

    def read(self, count: int) -> bytes:
        """That many bytes, or fewer at the stream's end."""
        chunks = [self._peeked[:count]] if self._peeked else []
        missing, self._peeked = count - len(self._peeked), self._peeked[count:]
        while missing > 0 and (chunk := self._stream.read(min(missing, _CHUNK_BYTES))):
            chunks.append(chunk)
            missing -= len(chunk)
        content = b"".join(chunks)
        self.position += len(content)
        return content

    def peek(self, count: int) -> bytes:
        head = self.read(count)
        self._peeked, self.position = head + self._peeked, self.position - len(head)
        return head

    def readline(self) -> bytes:
        """A short line. A long one comes without its end."""
        line = b""
        while len(line) < _LINE_BYTES and not line.endswith(b"\n") and (byte := self.read(1)):
            line += byte
        return line


@contextmanager
def reading(what: str) -> Iterator[None]:
    """Turn the built-in errors that a malformed file causes into a FormatError about `what`."""
    try:
        yield
    except PirjaxError as error:
        error.within(f"in {what}")
        raise
    except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError) as error:
        cause = f"{error} is missing or unknown" if isinstance(error, KeyError) else str(error)
        raise FormatError(f"the file is malformed: {cause}").within(f"in {what}") from error
