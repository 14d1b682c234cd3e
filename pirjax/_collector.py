"""Sparing Python's cycle collector the objects that are made to last."""

from __future__ import annotations

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def making_lasting_objects() -> Iterator[None]:
    """Pause the collector, and then put all objects into its oldest generation.

    Otherwise it visits each of them several times as they age, and finds next to nothing. What has
    become garbage meanwhile is freed by the next full collection.
    """
    if not gc.isenabled() or gc.get_freeze_count():  # The application manages the collector.
        yield
        return
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.unfreeze()
        gc.enable()
