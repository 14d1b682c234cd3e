"""Compiling kernels for one set of options and devices, and keeping them in memory and on disk."""

from __future__ import annotations

import logging
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from pirjax.compiler.ops import Options
from pirjax.runtime import xla
from pirjax.runtime.cache import BoundedCache
from pirjax.runtime.devices import compute_capability
from pirjax.runtime.disk_cache import CacheKey, DiskCache, default_cache
from pirjax.runtime.placement import Placement
from pirjax.runtime.progress import Progress

T = TypeVar("T")
_LOG = logging.getLogger("pirjax")
_MOST_KERNELS_OF_A_CALL = 1024


class Compiler:
    """Compiles and keeps the kernels of one program, or those of all eager ops on one device.

    Without a `placement` it compiles nothing: its kernels become part of the caller's JAX code.
    """

    def __init__(
        self,
        options: Options,
        placement: Placement | None = None,
        capacity: int = 64,
        disk: Callable[[], DiskCache | None] = default_cache,
        progress: Progress | None = None,
    ) -> None:
        self.placement, self.capacity = placement, capacity
        self.devices = placement.devices if placement else []
        mesh = placement.mesh if placement else None
        self.options = _for_card(options, self.devices)._replace(mesh=mesh)
        self.progress = progress or Progress()
        self.subject = "an op"
        """What its kernels belong to, as errors name it."""
        self._disk = disk
        self._kernels = BoundedCache[Any](capacity)
        self.kernel: Callable[[Hashable, Callable[[], T]], T] = self._kernels.get
        """Gives the kernel that is kept under a key, or else makes it and keeps it."""

    def make_room(self, kernels: int) -> None:
        """One call has run so many kernels. Were they not all kept, each call would load them."""
        wanted = self.capacity + min(kernels - 1, _MOST_KERNELS_OF_A_CALL)
        self._kernels.capacity = max(self._kernels.capacity, wanted)

    @property
    def disk(self) -> DiskCache | None:
        return self._disk() if len(self.devices) == 1 else None

    def compile(
        self,
        lower: Callable[[], Any],
        cache_key: Callable[[], CacheKey | None],
        title: str,
        may_be_quick: bool,
    ) -> Any:
        """Machine code from the disk cache, or else for the computation that `lower` gives."""
        disk, platform = self.disk, self.options.platform
        key = disk and cache_key()
        if disk and key:
            (device,) = self.devices
            key = key.extended(device.id, device.device_kind, device.client.platform_version)
            if found := _load(disk, key, device):
                return found
        with self.progress.compiling(title):
            compiled = xla.compile_lowered(lower(), platform, may_be_quick, bool(key))
        if disk and key and xla.can_serialize(platform):
            _store(disk, key, compiled)
        return compiled


def _for_card(options: Options, devices: list[Any]) -> Options:
    """Code for one known card may call libraries that other cards lack, or that cannot be split."""
    capability = compute_capability(devices[0]) if len(devices) == 1 else None
    return options._replace(compute_capability=capability) if capability else options


def _load(disk: DiskCache, key: CacheKey, device: Any) -> Any | None:
    try:
        entry = disk.read(key.text)
        is_usable = entry and entry[1] in (None, key.locations)
        return xla.deserialize(entry[0], device) if entry and is_usable else None
    except Exception as error:  # Unpickling can raise anything.
        _LOG.info("pirjax: compiling again, since the kept code does not load: %s", error)
        return None


def _store(disk: DiskCache, key: CacheKey, compiled: Any) -> None:
    """Code that checks its data names source lines in its errors, so it is tied to those lines."""
    *_, info = compiled.out_info
    locations = key.locations if info.failures else None
    try:
        disk.write(key.text, (xla.serialize(compiled), locations))
    except Exception as error:  # So can pickling, and the call itself does not depend on it.
        _LOG.info("pirjax: this compiled code cannot be kept: %s", error)
