"""Recording with JAX's profiler, and reading what it wrote: an XSpace, in its own protobuf."""

from __future__ import annotations

import json
import os
import tempfile
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import jax

from pirjax.compiler.formats import writing
from pirjax.device import synchronize
from pirjax.errors import ArgumentError, UsageError

_HASH, _ESCAPED_HASH = "#", "%23"
"""In an annotation, the sign would begin the attributes."""


class Event(NamedTuple):
    """A span of time on one thread or stream, in nanoseconds."""

    name: str
    device: str
    thread: str
    start: float
    duration: float
    attributes: dict[str, Any]


class Trace:
    """The events of some steps.

    Args:
        xspace: What JAX's profiler has written.
        devices: The prefixes of those to keep: "/host", "/device".
    """

    def __init__(self, xspace: bytes, devices: tuple[str, ...] = ("/host", "/device")) -> None:
        self._xspace, self._devices = xspace, devices

    @cached_property
    def events(self) -> list[Event]:
        planes = jax.profiler.ProfileData.from_serialized_xspace(self._xspace).planes
        kept = (plane for plane in planes if plane.name.startswith(self._devices))
        return [event for plane in kept for event in _events(plane)]

    def save(self, path: str | os.PathLike[str], format: str = "json") -> None:
        """Write Chrome's trace format for "json", and the XSpace for "pb"."""
        if format not in ("json", "pb"):
            raise ArgumentError(f"a trace's format is 'json' or 'pb', not {format!r}")
        content = self._xspace if format == "pb" else json.dumps(self._for_chrome()).encode()
        writing.write_together({Path(path): lambda stream: stream.write(content)})

    def _for_chrome(self) -> dict[str, Any]:
        devices: dict[str, int] = {}
        threads: dict[tuple[int, str], int] = {}
        records: list[dict[str, Any]] = []
        for event in self.events:
            pid = devices.setdefault(event.device, len(devices) + 1)
            tid = threads.setdefault((pid, event.thread), len(threads) + 1)
            span = {"ph": "X", "ts": event.start / 1e3, "dur": event.duration / 1e3}
            records.append(dict(span, name=event.name, pid=pid, tid=tid, args=event.attributes))
        for device, pid in devices.items():
            records.append(
                {"ph": "M", "name": "process_name", "pid": pid, "args": {"name": device}}
            )
        for (pid, thread), tid in threads.items():
            label = {"ph": "M", "name": "thread_name", "args": {"name": thread}}
            records.append(dict(label, pid=pid, tid=tid))
        return {"displayTimeUnit": "ms", "traceEvents": records}


class Recording:
    """JAX's profiler while it runs. A process has only one."""

    is_running = False

    def __init__(self) -> None:
        UsageError.unless(not Recording.is_running, "another profiler is recording")
        options = jax.profiler.ProfileOptions()
        options.python_tracer_level = 0  # An event for each Python call would distort the times.
        self._folder = tempfile.TemporaryDirectory()
        synchronize()
        jax.profiler.start_trace(self._folder.name, profiler_options=options)
        Recording.is_running = True

    def finish(self) -> bytes:
        with self._folder as folder:
            try:
                synchronize()
            finally:
                Recording.is_running = False
                jax.profiler.stop_trace()
            return next(Path(folder).rglob("*.xplane.pb")).read_bytes()


def annotation(name: str, event_type: str) -> jax.profiler.TraceAnnotation:
    return jax.profiler.TraceAnnotation(name.replace(_HASH, _ESCAPED_HASH), event_type=event_type)


def _events(plane: Any) -> Iterator[Event]:
    for line in plane.lines:
        for event in line.events:
            if event.duration_ns:
                attributes = {key: value for key, value in event.stats if key[0] != "_"}
                name, times = (
                    event.name.replace(_ESCAPED_HASH, _HASH),
                    (event.start_ns, event.duration_ns),
                )
                yield Event(name, plane.name, line.name, *times, attributes)
