"""Python's built-in functions, for traced tensors, sizes and sequences.

Each overload returns NotImplemented where the original serves.
"""

from __future__ import annotations

import functools
import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from pirjax.compiler import dtypes, symbolic
from pirjax.frontend.conversion.conditions import any_of, choose, if_expression, known, not_, truth
from pirjax.frontend.conversion.context import conversion
from pirjax.frontend.conversion.loops import comprehension, for_statement, traced_range
from pirjax.frontend.conversion.sequences import (
    TracedSequence,
    as_traced,
    has_run,
    is_traced,
)
from pirjax.frontend.convert import as_tensor
from pirjax.frontend.sizes import SymbolicSize
from pirjax.frontend.tensor import Tensor
from pirjax.frontend.traced_tensor import TracedTensor


def number(x: Any) -> Any:
    """What stands for `x.item()`: a 0-D tensor without a gradient, if not the number itself."""
    if not isinstance(x := known(x), TracedTensor):
        return x
    return x.detach().reshape([])


def integer(x: Any) -> Any:
    is_tensor = isinstance(x := number(x), TracedTensor)
    return x.astype(dtypes.int64) if is_tensor else x + 0


def _float(x: Any) -> Any:
    if not is_traced(x := number(x)):
        return float(x)
    tensor = as_tensor(x)
    return tensor if tensor.dtype.is_inexact else tensor.astype(dtypes.default_float())


def _rounding(name: str) -> Callable[[Any], Any]:
    def function(x: Any) -> Any:
        is_float = isinstance(x, Tensor) and x.dtype.is_inexact
        return integer(getattr(x, name)() if is_float else x)

    return function


def _of_one(function: Callable[[Any], Any]) -> Callable[..., Any]:
    return lambda *args: function(*args) if len(args) == 1 and is_traced(*args) else NotImplemented


def _of_float(name: str) -> Callable[..., Any]:
    return _of_one(lambda x: getattr(as_tensor(_float(x)), name)())


def _len(*args: Any) -> Any:
    if len(args) != 1 or (sequence := as_traced(*args)) is None:
        return NotImplemented
    is_range = isinstance(args[0], TracedSequence)
    return larger(sequence.length, 0) if is_range else sequence.length


def _extreme(plain: Any, beats: Callable[[Any, Any], Any], of_sizes: Any, *args: Any) -> Any:
    items = args[0] if len(args) == 1 and isinstance(args[0], (list, tuple)) else args
    if len(args) == 1 and (sequence := as_traced(args[0])) is not None:
        return _fold(
            sequence, sequence.item(0), functools.partial(_extreme, plain, beats, of_sizes)
        )
    if items is args and len(args) == 1:
        if not isinstance(args[0], TracedTensor):
            return NotImplemented
        items = list(args[0])
    if not any(map(is_traced, items)):
        return plain(items)

    def better(best: Any, other: Any) -> Any:
        pair = best, other
        if any(map(is_traced, pair)) and all(isinstance(x, (int, SymbolicSize)) for x in pair):
            return SymbolicSize.combine(of_sizes, plain.__name__ + "imum", best, other)
        return if_expression(truth(beats(other, best)), lambda: other, lambda: best)

    return functools.reduce(better, items)


larger = functools.partial(_extreme, max, operator.gt, symbolic.maximum)
smaller = functools.partial(_extreme, min, operator.lt, symbolic.minimum)


def _fold(sequence: TracedSequence, start: Any, combine: Callable[[Any, Any], Any]) -> Any:
    total = [start]

    def body(item: Any) -> None:
        total[0] = combine(total[0], item)

    for_statement(sequence, lambda: False, body, (), ())
    return total[0]


def _sum(iterable: Any, start: Any = 0) -> Any:
    sequence = as_traced(iterable)
    return NotImplemented if sequence is None else _fold(sequence, start, operator.add)


def _any(iterable: Any) -> Any:
    if (sequence := as_traced(iterable)) is None:
        return any_of(iterable)
    return _fold(sequence, False, lambda *both: any_of(both))


def _all(iterable: Any) -> Any:
    if (sequence := as_traced(iterable)) is None:
        return not_(any_of(not_(truth(item)) for item in iterable))
    return _fold(sequence, True, lambda *both: _all(both))


