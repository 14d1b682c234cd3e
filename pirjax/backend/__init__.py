"""From programs to JAX functions, and running those on XLA."""

from pirjax.backend.cache import BoundedCache
from pirjax.backend.compiler import Compiler
from pirjax.backend.devices import (
    DeviceLike,
    chosen_device,
    default_options,
    find_device,
    options_for,
    place_of,
)
from pirjax.backend.executable import Executable
from pirjax.backend.function import Function
from pirjax.backend.kernel import Datum, Kernel, Status

__all__ = [
    "BoundedCache",
    "Compiler",
    "Datum",
    "DeviceLike",
    "Executable",
    "Function",
    "Kernel",
    "Status",
    "chosen_device",
    "default_options",
    "find_device",
    "options_for",
    "place_of",
]
