"""Building programs statement by statement, and running them with feeds and fetches."""

from pirjax.jit.spec import InputSpec
from pirjax.ops import Program
from pirjax.static import nn
from pirjax.static.backward import append_backward, gradients
from pirjax.static.executor import Executor
from pirjax.static.graph import data, default_main_program, default_startup_program, program_guard
from pirjax.static.io import (
    load,
    load_inference_model,
    load_program_state,
    save_inference_model,
    set_program_state,
)

__all__ = [
    "Executor",
    "InputSpec",
    "Program",
    "append_backward",
    "data",
    "default_main_program",
    "default_startup_program",
    "gradients",
    "load",
    "load_inference_model",
    "load_program_state",
    "nn",
    "program_guard",
    "save_inference_model",
    "set_program_state",
]
