"""Deciding which sizes to compile a program for, as its inputs' sizes come and go.

The first sizes are compiled exactly, since many programs see no others. Once a size has varied,
code is compiled for a capacity. Tighter code, and at last exact code, is compiled when the work
that it would have saved so far equals the cost of compiling it. Work is counted in elements and not
in seconds, so two runs choose the same code, and the second finds it on disk.
"""

from __future__ import annotations

import math
import threading
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from pirjax.compiler.ir import Operation
from pirjax.compiler.ops import Program, tensors_in
from pirjax.compiler.symbolic import Dim, symbol, symbols_of
from pirjax.compiler.symbolic.functions import compute
from pirjax.errors import ShapeError
from pirjax.runtime.cache import BoundedCache

Sizes: TypeAlias = dict[str, int]
Buckets: TypeAlias = Mapping[str, Callable[[int], int | None]]
"""For some symbols, the user's capacity for a size, or None if there is none that large."""

_COMPILING_AN_OP = 10**7
_CALL = 10**5
"""The cost of padding, launching and cutting back. Like the cost above, it is in elements."""
_CHUNK = 2**23
"""The work from which a call on some of the rows is as efficient as a call on all."""
_MOST_WASTE = 4
"""New code also covers the largest sizes so far, unless that multiplies the work by more."""
_STREAK = 16
"""Sizes that come so often in a row get exact code."""
_MOST_EXACT = 32
_REMEMBERED = 4096


class Choice(NamedTuple):
    """Code for a range of sizes."""

    capacities: tuple[tuple[str, int], ...]
    """For every symbol. Those that are not `padded` have just this size."""
    padded: frozenset[str]
    batch: str | None
    """The padded symbol, if any, whose rows may be fed in several calls."""

    def __str__(self) -> str:
        rooms = [(name, room) for name, room in self.capacities if name in self.padded]
        return " and ".join(f"any {n}" if n == self.batch else f"{n} up to {r}" for n, r in rooms)


