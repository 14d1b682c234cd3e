"""A program and its weights in the form that an export lowers, for JAX's symbolic sizes."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import lax

from pirjax.compiler.ir import Operation, Value
from pirjax.compiler.ops import LoweringState, Options, Program, tensors_in
from pirjax.compiler.symbolic import TensorMeta, symbols_of
from pirjax.compiler.symbolic.functions import compute
from pirjax.runtime.bundles import Bundles
from pirjax.runtime.compiler import Compiler
from pirjax.runtime.devices import find_device, options_for
from pirjax.runtime.kernel import Status
from pirjax.runtime.optimized import after_passes
from pirjax.runtime.padding import PaddedRunner
from pirjax.runtime.placement import Placement
from pirjax.runtime.plan import Plan
from pirjax.runtime.prologue import Prologue
from pirjax.runtime.solver import ActualSizes
from pirjax.runtime.values import Env, RuntimeValue


class Exportable:
    """Lowers a program into the caller's JAX trace, with its weights as constants.

    If the program `is_optimized`, its ops on weights alone are evaluated here, once.
    """

    def __init__(
        self, program: Program, weights: Mapping[str, Any], is_optimized: bool = False
    ) -> None:
        self._program, self.is_optimized = program, is_optimized
        self._runner = _CanonicalRunner if is_optimized else PaddedRunner
        arrays = {value: weights[value.name] for value in program.all_parameters()}
        prologue = Prologue(program, arrays if is_optimized else ())
        derived = _evaluate(prologue, [arrays[value] for value in prologue.reads])
        arrays |= dict(zip(prologue.gives, derived))
        self._constants = {v: np.asarray(x) for v, x in arrays.items() if prologue.is_used(v)}
        self._plan = Plan(program.global_block(), program.outputs, left_out=prologue.left_out)

    @classmethod
    def optimized(
        cls, program: Program, weights: Mapping[str, Any], options: Options
    ) -> Exportable | None:
        """The program after the passes, or None if they would rename a size that the user sees."""
        result = after_passes(program, options.platform, options.narrows_products)
        if result is None or _named_sizes(result) != _named_sizes(program):
            return None
        return cls(result, weights, is_optimized=True)

    def constants(self) -> dict[Value, jax.Array]:
        """The weights within the current trace. The lowerings for several platforms share them."""
        return {value: jnp.asarray(array) for value, array in self._constants.items()}

    def lower(
        self,
        inputs: Sequence[Any],
        constants: Mapping[Value, jax.Array],
        key: Any,
        options: Options,
        sizes: Mapping[str, Any],
        bounds: Mapping[str, int],
    ) -> tuple[list[Any], dict[str, Any], Status]:
        """The outputs, the true values of their padded sizes, and the outcome of the checks."""
        program, state = self._program, LoweringState(ActualSizes(), options, key)
        arrays = {**dict(zip(program.inputs, inputs)), **constants}
        env = {v: RuntimeValue(TensorMeta(x.shape, v.dtype), x) for v, x in arrays.items()}
        runner = self._runner(program, state, sizes, bounds)
        outputs = runner.finish(program.outputs, self._plan.run(runner, env))
        true_sizes = runner.true_sizes(program.outputs)
        return outputs, true_sizes, Status(state.failures, state.current_status())


class _CanonicalRunner(PaddedRunner):
    """Gives each result the sizes that inference found, in place of JAX's spelling of them.

    After three strided convolutions JAX has three nested divisions, where inference has
    `(h + 7) // 8`. The time that it takes to compare such sizes is exponential in their depth.
    """

    def after_binding(self, maker: Operation, values: Sequence[Value], env: Env) -> None:
        super().after_binding(maker, values, env)
        for value in values:
            meta, actual = value.meta, env[value]
            if isinstance(meta, TensorMeta) and isinstance(actual.array, jax.Array):
                shape = tuple(map(self._canonical, meta.shape, actual.array.shape))
                if shape != actual.array.shape:
                    env[value] = RuntimeValue(meta.like(shape), _respelled(actual.array, shape))

    def _canonical(self, inferred: Any, actual: Any) -> Any:
        sizes, dims = self.input_sizes, self.state.dims
        is_open = jax.export.is_symbolic_dim(actual) and symbols_of(inferred) <= sizes.keys()
        joined = partial(dims.broadcast, rule="the sizes {} and {} do not broadcast")
        return compute(inferred, sizes, dims.min, dims.max, joined) if is_open else actual


def _respelled(array: jax.Array, shape: Sequence[Any]) -> jax.Array:
    """Padding needs no proof that the sizes are equal, and XLA drops it once they are known."""
    growth = [(0, new - old, 0) for new, old in zip(shape, array.shape)]
    return lax.pad(array, jnp.zeros((), array.dtype), growth)


def _evaluate(prologue: Prologue, weights: list[Any]) -> list[Any]:
    if not weights:
        return []
    device = find_device()
    compiler = Compiler(options_for(device.platform), Placement(device))
    with jax.enable_x64(True):
        arrays = [jax.device_put(weight, device) for weight in weights]
        return prologue.results(
            arrays, Bundles(prologue.gives, shares=False), compiler, lambda: None
        )


def _named_sizes(program: Program) -> object:
    return _dims([*program.inputs, *program.outputs]), list(program.constraints.ceilings)


def _dims(values: Sequence[Value]) -> list[Any]:
    return [dim for meta in tensors_in(*(v.symbolic_shape for v in values)) for dim in meta.shape]
