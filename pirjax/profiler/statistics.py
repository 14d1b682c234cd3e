"""The tables that sum up a trace."""

from __future__ import annotations

import enum
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from pirjax.errors import ArgumentError, UnsupportedError
from pirjax.profiler.trace import Event
from pirjax.utils import tables

__all__ = ["SortedKeys", "SummaryView"]

_NANOSECONDS = {"s": 1e9, "ms": 1e6, "us": 1e3, "ns": 1.0}
_COLUMNS = "Total", "Avg", "Max", "Min"


class SortedKeys(enum.Enum):
    """The column that orders a table. A row has one time, on the device where it ran."""

    CPUTotal = 0
    CPUAvg = 1
    CPUMax = 2
    CPUMin = 3
    GPUTotal = 4
    GPUAvg = 5
    GPUMax = 6
    GPUMin = 7


class SummaryView(enum.Enum):
    """Paddle's tables. pirjax has `OverView`, `KernelView` and `UDFView`."""

    DeviceView = 0
    OverView = 1
    ModelView = 2
    DistributedView = 3
    KernelView = 4
    OperatorView = 5
    MemoryView = 6
    MemoryManipulationView = 7
    UDFView = 8


_TITLES = {
    SummaryView.OverView: "Overview",
    SummaryView.KernelView: "XLA's kernels",
    SummaryView.UDFView: "User-defined events",
}


def summarize(
    events: Sequence[Event],
    views: Sequence[SummaryView] | None,
    sorted_by: SortedKeys,
    op_detail: bool,
    thread_sep: bool,
    time_unit: str,
) -> str:
    if time_unit not in _NANOSECONDS:
        raise ArgumentError(f"time_unit must be one of {list(_NANOSECONDS)}, not {time_unit!r}")
    rows: dict[SummaryView, dict[str, list[float]]] = {}
    for view in views or _TITLES:
        if view not in _TITLES:
            known = ", ".join(view.name for view in _TITLES)
            raise UnsupportedError(f"the profiler has no {view.name}", hint=f"it has {known}")
        rows[view] = defaultdict(list)
    for event in events:
        for view, name in _rows_of(event, op_detail):
            if view in rows:
                row = f"{name} on {event.thread}" if thread_sep else name
                rows[view][row].append(event.duration / _NANOSECONDS[time_unit])
    return "\n\n".join(
        _table(f"{_TITLES[view]} ({time_unit})", times, sorted_by)
        for view, times in rows.items()
        if times
    )


def _rows_of(event: Event, op_detail: bool) -> Iterator[tuple[SummaryView, str]]:
    if "hlo_op" in event.attributes:
        yield SummaryView.OverView, "Kernel"
        yield SummaryView.KernelView, event.name if op_detail else re.sub(r"\..*", "", event.name)
    elif kind := event.attributes.get("event_type"):
        yield SummaryView.OverView, kind
        if kind != "ProfileStep":
            yield SummaryView.UDFView, event.name


def _table(title: str, times: dict[str, list[float]], sorted_by: SortedKeys) -> str:
    figures = {
        name: (sum(spans), sum(spans) / len(spans), max(spans), min(spans))
        for name, spans in times.items()
    }
    column = _COLUMNS.index(sorted_by.name[3:])
    largest_first = _COLUMNS[column] != "Min"
    order = sorted(figures, key=lambda name: figures[name][column], reverse=largest_first)
    rows = ([name, len(times[name]), *(f"{x:.3f}" for x in figures[name])] for name in order)
    return tables.format_table([title, "Calls", *_COLUMNS], rows)
