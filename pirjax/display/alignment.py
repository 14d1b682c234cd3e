"""Pairs the values of runs of two programs, as a diff pairs lines.

The inputs and weights are paired first. Pairs then spread along the dataflow: the same op on paired
operands gives paired results. Where that stops, the programs differ, and the values that follow in
both are searched for the nearest place at which they meet again:

- If two values there are equal, the ops before them are a rewrite, and stay unpaired.
- Otherwise two ops of the same kind are paired, and so are their operands, whatever made those.
  If those differ, so does the op at which the search began. That is how an edit is found.
"""

from __future__ import annotations

import math
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import cache
from itertools import islice

import numpy as np

from pirjax.display.dataflow import Dataflow, Node, ancestors
from pirjax.display.gaps import gap, layouts, scale
from pirjax.display.statistics import Array
from pirjax.display.values import Record, Values

_WINDOW = 48
"""How many values of each run one search looks at."""
_MOST_TWINS = 8
_SAMPLE = 64
"""How many elements are compared, to rule a candidate out."""


def align(a: Values, b: Values, tolerance: float) -> dict[str, list[str]]:
    """For values of `a` by name, their counterparts in `b`. Only an output may have a second."""
    if _outline(a) == _outline(b):
        return {name: [name] for name in a.named}
    found = defaultdict(list)
    for ours, theirs in _Alignment(Dataflow(a), Dataflow(b), tolerance).pairs:
        if ours.records and theirs.records:
            found[ours.records[0].name].append(theirs.records[0].name)
    return dict(found)


def gap_in_any_layout(ours: Record, theirs: Record) -> float:
    views = layouts(theirs.array, ours.array.shape)
    return min((gap(ours.array, view) for view in views), default=math.inf)


def _outline(run: Values) -> list[Hashable]:
    """The program without its attributes and types."""
    names = {value: name for name, value in run.named.items()}
    return [
        (op.op_name, op.label, len(op.outputs), *(v and names[v] for v in op.inputs))
        for op in run.program.walk()
    ]


