"""Raising, rather than hanging, in a process that was forked after XLA had started.

A fork copies none of XLA's threads, so whatever is handed to them is never done.
"""

from __future__ import annotations

import os
from typing import Any

import jax

from pirjax.errors import DeviceError

_had_started = _is_orphaned = False


def require_live_backend() -> None:
    if _is_orphaned:
        raise DeviceError(
            "this process was forked after XLA had started, so it cannot make tensors or run ops",
            hint='use multiprocessing.get_context("spawn"), a DataLoader, or only NumPy in it',
        )


def require_readable(array: Any) -> None:
    """After a fork, only arrays that were complete and in the host's memory can be read."""
    if _is_orphaned and isinstance(array, jax.Array):
        is_on_host = all(device.platform == "cpu" for device in array.devices())
        if not (is_on_host and array.is_ready()):  # type: ignore[attr-defined]
            require_live_backend()


def note_new_backend() -> None:
    """The process has left its parent's backend for one of its own."""
    global _is_orphaned
    _is_orphaned = False


def has_started() -> bool:
    """JAX tells this only by refusing, from then on, to change its number of CPU devices."""
    count = jax.config.jax_num_cpu_devices  # type: ignore[attr-defined]
    try:
        jax.config.update("jax_num_cpu_devices", abs(count) + 1)
    except RuntimeError:
        return True
    jax.config.update("jax_num_cpu_devices", count)
    return False


def _before_fork() -> None:
    global _had_started
    _had_started = _had_started or has_started()


def _in_child() -> None:
    global _is_orphaned
    _is_orphaned = _had_started


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_before_fork, after_in_child=_in_child)
