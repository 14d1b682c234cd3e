"""Compiling a segment once for many values of a size that depends on data.

A segment that reads `n` boxes is compiled for some power of two that is at least `n`, and takes `n`
as an argument. Whatever cannot be padded exactly, and any call that fails, runs at its true sizes.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from pirjax.compiler.ir import Operation, Value
from pirjax.compiler.ops import Program, tensors_in
from pirjax.compiler.symbolic import (
    Dim,
    DimExpr,
    Ratio,
    TensorMeta,
    substitute,
    symbol,
    symbols_of,
)
from pirjax.errors import PirjaxError, TracingError
from pirjax.runtime.compiler import Compiler
from pirjax.runtime.disk_cache import CacheKey
from pirjax.runtime.padding.capacities import Choice, Sizes
from pirjax.runtime.padding.kernels import PaddedKernel, meta_at
from pirjax.runtime.padding.runner import PaddedRunner
from pirjax.runtime.padding.sizes import refused_symbols
from pirjax.runtime.plan import KernelRunner, Segment, symbols_made_by, unknown_sizes
from pirjax.runtime.values import Env, RuntimeValue, is_tracer, resized

_LEAST = 8
_LEAST_IN_LOOP = 31
_SHARE = 16
"""No count gets less room than this fraction of the largest, so the small ones can vary freely."""
_WASTE = 2
"""Capacities that are already compiled are used while they are at most this much too large."""


class CountBuckets:
    """How one segment is padded, and to which capacities it has been.

    `inputs` are the inputs' symbols that are padded too. Each call brings their capacities.
    """

    def __init__(self, program: Program, segment: Segment, inputs: frozenset[str]) -> None:
        self._program, self._segment = program, segment
        facts, last = program.constraints, segment.ops[-1]
        inside = {nested for op in segment.ops for nested in op.walk()}
        values = [*segment.reads, *(value for op in inside for value in op.outputs)]
        metas = list(tensors_in(*(value.meta for value in values)))
        metas += [meta.map_dims(facts.simplify) for meta in metas if facts.solved]
        self.found = facts.makers[last] if last.has("sized") else []
        self.symbols = sorted(_symbols(metas) - {*self.found})
        self._of_data = [name for name in self.symbols if name in facts.ceilings]
        self.counts = [name for name in self.symbols if name in facts.ceilings or name in inputs]
        self._axes = {dim for meta in metas for dim in meta.shape if self._is_counted(dim)}
        self._requirements = [each for each in facts.requirements if each.origin in inside]
        is_tied = not facts.solved.keys().isdisjoint([*self._of_data, *self.found])
        self.is_possible = bool(self._axes) and not (is_tied or any(unknown_sizes(segment.ops[0])))
        self.fewer_inputs: frozenset[str] = frozenset()
        """The inputs' symbols to try instead, if these cannot all be padded."""
        self._compiled: list[Sizes] = []

    def refuse(self, symbols: frozenset[str]) -> None:
        """An op cannot be padded along some of these."""
        facts = self._program.constraints
        inputs = {*self.counts} - {*self._of_data}
        kept = {n for n in inputs if symbols.isdisjoint(symbols_of(facts.simplify(symbol(n))))}
        self.is_possible, self.fewer_inputs = False, frozenset(kept if kept < inputs else ())

    def _is_counted(self, dim: Dim) -> bool:
        names = symbols_of(dim)
        return not names.isdisjoint(self.counts) and names.isdisjoint(self.found)

    def check(self, sizes: Sizes) -> None:
        """Raise unless the ops would accept these sizes."""
        for requirement in self._requirements:
            if symbols_of(requirement.left, requirement.right) <= sizes.keys():
                requirement.check(sizes)

    def capacities(self, sizes: Sizes, given: Sizes) -> Sizes | None:
        """For each of `symbols`, the size to compile for."""
        own = {name: sizes[name] for name in self.symbols}
        inputs = own | {name: given[name] for name in self.counts if name in given}
        fresh, *tighter = (inputs | rooms for rooms in self._rooms_for(own))
        fixed = own.keys() - self._of_data
        alike = [c for c in self._compiled if all(c[name] == fresh[name] for name in fixed)]
        grown = [{name: max(c[name], fresh[name]) for name in own} for c in alike[-1:]]
        most = _WASTE * self._room(fresh)
        for candidate in (*sorted(alike, key=self._room), *grown, fresh, *tighter):
            if self._room(candidate) <= most and self._holds(candidate, own):
                self._compiled = [*(c for c in self._compiled[-63:] if c != candidate), candidate]
                return candidate
        return None

    def _rooms_for(self, sizes: Sizes) -> list[Sizes]:
        """Capacities for the counts of data, the most generous first."""
        least = max([_LEAST, *(sizes[name] // _SHARE for name in self._of_data)])
        counts = {name: max(sizes[name], least) for name in self._of_data}
        if not self._segment.is_in_loop:
            return [{name: 1 << (n - 1).bit_length() for name, n in counts.items()}]
        # Sizes that grow in step should outgrow their room in one round, so those that nearly have
        # get more too. A round often adds one entry, and a table's length is often a power of two.
        ahead = {name: max(n + n // 4, _LEAST_IN_LOOP) for name, n in counts.items()}
        return [{name: 2 ** n.bit_length() - 1 for name, n in x.items()} for x in (ahead, counts)]

    def _room(self, capacities: Sizes) -> Any:
        return sum(substitute(dim, capacities) for dim in self._axes)

    def _holds(self, capacities: Sizes, sizes: Sizes) -> bool:
        pairs: Any = ((substitute(dim, capacities), substitute(dim, sizes)) for dim in self._axes)
        return all(room >= size for room, size in pairs)

    def kernel(
        self, compiler: Compiler, cache_key: Callable[..., CacheKey | None], capacities: Sizes
    ) -> PaddedKernel:
        """It takes what the segment reads, and gives the new counts and then its results."""
        segment = self._segment

        def body(runner: PaddedRunner, arguments: list[RuntimeValue]) -> list[RuntimeValue]:
            env = dict(zip(segment.reads, arguments))
            runner.run_segment(segment, env)
            found = RuntimeValue(None, jnp.array([runner.counts[name] for name in self.found]))
            return [found, *(env[value] for value in segment.gives)]

        choice = Choice(tuple(capacities.items()), frozenset(self.counts), None)
        metas = dict(enumerate(self._padded_meta(value, capacities) for value in segment.reads))
        key = partial(cache_key, segment)
        return PaddedKernel(compiler, self._program, choice, body, key, metas, subject="a segment")

    def _padded_meta(self, value: Value, capacities: Sizes) -> Any:
        def pad(meta: TensorMeta) -> TensorMeta:
            is_fixed = _symbols([meta]).isdisjoint(self.counts)
            return meta_at(meta if is_fixed else meta.like(), capacities)  # type: ignore[no-any-return]

        meta: Any = value.meta
        return pad(meta) if isinstance(meta, TensorMeta) else meta and type(meta)(map(pad, meta))


@dataclass
class BucketedRunner(KernelRunner):
    """Runs segments padded where it can, and otherwise at their true sizes.

    `sizes` starts with those of the inputs' symbols, and learns the others along the way.
    """

    buckets: Callable[[Segment, frozenset[str]], CountBuckets | None]
    sizes: Sizes
    choice: Choice | None
    """The capacities for the inputs' sizes."""

    def run_segment(self, segment: Segment, env: Env) -> None:
        key, results = self.key_for(segment), None
        self._forget(segment.new_symbols)
        # Padding for the inputs' sizes would copy what a loop reads in every round.
        inputs = self.choice.padded if self.choice and not segment.is_in_loop else frozenset()
        while results is None and (buckets := self.buckets(segment, inputs)):
            if buckets.is_possible:
                with suppress(PirjaxError):  # The exact run raises it again, with the true sizes.
                    results = self._run_padded(segment, buckets, env, key)
            if not inputs:
                break
            inputs = buckets.fewer_inputs
        if results is None:
            self.run_exactly(segment, env, key)
        else:
            env.update(zip(segment.gives, results))
        self.after_binding(segment.ops[0], segment.gives, env)

    def before_host_op(self, op: Operation) -> None:
        self._forget(symbols_made_by(op))

    def _forget(self, names: Iterable[str]) -> None:
        """These are about to be made. In a loop, they have a size from the round before."""
        for name in names:
            self.sizes.pop(name, None)

    def after_binding(self, maker: Operation, values: Sequence[Value], env: Env) -> None:
        for value in values:
            for meta, actual in zip(tensors_in(value.meta), tensors_in(env[value].meta)):
                for dim, size in zip(meta.shape, actual.shape):
                    if symbols_of(dim) == {str(dim)}:
                        self.sizes[str(dim)] = size  # type: ignore[assignment]

    def _run_padded(
        self, segment: Segment, buckets: CountBuckets, env: Env, key: Any
    ) -> list[RuntimeValue] | None:
        arrays = [env[value].array for value in segment.reads]
        if any(map(is_tracer, jax.tree.leaves([arrays, key]))):
            return None
        if not self.sizes.keys() >= {*buckets.symbols}:
            return None
        buckets.check(self.sizes)
        given = dict(self.choice.capacities) if self.choice else {}
        if (capacities := buckets.capacities(self.sizes, given)) is None:
            return None
        make = partial(buckets.kernel, self.compiler, self.cache_key, capacities)
        kernel = self.kernel((buckets, *capacities.values()), make)
        try:
            (found, *results), is_ok = kernel.run(self.sizes, arrays, key)
        except TracingError as error:
            buckets.refuse(refused_symbols(error))
            return None
        if not is_ok:
            return None
        self.sizes.update(zip(buckets.found, np.asarray(found).tolist()))
        buckets.check(self.sizes)
        exact = [meta_at(value.meta, self.sizes) for value in segment.gives]
        return list(map(RuntimeValue, exact, map(resized, results, exact)))


def _symbols(metas: Iterable[TensorMeta]) -> frozenset[str]:
    items = (item for meta in metas for item in (*meta.shape, *(meta.data or ())))
    dims = (item.numerator if isinstance(item, Ratio) else item for item in items)
    return symbols_of(*(dim for dim in dims if isinstance(dim, DimExpr)))
