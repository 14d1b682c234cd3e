"""From a JAX function to machine code, by way of the caches."""

from __future__ import annotations

import logging
import math
import os
import pickle
from collections.abc import Callable, Hashable, Sequence
from typing import Any, NamedTuple, TypeVar

import jax
from jax.experimental import serialize_executable

from pirjax.compiler.ops.context import Failure, Options
from pirjax.compiler.symbolic import Meta
from pirjax.runtime.cache import BoundedCache
from pirjax.runtime.disk_cache import DiskCache, default_cache
from pirjax.runtime.progress import Progress

T = TypeVar("T")
_LOG = logging.getLogger("pirjax")

_TUNED: dict[str, dict[str, Any]] = {
    "cpu": {
        # YNNPACK's reductions beat XLA's own, but its convolutions and products lose to Eigen's.
        "xla_cpu_experimental_ynn_fusion_type": "LIBRARY_FUSION_TYPE_REDUCE",
        "xla_cpu_prefer_vector_width": 512,
    }
}
_QUICK: dict[str, dict[str, Any]] = {
    "cpu": {
        "xla_backend_optimization_level": 0,
        "xla_llvm_disable_expensive_passes": True,
        "xla_cpu_use_fusion_emitters": False,
        "xla_cpu_parallel_codegen_split_count": 1,
    }
}
_SMALL = 1024
"""On so many elements, code that is not optimised takes about as long as the call itself."""
_REFUSED: set[str] = set()
_JAX_SETTINGS = "jax_default_matmul_precision", "jax_threefry_partitionable"


class Source(NamedTuple):
    """What a computation is made from, so that another process can recognise it."""

    text: str
    places: str = ""
    """Stands for the lines that its ops came from. Only error messages depend on those."""

    def detailed(self, *details: object) -> Source:
        return self._replace(text=f"{self.text} {details!r}")


class Notes(NamedTuple):
    """What tracing a computation found out, and its callers need."""

    results: Sequence[Meta | None]
    exact_metas: dict[int, Callable[[Sequence[int]], Any]]
    """For each padded result, the way from its counts to its meta."""
    failures: Sequence[Failure]


class Compiler:
    """Makes and keeps the compiled code of one program, or of eager ops.

    Without `devices` it compiles nothing: its kernels become part of the caller's JAX code.
    """

    def __init__(
        self,
        options: Options,
        devices: Sequence[Any] = (),
        capacity: int = 64,
        disk: Callable[[], DiskCache | None] = default_cache,
        progress: Progress | None = None,
    ) -> None:
        self.options, self.devices, self.capacity = options, devices, capacity
        self.progress = progress or Progress()
        self._disk = disk
        self.get: Callable[[Hashable, Callable[[], T]], T] = BoundedCache[Any](capacity).get
        """The kernel that is kept under a key, or else a new one."""

    def compile(
        self,
        lower: Callable[[], tuple[Any, Notes]],
        source: Callable[[], Source | None],
        title: str,
        may_be_quick: bool = False,
    ) -> tuple[Any, Notes]:
        """The compiled code, and the notes from `lower` or from the disk."""
        disk = self._disk() if len(self.devices) == 1 else None
        known = disk and source()
        if disk and known:
            (device,), settings = self.devices, [getattr(jax.config, s) for s in _JAX_SETTINGS]
            machine = device.id, device.device_kind, device.client.platform_version
            known = known.detailed(self.options, may_be_quick, machine, settings)
            if found := self._load(disk, known):
                return found
        with self.progress.compiling(title):
            lowered, notes = lower()
            is_quick = may_be_quick and _largest_array(lowered) <= _SMALL
            flags = _xla_flags(self.options.platform, is_quick)
            salt = _past_jaxs_cache(self.options.platform) if known else {}
            compiled = _compile(lowered, flags | salt)
        if disk and known and _REFUSED.isdisjoint(salt):
            _store(disk, known, compiled, notes)
        return compiled, notes

    def _load(self, disk: DiskCache, source: Source) -> tuple[Any, Notes] | None:
        try:
            entry = disk.read(source.text)
            if entry is None or (entry[1].failures and entry[2] != source.places):
                return None
            content, arguments, results = entry[0]
            compiled = serialize_executable.deserialize_and_load(
                content, arguments, results, self.devices[0].client, self.devices
            )
        except (jax.errors.JaxRuntimeError, pickle.UnpicklingError) as error:
            _LOG.info("pirjax: compiling again, since the kept code does not load: %s", error)
            return None
        return compiled, entry[1]


def _store(disk: DiskCache, source: Source, compiled: Any, notes: Notes) -> None:
    try:
        disk.write(source.text, (serialize_executable.serialize(compiled), notes, source.places))
    except (jax.errors.JaxRuntimeError, ValueError, NotImplementedError) as error:
        _LOG.info("pirjax: this compiled code cannot be kept: %s", error)


def _largest_array(lowered: Any) -> int:
    arrays = jax.tree.leaves([lowered.args_info, lowered.out_info])
    return max((math.prod(array.shape) for array in arrays), default=0)


def _xla_flags(platform: str, is_quick: bool) -> dict[str, Any]:
    """Those that the user sets in XLA_FLAGS stay as set."""
    flags = _TUNED.get(platform, {}) | (_QUICK.get(platform, {}) if is_quick else {})
    own = os.environ.get("XLA_FLAGS", "")
    return {name: value for name, value in flags.items() if name not in own}


def _past_jaxs_cache(platform: str) -> dict[str, Any]:
    """CPU code that JAX has read from its own cache loses its functions when it is written again.

    A flag that does nothing on a CPU, with a new value each time, makes that cache miss.
    """
    is_on = platform == "cpu" and jax.config.jax_compilation_cache_dir  # type: ignore[attr-defined]
    return {"xla_gpu_algorithm_denylist_path": os.urandom(8).hex()} if is_on else {}


def _compile(lowered: Any, flags: dict[str, Any]) -> Any:
    """Flags come and go between XLA's versions, and none changes what is computed."""
    while True:
        known = {name: value for name, value in flags.items() if name not in _REFUSED}
        try:
            return lowered.compile(known)
        except jax.errors.JaxRuntimeError as error:
            if not (refused := {name for name in known if name in str(error)}):
                raise
            _REFUSED.update(refused)
