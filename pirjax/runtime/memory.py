"""A GPU's memory: taking it only as it is needed, and saying why there is too little."""

from __future__ import annotations

import os
from collections.abc import Sequence
from importlib.util import find_spec
from typing import Any

import jax

from pirjax.compiler.symbolic import format_shape
from pirjax.errors import OutOfMemoryError

_JAX_VARIABLES = (
    "XLA_CLIENT_MEM_FRACTION",
    "XLA_PYTHON_CLIENT_ALLOCATOR",
    "XLA_PYTHON_CLIENT_MEM_FRACTION",
    "XLA_PYTHON_CLIENT_PREALLOCATE",
)
_SHOWN = 4


def grow_as_needed() -> None:
    """JAX would take 75% of a card at once, and never more. Any variable of the user's stands.

    Its GPU plug-in reads only the environment, when any code first asks for a device.
    """
    if find_spec("jax_plugins") and os.environ.keys().isdisjoint(_JAX_VARIABLES):
        os.environ.update(
            XLA_PYTHON_CLIENT_PREALLOCATE="false", XLA_PYTHON_CLIENT_MEM_FRACTION="0.95"
        )


def is_out_of_memory(error: Exception) -> bool:
    return "RESOURCE_EXHAUSTED" in str(error) or "Out of memory" in str(error)


def out_of_memory(error: Exception, subject: str, code: Any, arrays: Sequence[Any]) -> Exception:
    """The error for the user, when XLA has found no room to run `code` on these arrays."""
    shapes = [format_shape(x.shape) for x in jax.tree.leaves(list(arrays))]
    shown = ", ".join(shapes[:_SHOWN]) + " and more" * (len(shapes) > _SHOWN)
    facts = [f"on arrays of the shapes {shown or 'none'}", str(error).partition("\n")[0]]
    if isinstance(code, jax.stages.Compiled) and (usage := code.memory_analysis()):
        sizes = usage.argument_size_in_bytes, usage.output_size_in_bytes, usage.temp_size_in_bytes
        text = "it needs {:,} MB for its arguments, {:,} for its results and {:,} of scratch"
        facts.insert(1, text.format(*(size // 10**6 for size in sizes)))
    hint = "use a smaller batch, amp.auto_cast or recompute, or shard the weights"
    return OutOfMemoryError(f"the device has too little memory for {subject}", hint=hint).within(
        *facts
    )
