"""Finding out which sizes of an eager op vary, from the sizes that it has been called with.

A call's sizes are listed once each, so two axes of one size stay tied. Sizes of 0 and 1 change what
an op does, and are never opened.
"""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Callable, Mapping
from typing import Generic, TypeVar

from pirjax.compiler.ops import tensors_in
from pirjax.compiler.ops.infer import Metas
from pirjax.compiler.symbolic import Dim, Meta, TensorMeta, VectorMeta, symbol
from pirjax.runtime.padding.capacities import Sizes

T = TypeVar("T")
_REMEMBERED = 256
EVIDENCE = 2
"""So many earlier calls must differ from a call in just the same sizes."""


def abstracted(metas: Metas) -> tuple[tuple[Meta | None, ...], Sizes]:
    """The metas with a symbol for each size, and the sizes. Known elements keep their shape."""
    shapes = (tensor.shape for tensor in tensors_in(*metas) if tensor.data is None)
    distinct = dict.fromkeys(n for shape in shapes for n in shape if isinstance(n, int) and n > 1)
    sizes = {f"S{i}": size for i, size in enumerate(distinct)}
    symbols: dict[Dim, Dim] = {size: symbol(name) for name, size in sizes.items()}
    return tuple([meta and _renamed(meta, symbols) for meta in metas]), sizes


def _renamed(meta: Meta, symbols: Mapping[Dim, Dim]) -> Meta:
    if isinstance(meta, VectorMeta):
        return VectorMeta(_renamed(item, symbols) for item in meta)  # type: ignore[misc]
    is_open = isinstance(meta, TensorMeta) and meta.data is None
    return meta.map_dims(lambda size: symbols.get(size, size)) if is_open else meta


class Variation(Generic[T]):
    """The calls of an op that differ only in their sizes.

    `make` gives the code for a group of them, from the sizes that they share and one call's.
    """

    def __init__(self, make: Callable[[Sizes, Sizes], T]) -> None:
        self._make = make
        self._seen: deque[Sizes] = deque(maxlen=_REMEMBERED)
        self._groups: deque[tuple[Sizes, T]] = deque(maxlen=_REMEMBERED)

    def find(self, sizes: Sizes) -> T | None:
        """The code for the group that a call with new sizes belongs to, if there is one yet."""
        for fixed, code in tuple(self._groups):
            if fixed.items() <= sizes.items():
                return code
        earlier = [(_varying(sizes, each), each) for each in tuple(self._seen)]
        counts = Counter(names for names, _ in earlier if names)
        if not (shown := [names for names, count in counts.items() if count >= EVIDENCE]):
            self._seen.append(sizes)
            return None
        varying = min(shown, key=len)
        fixed = {name: size for name, size in sizes.items() if name not in varying}
        code = self._make(fixed, dict(earlier)[varying])
        self._groups.append((fixed, code))
        return code


def _varying(sizes: Sizes, others: Sizes) -> frozenset[str]:
    """The sizes that differ. Factors of two alone show nothing: a network's layers have them."""
    names = frozenset(name for name in sizes if sizes[name] != others[name])
    is_pyramid = all(_odd_part(sizes[name]) == _odd_part(others[name]) for name in names)
    return frozenset() if is_pyramid else names


def _odd_part(size: int) -> int:
    return size // (size & -size)