def _range(*args: Any) -> Any:
    if not any(map(is_traced, args)) or len(args) > 3:
        return NotImplemented
    bounds = [integer(x) if is_traced(x) else operator.index(x) for x in args]
    if not any(map(is_traced, bounds)):
        return range(*bounds)
    start, stop, step = (0, *bounds, 1) if len(bounds) == 1 else (*bounds, 1)[:3]
    return traced_range(start, stop, step)


def _enumerate(iterable: Any, start: Any = 0) -> Any:
    if (sequence := as_traced(iterable)) is None:
        return NotImplemented
    return TracedSequence(sequence.length, lambda i: (i + start, sequence.item(i)))


def _reversed(iterable: Any) -> Any:
    if (sequence := as_traced(iterable)) is None:
        return NotImplemented
    return TracedSequence(sequence.length, lambda i: sequence.item(sequence.length - 1 - i))


def _zip(*iterables: Any) -> Any:
    found = list(map(as_traced, iterables))
    if not any(found):
        return NotImplemented
    parts = [
        each or TracedSequence(len(given), functools.partial(choose, given))
        for each, given in zip(found, iterables)
    ]
    length = smaller([part.length for part in parts])
    return TracedSequence(length, lambda i: tuple([part.item(i) for part in parts]))


def _collection(kind: type) -> Callable[..., Any]:
    def make(*args: Any) -> Any:
        is_open = len(args) == 1 and not has_run(args[0]) and as_traced(args[0]) is not None
        return kind(comprehension(args[0], list)) if is_open else NotImplemented

    return make


def _isinstance(value: Any, classes: Any) -> Any:
    """In eager code a size is an int, and an optional value is None on some paths."""
    if isinstance(present := conversion().presence(value), Tensor):
        holds, holds_for_none = isinstance(value, classes), isinstance(None, classes)
        return if_expression(present, lambda: holds, lambda: holds_for_none)
    return isinstance(0, classes) if isinstance(value, SymbolicSize) else NotImplemented


def _next(iterator: Any, *default: Any) -> Any:
    conversion().require_own_iterator(iterator)
    return NotImplemented


OVERLOADS: dict[Any, Callable[..., Any]] = {
    # These have no traced form, and refuse a list of varying length.
    **dict.fromkeys((dict, filter, iter, map, set, sorted), lambda *args: NotImplemented),
    next: _next,
    abs: _of_one(lambda x: larger(x, -x) if isinstance(x, SymbolicSize) else abs(x)),
    all: _all,
    any: _any,
    bool: lambda *args: truth(*args) if len(args) == 1 else NotImplemented,
    enumerate: _enumerate,
    float: _of_one(_float),
    int: _of_one(integer),
    isinstance: _isinstance,
    len: _len,
    list: _collection(list),
    max: larger,
    min: smaller,
    range: _range,
    reversed: _reversed,
    round: _of_one(_rounding("round")),
    sum: _sum,
    tuple: _collection(tuple),
    zip: _zip,
    np.ceil: _of_float("ceil"),
    np.floor: _of_float("floor"),
    np.sqrt: _of_float("sqrt"),
    math.ceil: _of_one(_rounding("ceil")),
    math.exp: _of_float("exp"),
    math.floor: _of_one(_rounding("floor")),
    math.log: _of_float("log"),
    math.sqrt: _of_float("sqrt"),
}


def _item(tensor: Tensor, *index: Any) -> Any:
    return number((tensor.flatten() if len(index) == 1 else tensor)[index] if index else tensor)


def _to_list(tensor: Tensor) -> Any:
    if not tensor.ndim:
        return number(tensor)
    return comprehension(tensor, lambda rows: list(map(_to_list, rows)))


def _to_numpy(tensor: Tensor) -> Any:
    """Only with one element does a tensor act enough like an array to stand for it."""
    return tensor.detach() if tensor.meta.size == 1 else tensor.numpy()


TENSOR_METHODS: dict[Any, Callable[..., Any]] = {
    Tensor.item: _item,
    Tensor.numpy: _to_numpy,
    Tensor.tolist: _to_list,
}
