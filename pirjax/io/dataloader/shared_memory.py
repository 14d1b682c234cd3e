"""Shared memory for batches. It is passed as anonymous files, so none can be left behind."""

from __future__ import annotations

import ctypes
import mmap
import os
import weakref
from typing import Any

IS_AVAILABLE = hasattr(os, "memfd_create")

# Python's own mmap keeps a file descriptor, and a list of batches would use them all up.
_LIBC = ctypes.CDLL(None, use_errno=True)
_LIBC.mmap.restype = ctypes.c_void_p
_LIBC.mmap.argtypes = [ctypes.c_void_p, ctypes.c_size_t, *[ctypes.c_int] * 3, ctypes.c_long]
_LIBC.munmap.argtypes = [ctypes.c_void_p, ctypes.c_size_t]
_MAP_FAILED = ctypes.c_void_p(-1).value


def share(content: memoryview) -> int:
    """The descriptor of a new file that holds these bytes."""
    descriptor = os.memfd_create("pirjax-batch")
    try:
        while content:
            content = content[os.write(descriptor, content) :]
    except BaseException:
        os.close(descriptor)
        raise
    return descriptor


def attach(descriptor: int) -> Any:
    """A writable buffer with the file's bytes, which outlives the descriptor."""
    size, access = os.fstat(descriptor).st_size, mmap.PROT_READ | mmap.PROT_WRITE
    address = _LIBC.mmap(None, size, access, mmap.MAP_PRIVATE, descriptor, 0)
    if address == _MAP_FAILED:
        raise MemoryError(f"a batch cannot be mapped: {os.strerror(ctypes.get_errno())}")
    buffer = (ctypes.c_char * size).from_address(address)
    weakref.finalize(buffer, _LIBC.munmap, address, size).atexit = False
    return buffer
