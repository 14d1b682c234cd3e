"""One XLA computation, specialised to its operands' metas."""

from __future__ import annotations

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias

import jax
import numpy as np
from jax import Array, lax

from pirjax.compiler.ir import Value
from pirjax.compiler.ops.context import Failure, Options, Run
from pirjax.compiler.ops.infer import require_addressable
from pirjax.compiler.symbolic import Meta, TensorMeta, VectorMeta, format_shape
from pirjax.errors import TracingError
from pirjax.runtime.allocator import keep_scratch_of
from pirjax.runtime.compiler import Compiler, Notes, Source
from pirjax.runtime.solver import ActualSizes

_MOST_BYTES_VIA_HOST = 2**22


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


Report: TypeAlias = Callable[[Status], None]


class Kernel:
    """Compiles `body` at its first call. Padded results are cut to size on the host.

    `source` gives what identifies `body` on disk, or None if nothing does. XLA may write over the
    arguments at the positions `donated`. With `may_be_quick`, the machine code is not optimised
    if all the arguments and results are small: then that would take longer than it could save.
    """

    def __init__(
        self,
        body: Body,
        metas: Sequence[Meta | None],
        compiler: Compiler,
        source: Callable[[], Source | None],
        *,
        donated: Sequence[int] = (),
        may_be_quick: bool = False,
    ) -> None:
        self._traceable = _Traceable(body, metas, compiler.options)
        self._compiler, self._source = compiler, source
        self._donated = tuple([position + 1 for position in donated])
        self._may_be_quick = may_be_quick
        self._compiled: Any = None
        self._lock = threading.Lock()

    @property
    def is_compiled(self) -> bool:
        return self._compiled is not None

    def __call__(self, arrays: Sequence[Any], key: Any, report: Report) -> list[Datum]:
        arrays, counts = self.padded(arrays, key, report)
        notes = self._traceable.notes
        results = list(map(Datum, notes.results, arrays))
        for position, sizes in counts.items():
            meta = notes.exact_metas[position](to_host(sizes).tolist())
            results[position] = Datum(meta, resized(arrays[position], meta))
        return results

    def padded(
        self, arrays: Sequence[Any], key: Any, report: Report
    ) -> tuple[list[Any], dict[int, Array]]:
        """The results as XLA gives them, and the counts of those that are padded."""
        compiled = self._compiled or self._compile(key, arrays)
        try:
            results, counts, code = compiled(key, *arrays)
        except (TypeError, ValueError):
            if compiled is not self._compiled:
                raise
            # Machine code takes no tracers, and no arrays that lie elsewhere than its first did.
            results, counts, code = self._jitted(key, *arrays)
        if code is not None:
            report(Status(self._traceable.notes.failures, code))
        return results, counts

    @cached_property
    def _jitted(self) -> Any:
        return self._traceable.jit(self._donated)

    def _compile(self, key: Any, arrays: Sequence[Any]) -> Any:
        leaves, nesting = jax.tree.flatten([key, *arrays])
        if not self._compiler.devices or any(map(is_tracer, leaves)):
            return self._jitted

        def lower() -> tuple[Any, Notes]:
            # A jit of its own, so that the trace is not kept.
            traced = self._traceable.jit(self._donated).trace(key, *arrays)
            _require_addressable(traced.jaxpr.jaxpr)
            return traced.lower(), self._traceable.notes

        def source() -> Source | None:
            known, types = self._source(), [(x.shape, x.dtype.name) for x in leaves]
            return known and known.detailed(self._traceable.metas, nesting, types, self._donated)

        title = "for " + ", ".join(format_shape(x.shape) for x in leaves[key is not None :][:2])
        with self._lock:
            if self._compiled is None:
                compiled, notes = self._compiler.compile(lower, source, title, self._may_be_quick)
                if self._compiler.options.platform == "cpu":
                    keep_scratch_of(compiled)
                self._traceable.notes, self._compiled = notes, compiled
        return self._compiled


@dataclass
class _Traceable:
    body: Body
    metas: Sequence[Meta | None]
    options: Options
    notes: Notes = field(init=False)

    def jit(self, donated: tuple[int, ...]) -> Any:
        def pirjax_kernel(key: Array | None, *arrays: Any) -> Any:
            run = Run(ActualSizes(), self.options, key)
            results = self.body(run, list(map(Datum, self.metas, arrays)))
            padded = {i: r.array for i, r in enumerate(results) if isinstance(r.array, Padded)}
            exact_metas = {i: result.exact_meta for i, result in padded.items()}
            self.notes = Notes([result.meta for result in results], exact_metas, run.failures)
            outputs = [padded.get(i, result).array for i, result in enumerate(results)]
            return outputs, {i: result.counts for i, result in padded.items()}, run.status

        return jax.jit(pirjax_kernel, donate_argnums=donated)


def _require_addressable(jaxpr: Any) -> None:
    """What a lowering makes on its way, such as a padded image, can be larger than any result."""
    for equation in jaxpr.eqns:
        for result in equation.outvars:
            require_addressable(getattr(result.aval, "shape", ()))
        for parameter in jax.tree.leaves(equation.params):
            if hasattr(parameter, "eqns"):
                _require_addressable(parameter)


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
    if is_tracer(array) or not _is_near_host(array):
        growth = [(0, new - old, 0) for new, old in zip(meta.shape, array.shape)]
        return lax.pad(array, np.zeros((), array.dtype), growth)
    shared = tuple([slice(min(sizes)) for sizes in zip(meta.shape, array.shape)])
    result = np.zeros(meta.shape, array.dtype)
    result[shared] = np.asarray(array)[shared]
    return jax.device_put(result, array.sharding)


def _is_near_host(array: Any) -> bool:
    device, *others = array.sharding.device_set
    return not others and (device.platform == "cpu" or array.nbytes <= _MOST_BYTES_VIA_HOST)


def to_host(array: Any) -> np.ndarray[Any, Any]:
    try:
        return np.asarray(lax.stop_gradient(array) if is_tracer(array) else array)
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
