"""Cutting a block into segments that XLA can compile.

XLA needs every shape before it starts. Where an op takes a size from a tensor's elements, the
segment ends, the host reads the tensor, and the next segment is compiled for what it found.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import jax
import numpy as np

from pirjax.backend.cache import BoundedCache
from pirjax.backend.interpreter import Env, interpret
from pirjax.backend.kernel import Datum, Kernel, Status
from pirjax.ir import Operation, Value
from pirjax.ops.context import Options, Run, as_key
from pirjax.ops.infer import host_value, tensors_in, without_data
from pirjax.ops.program import opdef_of
from pirjax.symbolic import Meta, VectorMeta


class KernelCache:
    """The compiled code of one program."""

    def __init__(self, options: Options, capacity: int) -> None:
        self.options = options
        self.compilations = 0
        self._entries: BoundedCache[Any] = BoundedCache(capacity)

    def get(self, key: Hashable, make: Callable[[], Any]) -> Any:
        def counted() -> Any:
            self.compilations += 1
            return make()

        return self._entries.get(key, counted)


@dataclass
class Call:
    """The state of one call of a program."""

    kernels: KernelCache
    key: Any
    report: Callable[[Status], None]
    keys_given: int = 0

    def next_key(self) -> Any:
        self.keys_given += 1
        if self.keys_given == 1:
            return self.key
        # Counting down keeps clear of the numbers that ops fold in.
        return jax.random.key_data(jax.random.fold_in(as_key(self.key), 2**32 - self.keys_given))


class Segment:
    """Ops that are compiled together."""

    def __init__(self, ops: list[Operation], results: set[Value]) -> None:
        self.ops = ops
        inside = set(ops)
        self.reads = list(
            dict.fromkeys(v for op in ops for v in op.reads() if v.owner not in inside)
        )
        self.gives = [value for op in ops for value in op.outputs if value in results]
        self._draws = any(nested.has("random") for op in ops for nested in op.walk())
        self._sizes = set(_unknown_sizes(ops[0]))
        # Elements that follow from shapes alone may specialise the kernel: shapes do so anyway.
        self._specialising = self._sizes | {
            v for v in self.reads if any(t.data is not None for t in tensors_in(v.meta))
        }

    def run(self, call: Call, env: Env) -> None:
        metas = tuple([self._meta(value, env[value]) for value in self.reads])
        kernel = call.kernels.get(
            (self, metas), lambda: Kernel(self._body, metas, call.kernels.options)
        )
        key = call.next_key() if self._draws else None
        env.update(zip(self.gives, kernel([env[v].array for v in self.reads], key, call.report)))

    def _meta(self, value: Value, datum: Datum) -> Meta | None:
        if value in self._sizes:
            return read_elements(datum)
        return datum.meta if value in self._specialising else without_data(datum.meta)

    def _body(self, run: Run, arguments: list[Datum]) -> list[Datum]:
        env = dict(zip(self.reads, arguments))
        interpret(run, self.ops, env)
        return [env[value] for value in self.gives]


class Plan:
    """The steps that compute `results` from what `ops` read."""

    def __init__(self, ops: Sequence[Operation], results: Sequence[Value]) -> None:
        self.results = results
        self.steps: list[Segment] = []
        needed = set(results)
        for group in reversed(list(_groups(ops))):
            self.steps.append(Segment(group, needed))
            needed.update(self.steps[-1].reads)
        self.steps.reverse()

    def run(self, call: Call, env: Env) -> list[Datum]:
        for step in self.steps:
            step.run(call, env)
        return [env[value] for value in self.results]

    @property
    def is_one_kernel(self) -> bool:
        return len(self.steps) <= 1 and not any(step._sizes for step in self.steps)


def read_elements(datum: Datum) -> Meta | None:
    """The meta of `datum` with its elements, which are fetched from the device if need be."""
    meta = datum.meta
    if isinstance(meta, VectorMeta):
        return VectorMeta(map(read_elements, map(Datum, meta, datum.array)))  # type: ignore[arg-type]
    if meta is None or meta.is_known:
        return meta
    elements = np.asarray(jax.lax.stop_gradient(datum.array))
    return meta._replace(data=tuple(elements.ravel().tolist()))


def _groups(ops: Sequence[Operation]) -> Iterator[list[Operation]]:
    group: list[Operation] = []
    for op in ops:
        if group and any(_unknown_sizes(op)):
            yield group
            group = []
        group.append(op)
    if group:
        yield group


def _unknown_sizes(op: Operation) -> Iterator[Value]:
    """The operands whose elements decide a result's shape, yet are unknown to inference."""
    if op not in op.get_parent_block().program.constraints.makers:
        return
    for slot, value in zip(opdef_of(op).operands, op.inputs):
        if slot.is_read_on_host and value is not None and value.meta is not None:
            sizes = host_value(slot, value.meta)
            if any(size is None for size in (sizes if isinstance(sizes, tuple) else [sizes])):
                yield value
