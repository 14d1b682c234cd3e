"""Layers that hold other layers."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Self

from pirjax.nn.layer import Layer

__all__ = ["LayerList", "Sequential"]


class _Container(Layer):
    def __len__(self) -> int:
        return len(self._sub_layers)

    def __iter__(self) -> Iterator[Any]:
        self.guard_trace()
        return iter(self._sub_layers.values())

    def __getitem__(self, key: int | slice | str) -> Any:
        if isinstance(key, str):
            return self._sub_layers[key]
        return self._holding(list(self)[key]) if isinstance(key, slice) else list(self)[key]

    def __setitem__(self, position: int, layer: Layer) -> None:
        self.add_sublayer(list(self._sub_layers)[position], layer)

    def append(self, sublayer: Layer) -> Self:
        self.add_sublayer(str(len(self)), sublayer)
        return self

    def extend(self, sublayers: Iterable[Layer]) -> Self:
        for layer in sublayers:
            self.append(layer)
        return self

    def _holding(self, layers: Iterable[Layer]) -> Self:
        return type(self)().extend(layers)


class LayerList(_Container):
    """A list whose items are registered as sublayers."""

    def __init__(self, sublayers: Iterable[Layer] | None = None) -> None:
        super().__init__()
        self.extend(sublayers or ())


class Sequential(_Container):
    """Calls its layers in turn. Give it layers, (name, layer) pairs, or one mapping."""

    def __init__(self, *layers: Any) -> None:
        super().__init__()
        for item in layers[0].items() if layers and isinstance(layers[0], Mapping) else layers:
            if isinstance(item, (list, tuple)):
                self.add_sublayer(*item)
            else:
                self.append(item)

    def forward(self, input: Any) -> Any:
        for layer in self:
            input = layer(input)
        return input
