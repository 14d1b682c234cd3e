"""Runs programs on arrays: plans them, compiles them with XLA, and caches the code.

An `Executable` checks a call and runs an `OptimizedProgram`. That has a `Plan` of segments, each of
which becomes a `Kernel`. A `Compiler` keeps the kernels, on disk under their `CacheKey`.
"""

from typing import TYPE_CHECKING

from pirjax._lazy import import_on_first_use
from pirjax.runtime.cache import BoundedCache, ComputedOnce
from pirjax.runtime.compiler import Compiler
from pirjax.runtime.devices import (
    DeviceLike,
    chosen_device,
    default_options,
    find_device,
    options_for,
    place_of,
)
from pirjax.runtime.executable import Executable, Pullback
from pirjax.runtime.kernel import Backend, Kernel, Status
from pirjax.runtime.memory import grow_as_needed

if TYPE_CHECKING:
    from pirjax.runtime import single_op as single_op  # A saved model runs without it.
import_on_first_use(__name__)
grow_as_needed()

__all__ = [
    "Backend",
    "BoundedCache",
    "Compiler",
    "ComputedOnce",
    "DeviceLike",
    "Executable",
    "Kernel",
    "Pullback",
    "Status",
    "chosen_device",
    "default_options",
    "find_device",
    "options_for",
    "place_of",
]