class _Alignment:
    """`ours` is a node of the first run, and `theirs` one of the second."""

    def __init__(self, a: Dataflow, b: Dataflow, tolerance: float) -> None:
        self.pairs: list[tuple[Node, Node]] = []
        self._tolerance = tolerance
        self._counterpart: dict[Node, Node] = {}
        self._claimed: set[Node] = set()
        self._live = a.live
        self._explained: set[Node] = set()
        """Values that need no counterpart, since the runs agree again after them."""
        self._departures: dict[Node, Node] = {}
        """Ops on equal operands after which the runs were not seen to agree, with the other's."""
        self._spreading: deque[Node] = deque()
        self._by_computation: dict[Hashable, deque[Node]] = defaultdict(deque)
        for node in b.nodes:
            if node.label is None and not node.is_constant:
                self._by_computation[_computation(node, lambda operand: operand)].append(node)
        self._scale = cache(lambda node, index: scale(node.records[index].array))

        self._pair_by(a.inputs, b.inputs, _label, lambda _: None)
        self._pair_by(a.weights, b.weights, _label, lambda node: node.content, _shape)
        for node in a.nodes:
            if not (node in self._counterpart or node.label is not None or node.is_constant):
                self._follow(node)
        for node in a.nodes:
            self._spread()
            if node.varies and node.label is None and node not in self._counterpart:
                self._search_from(node)
        self._spread()
        if len(a.outputs) == len(b.outputs):
            for ours, theirs in zip(a.outputs, b.outputs):
                self._pair_outputs(ours, theirs)
        self._pair_departures()

    def _pair(self, ours: Node, theirs: Node) -> None:
        self.pairs.append((ours, theirs))
        self._counterpart[ours] = theirs
        self._claimed.add(theirs)
        self._spreading.append(ours)

    def _pair_by(self, a: list[Node], b: list[Node], *keys: Callable[[Node], Hashable]) -> None:
        """Pair nodes in order among those with the same first key, and the rest by the next."""
        for key in keys:
            free = defaultdict[Hashable, deque[Node]](deque)
            for theirs in b:
                if theirs not in self._claimed:
                    free[key(theirs)].append(theirs)
            for ours in a:
                if free and ours not in self._counterpart and (waiting := free.get(key(ours))):
                    self._pair(ours, waiting.popleft())

    def _spread(self) -> None:
        while self._spreading:
            for user in self._spreading.popleft().users:
                if user not in self._counterpart:
                    self._follow(user)

    def _follow(self, ours: Node) -> None:
        """Pair it with the same op on its operands' counterparts, if there is one."""
        twins = self._by_computation.get(_computation(ours, self._counterpart.get))
        if not twins:
            return
        while len(twins) > 1 and twins[0] in self._claimed:  # One may stand for several of ours.
            twins.popleft()
        free = [twin for twin in islice(twins, _MOST_TWINS) if twin not in self._claimed]
        self._pair(ours, self._closest(ours, free) if free else twins[0])

    def _search_from(self, start: Node) -> None:
        anchors = {o: self._counterpart[o] for o in start.operands if o in self._counterpart}
        candidates = _window(anchors.values(), self._claimed.__contains__)
        following = {
            node: distance
            for node, distance in _window([start], self._counterpart.__contains__).items()
            if node in self._live and node not in self._counterpart
        }
        is_explained = start in self._explained or start not in self._live
        has_parted = any(self._differ(*pair) for pair in anchors.items())
        for ours in [start] if is_explained or has_parted else following:
            equal = [theirs for theirs in candidates if self._agree(ours, theirs)]
            if equal and (ours is start or _is_telling(ours)):
                self._pair(ours, self._closest(ours, equal))
                ancestors({ours} & self._live, self._explained)
                return
        if is_explained:
            return
        if not has_parted and start.records and _is_inexact(start) and candidates:
            is_next = {x: n == 1 and x not in self._claimed for x, n in candidates.items()}
            self._departures[start] = max(is_next, key=lambda x: (bool(x.records), is_next[x]))
        self._pair_nearest_alike(following, candidates)

    def _pair_departures(self) -> None:
        """Where unpaired ops lead to a difference, it begins with the first of them."""
        paired = set(self._counterpart)
        bare = [pair for pair in self.pairs if not paired.issuperset(pair[0].operands)]
        unpaired = (o for ours, theirs in bare if self._differ(ours, theirs) for o in ours.operands)
        for ours in (ancestors(unpaired, set(paired)) - paired) & self._departures.keys():
            self.pairs.append((ours, self._departures[ours]))

    def _pair_nearest_alike(self, following: dict[Node, int], candidates: dict[Node, int]) -> None:
        nearest = {
            _signature(theirs, lambda weight: weight): theirs
            for theirs in reversed(candidates)
            if theirs not in self._claimed
        }
        alike = [
            (ours, theirs)
            for ours in following
            if (theirs := nearest.get(_signature(ours, self._counterpart.get)))
        ]

        def distance(pair: tuple[Node, Node]) -> tuple[int, int]:
            steps = following[pair[0]] + 1, candidates[pair[1]]
            return max(steps), sum(steps)

        if alike:
            self._pair_backwards(*min(alike, key=distance))

    def _pair_backwards(self, ours: Node, theirs: Node) -> None:
        """Pair them and, as long as the ops are of one kind, their operands."""
        pending = [(ours, theirs)]
        while pending:
            ours, theirs = pending.pop()
            if ours in self._counterpart or not ours.varies:
                continue
            self._pair(ours, theirs)
            if ours.kind == theirs.kind and len(ours.operands) == len(theirs.operands):
                pending += self._matched_operands(ours, theirs)

    def _matched_operands(self, ours: Node, theirs: Node) -> Iterator[tuple[Node, Node]]:
        """By position, unless the elements show that two have been swapped."""
        others = theirs.operands
        if len(others) == 2:
            orders = others, others[::-1]
            others = min(orders, key=lambda order: sum(map(self._gap, ours.operands, order)))
        return zip(ours.operands, others)

    def _pair_outputs(self, ours: Node, theirs: Node) -> None:
        """Outputs of different shapes are taken for those of a program and of a part of it."""
        is_matched = ours in self._counterpart or theirs in self._claimed
        if self._counterpart.get(ours) is theirs or (is_matched and not _fit(ours, theirs)):
            return
        self._pair_backwards(ours, theirs)
        if self._counterpart.get(ours) is not theirs:
            self.pairs.append((ours, theirs))

    def _closest(self, ours: Node, candidates: Sequence[Node]) -> Node:
        if len(candidates) == 1:
            return candidates[0]
        return min(
            candidates,
            key=lambda x: (self._gap(ours, x), x.kind != ours.kind, x in self._claimed),
        )

    def _gap(self, ours: Node, theirs: Node) -> float:
        """In a loop, that of the first or the last iteration."""
        pairs = ((ours.records[i], theirs.records[i]) for i in _ends(ours, theirs))
        return max((gap_in_any_layout(*pair) for pair in pairs), default=math.inf)

    def _differ(self, ours: Node, theirs: Node) -> bool:
        return bool(_ends(ours, theirs)) and self._gap(ours, theirs) > self._tolerance

    def _agree(self, ours: Node, theirs: Node) -> bool:
        for index in _ends(ours, theirs):
            x, y = ours.records[index].array, theirs.records[index].array
            if x.size != y.size or _is_inexact(ours) != _is_inexact(theirs):
                return False
            sample = _sample(x)
            allowed = self._tolerance * self._scale(ours, index) / scale(sample)
            if all(gap(sample, _sample(view)) > allowed for view in layouts(y, x.shape)):
                return False
        return self._gap(ours, theirs) <= self._tolerance


