"""Keeping XLA's scratch memory mapped from one call to the next, on a CPU.

XLA allocates it for each call, on one of its threads. glibc then often hands the pages back to the
system, and faulting them in again can take as long as the computation.
"""

from __future__ import annotations

import ctypes
import functools
import os
import platform
from typing import Any

from pirjax.compiler.ops.infer import Metas, tensors_in

_M_TRIM_THRESHOLD, _M_TOP_PAD, _M_MMAP_THRESHOLD = -1, -2, -3
_HEAP = 64 * 2**20
"""The size of a thread's heap. With so much padding asked for, glibc never unmaps one."""
_WORTHWHILE = 2**22


def keep_scratch_of(compiled: Any) -> None:
    """The setting holds for the whole process, so only code with much scratch memory makes it."""
    usage = compiled.memory_analysis()
    if usage and usage.temp_size_in_bytes >= _WORTHWHILE:
        _tune()


def keep_results_of(operands: Metas) -> None:
    """Eager ops on large tensors allocate and free as much, in their results."""
    sizes: Any = (x.size * x.dtype.numpy.itemsize for x in tensors_in(*operands))
    if sum(sizes) >= _WORTHWHILE:
        _tune()


@functools.cache
def _tune() -> None:
    is_set = any(name.startswith("MALLOC_") and name.endswith("_") for name in os.environ)
    if platform.libc_ver()[0] != "glibc" or is_set or "malloc" in os.getenv("GLIBC_TUNABLES", ""):
        return
    mallopt = ctypes.CDLL(None).mallopt
    mallopt(_M_MMAP_THRESHOLD, _HEAP)
    mallopt(_M_TOP_PAD, _HEAP)
    mallopt(_M_TRIM_THRESHOLD, 2 * _HEAP)
