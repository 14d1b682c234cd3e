"""Sequences whose length is known only to the program."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NoReturn

import numpy as np

from pirjax.compiler.dtypes import DType
from pirjax.errors import TracingError
from pirjax.frontend import structure
from pirjax.frontend.call_site import user_line
from pirjax.frontend.convert import as_tensor
from pirjax.frontend.interpreter import call_op, current_mode
from pirjax.frontend.shape import VaryingSize
from pirjax.frontend.tensor import Tensor
from pirjax.frontend.traced_tensor import TracedTensor

_LIST_HINT = "append to it, index it, loop over it, or pass it to len, sum, stack or concat"


class Run:
    """Inside a Python list, it stands for any number of items, which tensor arrays hold.

    So a list that a traced loop grows stays the same object for all that refer to it. The items
    are nests like `template`, and there is an array for each tensor in that.
    """

    def __init__(self, template: Any, arrays: Sequence[Tensor]) -> None:
        self.template, self.arrays = template, list(arrays)

    @classmethod
    def of(cls, items: Sequence[Any], template: Any, dtypes: Sequence[DType]) -> Run:
        """All of a list as one run, whose tensors have these types."""
        if items and isinstance(items[0], Run):
            arrays, items = items[0].arrays, items[1:]
        else:
            arrays = [call_op("create_array", dtype=dtype) for dtype in dtypes]
        for item in items:
            arrays = item.appended_to(arrays) if isinstance(item, Run) else _append(arrays, item)
        return cls(template, arrays)

    def length(self) -> Tensor:
        return call_op("array_length", self.arrays[0]).reshape([])

    def item(self, position: Any) -> Any:
        position = as_tensor(position).astype("int64").reshape([1])
        tensors = [call_op("array_read", array, position) for array in self.arrays]
        return structure.fill(self.template, tensors)

    def appended_to(self, arrays: list[Tensor]) -> list[Tensor]:
        def copy_one(variables: list[Tensor]) -> list[Tensor]:
            position, *arrays = variables
            return [position + 1 < length, position + 1, *_append(arrays, self.item(position))]

        length = self.length()
        return current_mode().loop(length > 0, [as_tensor(0), *arrays], copy_one)[1:]

    def __getattr__(self, name: str) -> NoReturn:
        if name.startswith("_") or name in ("dtype", "meta"):
            raise AttributeError(name)
        refuse_list()

    def __array__(self, *args: Any, **kwargs: Any) -> NoReturn:
        refuse_list()


def refuse_list() -> NoReturn:
    message = "this cannot be done with a list whose length is known only when the program runs"
    raise TracingError(message, hint=_LIST_HINT).within(user_line())


def _append(arrays: list[Tensor], item: Any) -> list[Tensor]:
    end = call_op("array_length", arrays[0])
    tensors = map(as_tensor, structure.tensors(as_item(item)))
    return [
        call_op("array_write_", array, tensor.astype(array.dtype), end)
        for array, tensor in zip(arrays, tensors, strict=True)
    ]


def as_item(item: Any) -> Any:
    """The nest with a tensor for each number."""
    return structure.map_tensors(as_tensor, item, also=(bool, int, float, np.generic))


def has_run(value: Any) -> bool:
    return isinstance(value, (list, tuple)) and Run in map(type, value)


def whole(value: Any) -> Any:
    """The value, for code that takes each item of a list for what it seems to be."""
    return refuse_list() if has_run(value) else value


def as_run(items: Sequence[Any]) -> Run:
    model = next(item for item in items if isinstance(item, Run))
    return Run.of(items, model.template, [array.dtype for array in model.arrays])


def as_array(value: Any) -> Any:
    """A list of tensors with a run in it as a tensor array. Anything else stays as it is."""
    if not has_run(value):
        return value
    run = as_run(value)
    return run.arrays[0] if structure.is_tensor(run.template) else refuse_list()


class TracedSequence:
    """What `range`, `enumerate`, `zip` and `reversed` give where the length is not an int."""

    def __init__(self, length: Any, item: Callable[[Any], Any]) -> None:
        self.length, self.item = length, item

    def __iter__(self) -> Iterator[Any]:
        """Code that is not converted needs the length as a number, and is told so."""
        return map(self.item, range(self.length))


def as_traced(iterable: Any) -> TracedSequence | None:
    """None if Python itself can iterate over it."""
    if isinstance(iterable, TracedSequence):
        return iterable
    if has_run(iterable):
        run = as_run(iterable)
        return TracedSequence(run.length(), run.item)
    has_rows = isinstance(iterable, TracedTensor) and hasattr(iterable.meta, "shape")
    if has_rows and iterable.ndim and isinstance(iterable.shape[0], VaryingSize):
        return TracedSequence(iterable.shape[0], iterable.__getitem__)
    return None


def is_traced(value: Any) -> bool:
    return isinstance(value, (TracedTensor, VaryingSize))
