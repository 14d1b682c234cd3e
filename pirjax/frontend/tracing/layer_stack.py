"""The layers that are being called during a trace, which each op keeps in its location."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Protocol


class LayerLike(Protocol):
    _full_name: str

    @property
    def _sub_layers(self) -> Mapping[str, LayerLike | None]: ...


class LayerStack:
    """`path` names each layer as its caller does, with its class: `("conv1: Conv2D", ...)`."""

    def __init__(self) -> None:
        self.path: tuple[str, ...] = ()
        self._sublayers: dict[int, str] = {}
        """The names that the innermost layer has for its sublayers, by their `id`."""

    @contextmanager
    def calling(self, layer: LayerLike) -> Iterator[None]:
        outer = self.path, self._sublayers
        name = self._sublayers.get(id(layer)) or layer._full_name
        self.path += (f"{name}: {type(layer).__name__}",)
        self._sublayers = _names_in(layer)
        try:
            yield
        finally:
            self.path, self._sublayers = outer


def _names_in(root: LayerLike) -> dict[int, str]:
    """The shortest dotted name of each layer below. Containers such as lists are never called."""
    names, queue = {id(root): ""}, [("", root)]
    for prefix, layer in queue:
        for name, sublayer in layer._sub_layers.items():
            if sublayer is not None and id(sublayer) not in names:
                names[id(sublayer)] = prefix + name
                queue.append((f"{prefix}{name}.", sublayer))
    return names
