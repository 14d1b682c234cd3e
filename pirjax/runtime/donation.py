"""A kernel that writes some of its results over its arguments."""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial

import jax.numpy as jnp

from pirjax.compiler.ops.context import Run
from pirjax.runtime.code import Code
from pirjax.runtime.compiler import Compiler
from pirjax.runtime.kernel import Datum, Kernel


def donating_kernel(code: Code, compiler: Compiler, updates: Mapping[int, int]) -> Kernel:
    """`updates` maps the arguments that are donated to their results."""

    def body(run: Run, arguments: list[Datum]) -> list[Datum]:
        results = code.body(run, arguments)
        if run.status is not None:  # A call that fails leaves the weights as they were.
            for i, result in updates.items():
                array = jnp.where(run.status[0] == 0, results[result].array, arguments[i].array)
                results[result] = results[result]._replace(array=array)
        return results

    source = partial(code.source, "step")
    return Kernel(body, [None] * code.argument_count, compiler, source, donated=list(updates))