class Capacities:
    """The choices for one program. `batch` names a size along which its rows may be independent."""

    def __init__(
        self, program: Program, ops: Sequence[Operation], buckets: Buckets, batch: str | None = None
    ) -> None:
        self._facts, self._batch = program.constraints, batch
        inputs = list(tensors_in(*(value.meta for value in program.inputs)))
        self._symbols = sorted(symbols_of(*(dim for meta in inputs for dim in meta.shape)))
        forms = {name: self._facts.simplify(symbol(name)) for name in self._symbols}
        self._tied = {name: form for name, form in forms.items() if form != symbol(name)}
        """The symbols that ops require to follow from the others. So do their capacities."""
        alike = {name: str(form) for name, form in forms.items() if str(form) in forms}
        self._buckets = {alike[name]: buckets[name] for name in alike if name in buckets}
        self._leading = symbols_of(*(dim for meta in inputs for dim in meta.shape[:1]))
        ops = [nested for op in ops for nested in op.walk()]
        metas = [*inputs, *tensors_in(*(value.meta for op in ops for value in op.outputs))]
        shapes = (meta.shape for meta in metas if symbols_of(*meta.shape) <= {*self._symbols})
        self._shapes = Counter(shapes)
        self._dims = list({dim for shape in self._shapes for dim in shape})
        self._lengths = lru_cache(_REMEMBERED)(self._evaluate)
        self._compiling = _COMPILING_AN_OP * max(len(ops), 1)
        self._varying, self._refused = set(self._buckets), set[str]()
        self._first: Sizes | None = None
        self._largest: Sizes = {}
        self._compiled: list[Choice] = []
        self._exact: set[tuple[int, ...]] = set()
        self._seen: BoundedCache[list[int]] = BoundedCache(_REMEMBERED)
        """By the sizes or the capacities that could be compiled, the work that they would save."""
        self._streak: tuple[object, int] = None, 0
        self._lock = threading.Lock()

    def choose(self, given: Sizes) -> Choice | None:
        """The code for a call with these sizes. None stands for exact code."""
        sizes = {name: given[name] for name in self._symbols}
        key = tuple(sizes.values())
        with self._lock:
            self._streak = key, self._streak[1] + 1 if self._streak[0] == key else 1
            if key in self._exact or self._has_empty_tensor(sizes):
                return None
            self._first = self._first or sizes
            self._varying.update(name for name in sizes if sizes[name] != self._first[name])
            self._largest = {name: max(n, self._largest.get(name, 0)) for name, n in sizes.items()}
            choice = self._choose(sizes)
            if choice is None or self._earns_exact_code(sizes, choice):
                self._exact.update([key] if len(self._exact) < _REMEMBERED else [])
                return None
            if choice not in self._compiled:
                self._compiled.append(choice)
            return choice

    def expect(self, given: Sizes) -> None:
        """Calls with these sizes are to come, so they get exact code, unless there are buckets."""
        if not self._buckets:
            with self._lock:
                self._first = self._first or {name: given[name] for name in self._symbols}
                self._exact.add(tuple(given[name] for name in self._symbols))

    def refuse(self, choice: Choice, symbols: frozenset[str]) -> None:
        """An op cannot be padded along some of these. A batch is given up last."""
        culprits = (symbols & choice.padded) or choice.padded
        with self._lock:
            self._refused |= (culprits - self._leading) or culprits
            self._compiled = [x for x in self._compiled if x.padded.isdisjoint(self._refused)]

    def refuse_batch(self) -> None:
        with self._lock:
            self._batch, self._compiled = None, [x for x in self._compiled if x.batch is None]

    # Choosing

    def _choose(self, sizes: Sizes) -> Choice | None:
        free = self._varying - self._refused - self._tied.keys()
        padded = frozenset(free | {n for n, form in self._tied.items() if symbols_of(form) & free})
        others = tuple(size for name, size in sizes.items() if name in self._refused)
        is_first = self._add_up((others,), 1) == 1 and (others or not self._exact)
        if not padded or (is_first and not self._buckets):
            return None
        if (tight := self._rounded(sizes, padded, steps=2)) is None or self._buckets:
            return tight
        fitting = [choice for choice in self._compiled if self._holds(choice, sizes)]
        if not fitting:
            largest = {name: (self._largest if name in padded else sizes)[name] for name in sizes}
            roomy = (self._rounded(each, padded, steps=1) for each in (largest, sizes))
            most = _MOST_WASTE * self._cost(tight, sizes)
            usable = (x for x in roomy if x and self._holds(x, sizes))
            return next((x for x in usable if self._cost(x, sizes) <= most), tight)
        best = min(fitting, key=lambda choice: self._cost(choice, sizes))
        saving = self._cost(best, sizes) - self._cost(tight, sizes)
        return tight if saving > 0 and self._add_up(tight, saving) >= self._compiling else best

    def _earns_exact_code(self, sizes: Sizes, choice: Choice) -> bool:
        if self._buckets or len(self._exact) >= _MOST_EXACT:
            return False
        saved = self._add_up(tuple(sizes.values()), self._cost(choice, sizes) - self._work(sizes))
        return saved >= self._compiling or self._streak[1] >= _STREAK

    def _add_up(self, key: tuple[object, ...], amount: int) -> int:
        total = self._seen.get(key, lambda: [0])
        total[0] += amount
        return total[0]

    def _rounded(self, sizes: Sizes, padded: frozenset[str], steps: int) -> Choice | None:
        """Capacities from a ladder with so many steps for each doubling, or a finer one."""
        batch = self._batch if self._batch in padded and self._batch not in self._buckets else None
        for rooms in self._candidates(sizes, padded, steps):
            if batch is not None:
                rows = _CHUNK // max(self._work(self._completed(rooms | {batch: 1})), 1)
                rooms[batch] = min(rooms[batch], 1 << max(rows.bit_length() - 1, 0))
            rooms = self._completed(rooms)
            choice = Choice(tuple(rooms.items()), padded, batch)
            if self.is_valid(rooms) and self._holds(choice, sizes):
                return choice
        return None

    def _candidates(self, sizes: Sizes, padded: frozenset[str], steps: int) -> Iterator[Sizes]:
        """Coarse ones first. A finer one may be needed, since ops have requirements."""
        chosen = {name: bucket(sizes[name]) for name, bucket in self._buckets.items()}
        free = [name for name in padded if not chosen.get(name)]
        fixed = sizes | {name: room for name, room in chosen.items() if room and name in padded}
        for least in 64, 16:  # Where padding costs less than the call, it may be generous.
            rooms = fixed | {name: max(_round_up(sizes[name], 1), least) for name in free}
            if self._work(rooms) <= _CALL:
                yield rooms
        for finer in range(6):
            yield fixed | {name: _round_up(sizes[name], steps << finer) for name in free}

    def _completed(self, sizes: Sizes) -> Sizes:
        return sizes | {name: compute(form, sizes, min, max) for name, form in self._tied.items()}

    # Measuring

    def _has_empty_tensor(self, sizes: Sizes) -> bool:
        """Some ops refuse one, and others treat it specially, so it gets exact code."""
        lengths = self._lengths(tuple(sizes.items()))
        return any(n <= 0 for dim, n in lengths.items() if not isinstance(dim, int))

    def _evaluate(self, sizes: tuple[tuple[str, int], ...]) -> dict[Dim, int]:
        try:
            return {dim: compute(dim, dict(sizes), min, max) for dim in self._dims}
        except ZeroDivisionError:
            return dict.fromkeys(self._dims, -1)

    def _work(self, sizes: Sizes) -> int:
        lengths = self._lengths(tuple(sizes.items()))
        return sum(n * math.prod(lengths[d] for d in shape) for shape, n in self._shapes.items())

    def _cost(self, choice: Choice, sizes: Sizes) -> int:
        rooms = dict(choice.capacities)
        calls = -(-sizes[choice.batch] // rooms[choice.batch]) if choice.batch else 1
        return calls * (self._work(rooms) + _CALL)

    def _holds(self, choice: Choice, sizes: Sizes) -> bool:
        rooms = dict(choice.capacities)
        if any(rooms[name] != sizes[name] for name in sizes.keys() - choice.padded):
            return False
        if choice.batch is not None:
            sizes = self._completed(sizes | {choice.batch: rooms[choice.batch]})
        have, need = self._lengths(choice.capacities), self._lengths(tuple(sizes.items()))
        return all(need[dim] <= have[dim] for dim in self._dims)

    def is_valid(self, sizes: Sizes) -> bool:
        """Whether the sizes meet the ops' requirements."""
        try:
            for requirement in self._facts.requirements:
                requirement.check(sizes)
        except ShapeError:
            return False
        return True


def _round_up(size: int, steps: int) -> int:
    """With one step, to a power of two. With two, also to half as much again."""
    step = max((1 << (size - 1).bit_length()) // (2 * steps), 1)
    return -(-size // step) * step
