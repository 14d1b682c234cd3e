"""Programs as StableHLO that works for every size, and needs only JAX to run."""

from __future__ import annotations

import dataclasses
import warnings
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from inspect import Parameter, Signature
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import lax

from pirjax.compiler.ir import Value
from pirjax.compiler.ops import OpDef, Program, registry
from pirjax.compiler.symbolic.functions import compute
from pirjax.errors import ArgumentError, PirjaxError
from pirjax.frontend import structure
from pirjax.frontend.calls.calling import Convention, weights_of
from pirjax.frontend.calls.compiled import require_program
from pirjax.jit.failures import poisoned_unless
from pirjax.runtime import Compiler, Executable, options_for
from pirjax.runtime.devices import platform_of
from pirjax.runtime.exportable import Exportable
from pirjax.runtime.polymorphism import Polymorphism

_PLATFORMS = {"cpu": "cpu", "cuda": "cuda", "gpu": "cuda", "rocm": "rocm", "tpu": "tpu"}
UNSTABLE_CALLS = tuple(
    jax.export.DisabledSafetyCheck.custom_call(f"{vendor}{name}")
    for vendor in ("cu", "hip")
    for name in ("hybrid_eig_real", "hybrid_eig_comp", "solver_geev_ffi")
)
"""A GPU's `eig`. It runs, but JAX does not promise that its later versions will load it."""


def export(
    program: Program,
    *,
    platforms: Sequence[str] | None = None,
    bounds: Mapping[str, int] | None = None,
    with_status: bool = False,
    precision: str = "float32",
    by_name: bool = False,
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
        by_name: Make the export take its inputs, and `key`, as keywords, and give a dict of its
            outputs by their names.
    """
    require_program(program)
    targets = _targets(platforms)
    executable = Executable(program, Compiler(options_for(registry.PORTABLE, precision)))
    if written := [op.label for op in executable.writes if op.op_name == "builtin.set_parameter"]:
        raise ArgumentError(
            f"an export cannot write to its weights, as this program does to {written[0]}",
            hint="trace the layer after .eval()",
        )
    tensors = weights_of(program, executable.weights)
    weights = {v.name: np.asarray(tensor.payload) for v, tensor in zip(executable.weights, tensors)}
    polymorphism, convention = Polymorphism(executable.program), Convention(program)
    for assumption in polymorphism.assumptions:
        warnings.warn(
            f"sizes that could broadcast must be equal in the export: {assumption}", stacklevel=2
        )
    names = _distinct([*convention.names, *["key"] * executable.draws])
    output_names = _distinct([op.label or "output" for op in program.ops_with("output")])

    def lowered(exportable: Exportable, sizes: dict[str, Any]) -> jax.export.Exported:
        failures: list[Any] = []
        lowerings = _lowerings(executable.program, targets, exportable.is_optimized)

        def run(platform: str, inputs: list[jax.Array], constants: Any, key: Any) -> Any:
            options = options_for(platform, precision)
            outputs, padded, status = exportable.lower(
                inputs, constants, key, options, sizes, bounds or {}
            )
            failures.extend(status.failures)
            return outputs, padded, status.code[0] == 0

        def compute_outputs(arrays: list[jax.Array]) -> Any:
            key = arrays.pop() if executable.draws else None
            arguments = arrays, exportable.constants(), key
            runs: Any = {t: partial(run, platform, *arguments) for t, platform in lowerings.items()}
            choose = partial(lax.platform_dependent, **runs) if len(runs) > 1 else runs[targets[0]]
            outputs, padded, ok = choose()
            shown = [poisoned_unless(ok, x) for x in outputs] if failures else outputs
            is_hidden = failures and not any(map(_can_show_failure, outputs))
            has_status = padded or bounds or with_status or is_hidden
            result = dict(zip(output_names, shown)) if by_name else _plain(convention, shown)
            return (result, {"ok": ok, **padded}) if has_status else result

        specs = [_spec(value, sizes) for value in executable.inputs]
        specs += [jax.ShapeDtypeStruct((2,), np.uint32)] * executable.draws
        with jax.enable_x64(True):
            return _export(compute_outputs, dict(zip(names, specs)), targets, by_name)

    # Packing weights for a CPU would store them twice if another platform shared the export.
    passes_for = platform_of(targets[0]) if len(targets) == 1 else registry.PORTABLE
    shared = options_for(passes_for, precision)
    if optimized := Exportable.optimized(executable.program, weights, shared):
        with suppress(PirjaxError, NotImplementedError):  # The plain form may still serve.
            return _Exported.like(polymorphism.lower(partial(lowered, optimized)))
    plain = Exportable(executable.program, weights)
    return _Exported.like(polymorphism.lower(partial(lowered, plain)))


def _export(
    function: Callable[[list[jax.Array]], Any],
    specs: Mapping[str, Any],
    targets: list[str],
    by_name: bool,
) -> jax.export.Exported:
    """Export a function of a list of arrays, as one that takes them by keyword or by position."""

    def pirjax_export(*arrays: jax.Array, **named: jax.Array) -> Any:
        return function([named[name] for name in specs] if by_name else list(arrays))

    if not by_name:  # JAX names the module's arguments after the function's parameters.
        with suppress(ValueError):  # A name need not be an identifier.
            parameters = [Parameter(name, Parameter.POSITIONAL_ONLY) for name in specs]
            pirjax_export.__signature__ = Signature(parameters)  # type: ignore[attr-defined]
    exporter = jax.export.export(
        jax.jit(pirjax_export), platforms=targets, disabled_checks=UNSTABLE_CALLS
    )
    return exporter(**specs) if by_name else exporter(*specs.values())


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


def _lowerings(program: Program, targets: list[str], is_tuned: bool) -> dict[str, str]:
    """For each copy of the program, the target that it serves and the platform of its lowerings.

    One copy serves all the targets, unless an op has a lowering for some particular platform.
    The user's always count, and pirjax's own if the export `is_tuned`.
    """
    opdefs = {op.info.origin for op in program.walk() if isinstance(op.info, OpDef)}
    counted = (each for each in opdefs if is_tuned or registry.is_custom_by_platform(each))
    own = {platform for each in counted for platform in registry.LOWERINGS.get(each.name, {})}
    platforms = {target: platform_of(target) for target in targets}
    is_shared = len(targets) > 1 and own.isdisjoint(platforms.values())
    return {targets[0]: registry.PORTABLE} if is_shared else platforms


def _distinct(names: list[str]) -> list[str]:
    """A name that is already taken gets underscores at its end."""
    taken: dict[str, None] = {}
    for name in names:
        while name in taken:
            name += "_"
        taken[name] = None
    return list(taken)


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


def _plain(convention: Convention, outputs: list[jax.Array]) -> Any:
    """The traced function's nesting if JAX can serialise that, else a flat list."""
    result = convention.result(outputs)
    return result if structure.is_plain(result) else outputs
