"""A kernel that writes some of its results over its arguments."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import jax
import jax.numpy as jnp

from pirjax.backend.executable import Executable
from pirjax.backend.interpreter import interpret
from pirjax.backend.solver import ActualSizes
from pirjax.ops.context import Failure, Run
from pirjax.ops.regions import body_of


def donating_kernel(
    executable: Executable, updates: Mapping[int, int]
) -> tuple[Any, list[Failure]]:
    """The kernel, and what its status may report. `updates` maps arguments to their results."""
    failures: list[Failure] = []

    def pirjax_step(donated: dict[int, Any], kept: list[Any], key: Any) -> Any:
        run = Run(ActualSizes(), executable.kernels.options, key)
        env = executable.bind([donated.get(i, array) for i, array in enumerate(kept)])
        interpret(run, body_of(executable.program.global_block()), env)
        results, failures[:] = [env[value].array for value in executable.results], run.failures
        if run.status is not None:  # A call that fails leaves the weights as they were.
            for i, result in updates.items():
                results[result] = jnp.where(run.status[0] == 0, results[result], donated[i])
        return results, run.status

    return jax.jit(pirjax_step, donate_argnums=0), failures
