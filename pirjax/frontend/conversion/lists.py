"""Subscripts and methods of Python lists that hold a run, or are indexed by a traced number."""

from __future__ import annotations

from typing import Any

from pirjax.compiler import dtypes
from pirjax.compiler.ops import require
from pirjax.frontend import structure
from pirjax.frontend.conversion.conditions import choose
from pirjax.frontend.conversion.loops import comprehension
from pirjax.frontend.conversion.overloads import integer, larger, smaller
from pirjax.frontend.conversion.sequences import (
    Run,
    TracedSequence,
    as_run,
    has_run,
    is_traced,
    refuse_list,
)
from pirjax.frontend.convert import as_tensor
from pirjax.frontend.interpreter import interpret
from pirjax.frontend.tensor import Tensor


def list_method(method: Any) -> Any:
    """A method of a list that holds a run. Only those that work at its end are right."""
    items = method.__self__
    if method.__name__ in ("append", "clear", "copy", "extend"):
        return method
    if method.__name__ != "pop":
        refuse_list()

    def pop(position: Any = -1) -> Any:
        if position == -1 and not isinstance(items[-1], Run):
            return items.pop()
        run = as_run(items)
        pairs = [
            interpret(require("pd_op.array_pop"), [array], {"index": position})
            for array in run.arrays
        ]
        items[:] = [Run(run.template, [rest for rest, _ in pairs])]
        return structure.fill(run.template, [item for _, item in pairs])

    return pop


def subscriptable(value: Any) -> Any:
    """What a converted subscript is applied to."""
    is_layer_list = hasattr(type(value), "guard_trace") and hasattr(type(value), "append")
    return _List(value) if type(value) in (list, tuple, range) or is_layer_list else value


class _List:
    """A Python sequence that may hold a run, and may be indexed by a traced number."""

    def __init__(self, items: Any) -> None:
        self._items = items

    def __getitem__(self, index: Any) -> Any:
        items = self._items
        if has_run(items) and not self._avoids_runs(index):
            if isinstance(index, slice):
                return self._slice(index)
            run = as_run(items)
            return run.item(_from_front(index, run.length()))
        return choose(items, index)

    def _slice(self, index: slice) -> Any:
        run = as_run(self._items)
        length = run.length()
        if index == slice(None, None, -1):
            sequence = TracedSequence(length, lambda i: run.item(length - 1 - i))
        elif index.step is None:
            start = 0 if index.start is None else larger(_from_front(index.start, length), 0)
            stop = length if index.stop is None else _from_front(index.stop, length)
            sequence = TracedSequence(smaller(stop, length) - start, lambda i: run.item(start + i))
        else:
            refuse_list()
        return type(self._items)(comprehension(sequence, list))

    def _avoids_runs(self, index: Any) -> bool:
        if not isinstance(index, int):
            return False
        return not has_run(self._items[index:] if index < 0 else self._items[: index + 1])

    def __setitem__(self, index: Any, value: Any) -> None:
        if has_run(self._items) and not self._avoids_runs(index):
            refuse_list()
        self._items[index] = value

    def __delitem__(self, index: Any) -> None:
        if has_run(self._items) and not self._avoids_runs(index):
            refuse_list()
        del self._items[index]


def _from_front(index: Any, length: Tensor) -> Any:
    if not is_traced(index):
        return index + length if index < 0 else index
    return integer(index) + length * as_tensor(index < 0).astype(dtypes.int64)
