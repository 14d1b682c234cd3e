"""Arranges a program's ops in nested groups, each small enough to read when it is unfolded."""

from __future__ import annotations

import bisect
import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

from pirjax.compiler.ir import Block, Operation
from pirjax.compiler.ops import Program
from pirjax.display.layers import constant_ops, is_boundary, layer_paths, weights_used
from pirjax.display.terms import region_name, short_name

_MOST_AT_TOP = 12
"""So many nodes in a column fit on a screen."""
_MOST_IN_GROUP = 20
_MOST_SECTIONS = 8
_SECTION_SIZE = 4
_MOST_BOUNDARIES = 5
_WRAPPER_SHARE = 0.8
_DEEPEST_LAYER = 32
"""A file may name any number of nested layers. Those below this depth are not drawn."""


@dataclass(eq=False)
class Group:
    """Ops that follow one another in the program, so that no edge leaves a group and comes back."""

    title: str
    kind: Literal["layer", "section", "region"]
    children: list[Node]
    op: Operation | None = None
    """The `if` or the loop that the group stands for."""


Node: TypeAlias = Group | Operation


def ops_in(node: Node) -> Iterator[Operation]:
    if isinstance(node, Operation):
        yield node
        return
    if node.op:
        yield node.op
    for child in node.children:
        yield from ops_in(child)


class Hierarchy:
    """`nodes` is the top level. Constants are in no group, but are shown with their users."""

    def __init__(self, program: Program) -> None:
        self.constants = constant_ops(program)
        self.paths = layer_paths(program)
        top = [op for op in program.global_block().ops if op not in self.constants]
        body = [op for op in top if not is_boundary(op)]
        self.nodes: list[Node] = [
            *self._boundary("inputs", [op for op in top if op.has("input")]),
            *self._sections(_without_wrapper(self._layers(body, 0)), _MOST_AT_TOP),
            *self._boundary("outputs", [op for op in top if op.has("output")]),
        ]

    def _boundary(self, title: str, ops: Sequence[Node]) -> Sequence[Node]:
        if len(ops) <= _MOST_BOUNDARIES:
            return ops
        return [Group(title, "section", self._sections(ops, _MOST_BOUNDARIES))]

    def _layers(self, ops: list[Operation], depth: int) -> list[Node]:
        """A node for each run of ops whose paths agree at this depth."""
        nodes: list[Node] = []
        runs = itertools.groupby(ops, lambda op: self.paths[op][:_DEEPEST_LAYER][depth:][:1])
        for name, run in runs:
            if not name:
                nodes += [self._with_regions(op, depth) for op in run]
                continue
            children = self._layers(list(run), depth + 1)
            if len(children) > 1:
                children = [Group(name[0], "layer", self._sections(children, _MOST_IN_GROUP))]
            elif isinstance(only := children[0], Group) and only.kind == "layer":
                only.title = _joined_title(name[0], only.title)
            nodes += children
        return nodes

    def _with_regions(self, op: Operation, depth: int) -> Node:
        regions: list[Node] = [
            Group(region_name(op, position), "region", children)
            for position, block in enumerate(op.blocks())
            if (children := self._region(block, depth))
        ]
        if not regions:
            return op
        if len(op.blocks()) == 1 and isinstance(body := regions[0], Group):
            regions = body.children
        return Group(short_name(op), "region", regions, op)

    def _region(self, block: Block, depth: int) -> list[Node]:
        ops = [op for op in block.ops if op not in self.constants]
        return self._sections(self._layers(ops, depth), _MOST_IN_GROUP)

    def _sections(self, nodes: Sequence[Node], most: int) -> list[Node]:
        """Too many nodes are cut into sections, at the places that the fewest values cross."""
        if len(nodes) <= most:
            return list(nodes)
        count = min(_MOST_SECTIONS, most, math.ceil(len(nodes) / _SECTION_SIZE))
        cuts = _cuts(nodes, count)
        parts = (nodes[start:end] for start, end in itertools.pairwise([0, *cuts, len(nodes)]))
        return [self._section(part) if len(part) > 1 else part[0] for part in parts]

    def _section(self, nodes: Sequence[Node]) -> Group:
        """It is named after its first and last layers or, without any, its most telling ops."""
        named = [self._name(node) for node in nodes]
        best = max(rank for rank, _ in named)
        first, *others = dict.fromkeys(name for rank, name in named if rank == best)
        title = " ".join([first, "…", *others[-1:]])
        return Group(title, "section", self._sections(nodes, _MOST_IN_GROUP))

    def _name(self, node: Node) -> tuple[int, str]:
        """A short name, after a rank for how much it tells."""
        if isinstance(node, Group):
            return 2, node.title.partition(": ")[0]
        if self.paths[node] and weights_used(node, self.constants):
            return 2, self.paths[node][-1].partition(": ")[0]
        is_routine = any(map(node.has, ("elementwise", "view", "structural")))
        return int(not is_routine), node.label or short_name(node)


def _joined_title(outer: str, inner: str) -> str:
    """The title of a layer that consists of one other layer."""
    return inner if inner.startswith(outer) else outer


def _without_wrapper(nodes: list[Node]) -> list[Node]:
    """A layer that is nearly the whole model would tell nothing, so its children take its place."""
    sizes = list(map(_size, nodes))
    most = _WRAPPER_SHARE * sum(sizes)
    for at, (node, size) in enumerate(zip(nodes, sizes)):
        if isinstance(node, Group) and node.kind == "layer" and size > most:
            return _without_wrapper([*nodes[:at], *node.children, *nodes[at + 1 :]])
    return nodes


def _size(node: Node) -> int:
    return sum(1 for _ in ops_in(node))


def _crossings(nodes: Sequence[Node]) -> list[int]:
    """For each position, how many values that are made before it are used from there on."""
    positions = {op: position for position, node in enumerate(nodes) for op in ops_in(node)}
    steps = [0] * (len(nodes) + 1)
    for op, made in positions.items():
        for value in op.outputs:
            last = max((positions.get(use.op, made) for use in value.uses), default=made)
            if last > made:
                steps[made + 1] += 1
                steps[last + 1] -= 1
    return list(itertools.accumulate(steps[:-1]))


def _cuts(nodes: Sequence[Node], count: int) -> list[int]:
    """The narrowest position near each of those that would give `count` parts of as many ops."""
    crossings = _crossings(nodes)
    starts = [0, *itertools.accumulate(map(_size, nodes))]
    step, cuts = starts[-1] / count, set()
    for even in (step * number for number in range(1, count)):
        first, end = (bisect.bisect(starts, even + side * step / 2) for side in (-1, 1))
        near = range(min(first, len(nodes) - 1), min(max(end, first + 1), len(nodes)))
        cuts.add(min((crossings[at], abs(starts[at] - even), at) for at in near)[-1])
    return sorted(cuts)
