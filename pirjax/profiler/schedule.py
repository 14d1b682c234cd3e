"""Which steps are traced."""

from __future__ import annotations

import enum
from collections.abc import Callable, Sequence
from typing import TypeAlias

from pirjax.errors import UsageError

__all__ = ["ProfilerState", "make_scheduler"]


class ProfilerState(enum.Enum):
    """What the profiler does in a step. `RECORD_AND_RETURN` ends a trace, and hands it on."""

    CLOSED = 0
    READY = 1
    RECORD = 2
    RECORD_AND_RETURN = 3

    @property
    def records(self) -> bool:
        return self in (ProfilerState.RECORD, ProfilerState.RECORD_AND_RETURN)


Scheduler: TypeAlias = Callable[[int], ProfilerState]


def make_scheduler(
    *, closed: int, ready: int, record: int, repeat: int = 0, skip_first: int = 0
) -> Scheduler:
    """A function from a step's number to its state, which goes round in cycles.

    Args:
        closed: How many steps at the start of each cycle are not traced.
        ready: How many more follow, as a warm-up.
        record: How many steps at its end make one trace.
        repeat: The number of cycles. 0 sets no limit.
        skip_first: How many steps come before the first cycle.
    """
    UsageError.unless_counts(record=record)
    UsageError.unless(min(closed, ready, repeat, skip_first) >= 0, "a count of steps is negative")

    def state_at(step: int) -> ProfilerState:
        cycle, place = divmod(step - skip_first, closed + ready + record)
        if cycle < 0 or 0 < repeat <= cycle or place < closed:
            return ProfilerState.CLOSED
        if place < closed + ready:
            return ProfilerState.READY
        is_last = place == closed + ready + record - 1
        return ProfilerState.RECORD_AND_RETURN if is_last else ProfilerState.RECORD

    return state_at


def as_scheduler(given: Scheduler | Sequence[int] | None) -> Scheduler:
    if given is None:
        return lambda step: ProfilerState.RECORD
    if callable(given):
        return given
    is_range = len(given) == 2 and given[1] > max(given[0], 0)
    UsageError.unless(is_range, f"scheduler must be a range of steps, (start, end), not {given}")
    start = max(given[0], 0)
    ready = min(start, 1)
    return make_scheduler(closed=start - ready, ready=ready, record=given[1] - start, repeat=1)
