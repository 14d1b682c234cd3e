"""Caches in memory that threads can share."""

from __future__ import annotations

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Any, Generic, TypeVar

from pirjax.errors import ArgumentError

T = TypeVar("T")


class BoundedCache(Generic[T]):
    """Forgets what was used least recently. Unlike `lru_cache`, it keeps only the key alive, not
    the arguments from which the entry was made."""

    def __init__(self, capacity: int) -> None:
        if capacity < 1:
            raise ArgumentError(f"a cache must hold at least 1 entry, not {capacity}")
        self.capacity = capacity
        self._entries: OrderedDict[Hashable, T] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, key: Hashable, make: Callable[[], T]) -> T:
        with self._lock:
            try:
                self._entries.move_to_end(key)
                return self._entries[key]
            except KeyError:
                pass
        entry = make()
        with self._lock:
            entry = self._entries.setdefault(key, entry)
            if len(self._entries) > self.capacity:
                self._entries.popitem(last=False)
        return entry

    def __contains__(self, key: Hashable) -> bool:
        return key in self._entries

    def __len__(self) -> int:
        return len(self._entries)


class ComputedOnce(Generic[T]):
    """A `cached_property` that other threads wait for. Python's own has no lock since 3.12."""

    def __init__(self, compute: Callable[[Any], T]) -> None:
        self._compute, self._name, self.__doc__ = compute, compute.__name__, compute.__doc__

    def __get__(self, instance: object, owner: type | None = None) -> T:
        if instance is None:
            return self  # type: ignore[return-value]
        known = vars(instance)
        with known.setdefault(f"_{self._name}_lock", threading.Lock()):
            if self._name not in known:
                known[self._name] = self._compute(instance)
        value: T = known[self._name]
        return value
