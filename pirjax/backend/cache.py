"""A cache that forgets what was used least recently."""

from __future__ import annotations

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

from pirjax.errors import ArgumentError

T = TypeVar("T")


class BoundedCache(Generic[T]):
    """Safe to share among threads. Unlike `lru_cache`, it keeps only the key alive, not the
    arguments from which the entry was made."""

    def __init__(self, capacity: int) -> None:
        if capacity < 1:
            raise ArgumentError(f"a cache must hold at least 1 entry, not {capacity}")
        self._capacity = capacity
        self._entries: OrderedDict[Hashable, T] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, key: Hashable, make: Callable[[], T]) -> T:
        with self._lock:
            if key in self._entries:
                self._entries.move_to_end(key)
                return self._entries[key]
        entry = make()
        with self._lock:
            entry = self._entries.setdefault(key, entry)
            if len(self._entries) > self._capacity:
                self._entries.popitem(last=False)
        return entry

    def __len__(self) -> int:
        return len(self._entries)
