"""Making any optimizer's step conditional on a flag that stays on the device."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from pirjax import _C_ops
from pirjax.compiler import nests
from pirjax.frontend import Interpreter, Tensor, current_mode
from pirjax.frontend.guards.purity import are_same
from pirjax.frontend.policy import NO_POLICY
from pirjax.optimizer.base import ENGINE_STATE


class _MaskedWrites(Interpreter):
    def __init__(self, skips: Tensor) -> None:
        self._skips = skips

    def before_write(self, target: Tensor, value: Tensor) -> Tensor:
        fits = target.meta.like() == value.meta.like()
        return _C_ops.where(self._skips, target, value) if fits else value


@contextmanager
def skipped_if(skips: Tensor, optimizer: object) -> Iterator[None]:
    """The block runs, but if the 0-D `skips` is true, each of its writes stores the old elements.

    A subclass may keep state in Python too, such as a count of steps. Only if that has changed is
    the flag read on the host, to put it back.
    """
    before = _containers(optimizer)
    with NO_POLICY, _MaskedWrites(skips):
        yield
    changed = [(node, old) for node, old in before if _has_changed(node, old)]
    if changed and current_mode().has_values and skips:
        for node, old in changed:
            kept = {k: x for k, x in _children(node).items() if k in ENGINE_STATE}
            nests.refill(node, old | kept)


def _containers(optimizer: object) -> list[tuple[Any, dict[Any, Any]]]:
    """The optimizer's attributes and the lists and dicts in them, each with its present items."""
    found: dict[int, tuple[Any, dict[Any, Any]]] = {}
    pending = [getattr(optimizer, "__dict__", {})]
    while pending:
        if id(node := pending.pop()) not in found:
            own = {k: x for k, x in _children(node).items() if k not in ENGINE_STATE}
            found[id(node)] = node, own
            pending += [x for x in own.values() if isinstance(x, (list, dict))]
    return list(found.values())


def _children(node: Any) -> dict[Any, Any]:
    return dict(nests.items(node) or ())


def _has_changed(node: Any, old: dict[Any, Any]) -> bool:
    new = {k: x for k, x in _children(node).items() if k not in ENGINE_STATE}
    return new.keys() != old.keys() or not all(are_same(x, old[k]) for k, x in new.items())
