"""What a program computes from its weights alone: once for each new weight, not at every call."""

from __future__ import annotations

import weakref
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

import jax.numpy as jnp
import numpy as np

from pirjax.compiler.ir import Operation, Value
from pirjax.compiler.ops import LoweringState, Program, body_of
from pirjax.compiler.passes.weights import evaluate, is_on_host
from pirjax.runtime.bundles import Bundles
from pirjax.runtime.compiler import Compiler
from pirjax.runtime.disk_cache import CacheKey
from pirjax.runtime.kernel import Kernel
from pirjax.runtime.meshes import put
from pirjax.runtime.plan import Segment
from pirjax.runtime.values import RuntimeValue, is_tracer


class Prologue:
    """The ops that scale, reshape and transpose `weights`. It gives what the other ops read."""

    def __init__(self, program: Program, weights: Iterable[Value]) -> None:
        self.left_out: set[Operation] = set()
        """The ops that a call need not run."""
        derived, ops = _on_weights(program, set(weights))
        needed: dict[Operation, None] = {}
        for op in reversed(ops):
            users = {use.op for use in op.outputs[0].uses}
            if op in derived or not users.isdisjoint(needed):
                needed[op] = None
                if op in derived or users <= self.left_out:
                    self.left_out.add(op)
        self._segment = Segment(
            list(reversed(needed)), lambda value: value.owner in derived and self.is_used(value)
        )
        self.reads, self.gives = self._segment.reads, self._segment.gives
        self._latest: tuple[list[weakref.ref[Any]], list[Any]] | None = None

    def is_used(self, value: Value) -> bool:
        """Whether an op of the call itself reads `value`."""
        return any(use.op not in self.left_out for use in value.uses)

    def results(
        self,
        weights: Sequence[Any],
        bundles: Bundles,
        compiler: Compiler,
        cache_key: Callable[[], CacheKey | None],
    ) -> list[Any]:
        """An array for each of the `bundles` of `gives`."""
        latest = self._latest
        if latest and all(seen() is weight for seen, weight in zip(latest[0], weights)):
            return latest[1]
        is_traced = not compiler.devices or any(map(is_tracer, weights))
        # Weights that have changed once are being trained, and should not leave an accelerator.
        if is_traced or (latest and compiler.options.platform != "cpu"):
            metas = [value.meta for value in self.reads]
            body = partial(self._body, bundles)
            kernel = compiler.kernel(self, partial(Kernel, compiler, body, cache_key, metas))
            results = kernel.launch(weights, None)
        else:
            results = self._on_host(weights, bundles)
        if not is_traced:
            self._latest = list(map(weakref.ref, weights)), results
        return results

    def _body(
        self, bundles: Bundles, state: LoweringState, weights: list[RuntimeValue]
    ) -> list[RuntimeValue]:
        arrays = (result.array for result in self._segment.body(state, weights))
        packed = bundles.pack(dict(zip(self.gives, arrays)), jnp.stack)
        return [RuntimeValue(None, array) for array in packed]

    def _on_host(self, weights: Sequence[Any], bundles: Bundles) -> list[Any]:
        values: dict[Any, Any] = dict(zip(self.reads, map(np.asarray, weights)))
        last_users = {value: op for op in self._segment.ops for value in op.reads()}
        results, place = dict.fromkeys(self.gives), partial(put, sharding=weights[0].sharding)
        alone = {group[0] for group in bundles.groups if len(group) == 1}
        for op in self._segment.ops:
            result = op.outputs[0]
            values[result] = evaluate(op, [values[value] for value in op.reads()])
            if result in results:
                results[result] = place(values[result]) if result in alone else values[result]
            for value in {*op.reads(), result}:
                if last_users.get(value, op) is op:
                    del values[value]
        return bundles.pack(results, lambda parts: place(np.stack(parts)))


def _on_weights(program: Program, weights: set[Value]) -> tuple[set[Operation], list[Operation]]:
    """The ops that make floats from weights; then those together with the ops on literals alone."""
    derived: set[Operation] = set()
    known, ops = {weight for weight in weights if -1 not in weight.shape}, []
    for op in body_of(program.global_block()):
        if is_on_host(op) and known.issuperset(op.reads()):
            if any(value in weights or value.owner in derived for value in op.reads()):
                if not op.outputs[0].dtype.is_inexact:  # It may be a size.
                    continue
                derived.add(op)
            ops.append(op)
            known.add(op.outputs[0])
    return derived, ops
