"""Python state as it was at one moment, and checking quickly that it is still the same."""

from __future__ import annotations

import operator
from collections.abc import Callable, Collection, Iterator, Sized
from itertools import chain
from typing import Any, NamedTuple

from pirjax.compiler.ir import Location
from pirjax.frontend.explanation import Reason
from pirjax.frontend.guards.purity import are_same
from pirjax.frontend.tensor import Tensor
from pirjax.runtime.devices import has_choice
from pirjax.runtime.meshes import location_of

_CORE_FIELDS = frozenset(
    {"payload", "_buffer", "deferred", "exclusive", "meta", "viewing", "views"}
    | {"sharding", "gradient_sharding", "edge", "_grad", "_stop_gradient", "_name"}
)


class Origin(NamedTuple):
    """How code can reach an object: an expression, and the line that names its last part."""

    path: str
    location: Location | None

    def then(self, step: str, location: Location | None = None) -> Origin:
        return Origin(self.path + step, location or self.location)

    def reason(self, text: str) -> Reason:
        return Reason(text.format(f"`{self.path}`"), self.location)


def own_attributes(tensor: Tensor) -> set[str]:
    """The names that a subclass or the user has set."""
    return vars(tensor).keys() - _CORE_FIELDS


def state_of(tensor: Tensor) -> tuple[Any, ...]:
    """What Python can learn about a tensor without its elements or its `.grad`."""
    edge, view = tensor.edge, tensor.viewing
    history = edge is not None and (edge.node.leaf is None, bool(edge.node.hooks))
    return (
        tensor.meta,
        tensor._stop_gradient,
        history != (False, False) and history,
        view and (view.strides,),
        tensor._name,
        has_choice() and _device_of(tensor),
        type(tensor),
        frozenset(own_attributes(tensor)),
    )


def array_of(tensor: Tensor) -> Any:
    """The array that it has now, if any. Unlike reading `payload`, this changes nothing."""
    if tensor.deferred is not None:
        return tensor.deferred.array
    buffer = vars(tensor).get("_buffer")
    return tensor.exclusive if buffer is None else buffer.on_device()


def _device_of(tensor: Tensor) -> Any:
    if tensor.deferred:
        return tensor.deferred.device
    sharding = getattr(array_of(tensor), "sharding", None)
    return sharding and location_of(sharding)


class Snapshot:
    """Guards, each with what it found when it was added. Objects are compared by identity."""

    def __init__(self) -> None:
        self.tensors: list[Tensor] = []
        self._states: list[tuple[Any, ...]] = []
        self._readers: list[Callable[[], Any]] = []
        self._values: list[Any] = []
        self._sized: list[Sized] = []
        self._lengths: list[int] = []
        self._collections: list[Collection[Any]] = []
        self._items: list[Any] = []
        self._origins: dict[int, Origin] = {}

    def __len__(self) -> int:
        return len(self.tensors) + len(self._values) + len(self._items)

    def add_reader(self, read: Callable[[], Any], origin: Origin) -> Any:
        """Guard what `read` gives, and return that."""
        self._values.append(value := read())
        self._readers.append(read)
        self._origins[id(read)] = origin
        return value

    def add_length(self, container: Sized, origin: Origin) -> None:
        self._sized.append(container)
        self._lengths.append(len(container))
        self._origins[id(container)] = origin

    def add_collection(self, items: Collection[Any], origin: Origin) -> None:
        """Guard the items of a container, or of a live view of one."""
        self.add_length(items, origin)
        if len(items):
            self._collections.append(items)
            self._items += items

    def add_tensor(self, tensor: Tensor, origin: Origin) -> None:
        self.tensors.append(tensor)
        self._states.append(state_of(tensor))
        self._origins[id(tensor)] = origin

    def holds(self) -> bool:
        values = list(map(operator.call, self._readers))
        return (
            _all_same(values, self._values)
            and list(map(len, self._sized)) == self._lengths
            and _all_same(list(chain.from_iterable(self._collections)), self._items)
            and list(map(state_of, self.tensors)) == self._states
        )

    def first_change(self) -> Origin | None:
        """Where the state differs, if it does."""
        return next((self._origins[id(source)] for source in self._changed()), None)

    def _changed(self) -> Iterator[object]:
        yield from (x for x, old in zip(self._readers, self._values) if not are_same(x(), old))
        yield from (x for x, old in zip(self._sized, self._lengths) if len(x) != old)
        before = iter(self._items)
        yield from (x for x in self._collections if not all(map(are_same, x, before)))
        yield from (x for x, old in zip(self.tensors, self._states) if state_of(x) != old)


def _all_same(now: list[Any], before: list[Any]) -> bool:
    return all(map(operator.is_, now, before)) or all(map(are_same, now, before))
