"""The time of each step by the clock, and how much of it was spent waiting for a data loader."""

from __future__ import annotations

import time
from collections.abc import Sequence
from typing import NamedTuple

import pirjax.io  # noqa: F401  # The package comes before its modules.
from pirjax.io.dataloader.loader import WAITING
from pirjax.utils import tables

_WARM_UP_STEPS = 10


class _Step(NamedTuple):
    reading: float
    seconds: float
    samples: int | None

    @property
    def items(self) -> int:
        return 1 if self.samples is None else self.samples


class StepTimer:
    def __init__(self) -> None:
        self._steps: list[_Step] = []
        self._reported = 0
        self._unit = "samples"
        self.resume()

    def resume(self) -> None:
        """Begin a step. The time since the last one ended is not counted."""
        self._start, self._waited = time.perf_counter(), WAITING.seconds

    def end_step(self, samples: int | None) -> None:
        seconds = time.perf_counter() - self._start
        self._steps.append(_Step(WAITING.seconds - self._waited, seconds, samples))

    def recent(self, unit: str) -> str:
        """The averages since the last call, with the keys that scripts look for in logs."""
        steps, self._reported, self._unit = self._steps[self._reported :], len(self._steps), unit
        if not steps:
            return ""
        reading, seconds, speed = _averages(steps)
        text = f" batch_cost: {seconds:.5f} s ips: {speed:.3f} {self._speed_unit(steps)}"
        return f" reader_cost: {reading:.5f} s{text}" if reading else text

    def overall(self) -> str:
        """A table of the steps after the warm-up, if there are any."""
        if not (steps := self._steps[_WARM_UP_STEPS:]):
            return ""
        names = "reader_cost (s)", "batch_cost (s)", f"ips ({self._speed_unit(steps)})"
        columns = zip(*(_averages([step]) for step in steps))
        rows = [
            [name, *(f"{x:.5f}" for x in (average, max(column), min(column)))]
            for name, average, column in zip(names, _averages(steps), columns)
        ]
        return tables.format_table(
            [f"Steps after the first {_WARM_UP_STEPS}", "avg", "max", "min"], rows
        )

    def _speed_unit(self, steps: Sequence[_Step]) -> str:
        return "steps/s" if all(step.samples is None for step in steps) else f"{self._unit}/s"


def _averages(steps: Sequence[_Step]) -> tuple[float, float, float]:
    reading, seconds = sum(step.reading for step in steps), sum(step.seconds for step in steps)
    speed = sum(step.items for step in steps) / seconds if seconds else float("inf")
    return reading / len(steps), seconds / len(steps), speed
