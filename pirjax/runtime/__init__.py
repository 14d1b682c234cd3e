"""From programs to JAX functions, and running those on XLA."""

from pirjax.runtime.cache import BoundedCache
from pirjax.runtime.compiler import Compiler
from pirjax.runtime.devices import (
    DeviceLike,
    chosen_device,
    default_options,
    find_device,
    options_for,
    place_of,
)
from pirjax.runtime.executable import Executable
from pirjax.runtime.function import Function
from pirjax.runtime.kernel import Datum, Kernel, Status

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
