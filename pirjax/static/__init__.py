"""Building programs statement by statement, and running them with feeds and fetches."""

from pirjax.jit.spec import InputSpec
from pirjax.ops import Program
from pirjax.static import nn
from pirjax.static.executor import Executor
from pirjax.static.graph import data, default_main_program, default_startup_program, program_guard

__all__ = [
    "Executor",
    "InputSpec",
    "Program",
    "data",
    "default_main_program",
    "default_startup_program",
    "nn",
    "program_guard",
]
