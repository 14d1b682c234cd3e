"""Running a program that is one kernel on inputs that are padded to capacities."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, Protocol

import jax
import numpy as np

from pirjax.compiler.ir import Value
from pirjax.compiler.ops import LoweringState, Program
from pirjax.compiler.ops.lower import pull_back
from pirjax.compiler.passes.patterns import meta_of
from pirjax.compiler.symbolic import symbol
from pirjax.errors import PirjaxError
from pirjax.runtime.compiler import Compiler
from pirjax.runtime.disk_cache import CacheKey
from pirjax.runtime.kernel import Kernel, Status
from pirjax.runtime.padding.buckets import meta_at
from pirjax.runtime.padding.capacities import Buckets, Capacities, Choice, Sizes
from pirjax.runtime.padding.rows import batch_symbol
from pirjax.runtime.padding.runner import PaddedRunner, RowsAreMixed
from pirjax.runtime.plan import Plan
from pirjax.runtime.values import Env, RuntimeValue, resized


class Compilable(Protocol):
    """As much of `OptimizedProgram` as is needed here."""

    program: Program
    compiler: Compiler
    plan: Plan

    def arguments(self, arrays: Sequence[Any]) -> Sequence[Any]: ...
    def bind(self, arguments: Sequence[Any]) -> Env: ...
    def cache_key(self, part: object, *details: object) -> CacheKey | None: ...


class PaddedProgram:
    """Each method returns None where the caller must run exact code instead.

    That includes a call which fails, so that its error speaks of the true sizes.
    """

    def __init__(self, owner: Compilable, buckets: Buckets) -> None:
        self._owner, self._buckets = owner, buckets
        self._inputs, self._results = owner.program.inputs, owner.plan.results
        # An accelerator wants all the rows at once.
        splits = owner.compiler.options.platform == "cpu"
        batch = batch_symbol(owner.program, owner.plan.ops, self._results) if splits else None
        self.capacities = Capacities(owner.program, owner.plan.ops, buckets, batch)
        self._for_gradients: dict[Any, Capacities] = {}

    def run(self, sizes: Sizes, arrays: Sequence[Any]) -> list[Any] | None:
        return _first_to_work(self.capacities, sizes, partial(self._run, sizes, arrays))

    def gradients(
        self, sizes: Sizes, arrays: Sequence[Any], wanted: tuple[int, ...], seeded: tuple[bool, ...]
    ) -> list[Any] | None:
        """`arrays` are the program's, and then the gradients of the `seeded` results."""
        if (capacities := self._for_gradients.get((wanted, seeded))) is None:
            new = Capacities(self._owner.program, self._owner.plan.ops, self._buckets)
            capacities = self._for_gradients.setdefault((wanted, seeded), new)
        attempt = partial(self._gradients, sizes, arrays, wanted, seeded)
        return _first_to_work(capacities, sizes, attempt)

    def _run(self, sizes: Sizes, arrays: Sequence[Any], choice: Choice) -> list[Any] | None:
        rooms, count = dict(choice.capacities), len(self._inputs)
        kernel = self._kernel(choice, partial(self._forward, choice))
        weights = self._owner.arguments(arrays)[count:]
        statuses: list[Status] = []

        def call(sizes: Sizes, inputs: Sequence[Any]) -> list[Any]:
            padded = [_fitted(x, value, rooms) for x, value in zip(inputs, self._inputs)]
            arguments = [_counts(choice, sizes), *padded, *weights]
            return kernel.launch(arguments, None, statuses.append)

        if (name := choice.batch) is None:
            results = call(sizes, arrays[:count])
        else:
            inputs, step = list(map(np.asarray, arrays[:count])), rooms[name]
            chunks = []
            for start in range(0, sizes[name], step):
                # The last chunk is filled up with copies of a row, which are as valid as it is.
                rows = np.minimum(np.arange(start, start + step), sizes[name] - 1)
                parts = [_rows(x, value, name, rows) for x, value in zip(inputs, self._inputs)]
                chunks.append(call(sizes | {name: step}, parts))
            results = [
                _joined(x, value, name, sizes) for x, value in zip(zip(*chunks), self._results)
            ]
        if any(np.asarray(status.code)[0] for status in statuses):
            return None
        return [_fitted(x, value, sizes) for x, value in zip(results, self._results)]

    def _gradients(
        self,
        sizes: Sizes,
        arrays: Sequence[Any],
        wanted: tuple[int, ...],
        seeded: tuple[bool, ...],
        choice: Choice,
    ) -> list[Any]:
        rooms, count = dict(choice.capacities), len(arrays) - sum(seeded)
        seeds = [value for value, is_seeded in zip(self._results, seeded) if is_seeded]
        values = dict(enumerate(self._inputs)) | dict(enumerate(seeds, count))
        padded = [_fitted(x, values[i], rooms) if i in values else x for i, x in enumerate(arrays)]

        def body(state: LoweringState, arguments: list[RuntimeValue]) -> list[RuntimeValue]:
            counts, *given = (x.array for x in arguments)
            remaining = iter(given[count:])
            cotangents = [next(remaining) if is_seeded else None for is_seeded in seeded]

            def forward(arrays: list[Any]) -> list[Any]:
                # A state of its own: the forward call has already checked the data.
                runner = self._runner(choice, LoweringState(state.dims, state.options), counts)
                return self._lowered(runner, self._owner.arguments(arrays))

            found = pull_back(forward, given[:count], wanted, cotangents)
            return [RuntimeValue(None, gradient) for gradient in found]

        kernel = self._kernel(choice, body, wanted, seeded)
        found = kernel.launch([_counts(choice, sizes), *padded], None)
        return [_fitted(x, values[i], sizes) if i in values else x for i, x in zip(wanted, found)]

    def _kernel(self, choice: Choice, body: Any, *details: object) -> Kernel:
        identity = choice.capacities, sorted(choice.padded), choice.batch, *details
        compiler, key = self._owner.compiler, partial(self._owner.cache_key, identity)

        def make() -> Kernel:
            return Kernel(compiler, body, key, cause=f"{'gradients ' * bool(details)}for {choice}")

        return compiler.kernel((self, choice, *details), make)

    def _forward(
        self, choice: Choice, state: LoweringState, arguments: list[RuntimeValue]
    ) -> list[RuntimeValue]:
        counts, *arrays = (x.array for x in arguments)
        runner = self._runner(choice, state, counts)
        runner.is_differentiable, runner.independent = False, choice.batch
        return [RuntimeValue(None, array) for array in self._lowered(runner, arrays)]

    def _runner(self, choice: Choice, state: LoweringState, counts: Any) -> PaddedRunner:
        rooms = dict(choice.capacities)
        fixed = {name: size for name, size in rooms.items() if name not in choice.padded}
        runner = PaddedRunner(self._owner.program, state, fixed, {})
        for name, count in zip(sorted(choice.padded), counts):
            runner.assume(name, rooms[name], count)
        return runner

    def _lowered(self, runner: PaddedRunner, arguments: Sequence[Any]) -> list[Any]:
        return [x.array for x in self._owner.plan.run(runner, self._owner.bind(arguments))]


