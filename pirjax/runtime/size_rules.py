"""Puts into words the sizes that an axis may have, such as "a multiple of 32".

A program's requirements are equations between floor divisions, from deep inside it. Solving them
would give nothing that a person could read, so the sizes near the given one are tried instead.
"""

from __future__ import annotations

import bisect
import math
from collections.abc import Callable, Sequence
from itertools import groupby
from typing import NamedTuple

from pirjax.compiler.symbolic import Interval

_REACH = 512
"""How far on either side sizes are tried."""


class SizeRule(NamedTuple):
    demand: str | None
    """What completes "the size must be", or None if the sizes follow no simple pattern."""
    nearest: list[int]
    """The next smaller and the next larger size that work, unless `demand` names them."""
    remark: str = ""


def find_rule(size: int, works: Callable[[int], bool], limits: Interval) -> SizeRule:
    """The rule that `size` breaks. No size outside `limits` works."""
    centre = int(min(max(size, limits.low), limits.high))
    tried = _around(centre)
    good = list(filter(works, tried))
    position = bisect.bisect(good, size)
    nearest = good[max(position - 1, 0) : position + 1]
    if not good:
        return SizeRule(None, [])
    if good[-1] - good[0] == len(good) - 1:
        if good[-1] == limits.high and limits.low >= tried[0]:
            return SizeRule(f"from {good[0]} to {good[-1]}" if good[1:] else str(good[0]), [])
        if size < good[0] and good[-1] == min(tried[-1], limits.high):
            return SizeRule(f"at least {good[0]}", [])
        if size > good[-1] and limits.high < math.inf:
            return SizeRule(f"at most {good[-1]}", [])
    return _multiples(size, set(good), tried) or SizeRule(None, nearest)


def nearest_run(size: int, works: Callable[[int], bool]) -> Sequence[int]:
    """The consecutive sizes that work and lie nearest to `size`. There may be none."""
    runs = [list(run) for is_good, run in groupby(_around(size), works) if is_good]
    return min(runs, key=lambda run: min(abs(run[0] - size), abs(run[-1] - size)), default=())


def _around(size: int) -> range:
    return range(max(size - _REACH, 1), size + _REACH + 1)


def _multiples(size: int, good: set[int], tried: range) -> SizeRule | None:
    """The rule, if the multiples of some step work, with perhaps a few sizes just below each."""
    for step in range(2, len(tried) // 3):
        multiples = range(tried[0] + -tried[0] % step, tried.stop, step)
        first = next((each for each in multiples if each in good), None)
        if first is None or len(rest := range(first, tried.stop, step)) < 3:
            continue
        slack = next((n for n in range(step) if rest[1] - n - 1 not in good), step)
        if any((n in good) != (-n % step <= slack) for n in range(first, rest[-1] + 1)):
            continue
        nearest = [n for n in (size - size % step, max(size + -size % step, first)) if n in good]
        least = f", and at least {first}" if size < first != step else ""
        remark = f"sizes up to {slack} below a multiple work too" if slack else ""
        return SizeRule(f"a multiple of {step}{least}", nearest, remark)
    return None
