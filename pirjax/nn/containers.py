"""Layers that hold other layers, or parameters."""

from __future__ import annotations

import operator
from collections.abc import ItemsView, Iterable, Iterator, KeysView, Mapping, ValuesView
from typing import Any, ClassVar, Self, SupportsIndex

from pirjax.errors import ArgumentError, OutOfRangeError
from pirjax.frontend import Parameter, Tensor, current_mode, grad_mode, write
from pirjax.nn.base import Layer
from pirjax.nn.members import guarded
from pirjax.tensor.conventions import aliased

__all__ = [
    "LayerDict",
    "LayerList",
    "ModuleDict",
    "ModuleList",
    "ParameterDict",
    "ParameterList",
    "Sequential",
]


class _Container(Layer):
    _registry: ClassVar[str] = "_sub_layers"
    """The name of the layer's dict that stores the items."""

    @property
    def _items(self) -> dict[str, Any]:
        items: dict[str, Any] = vars(guarded(self))[self._registry]
        for item in () if current_mode().has_values else items.values():
            guarded(item)
        return items

    def _put(self, key: str, item: Any) -> None:
        self._register(self._registry, key, item)

    def __len__(self) -> int:
        return len(self._items)


class _List(_Container):
    def __iter__(self) -> Iterator[Any]:
        return iter(self._items.values())

    def __getitem__(self, key: SupportsIndex | slice | str) -> Any:
        if isinstance(key, slice):
            return type(self)().extend(list(self)[key])
        return self._items[self._name(key)]

    def __setitem__(self, key: SupportsIndex | str, item: Any) -> None:
        self._put(self._name(key), item)

    def _name(self, key: SupportsIndex | str) -> str:
        if isinstance(key, str):
            return key
        if not -len(self) <= operator.index(key) < len(self):
            raise OutOfRangeError(f"index {key} is out of range for {len(self)} items")
        return list(self._items)[key]

    @aliased(sublayer="module")
    def append(self, sublayer: Any) -> Self:
        position = len(self)
        while str(position) in self._items:  # A Sequential keeps its names when it loses a layer.
            position += 1
        self._put(str(position), sublayer)
        return self

    @aliased(sublayers="modules")
    def extend(self, sublayers: Iterable[Any]) -> Self:
        for item in list(sublayers):
            _List.append(self, item)
        return self

    @aliased(sublayer="module")
    def insert(self, index: int, sublayer: Any) -> Self:
        if not -len(self) <= index <= len(self):
            raise OutOfRangeError(f"cannot insert at {index} among {len(self)} items")
        items = list(self)
        return self._renumber([*items[:index], sublayer, *items[index:]])

    def _renumber(self, items: list[Any]) -> Self:
        self._items.clear()
        self._note_change()
        return self.extend(items)


class LayerList(_List):
    """A list whose items are registered as sublayers."""

    @aliased(sublayers="modules")
    def __init__(self, sublayers: Iterable[Layer] | None = None) -> None:
        super().__init__()
        self.extend(sublayers or ())

    def __delitem__(self, key: int | slice) -> None:
        items = list(self)
        del items[key]
        self._renumber(items)

    def pop(self, key: int | slice) -> Any:
        item = self[key]
        del self[key]
        return item

    def __iadd__(self, sublayers: Iterable[Layer]) -> Self:
        return self.extend(sublayers)

    def __add__(self, sublayers: Iterable[Layer]) -> LayerList:
        return LayerList([*self, *sublayers])


class Sequential(_List):
    """Calls its layers in turn. Give it layers, (name, layer) pairs, or one mapping."""

    def __init__(self, *layers: Any) -> None:
        super().__init__()
        for item in layers[0].items() if layers and isinstance(layers[0], Mapping) else layers:
            if isinstance(item, (list, tuple)):
                self._put(*_pair(item))
            else:
                self.append(item)

    def __delitem__(self, key: int | str) -> None:
        """Remove a layer. The others keep their names. An int is tried as a name, then an index."""
        delattr(self, str(key) if str(key) in self._items else self._name(key))

    def forward(self, input: Any) -> Any:
        for layer in self:
            input = layer(input)
        return input


class ParameterList(_List):
    """A list whose items are registered as parameters."""

    _registry = "_parameters"

    def __init__(self, parameters: Iterable[Parameter] | None = None) -> None:
        super().__init__()
        self.extend(parameters or ())

    def __setitem__(self, key: SupportsIndex | str, item: Tensor) -> None:
        """Write the item's shape and elements into the parameter that is already there."""
        with grad_mode(False):
            write(self[key], item)
        self._note_change()

    def append(self, parameter: Parameter) -> Self:
        return super().append(parameter)


class _Dict(_Container):
    def __iter__(self) -> Iterator[str]:
        return iter(self._items)

    def __contains__(self, key: str) -> bool:
        return key in self._items

    def __getitem__(self, key: str) -> Any:
        return self._items[key]

    def __setitem__(self, key: str, item: Any) -> None:
        self._put(key, item)

    def __delitem__(self, key: str) -> None:
        self.pop(key)

    def pop(self, key: str) -> Any:
        self._note_change()
        return self._items.pop(key)

    def clear(self) -> None:
        self._note_change()
        self._items.clear()

    def keys(self) -> KeysView[str]:
        return self._items.keys()

    def values(self) -> ValuesView[Any]:
        return self._items.values()

    def items(self) -> ItemsView[str, Any]:
        return self._items.items()

    def _update(self, items: Any) -> None:
        for pair in items.items() if isinstance(items, (Mapping, _Dict)) else items:
            self._put(*_pair(pair))


class LayerDict(_Dict):
    """A dict whose values are registered as sublayers."""

    @aliased(sublayers="modules")
    def __init__(self, sublayers: Any = None) -> None:
        super().__init__()
        self._update(sublayers or ())

    @aliased(sublayers="modules")
    def update(self, sublayers: Any) -> None:
        self._update(sublayers)


class ParameterDict(_Dict):
    """A dict whose values are registered as parameters."""

    _registry = "_parameters"

    def __init__(self, parameters: Any = None) -> None:
        super().__init__()
        self._update(parameters or ())

    def update(self, parameters: Any) -> None:
        self._update(parameters)


ModuleDict, ModuleList = LayerDict, LayerList


def _pair(item: Any) -> tuple[str, Any]:
    if len(item) != 2:
        raise ArgumentError(f"expected a name and an item, not {len(item)} things")
    return item[0], item[1]
