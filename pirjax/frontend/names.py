"""Numbered names for tensors, parameters and layers."""

from __future__ import annotations

import itertools
from collections import defaultdict
from collections.abc import Iterator
from typing import ClassVar

from pirjax.frontend.state import STATE


class NameGenerator:
    """Numbers the names that are made from each key, and starts them all with a prefix."""

    current: ClassVar[NameGenerator]

    def __init__(self, prefix: str | None = None) -> None:
        self._prefix = prefix or ""
        self._counters: defaultdict[str, Iterator[int]] = defaultdict(itertools.count)

    def __call__(self, key: str) -> str:
        return f"{self._prefix}{key}_{next(self._counters[key])}"


NameGenerator.current = NameGenerator()


def unique_name(key: str) -> str:
    STATE.mode.prevent_replay("it makes a new layer, parameter or name")
    return NameGenerator.current(key)
