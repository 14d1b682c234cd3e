"""The values that a running program passes from op to op, and reading them on the host."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeAlias

import jax
import numpy as np
from jax import Array, lax

from pirjax.compiler.ir import Value
from pirjax.compiler.symbolic import Meta, TensorMeta, VectorMeta
from pirjax.errors import TracingError
from pirjax.runtime.meshes import whole

_MOST_BYTES_VIA_HOST = 2**22


class RuntimeValue(NamedTuple):
    """An array, or a list of them, with its shape, its dtype and any elements known on the host."""

    meta: Meta | None
    array: Any


class Padded(NamedTuple):
    """Stands in for the array of a `sized` op's result until the op's sizes have been read."""

    array: Any
    counts: Array
    exact_meta: Callable[[Sequence[int]], Any]


ABSENT = RuntimeValue(None, None)
Env: TypeAlias = dict[Value, RuntimeValue]


def is_tracer(array: Any) -> bool:
    return isinstance(array, jax.core.Tracer)


def resized(array: Any, meta: Any) -> Any:
    """An array, or a list of them, cut or padded with zeros to the shape that `meta` has.

    NumPy does it where it can, since XLA would compile for each pair of shapes.
    """
    if isinstance(array, list):
        return list(map(resized, array, meta))
    if array is None or array.shape == meta.shape:
        return array
    if is_tracer(array) or not (isinstance(array, np.ndarray) or _is_near_host(array)):
        growth = [(0, new - old, 0) for new, old in zip(meta.shape, array.shape)]
        return lax.pad(array, np.zeros((), array.dtype), growth)
    shared = tuple([slice(min(sizes)) for sizes in zip(meta.shape, array.shape)])
    result = np.zeros(meta.shape, array.dtype)
    result[shared] = np.asarray(array)[shared]
    return result if isinstance(array, np.ndarray) else _put_like(array, result)


def _put_like(array: Array, contents: np.ndarray[Any, Any]) -> Any:
    """On the array's device, and committed to it only if the array is."""
    with jax.default_device(*array.sharding.device_set), jax.ensure_compile_time_eval():
        return jax.device_put(contents, array.sharding if array.committed else None)


def _is_near_host(array: Any) -> bool:
    device, *others = array.sharding.device_set
    return not others and (device.platform == "cpu" or array.nbytes <= _MOST_BYTES_VIA_HOST)


def to_host(array: Any) -> np.ndarray[Any, Any]:
    try:
        return np.asarray(lax.stop_gradient(array) if is_tracer(array) else whole(array))
    except jax.errors.TracerArrayConversionError:
        raise TracingError(
            "this step runs on the host and needs a tensor's elements, "
            "which an export, or a function under jax.jit, does not have",
            hint="there, keep the shapes of loop variables and of both branches the same, "
            "and write to a preallocated tensor instead of a tensor array",
        ) from None


def read_elements(value: RuntimeValue) -> Meta | None:
    """The meta of `value` with its elements, which are fetched from the device if need be."""
    meta = value.meta
    if isinstance(meta, VectorMeta):
        return VectorMeta(map(read_elements, map(RuntimeValue, meta, value.array)))  # type: ignore[arg-type]
    if not isinstance(meta, TensorMeta) or meta.is_known:
        return meta
    return meta._replace(data=tuple(to_host(value.array).ravel().tolist()))
