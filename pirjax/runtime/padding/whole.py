"""Running a program that is one kernel on inputs that are padded to capacities."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from itertools import compress
from typing import Any, Protocol

import jax
import numpy as np

from pirjax.compiler.ir import Value
from pirjax.compiler.ops import Program
from pirjax.compiler.ops.lower import pull_back
from pirjax.compiler.symbolic import TensorMeta, symbol, symbols_of
from pirjax.errors import PirjaxError
from pirjax.runtime.compiler import Compiler
from pirjax.runtime.disk_cache import CacheKey
from pirjax.runtime.kernel import Kernel, Report, Status
from pirjax.runtime.padding.capacities import Buckets, Capacities, Choice, Sizes
from pirjax.runtime.padding.kernels import PaddedBody, PaddedKernel, first_to_work, meta_at
from pirjax.runtime.padding.rows import batch_symbol
from pirjax.runtime.padding.runner import PaddedRunner
from pirjax.runtime.padding.sizes import refused_symbols
from pirjax.runtime.plan import Plan, kept_on_failure
from pirjax.runtime.values import Env, RuntimeValue, resized

Metas = dict[int, TensorMeta]
"""By position, the metas of those arguments or results that have an open size."""
Updates = Mapping[int, int]
"""From the position of a donated argument to that of the result which is written over it."""


class Compilable(Protocol):
    """As much of `OptimizedProgram` as is needed here."""

    program: Program
    compiler: Compiler
    plan: Plan

    @property
    def sizes(self) -> Callable[[tuple[Any, ...]], Sizes]: ...
    def arguments(self, arrays: Sequence[Any]) -> Sequence[Any]: ...
    def bind(self, arguments: Sequence[Any]) -> Env: ...
    def kernel(self, shapes: tuple[Any, ...], updates: Updates) -> Kernel: ...
    def exact_kernel(self, shapes: tuple[Any, ...], updates: Updates) -> Kernel: ...
    def cache_key(self, part: object, *details: object) -> CacheKey | None: ...


class PaddedProgram:
    """Each method returns None where the caller must run exact code instead.

    That includes a call which fails, so that its error speaks of the true sizes.
    """

    def __init__(self, owner: Compilable, buckets: Buckets) -> None:
        self._owner, self._buckets, plan = owner, buckets, owner.plan
        self._inputs, self._results = _open_metas(owner.program.inputs), _open_metas(plan.results)
        # An accelerator wants all the rows at once.
        splits = owner.compiler.options.platform == "cpu"
        batch = batch_symbol(owner.program, plan.ops, plan.results) if splits else None
        self.capacities = Capacities(owner.program, plan.ops, buckets, batch)
        self._for_gradients: dict[Any, Capacities] = {}

    def run(self, sizes: Sizes, arrays: Sequence[Any], key: Any) -> list[Any] | None:
        attempt = partial(self._run, sizes, self._owner.arguments(arrays), key)
        return first_to_work(self.capacities, sizes, attempt)

    def step(self, sizes: Sizes, updates: Updates) -> Kernel | None:
        """A training step's kernel. It takes and gives arrays of the true sizes."""
        if (choice := self.capacities.choose(sizes)) is None:
            return None
        make = partial(_Step, self._owner, self.capacities, choice, updates)
        return self._owner.compiler.kernel((self, choice, "step"), make)

    def gradients(
        self, sizes: Sizes, arrays: Sequence[Any], wanted: tuple[int, ...], seeded: tuple[bool, ...]
    ) -> list[Any] | None:
        """`arrays` are the program's, and then the gradients of the `seeded` results."""
        if (capacities := self._for_gradients.get((wanted, seeded))) is None:
            new = Capacities(self._owner.program, self._owner.plan.ops, self._buckets)
            capacities = self._for_gradients.setdefault((wanted, seeded), new)
        attempt = partial(self._gradients, sizes, arrays, wanted, seeded)
        return first_to_work(capacities, sizes, attempt)

    def _run(
        self, sizes: Sizes, arguments: Sequence[Any], key: Any, choice: Choice
    ) -> list[Any] | None:
        kernel = self._kernel(choice, partial(_forward, self._owner), self._inputs)
        if choice.batch is None:
            results, is_ok = kernel.run(sizes, arguments, key)
            return _cut(results, self._results, sizes) if is_ok else None
        name, step = choice.batch, dict(choice.capacities)[choice.batch]
        inputs, chunks = {i: np.asarray(arguments[i]) for i in self._inputs}, []
        for start in range(0, sizes[name], step):
            # The last chunk is filled up with copies of a row, which are as valid as it is.
            rows = np.minimum(np.arange(start, start + step), sizes[name] - 1)
            parts = list(arguments)
            for position, meta in self._inputs.items():
                parts[position] = _rows(inputs[position], meta, name, rows)
            results, is_ok = kernel.run(sizes | {name: step}, parts, key)
            if not is_ok:
                return None
            chunks.append(results)
        return [_joined(x, self._results[i], name, sizes) for i, x in enumerate(zip(*chunks))]

    def _gradients(
        self,
        sizes: Sizes,
        arrays: Sequence[Any],
        wanted: tuple[int, ...],
        seeded: tuple[bool, ...],
        choice: Choice,
    ) -> list[Any] | None:
        owner, count = self._owner, len(arrays) - sum(seeded)
        seeds = _open_metas(compress(owner.plan.results, seeded), count)

        def body(runner: PaddedRunner, arguments: list[RuntimeValue]) -> list[RuntimeValue]:
            given = [x.array for x in arguments]
            remaining = iter(given[count:])
            cotangents = [next(remaining) if is_seeded else None for is_seeded in seeded]

            def forward(arrays: list[Any]) -> list[Any]:
                env = owner.bind(owner.arguments(arrays))
                return [y.array for y in owner.plan.run(runner.for_gradients(), env)]

            found = pull_back(forward, given[:count], wanted, cotangents)
            return [RuntimeValue(None, gradient) for gradient in found]

        kernel = self._kernel(choice, body, self._inputs | seeds, wanted, seeded)
        metas = {i: self._inputs[x] for i, x in enumerate(wanted) if x in self._inputs}
        return _cut(kernel.run(sizes, arrays, None)[0], metas, sizes)

    def _kernel(
        self, choice: Choice, body: PaddedBody, metas: Metas, *details: object
    ) -> PaddedKernel:
        owner, subject = self._owner, "gradients" if details else ""

        def make() -> PaddedKernel:
            key, rooms = partial(owner.cache_key, details), _at_capacity(metas, choice)
            return PaddedKernel(
                owner.compiler, owner.program, choice, body, key, rooms, subject=subject
            )

        return owner.compiler.kernel((self, choice, *details), make)