def _first_to_work(
    capacities: Capacities, sizes: Sizes, attempt: Callable[[Choice], list[Any] | None]
) -> list[Any] | None:
    """Which sizes the ops can be padded along shows only when they are lowered."""
    while (choice := capacities.choose(sizes)) is not None:
        try:
            return attempt(choice)
        except RowsAreMixed:
            capacities.refuse_batch()
        except PirjaxError as error:
            capacities.refuse(choice, getattr(error, "symbols", frozenset()))
    return None


def _counts(choice: Choice, sizes: Sizes) -> Any:
    return np.array([sizes[name] for name in sorted(choice.padded)], np.int64)


def _fitted(array: Any, value: Value, sizes: Sizes) -> Any:
    """The array, padded or cut to the shape that its value has for these sizes."""
    return resized(array, meta_at(meta_of(value).like(), sizes))


def _rows(array: Any, value: Value, name: str, rows: Any) -> Any:
    shape = meta_of(value).shape
    return array.take(rows, shape.index(symbol(name))) if symbol(name) in shape else array


def _joined(chunks: Sequence[Any], value: Value, name: str, sizes: Sizes) -> Any:
    """The chunks' rows in one array, without any padding."""
    whole = np.empty(meta_at(meta_of(value).like(), sizes).shape, chunks[0].dtype)
    axis = meta_of(value).shape.index(symbol(name))
    step = chunks[0].shape[axis]
    for target, chunk in zip(np.split(whole, range(step, sizes[name], step), axis), chunks):
        target[...] = np.asarray(chunk)[tuple(map(slice, target.shape))]
    return jax.device_put(whole, chunks[0].sharding)
