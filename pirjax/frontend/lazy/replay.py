"""Doing all that a recorded call did, without running its Python."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Literal, NamedTuple

from pirjax.compiler.autodiff.graph import Edge, Node
from pirjax.compiler.nests import map_leaves
from pirjax.frontend.autodiff import tape
from pirjax.frontend.autodiff.eager import EAGER_AUTODIFF
from pirjax.frontend.calls.recorded import backward_of_call
from pirjax.frontend.explanation import Reason
from pirjax.frontend.generator import GENERATOR, GeneratorState
from pirjax.frontend.guards.snapshot import Snapshot
from pirjax.frontend.lazy.arguments import plain_items
from pirjax.frontend.lazy.journal import GradientState
from pirjax.frontend.lazy.program import CompiledComputation
from pirjax.frontend.state import grad_mode
from pirjax.frontend.tensor import Tensor, View
from pirjax.frontend.writes import link


class GradientChange(NamedTuple):
    owner: int
    is_replaced: bool
    """Whether `.grad` stops being the tensor that it was."""
    result: int | Literal["cleared"] | None


class Found:
    """Stands for a tensor in the function's result: a number, or `~position`."""

    def __init__(self, place: int) -> None:
        self.place = place


class Fixed:
    """Stands for a container that the function returns as it has found it."""

    def __init__(self, container: Any) -> None:
        self.container = container


class Retaken(NamedTuple):
    """A view among the results. It is taken anew from its base, so that it aliases that."""

    base: Found
    view: View
    wants_gradient: bool


@dataclass
class Misses:
    """How many calls in a row have not been replayed."""

    count: int = 0

    def add(self) -> bool:
        """Whether to look for a replay of this call. That takes time, so it is tried ever less."""
        self.count += 1
        return self.count <= 8 or self.count % min(1 << self.count.bit_length() - 1, 256) == 0


@dataclass
class Replay:
    """A `position` counts through the call's tensors, those that are `held`, and the `.grad`s read.

    A `number` counts through the compiled code's results, and then the views.
    """

    snapshot: Snapshot
    held: list[Tensor]
    """The snapshot's tensors, and then the constants."""
    aliases: list[int]
    """For each of the call's tensors, the first position with that same tensor."""
    compiled: CompiledComputation | None = None
    arguments: list[int] = field(default_factory=list)
    draws: list[int] = field(default_factory=list)
    """For each random op, the number of its draw. A recomputed op repeats an earlier one's."""
    gradient_states: dict[int, GradientState] = field(default_factory=dict)
    gradients_read: list[int] = field(default_factory=list)
    gradient_changes: list[GradientChange] = field(default_factory=list)
    writes: dict[int, int] = field(default_factory=dict)
    """From a position to the number of its new value."""
    taped: list[frozenset[int]] = field(default_factory=list)
    """The results that have a history, grouped so that no two groups share any of it."""
    freed: list[int] = field(default_factory=list)
    """The results whose history a backward pass has used up."""
    views: list[Retaken] = field(default_factory=list)
    result: Any = None
    """The function's, with `Found` and `Fixed` in it."""
    misses: Misses = field(default_factory=Misses)
    inputs: Any = None
    """What the caller keeps about the call's arguments."""

    def __post_init__(self) -> None:
        self._held_at = {id(x): i for i, x in enumerate(self.snapshot.tensors, len(self.aliases))}

    def aliases_among(self, tensors: Sequence[Tensor]) -> list[int]:
        first: dict[int, int] = {}
        held_at = self._held_at.get
        return [held_at(id(x), first.setdefault(id(x), i)) for i, x in enumerate(tensors)]

    def applies_to(self, tensors: list[Tensor]) -> bool:
        if not (self.snapshot.holds() and self.aliases_among(tensors) == self.aliases):
            return False
        return not (self.writes or self.gradient_states) or self._changed_tensor(tensors) is None

    def difference(self, tensors: list[Tensor]) -> Reason:
        """Why it does not apply."""
        if origin := self.snapshot.first_change():
            return origin.reason("{} has changed")
        return Reason(self._changed_tensor(tensors) or "other arguments are the same tensor")

    def _changed_tensor(self, tensors: list[Tensor]) -> str | None:
        known = tensors + self.held
        if any(known[i].views or known[i].viewing for i in self.writes):
            return "a tensor that it writes to shares its memory"
        if any(GradientState.of(known[i]) != state for i, state in self.gradient_states.items()):
            return "a `.grad` has been set or cleared"
        return None

    def reserve_draws(self) -> list[GeneratorState]:
        states = GENERATOR.reserve(max(self.draws) + 1)
        return [states[number] for number in self.draws]

    def run(self, tensors: list[Tensor], draws: list[GeneratorState]) -> Any:
        """The function's result, given the generator's state at each random op."""
        known = tensors + self.held
        known += [known[position]._grad for position in self.gradients_read]
        results = [] if self.compiled is None else self._compute(self.compiled, known, draws)
        for position, number in self.writes.items():
            if (value := results[number]) is not None:
                known[position].hold(value.payload, value.meta)
        for position, is_replaced, outcome in self.gradient_changes:
            if is_replaced:
                EAGER_AUTODIFF.set(known[position], None)
            if outcome == "cleared":
                EAGER_AUTODIFF.zero(known[position])
            elif outcome is not None:
                EAGER_AUTODIFF.replace(known[position], results[outcome])

        def fill(leaf: Any) -> Any:
            if type(leaf) is Found:
                return known[~leaf.place] if leaf.place < 0 else results[leaf.place]
            return leaf.container if type(leaf) is Fixed else leaf

        for source, view, wants_gradient in self.views:
            base = fill(source)
            with grad_mode(wants_gradient):
                results.append(view.take(base))
            link(results[-1], view._replace(base=base))
        return map_leaves(fill, self.result, plain_items)

    def _compute(
        self, compiled: CompiledComputation, known: list[Tensor], draws: list[GeneratorState]
    ) -> list[Any]:
        keys = compiled.keys(draws)
        arguments = [known[position] for position in self.arguments]
        if not (self.taped or self.freed):
            return compiled.run(arguments, keys, waits=False)
        edges = list(map(Tensor.gradient_edge, arguments))
        saved = list(map(Tensor.snapshot, arguments)) if self.taped else []
        results: list[Any] = compiled.run(arguments, keys, waits=bool(self.taped))
        arrays = [tensor.payload for tensor in saved]
        backward: Callable[..., Any] = partial(
            backward_of_call, compiled.executable, saved, arrays, keys
        )
        for group in self.taped:
            tape.record(edges, [x if i in group else None for i, x in enumerate(results)], backward)
        for number in self.freed:
            results[number].edge, results[number]._stop_gradient = Edge(Node(edges), 0), False
        return results
