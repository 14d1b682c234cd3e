"""Programs as pure JAX functions."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from pirjax.backend import Executable, Status, find_device, options_for
from pirjax.dispatch import Tensor
from pirjax.errors import ArgumentError
from pirjax.ir import Value
from pirjax.jit.calling import Convention, require_dtype, weights_of
from pirjax.jit.compiled import require_program
from pirjax.ops import Program
from pirjax.ops.context import jax_dtype


def to_jax(
    program: Program, *, with_state: bool = False, precision: str = "float32"
) -> tuple[Callable[..., Any], dict[str, jax.Array]]:
    """A pure `fn(params, *inputs)` for `jax.jit`, `jax.grad` and `jax.vmap`, and its `params`.

    A program that draws random numbers needs `fn(..., key=key)`. One that writes to its weights, as
    batch norm does in training, needs `with_state`: `fn` then returns `(result, new_params)`.
    `fn` follows its caller's x64 mode, so with x64 off, 64-bit tensors are computed in 32 bits.
    """
    require_program(program)
    executable = Executable(program, options_for(find_device().platform, precision))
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
        results = executable(arrays, words, _report)
        count = len(results) - len(updates)
        result = convention.result(results[:count])
        written = {name: value for name, value in zip(updates, results[count:]) if name}
        return (result, params | written) if with_state else result

    weights = weights_of(program, executable.weights)
    return fn, dict(zip(names, map(_as_array, executable.weights, weights)))


def _as_array(value: Value, given: Any) -> jax.Array:
    wanted = jax_dtype(value.dtype)
    if isinstance(given, Tensor):
        given = given.payload if given.payload.dtype == wanted else given.numpy()
    if hasattr(given, "dtype"):
        require_dtype(value.name, jax.dtypes.canonicalize_dtype(given.dtype), wanted)
    return jnp.asarray(given, wanted)


def _report(status: Status) -> None:
    """Under a caller's `jit` or `vmap` the checks come out later, so a callback raises."""
    try:
        code = np.asarray(status.code)
    except jax.errors.TracerArrayConversionError:
        jax.debug.callback(lambda code: status._replace(code=code).raise_if_failed(), status.code)
    else:
        status._replace(code=code).raise_if_failed()  # type: ignore[arg-type]
