"""Taking a call's arguments apart into tensors, other objects, and a key for all the rest."""

from __future__ import annotations

import dataclasses
from collections import OrderedDict
from collections.abc import Hashable
from typing import Any

import jax
import numpy as np

from pirjax.compiler import nests
from pirjax.compiler.dtypes import default_float
from pirjax.compiler.ops import registry
from pirjax.frontend.guards.purity import SCALARS
from pirjax.frontend.guards.snapshot import state_of
from pirjax.frontend.policy import current_policy
from pirjax.frontend.shape import Size
from pirjax.frontend.state import STATE
from pirjax.frontend.tensor import Tensor
from pirjax.runtime import chosen_device

_CONTAINERS = frozenset({list, tuple, dict, OrderedDict, Size})


def plain_items(node: Any) -> nests.Items:
    """`nests.items`, for the containers that are nothing but their type and their items."""
    kind = type(node)
    if kind in _CONTAINERS or (issubclass(kind, tuple) and _is_named_tuple(kind)):
        return nests.items(node)
    is_record = dataclasses.is_dataclass(kind) and not issubclass(kind, (list, dict))
    return vars(node).items() if is_record and kind.__dictoffset__ else None


def _is_named_tuple(kind: type) -> bool:
    return hasattr(kind, "_make") and not kind.__dictoffset__


class Arguments:
    """Two calls have equal keys if their Python cannot tell them apart without reading elements.

    The settings that ops depend on count as arguments. Other objects count by their identity, so
    whoever keeps the key must keep those alive.
    """

    def __init__(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> None:
        self.args, self.kwargs = args, kwargs
        self.tensors: list[Tensor] = []
        self.objects: list[Any] = []
        self.containers: dict[int, Any] = {}
        """By their ids, those that can be changed."""
        named = self._key(kwargs) if kwargs else None
        self.key: Hashable = tuple(map(self._key, args)), named, _settings()

    def are_unchanged(self) -> bool:
        now = Arguments(self.args, self.kwargs)
        same = zip(
            [*now.tensors, *now.containers.values()], [*self.tensors, *self.containers.values()]
        )
        return now.key == self.key and all(a is b for a, b in same)

    def _key(self, node: Any) -> Any:
        kind = type(node)
        if kind is Tensor and not (state := state_of(node))[-1]:
            self.tensors.append(node)
            return state
        if kind in SCALARS or issubclass(kind, np.number):
            return kind, node if kind in (str, bytes) else repr(node)
        if id(node) in self.containers or (items := plain_items(node)) is None:
            self.objects.append(node)
            return id(node)
        if not issubclass(kind, tuple):
            self.containers[id(node)] = node
        if kind not in _CONTAINERS:
            self.objects.append(kind)
        return kind, tuple([(self._key(key), self._key(child)) for key, child in items])


def _settings() -> Hashable:
    device = chosen_device() or jax.config.jax_default_device  # type: ignore[attr-defined]
    of_thread = STATE.records_gradients, STATE.saving_hooks, current_policy()
    return of_thread, default_float(), device, registry.revision