class _Step(PaddedKernel):
    """Stands in for a training step's exact kernel, and turns to other code where it cannot."""

    def __init__(
        self, owner: Compilable, capacities: Capacities, choice: Choice, updates: Updates
    ) -> None:
        self._owner, self._capacities, self._updates = owner, capacities, updates
        self._results = _open_metas(owner.plan.results)

        def body(runner: PaddedRunner, arguments: list[RuntimeValue]) -> list[RuntimeValue]:
            results = _forward(owner, runner, arguments)
            return kept_on_failure(runner.state, arguments, results, updates)

        key = partial(owner.cache_key, updates)
        rooms = _at_capacity(_open_metas(owner.program.inputs), choice)
        super().__init__(
            owner.compiler, owner.program, choice, body, key, rooms, donated=list(updates)
        )

    def launch(
        self, arrays: Sequence[Any], key: Any, report: Report = Status.raise_if_failed
    ) -> list[Any]:
        owner, updates = self._owner, self._updates
        shapes = tuple([x.shape for x in arrays[: len(owner.program.inputs)]])
        sizes = owner.sizes(shapes)
        try:
            results, is_ok = self.run(sizes, arrays, key)
        except PirjaxError as error:
            self._capacities.refuse(self.choice, refused_symbols(error))
            return owner.kernel(shapes, updates).launch(arrays, key, report)
        if is_ok:
            return _cut(results, self._results, sizes)
        # The weights' buffers are gone, but the results hold their old values.
        arrays = [results[updates[i]] if i in updates else x for i, x in enumerate(arrays)]
        return owner.exact_kernel(shapes, updates).launch(arrays, key, report)


def _forward(
    owner: Compilable, runner: PaddedRunner, arguments: list[RuntimeValue]
) -> list[RuntimeValue]:
    results = owner.plan.run(runner, owner.bind([x.array for x in arguments]))
    return [RuntimeValue(None, result.array) for result in results]


def _open_metas(values: Iterable[Value], start: int = 0) -> Metas:
    metas: Any = enumerate((value.symbolic_shape for value in values), start)
    return {position: meta.like() for position, meta in metas if symbols_of(*meta.shape)}


def _at_capacity(metas: Metas, choice: Choice) -> Metas:
    return {position: meta_at(meta, dict(choice.capacities)) for position, meta in metas.items()}


def _cut(arrays: Sequence[Any], metas: Metas, sizes: Sizes) -> list[Any]:
    return [resized(x, meta_at(metas[i], sizes)) if i in metas else x for i, x in enumerate(arrays)]


def _rows(array: Any, meta: TensorMeta, name: str, rows: Any) -> Any:
    return array.take(rows, meta.shape.index(symbol(name))) if symbol(name) in meta.shape else array


def _joined(chunks: Sequence[Any], meta: TensorMeta, name: str, sizes: Sizes) -> Any:
    """The chunks' rows in one array, without any padding."""
    whole = np.empty(meta_at(meta, sizes).shape, chunks[0].dtype)
    axis = meta.shape.index(symbol(name))
    step = chunks[0].shape[axis]
    for target, chunk in zip(np.split(whole, range(step, sizes[name], step), axis), chunks):
        target[...] = np.asarray(chunk)[tuple(map(slice, target.shape))]
    return jax.device_put(whole, chunks[0].sharding)
