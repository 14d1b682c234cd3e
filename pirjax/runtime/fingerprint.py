"""All that decides what a program compiles to, but for the program and its own options."""

from __future__ import annotations

import functools
import hashlib
import itertools
import os
import platform
import re
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import jax
import jaxlib.version
import ml_dtypes
import numpy as np

from pirjax.compiler.ops.schema import opdefs_folder

_IMPORTED_AT = time.time_ns()
_VARIABLES = "XLA_FLAGS", "LIBTPU_INIT_ARGS", "NPROC", "PJRT_NPROC"
_PROCESSOR_FIELDS = "vendor_id", "cpu family", "model", "flags", "CPU", "Features"
_IRRELEVANT = re.compile("cache|_log_|_logging|traceback|dump|device|platform|address|color")
_SETTINGS = sorted(name for name in jax.config.values if not _IRRELEVANT.search(name))
"""A setting of JAX counts unless it is known to leave the code alone, so a new one counts too."""


def fingerprint() -> str:
    settings = jax.config.values
    return f"{_installation()} {[settings[name] for name in _SETTINGS]}"


@functools.cache
def _installation() -> str:
    versions = [module.__version__ for module in (jax, jaxlib.version, np, ml_dtypes)]
    variables = list(map(os.environ.get, _VARIABLES))
    return repr((_source_digest(), versions, platform.python_version(), _processor(), variables))


def _source_digest() -> str:
    """Every source file of the package counts, so that no list of them can go out of date.

    After an edit or an upgrade under a running process, the files are not the code that runs. That
    process shares no entry with any other.
    """
    code = hashlib.sha256()
    for path in _source_files():
        try:
            with open(path, "rb", buffering=0) as stream:
                code.update(stream.read())
                is_stale = _is_edited(os.fstat(stream.fileno()))
        except OSError:
            continue  # An editor's lock file, for one, is a dangling link.
        if is_stale:
            return os.urandom(32).hex()
    return code.hexdigest()


def is_source_unchanged() -> bool:
    """Whether no file has been edited since the import. `fingerprint` checks that only once."""
    return not any(_is_edited(os.stat(path)) for path in _source_files() if os.path.exists(path))


def _is_edited(info: os.stat_result) -> bool:
    return _IMPORTED_AT < info.st_ctime_ns <= time.time_ns()


def _source_files() -> Iterator[str]:
    for root, suffix in (Path(__file__).parents[1], ".py"), (opdefs_folder(), ".yaml"):
        for folder, subfolders, names in os.walk(root):
            subfolders[:] = sorted(set(subfolders) - {"__pycache__"})
            yield from (f"{folder}/{name}" for name in sorted(names) if name.endswith(suffix))


def _processor() -> str:
    """XLA uses every instruction that this CPU has, and a home folder may be on many machines."""
    with suppress(OSError), open("/proc/cpuinfo", encoding="ascii", errors="replace") as lines:
        first = itertools.takewhile(str.strip, lines)
        fields = [line for line in first if line.startswith(_PROCESSOR_FIELDS)]
        if any(line.startswith(("flags", "Features")) for line in fields):
            return f"{fields} {len(os.sched_getaffinity(0))}"
    return f"{platform.node()} {platform.machine()} {os.cpu_count()}"