def _computation(node: Node, name: Callable[[Node], Hashable]) -> Hashable:
    """Equal for nodes that must be equal if their operands are. `name` translates those."""
    return node.kind, *(o.content if o.is_constant else name(o) for o in node.operands)


def _signature(node: Node, name: Callable[[Node], Hashable]) -> Hashable:
    """As `_computation`, but of a computed operand it only counts whether that varies."""
    return _computation(node, lambda x: name(x) if x.is_weight else x.varies)


def _window(starts: Iterable[Node], is_end: Callable[[Node], bool]) -> dict[Node, int]:
    """These nodes and the nearest after them, with their distances. Paths stop at an end."""
    distances = dict.fromkeys(starts, 0)
    pending = deque(distances)
    while pending and len(distances) < _WINDOW:
        node = pending.popleft()
        users = [user for user in node.users if user not in distances]
        for user in sorted(users, key=is_end)[: _WINDOW - len(distances)]:
            distances[user] = distances[node] + 1
            if not is_end(user):
                pending.append(user)
    return distances


def _is_inexact(node: Node) -> bool:
    return node.records[0].array.dtype.kind not in "biu"


def _is_telling(node: Node) -> bool:
    """Sizes, classes and saturated values may well be equal after a true difference."""
    array = node.records[-1].array
    return _is_inexact(node) and array.size > 0 and bool((array != array.flat[0]).any())


def _ends(ours: Node, theirs: Node) -> list[int]:
    count = min(len(ours.records), len(theirs.records))
    return sorted({0, count - 1}) if count else []


def _fit(ours: Node, theirs: Node) -> bool:
    pairs = zip(ours.records[:1], theirs.records)
    return any(list(layouts(y.array, x.array.shape)) for x, y in pairs)


def _sample(array: Array) -> Array:
    return np.asarray(array.flat[:: array.size // _SAMPLE | 1])


def _label(node: Node) -> Hashable:
    return node.label


def _shape(node: Node) -> Hashable:
    return tuple(node.records[0].array.shape)
