"""Messages between a worker and its parent."""

from __future__ import annotations

import array
import enum
import os
import pickle
import socket
import struct
import weakref
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple, TypeVar

from pirjax.io.dataloader import pickling, shared_memory
from pirjax.io.dataloader.errors import WorkerError

T = TypeVar("T")

CHECK_SECONDS = 0.25
"""How long either side waits before it checks that the other is still alive."""
_HEADER = struct.Struct("=BQ")
_LEAST_SHARED_BYTES = 2**18
_MOST_FILES = 32


class Kind(enum.IntEnum):
    TASK = enum.auto()
    """The worker replies to each, in order, with one of the next three."""
    BATCH = enum.auto()
    END = enum.auto()
    ERROR = enum.auto()
    REQUEST = enum.auto()
    """The parent replies with an answer or an error."""
    ANSWER = enum.auto()


class Outgoing(NamedTuple):
    kind: Kind
    data: bytes
    files: list[int]


class Incoming(NamedTuple):
    kind: Kind
    data: bytearray
    buffers: list[Any]

    def value(self) -> Any:
        return pickle.loads(self.data, buffers=self.buffers)


def pack(kind: Kind, value: Any = None, *, shares: bool = False) -> Outgoing:
    """Copy `value` as it is now. With `shares`, each large array goes into shared memory."""
    files: list[int] = []

    def is_in_band(buffer: pickle.PickleBuffer) -> bool:
        content = buffer.raw()
        if content.nbytes < _LEAST_SHARED_BYTES or len(files) == _MOST_FILES:
            return True
        try:
            files.append(shared_memory.share(content))
        except OSError:  # There is a limit on open files, or on their size.
            return True
        return False

    try:
        data = pickling.dumps(value, is_in_band if shares and shared_memory.IS_AVAILABLE else None)
    except BaseException:
        _close_all(files)
        raise
    return Outgoing(kind, data, files)


class Channel:
    """One end of a socket. While a call is stalled it keeps calling `check`, which may raise."""

    def __init__(self, end: socket.socket) -> None:
        self._socket = end
        # Python's own timeouts would take the GIL again for each piece of a long message.
        end.setblocking(True)
        timeout = struct.pack("ll", 0, int(CHECK_SECONDS * 1e6))
        end.setsockopt(socket.SOL_SOCKET, socket.SO_RCVTIMEO, timeout)
        end.setsockopt(socket.SOL_SOCKET, socket.SO_SNDTIMEO, timeout)
        _CHANNELS.add(self)

    def fileno(self) -> int:
        return self._socket.fileno()

    def send(self, message: Outgoing, check: Callable[[], None]) -> None:
        """This closes the message's files. It raises ConnectionError if the other end is closed."""
        parts = memoryview(_HEADER.pack(message.kind, len(message.data))), memoryview(message.data)
        rights = [(socket.SOL_SOCKET, socket.SCM_RIGHTS, array.array("i", message.files))]
        try:
            while any(parts):
                sent = _retry(check, self._socket.sendmsg, parts, rights, socket.MSG_NOSIGNAL)
                parts, rights = (parts[0][sent:], parts[1][max(0, sent - len(parts[0])) :]), []
        finally:
            _close_all(message.files)

    def receive(self, check: Callable[[], None]) -> Incoming:
        """This raises ConnectionError if the other end is closed."""
        start, files, flags, _ = _retry(
            check, socket.recv_fds, self._socket, _HEADER.size, _MOST_FILES
        )
        try:
            if flags & socket.MSG_CTRUNC:
                raise WorkerError(
                    "a batch cannot be received, since this process has too many open files",
                    hint="close some, or pass use_shared_memory=False",
                )
            kind, size = _HEADER.unpack(start + self._read(_HEADER.size - len(start), check))
            buffers = list(map(shared_memory.attach, files))
        finally:
            _close_all(files)
        return Incoming(Kind(kind), self._read(size, check), buffers)

    def _read(self, size: int, check: Callable[[], None]) -> bytearray:
        rest = memoryview(data := bytearray(size))
        while rest:
            if not (count := _retry(check, self._socket.recv_into, rest, 0, socket.MSG_WAITALL)):
                raise ConnectionResetError("the other process has closed the channel")
            rest = rest[count:]
        return data

    def hang_up(self) -> None:
        """Close the connection. The other end notices, even if a fork has copied this one."""
        with suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)
        self.close()

    def close(self) -> None:
        self._socket.close()

    def close_others(self) -> None:
        """Close the channels that a fork has copied, which would keep unread batches in memory."""
        for channel in set(_CHANNELS) - {self}:
            channel.close()


_CHANNELS: weakref.WeakSet[Channel] = weakref.WeakSet()


def _retry(check: Callable[[], None], call: Callable[..., T], *args: Any) -> T:
    while True:
        with suppress(BlockingIOError):
            return call(*args)
        check()


def _close_all(files: list[int]) -> None:
    for descriptor in files:
        os.close(descriptor)
