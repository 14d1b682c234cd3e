"""Giving a worker its own position in each file that its parent is reading.

After a fork they share one, so a `seek` and a `read` in one process would spoil those in another.
"""

from __future__ import annotations

import fcntl
import os
import stat
from contextlib import suppress

_FOLDER = "/proc/self/fd"


def read_positions() -> dict[int, int]:
    """By descriptor. Files that can be written are left out: writers must share their position."""
    positions = {}
    for descriptor in map(int, os.listdir(_FOLDER) if os.path.isdir(_FOLDER) else ()):
        with suppress(OSError):  # It has been closed since, as the listing's own has.
            is_read_only = fcntl.fcntl(descriptor, fcntl.F_GETFL) & os.O_ACCMODE == os.O_RDONLY
            if is_read_only and stat.S_ISREG(os.fstat(descriptor).st_mode):
                positions[descriptor] = os.lseek(descriptor, 0, os.SEEK_CUR)
    return positions


def reopen(positions: dict[int, int]) -> None:
    """Of the files that are still being read, open each again under the same descriptor."""
    for descriptor in positions.keys() & read_positions().keys():
        with suppress(OSError), open(f"{_FOLDER}/{descriptor}", "rb", buffering=0) as file:
            file.seek(positions[descriptor])
            os.dup2(file.fileno(), descriptor, os.get_inheritable(descriptor))
