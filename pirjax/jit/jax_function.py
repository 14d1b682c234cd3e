"""Programs as pure JAX functions."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from pirjax.compiler import dtypes
from pirjax.compiler.ir import Value
from pirjax.compiler.ops import Program
from pirjax.compiler.ops.context import jax_dtype
from pirjax.errors import ArgumentError, OutOfRangeError, TracingError
from pirjax.frontend import Tensor
from pirjax.frontend.calls.calling import Convention, require_dtype, weights_of
from pirjax.frontend.calls.compiled import require_program
from pirjax.jit.failures import checked
from pirjax.runtime import Compiler, Executable, Status, find_device, options_for
from pirjax.runtime.narrowing import NEEDS_64_BITS
from pirjax.runtime.values import is_tracer


def to_jax(
    program: Program,
    *,
    bounds: Mapping[str, int] | None = None,
    with_state: bool = False,
    precision: str = "float32",
) -> tuple[Callable[..., Any], dict[str, jax.Array]]:
    """A pure `fn(params, *inputs)` for `jax.jit`, `jax.grad` and `jax.vmap`, and its `params`.

    A program that draws random numbers needs `fn(..., key=key)`. `fn` follows its caller's x64
    mode, so with x64 off, 64-bit tensors are computed in 32 bits, and an int64 that does not fit
    raises.

    Args:
        program: A `Program`, as from `jit.trace`.
        bounds: Under `jax.jit` or `jax.vmap`, a size that depends on data is padded. If an output
            has one, pass bounds as for `export`: the result is then `(padded result, sizes)`.
        with_state: Make `fn` return `(result, new_params)`. A program that writes to its weights
            needs it, as batch norm does in training.
        precision: "float32", "tf32" or "bfloat16", as for `compile`.

    Returns:
        `fn`, and the weights as a dict of JAX arrays by name.
    """
    require_program(program)
    executable = Executable(program, Compiler(options_for(find_device().platform, precision)))
    convention, names = Convention(program), [value.name for value in executable.weights]
    updates = [
        op.label if op.op_name == "builtin.set_parameter" else None for op in executable.writes
    ]
    if any(updates) and not with_state:
        raise ArgumentError(
            f"the program writes to {', '.join(filter(None, updates))}",
            hint="pass with_state=True to get the new values, or trace the layer after .eval()",
        )

    def fn(params: dict[str, Any], /, *args: Any, key: Any = None, **kwargs: Any) -> Any:
        if executable.draws and key is None:
            raise ArgumentError(
                "the program draws random numbers", hint="pass key=jax.random.key(0)"
            )
        if missing := [name for name in names if name not in params]:
            raise ArgumentError(f"params has no entry {missing[0]!r}")
        given = [*convention.inputs(args, kwargs), *(params[name] for name in names)]
        arrays = list(map(_as_array, [*executable.inputs, *executable.weights], given))
        words = None if key is None else jax.random.bits(key, (2,), jnp.uint32)
        results, sizes = _run(executable, arrays, words, bounds)
        count = len(results) - len(updates)
        result = convention.result(results[:count])
        result = result if bounds is None else (result, sizes)
        written = {name: value for name, value in zip(updates, results[count:]) if name}
        return (result, params | written) if with_state else result

    weights = weights_of(program, executable.weights)
    return fn, dict(zip(names, map(_as_array, executable.weights, weights)))


def _run(
    executable: Executable, arrays: list[jax.Array], key: Any, bounds: Mapping[str, int] | None
) -> tuple[list[Any], dict[str, Any]]:
    pending: list[Status] = []
    if bounds is None:
        with suppress(TracingError):  # The caller's trace hides a size that the host would read.
            return checked(executable(arrays, key, partial(_report, pending)), pending), {}
        pending.clear()
    symbols = executable.solve_symbols(tuple([x.shape for x in arrays]))
    results, sizes, status = executable.run_padded(arrays, key, symbols, bounds or {})
    if sizes and bounds is None:
        raise TracingError(
            f"the outputs have the size {', '.join(sizes)}, which depends on data",
            hint="pass bounds={} to to_jax, to get padded outputs together with their true sizes",
        )
    if status.failures:
        _report(pending, status)
    return checked(results, pending), sizes


def _as_array(value: Value, given: Any) -> jax.Array:
    wanted = jax_dtype(value.dtype)
    if isinstance(given, Tensor):
        given = given.payload if given.payload.dtype == wanted else given.numpy()
    if hasattr(given, "dtype"):
        require_dtype(value.name, jax.dtypes.canonicalize_dtype(given.dtype), wanted)
    if value.dtype is dtypes.int64 and wanted == np.int32 and not is_tracer(given):
        elements = np.asarray(given)
        if (lost := elements[elements.astype(np.int32) != elements]).size:
            raise OutOfRangeError(f"`{value.name}` holds {NEEDS_64_BITS.format(lost[0])}")
    return jnp.asarray(given, wanted)


def _report(pending: list[Status], status: Status) -> None:
    """Raise for a failed check. Under a caller's `jit` or `vmap`, the outcome is still pending."""
    try:
        code = np.asarray(status.code)
    except jax.errors.TracerArrayConversionError:
        pending.append(status)
    else:
        status._replace(code=code).raise_if_failed()  # type: ignore[arg-type]
