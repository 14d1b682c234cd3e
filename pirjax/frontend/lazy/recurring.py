"""Compiling the backward passes that eager code keeps recording, for its higher derivatives.

They consist of elementwise ops and sums, which op by op spend their time on memory. The steps of
a pass that has run as a program are differentiated as a program too.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from itertools import count

from pirjax.frontend.call_site import user_location
from pirjax.frontend.explanation import Explanation
from pirjax.frontend.lazy.cache import ComputationCache
from pirjax.frontend.lazy.mode import backward_as_program
from pirjax.runtime import BoundedCache

CALLS_OP_BY_OP = 20
"""How many passes a line asks for before they are compiled."""

_CALLS: BoundedCache[Iterator[int]] = BoundedCache(1024)
_CACHE = ComputationCache(Explanation("grad"))


def compiled_if_recurring() -> AbstractContextManager[object]:
    """The context for the backward pass that the user's present line asks for."""
    earlier = next(_CALLS.get(user_location(), count))
    return nullcontext() if earlier < CALLS_OP_BY_OP else backward_as_program(_CACHE)
