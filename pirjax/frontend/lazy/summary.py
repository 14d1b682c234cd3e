"""Working out a `Replay` from what a call has left: its result, its writes and its gradients."""

from __future__ import annotations

import inspect
from collections import Counter
from collections.abc import Callable
from typing import Any, NoReturn

import jax
import numpy as np

from pirjax.compiler import nests
from pirjax.compiler.autodiff.backward import ancestors
from pirjax.compiler.autodiff.graph import Node
from pirjax.compiler.ir import Location
from pirjax.frontend.deferred import Deferred
from pirjax.frontend.explanation import Reason
from pirjax.frontend.guards import purity
from pirjax.frontend.guards.reach import Unguardable, snapshot_of
from pirjax.frontend.guards.snapshot import Origin, array_of, own_attributes
from pirjax.frontend.lazy.arguments import Arguments, plain_items
from pirjax.frontend.lazy.computation import Slot
from pirjax.frontend.lazy.graph import history_of
from pirjax.frontend.lazy.mode import Lazy
from pirjax.frontend.lazy.replay import Fixed, Found, GradientChange, Replay, Retaken
from pirjax.frontend.state import STATE
from pirjax.frontend.tensor import Tensor, to_device


class Summary:
    """Is made before the call, and finished after it. Either step may raise `Unguardable`."""

    def __init__(self, mode: Lazy, function: Callable[..., Any], arguments: Arguments) -> None:
        self._mode, self._graph, self._arguments = mode, mode.graph, arguments
        self._location = _definition(function)
        if any(isinstance(x, (np.ndarray, jax.Array)) for x in arguments.objects):
            self._refuse("an argument is an array; a tensor in its place would allow a replay")
        if STATE.saving_hooks is not None:
            self._refuse("saved_tensors_hooks must see the tensors that it saves")
        name = "self" if inspect.ismethod(function) else getattr(function, "__name__", "function")
        roots = [(function, name), *((x, f"<{type(x).__name__}>") for x in arguments.objects)]
        snapshot, self._reachable = snapshot_of((x, Origin(n, self._location)) for x, n in roots)
        self._replay = Replay(snapshot, list(snapshot.tensors), [0] * len(arguments.tensors))
        self._replay.aliases = self._replay.aliases_among(arguments.tensors)
        self._known = arguments.tensors + snapshot.tensors
        self._positions = {id(x): i for i, x in reversed(list(enumerate(self._known)))}
        self._arrays = list(map(array_of, self._known))
        self._shared = {id(x) for x in self._known if x.views or x.viewing}
        self._outputs: dict[Slot, Tensor] = {}
        """Each value that is needed after the call, with the tensor that holds it."""
        self._returned: dict[int, Slot | Retaken] = {}
        """By their ids, the new tensors in the result, and their bases. A base comes first."""

    def finish(self, result: Any) -> Replay | None:
        """None if the steps are not worth compiling."""
        replay, graph = self._replay, self._graph
        if origin := replay.snapshot.first_change():
            raise Unguardable(origin.reason("it changes {}"))
        if not self._arguments.are_unchanged():
            self._refuse("it changes its arguments, or a global setting")
        writes = self._writes()
        gradients = self._gradients()
        returned = self._leaves(result)
        self._add_tensors([x for x in returned if isinstance(x, Tensor)])
        taped, freed = self._histories()
        numbers: dict[Slot, int] = {}
        if self._outputs:
            computation = graph.computation(self._outputs)
            numbers = {slot: number for number, slot in enumerate(computation.results)}
            positions = self._input_positions()
            if (compiled := graph.compiled(computation)) is None:
                return None
            replay.compiled, replay.arguments = compiled, [positions[i] for i in compiled.positions]
        drawn = {state: number for number, state in enumerate(dict.fromkeys(graph.draws))}
        replay.draws = [drawn[state] for state in graph.draws]
        replay.writes = {position: numbers[slot] for position, slot in writes.items()}
        replay.gradient_changes = [
            x._replace(result=numbers[x.result]) if isinstance(x.result, int) else x
            for x in gradients
        ]
        replay.taped = [frozenset(numbers[slot] for slot in group) for group in taped]
        replay.freed = [numbers[slot] for slot in freed]
        places = self._place_results(numbers)
        leaves = (self._template_of(leaf, places) for leaf in returned)
        replay.result = nests.unflatten(result, leaves, self._items)
        return replay

    def _refuse(self, text: str) -> NoReturn:
        raise Unguardable(Reason(text, self._location))

    def _output(self, tensor: Tensor) -> Slot:
        """Make the tensor's value an output that no other tensor has."""
        value = self._mode.contents_of(tensor)
        if value.graph is not self._graph or value.slot in self._outputs:
            history, value = value.history, self._mode.pending("pd_op.assign", value)
            value.history = history
            tensor.hold(value, tensor.meta)
        self._outputs[value.slot] = tensor
        return value.slot

    # Inputs

    def _input_positions(self) -> list[int]:
        replay, graph = self._replay, self._graph
        sources = {value: id(tensor) for tensor, value in graph.lifted.values()}
        found: dict[Deferred, int] = {}
        for value in (value for value in graph.inputs if value.is_constant):
            found[value] = len(replay.aliases) + len(replay.held)
            replay.held.append(Tensor.holding(to_device(value.array, place=value.device)))
        positions = dict(self._positions)
        for owner, gradient, _ in graph.journal.used_gradients():
            if gradient is not None and id(owner) in self._positions:
                count = len(replay.aliases) + len(replay.held) + len(replay.gradients_read)
                positions[id(gradient)] = count
                replay.gradients_read.append(self._positions[id(owner)])
        if any(sources.get(value) not in positions for value in graph.inputs.keys() - found):
            self._refuse("it uses a tensor that is no argument, variable or result of an op")
        return [found[x] if x in found else positions[sources[x]] for x in graph.inputs]

    # Effects

    def _writes(self) -> dict[int, Slot]:
        journal, writes = self._graph.journal, {}
        gradients = {id(gradient) for _, gradient, _ in journal.used_gradients()}
        for tensor, old in journal.written():
            if id(tensor) in self._positions:
                if id(tensor) in self._shared or id(tensor) in gradients:
                    self._refuse("it writes to a tensor that shares its memory")
                if tensor.edge is not old.edge and not tensor.is_leaf:
                    self._refuse("it gives a tensor from outside a new history")
                writes[self._positions[id(tensor)]] = self._output(tensor)
        for tensor, array in zip(self._known, self._arrays):
            if self._positions[id(tensor)] not in writes and array_of(tensor) is not array:
                self._refuse("it changes a tensor other than by an op")
        return writes

    def _gradients(self) -> list[GradientChange]:
        changes = []
        for owner, old, state in self._graph.journal.used_gradients():
            if (position := self._positions.get(id(owner))) is None:
                continue
            self._replay.gradient_states[position], new = state, owner._grad
            if new is None or new.is_cleared:
                outcome: Any = None if new is None else "cleared"
                changes.append(GradientChange(position, new is not old, outcome))
            elif new.deferred is not None and new.deferred.owner is self._graph.owner:
                changes.append(GradientChange(position, new is not old, self._output(new)))
        return changes

    # The result

    def _items(self, node: Any) -> nests.Items:
        """What the function has found rather than made is returned as that very object."""
        return None if id(node) in self._reachable else plain_items(node)

    def _leaves(self, result: Any) -> list[Any]:
        seen = set(self._arguments.containers)

        def items(node: Any) -> nests.Items:
            if (found := self._items(node)) is not None and not isinstance(node, tuple):
                if id(node) in seen or any(type(key) not in purity.SCALARS for key, _ in found):
                    self._refuse(f"it returns a `{type(node).__name__}` that has another owner")
                seen.add(id(node))
            return self._items(node)

        found = list(nests.leaves(result, items))
        for leaf in found:
            is_value = type(leaf) in purity.SCALARS or isinstance(leaf, purity.IMMUTABLE)
            if not (is_value or isinstance(leaf, Tensor) or id(leaf) in self._reachable):
                self._refuse(f"it returns a new `{type(leaf).__name__}`")
        return found

    def _template_of(self, leaf: Any, places: dict[int, int]) -> Any:
        if isinstance(leaf, Tensor):
            return Found(places[id(leaf)])
        return leaf if plain_items(leaf) is None else Fixed(leaf)

    def _add_tensors(self, tensors: list[Tensor]) -> None:
        chains = {id(x): self._new_bases(x) for x in tensors if id(x) not in self._positions}
        users = Counter(id(chain[0]) for chain in chains.values())
        for chain in chains.values():
            root, tensor = chain[0], chain[-1]
            for each in chain:
                is_bare = type(each) is Tensor and not (own_attributes(each) or each._name)
                if (
                    not is_bare
                    or each._grad is not None
                    or (each.is_leaf and not each.stop_gradient)
                ):
                    self._refuse("it returns a new leaf, a `.grad` or a tensor with attributes")
            # A view of a tensor that nothing else can see differs from a copy only by its strides.
            is_private = root.viewing is None and users[id(root)] == 1
            is_dense = tensor.viewing is None or tensor.viewing.strides is None
            for each in [tensor] if is_private and is_dense else chain:
                if id(each) not in self._returned:
                    is_copy = each.viewing is None or (is_private and is_dense)
                    self._returned[id(each)] = self._output(each) if is_copy else self._view(each)

    def _new_bases(self, tensor: Tensor) -> list[Tensor]:
        """The tensor, after those that it is a view of and that the call has made."""
        chain = [tensor]
        while (view := chain[-1].viewing) is not None and id(view.base) not in self._positions:
            chain.append(view.base)
        return chain[::-1]

    def _view(self, tensor: Tensor) -> Retaken:
        view = tensor.viewing
        assert view is not None
        if not (tensor.stop_gradient or (view.passes_gradient and view.base.wants_gradient)):
            self._refuse("it returns a view with a history of its own")
        return Retaken(Found(id(view.base)), view._replace(base=_NO_BASE), tensor.wants_gradient)

    def _place_results(self, numbers: dict[Slot, int]) -> dict[int, int]:
        """By each tensor's id, its number among the results, or `~position`."""
        places = {key: ~position for key, position in self._positions.items()}
        views = self._replay.views
        for key, source in self._returned.items():
            if isinstance(source, Retaken):
                places[key] = len(numbers) + len(views)
                views.append(source._replace(base=Found(places[source.base.place])))
            else:
                places[key] = numbers[source]
        return places

    def _histories(self) -> tuple[list[set[Slot]], list[Slot]]:
        """`Replay.taped` and `Replay.freed`, by slot."""
        groups: list[tuple[set[Slot], set[Node]]] = []
        freed, ends = [], set()
        for slot in self._returned.values():
            if isinstance(slot, Retaken) or (tensor := self._outputs[slot]).stop_gradient:
                continue
            end = tensor.edge
            assert end is not None
            nodes = self._own_ancestors(end.node)
            if not self._reaches_outside(end.node, nodes):
                freed.append(slot)
                continue
            is_regular = self._mode.follows_tape and tensor.wants_gradient
            is_regular &= self._mode.contents_of(tensor).history == history_of(end)
            if not is_regular or any(node.backward is None for node in nodes):
                self._refuse("its gradients are not those of its ops, as with a PyLayer")
            ends.add(end)
            related = [group for group in groups if group[1] & nodes]
            groups = [group for group in groups if not group[1] & nodes]
            slots, shared = zip(({slot}, nodes), *related)
            groups.append((set().union(*slots), set().union(*shared)))
        inner = {edge for _, nodes in groups for node in nodes for edge in node.inputs}
        if inner & ends or len(ends) < sum(len(slots) for slots, _ in groups):
            self._refuse("one of its results is computed from another, and both have gradients")
        return [slots for slots, _ in groups], freed

    def _own_ancestors(self, node: Node) -> set[Node]:
        start = self._mode.autodiff.start
        return {x for x in ancestors([node], since=start) if x.leaf is None}

    def _reaches_outside(self, end: Node, nodes: set[Node]) -> bool:
        """Whether a backward pass from a node can leave `nodes` without meeting a freed one."""
        open_: set[Node] = set()
        for node in sorted(nodes, key=lambda node: node.time):
            sources = [edge.node for edge in node.inputs if edge]
            if node.backward and any(x in open_ or x not in nodes for x in sources):
                open_.add(node)
        return end in open_ or end not in nodes


_NO_BASE: Any = None


def _definition(function: Callable[..., Any]) -> Location | None:
    code = getattr(inspect.unwrap(function), "__code__", None)
    return code and Location(code.co_filename, code.co_firstlineno, code.co_qualname)
