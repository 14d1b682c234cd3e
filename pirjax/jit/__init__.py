"""From Python functions and model files to programs, and from programs to compiled code."""

from pirjax._lazy import import_on_first_use as _import_on_first_use
from pirjax.frontend.calls.compiled import CompiledProgram, compile
from pirjax.jit.decorators import enable_to_static, ignore_module, not_to_static, to_static
from pirjax.jit.exporting import export
from pirjax.jit.jax_function import to_jax
from pirjax.jit.loading import TranslatedLayer, load
from pirjax.jit.saving import save
from pirjax.jit.static_function import StaticFunction, explain
from pirjax.jit.tracer import trace
from pirjax.runtime.disk_cache import set_cache_dir

__all__ = [
    "CompiledProgram",
    "StaticFunction",
    "TranslatedLayer",
    "compile",
    "enable_to_static",
    "explain",
    "export",
    "ignore_module",
    "load",
    "not_to_static",
    "save",
    "set_cache_dir",
    "to_jax",
    "to_static",
    "trace",
]

_import_on_first_use(__name__)  # The modules at Paddle's internal paths.
