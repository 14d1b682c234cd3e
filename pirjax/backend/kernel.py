"""One XLA computation, specialised to its operands' metas."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeAlias

import jax
import numpy as np
from jax import Array, lax

from pirjax.backend.solver import ActualSizes
from pirjax.errors import TracingError
from pirjax.ir import Value
from pirjax.ops.context import Failure, Options, Run
from pirjax.ops.lower import unpadded
from pirjax.symbolic import Meta, TensorMeta, VectorMeta


class Datum(NamedTuple):
    """A value while a program runs: an array, or a list of them, and what is known of it."""

    meta: Meta | None
    array: Any


class Padded(NamedTuple):
    """In place of an array: a result of a `sized` op, before the op's sizes have been read."""

    array: Any
    counts: Array
    exact_meta: Callable[[Sequence[int]], Any]


ABSENT = Datum(None, None)
Env: TypeAlias = dict[Value, Datum]
Body: TypeAlias = Callable[[Run, list[Datum]], Sequence[Datum]]


class Status(NamedTuple):
    """How a computation's checks of its data came out."""

    failures: Sequence[Failure]
    code: Array

    def raise_if_failed(self) -> None:
        number, culprit = np.asarray(self.code).tolist()
        if number:
            failure = self.failures[number - 1]
            raise failure.error(failure.message.format(culprit)).within(*failure.where)


class Kernel:
    """Compiles `body` at its first call. Padded results are cut to size on the host."""

    def __init__(self, body: Body, metas: Sequence[Meta | None], options: Options) -> None:
        self._results: list[Meta | None] = []
        self._exact_metas: dict[int, Callable[[Sequence[int]], Any]] = {}
        self._failures: Sequence[Failure] = ()

        def pirjax_kernel(arrays: list[Any], key: Array | None) -> Any:
            run = Run(ActualSizes(), options, key)
            results = body(run, list(map(Datum, metas, arrays)))
            padded = {i: r.array for i, r in enumerate(results) if isinstance(r.array, Padded)}
            self._results, self._failures = [result.meta for result in results], run.failures
            self._exact_metas = {i: result.exact_meta for i, result in padded.items()}
            arrays = [padded.get(i, result).array for i, result in enumerate(results)]
            return arrays, {i: result.counts for i, result in padded.items()}, run.status

        self.function = jax.jit(pirjax_kernel)

    def __call__(
        self, arrays: list[Any], key: Any, report: Callable[[Status], None]
    ) -> list[Datum]:
        arrays, counts, code = self.function(arrays, key)
        if code is not None:
            report(Status(self._failures, code))
        results = list(map(Datum, self._results, arrays))
        for position, sizes in counts.items():
            meta = self._exact_metas[position](to_host(sizes).tolist())
            results[position] = Datum(meta, unpadded(arrays[position], meta))
        return results


def to_host(array: Any) -> np.ndarray[Any, Any]:
    try:
        return np.asarray(lax.stop_gradient(array) if isinstance(array, jax.core.Tracer) else array)
    except jax.errors.TracerArrayConversionError:
        raise TracingError(
            "this step runs on the host and needs a tensor's elements, "
            "which an export, or a function under jax.jit, does not have",
            hint="there, keep the shapes of loop variables and of both branches the same, "
            "and write to a preallocated tensor instead of a tensor array",
        ) from None


def read_elements(datum: Datum) -> Meta | None:
    """The meta of `datum` with its elements, which are fetched from the device if need be."""
    meta = datum.meta
    if isinstance(meta, VectorMeta):
        return VectorMeta(map(read_elements, map(Datum, meta, datum.array)))  # type: ignore[arg-type]
    if not isinstance(meta, TensorMeta) or meta.is_known:
        return meta
    return meta._replace(data=tuple(to_host(datum.array).ravel().tolist()))
