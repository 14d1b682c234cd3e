"""Programs as StableHLO that works for every size, and needs only JAX to run."""

from __future__ import annotations

import dataclasses
import warnings
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import lax

from pirjax.compiler.ir import Value
from pirjax.compiler.ops import OpDef, Program, registry
from pirjax.compiler.symbolic.functions import compute
from pirjax.errors import ArgumentError
from pirjax.frontend import structure
from pirjax.frontend.calls.calling import Convention, weights_of
from pirjax.frontend.calls.compiled import require_program
from pirjax.runtime import Compiler, Executable, options_for
from pirjax.runtime.devices import platform_of
from pirjax.runtime.polymorphism import Polymorphism

_PLATFORMS = {"cpu": "cpu", "cuda": "cuda", "gpu": "cuda", "rocm": "rocm", "tpu": "tpu"}


def export(
    program: Program,
    *,
    platforms: Sequence[str] | None = None,
    bounds: Mapping[str, int] | None = None,
    with_status: bool = False,
    precision: str = "float32",
) -> jax.export.Exported:
    """Lower a program, with its weights, for all the input sizes that it admits.

    The export takes the inputs by position, and then a `uint32[2]` key if the program draws random
    numbers. `.serialize(vjp_order=1)` includes its gradient.

    A size that depends on data is padded. With such a size in an output, with `bounds` or with
    `with_status`, the export returns `(result, status)`: `status["ok"]`, and the true value of each
    padded size. When a bound is exceeded or an index is out of range, `ok` is false and every float
    output is NaN. If no output could show that, as when all are bool, it also returns the status.

    Args:
        program: A `Program` that does not write to its weights.
        platforms: Some of "cpu", "cuda" (or "gpu"), "rocm" and "tpu". With None, CPU and CUDA.
        bounds: By name, what to pad each size that depends on data to. A size that is left out is
            padded to its largest possible value.
        with_status: Return the status even if nothing is padded.
        precision: "float32", "tf32" or "bfloat16", as for `compile`.
    """
    require_program(program)
    targets = _targets(platforms)
    executables = _executables(program, targets, precision)
    executable = executables[targets[0]]
    if written := [op.label for op in executable.writes if op.op_name == "builtin.set_parameter"]:
        raise ArgumentError(
            f"an export cannot write to its weights, as this program does to {written[0]}",
            hint="trace the layer after .eval()",
        )
    weights = [np.asarray(weight.payload) for weight in weights_of(program, executable.weights)]
    polymorphism, convention = Polymorphism(executable.program), Convention(program)
    for assumption in polymorphism.assumptions:
        warnings.warn(
            f"sizes that could broadcast must be equal in the export: {assumption}", stacklevel=2
        )
    count = len(executable.inputs)

    def lowered(sizes: dict[str, Any]) -> jax.export.Exported:
        failures: list[Any] = []

        def run(own: Executable, arrays: list[jax.Array], key: Any) -> Any:
            results, padded, status = own.run_padded(arrays, key, sizes, bounds or {})
            failures.extend(status.failures)
            return results[: len(own.program.outputs)], padded, status.code[0] == 0

        def pirjax_export(*arguments: jax.Array) -> Any:
            key = arguments[count] if executable.draws else None
            arrays = [*arguments[:count], *map(jnp.asarray, weights)]
            runs: Any = {target: partial(run, own) for target, own in executables.items()}
            choose = partial(lax.platform_dependent, **runs) if len(runs) > 1 else runs[targets[0]]
            outputs, padded, ok = choose(arrays, key)
            shown = [_poisoned_unless(ok, x) for x in outputs] if failures else outputs
            is_hidden = failures and not any(map(_can_show_failure, outputs))
            has_status = padded or bounds or with_status or is_hidden
            result = _plain(convention, shown)
            return (result, {"ok": ok, **padded}) if has_status else result

        specs = [_spec(value, sizes) for value in executable.inputs]
        specs += [jax.ShapeDtypeStruct((2,), np.uint32)] * executable.draws
        with jax.enable_x64(True):
            return jax.export.export(jax.jit(pirjax_export), platforms=targets)(*specs)

    return _Exported.like(polymorphism.lower(lowered))


class _Exported(jax.export.Exported):
    """JAX traces the gradient only when it is asked for, and that too must happen with x64 on."""

    @classmethod
    def like(cls, exported: jax.export.Exported) -> _Exported:
        return cls(
            **{field.name: getattr(exported, field.name) for field in dataclasses.fields(exported)}
        )

    def vjp(self) -> jax.export.Exported:
        with jax.enable_x64(True):
            return self.like(super().vjp())


def _executables(program: Program, targets: list[str], precision: str) -> dict[str, Executable]:
    """One for all the targets or, if the user has a lowering for some platform, one for each."""
    platforms = {target: platform_of(target) for target in targets}
    opdefs = {op.info for op in program.walk() if isinstance(op.info, OpDef)}
    if len(targets) > 1 and not any(map(registry.is_custom_by_platform, opdefs)):
        platforms = {targets[0]: registry.PORTABLE}
    return {
        t: Executable(program, Compiler(options_for(p, precision))) for t, p in platforms.items()
    }


def _targets(platforms: Sequence[str] | None) -> list[str]:
    given = ["cpu", "cuda"] if platforms is None else platforms
    names = [given] if isinstance(given, str) else given
    if not names or not _PLATFORMS.keys() >= set(names):
        raise ArgumentError(f"platforms must be among {', '.join(_PLATFORMS)}, not {platforms!r}")
    return list(dict.fromkeys(_PLATFORMS[name] for name in names))


def _spec(value: Value, sizes: Mapping[str, Any]) -> Any:
    meta: Any = value.meta
    shape = [compute(dim, sizes, jax.core.min_dim, jax.core.max_dim) for dim in meta.shape]
    return jax.ShapeDtypeStruct(shape, value.dtype.numpy)


def _can_show_failure(x: jax.Array) -> bool:
    """Any bool, and the minimum of a narrow integer, could be a result."""
    is_wide = jnp.issubdtype(x.dtype, jnp.integer) and x.dtype.itemsize >= 4
    return (is_wide or jnp.issubdtype(x.dtype, jnp.inexact)) and 0 not in x.shape


def _poisoned_unless(ok: jax.Array, x: jax.Array) -> jax.Array:
    """StableHLO cannot raise, so a failure shows as values that nobody could take for results."""
    if jnp.issubdtype(x.dtype, jnp.integer):
        return jnp.where(ok, x, jnp.iinfo(x.dtype).min)
    return jnp.where(ok, x, jnp.nan) if jnp.issubdtype(x.dtype, jnp.inexact) else x & ok


def _plain(convention: Convention, outputs: list[jax.Array]) -> Any:
    """The traced function's nesting if JAX can serialise that, else a flat list."""
    result = convention.result(outputs)
    return result if structure.is_plain(result) else outputs
