"""What converted `if` statements, conditional expressions and comparisons call."""

from __future__ import annotations

import operator
from collections.abc import Callable, Collection, Iterable
from typing import Any

from pirjax.compiler import dtypes
from pirjax.errors import TracingError
from pirjax.frontend.conversion.context import check, conversion
from pirjax.frontend.conversion.sequences import (
    TracedSequence,
    as_traced,
    has_run,
    is_traced,
    whole,
)
from pirjax.frontend.conversion.staging import (
    Variables,
    stage_if,
)
from pirjax.frontend.convert import as_tensor
from pirjax.frontend.interpreter import current_mode
from pirjax.frontend.shape import Size
from pirjax.frontend.sizes import SymbolicSize
from pirjax.frontend.tensor import Tensor
from pirjax.frontend.traced_tensor import TracedTensor

Thunk = Callable[[], Any]
Names = Collection[str]


def truth(value: Any) -> Any:
    """`bool(value)` or, where only the program can know that, a 0-D bool tensor."""
    if type(value) is bool:
        return value
    if isinstance(present := conversion().presence(value), Tensor):
        return and_(present, lambda: _truth(value))
    return _truth(value)


def _truth(value: Any) -> Any:
    if isinstance(value, SymbolicSize):
        return value != 0
    if isinstance(value, TracedSequence) or has_run(value):
        return as_traced(value).length > 0  # type: ignore[union-attr]
    if not isinstance(value, TracedTensor):
        try:
            return bool(value)
        except TracingError:  # It is a weight that the program may change.
            if not isinstance(value, Tensor):
                raise
    flag = value if value.dtype is dtypes.bool_ else value.astype(dtypes.bool_)
    return flag.reshape([]) if flag.ndim else flag


def known(value: Any) -> Any:
    """A traced integer or bool as a Python one, if shape inference knows it."""
    if isinstance(value, TracedTensor) and not value.dtype.is_inexact:
        data: Any = getattr(value.meta, "data", None) or ()
        if len(data) == 1 and isinstance(data[0], int):
            return bool(data[0]) if value.dtype is dtypes.bool_ else data[0]
    return value


def if_expression(condition: Any, then: Thunk, otherwise: Thunk) -> Any:
    return if_statement(condition, then, otherwise, (), ())


def if_statement(condition: Any, then: Thunk, otherwise: Thunk, live: Names, dead: Names) -> Any:
    if isinstance(condition := known(condition), bool):
        return then() if condition else otherwise()
    return stage_if(condition, [then, otherwise], Variables(live, dead))


def choose(items: Any, index: Any) -> Any:
    """`items[index]`, where the index may be traced. Then each item gets a branch."""
    if not is_traced(index := known(index)) or not len(items) or isinstance(items, Tensor):
        return items[index]
    items, index = list(items), as_tensor(index).reshape([])
    if all(isinstance(item, (int, float)) for item in items):
        return as_tensor(items)[index]
    check((index >= -len(items)).logical_and(index < len(items)), "list index out of range")
    index = index % len(items)

    def among(start: int, stop: int, get: Callable[[Any], Any]) -> Any:
        if stop - start == 1:
            return get(items[start])
        half = (start + stop) // 2
        branches = (lambda: among(start, half, get)), (lambda: among(half, stop, get))
        return if_expression(index < half, *branches)

    if not all(map(callable, items)):
        return among(0, len(items), lambda item: item)
    convert = current_mode().convert
    return lambda *args, **kwargs: among(0, len(items), lambda f: convert(f)(*args, **kwargs))


def not_(condition: Any) -> Any:
    return not condition if isinstance(condition, bool) else condition.logical_not()


def and_(first: Any, second: Thunk) -> Any:
    return if_expression(truth(first), second, lambda: first)


def or_(first: Any, second: Thunk) -> Any:
    return if_expression(truth(first), lambda: first, second)


def _is(left: Any, right: Any) -> Any:
    if left is None or right is None:
        return not_(conversion().presence(right if left is None else left))
    return left is right


def _contains(item: Any, container: Any) -> Any:
    if not (is_traced(item) and isinstance(container, (list, tuple, set, range))):
        return item in whole(container)
    return any_of(item == each for each in whole(container))


def any_of(conditions: Iterable[Any]) -> Any:
    """Like `any`, it stops at the first that is known to hold."""
    result = False
    for condition in map(truth, conditions):
        if condition is True:
            return True
        if condition is not False:
            result = condition if result is False else condition.logical_or(result)
    return result


def _equals(left: Any, right: Any) -> Any:
    """Lists, such as shapes, are equal if all their items are."""
    sides = whole(left), whole(right)
    if not (_are_comparable(*sides) and any(map(is_traced, [*left, *right]))):
        return left == right
    return not_(any_of(a is not b and not_(truth(a == b)) for a, b in zip(left, right)))


def _are_comparable(*sides: Any) -> bool:
    if not all(isinstance(side, (list, tuple)) for side in sides) or len(set(map(len, sides))) > 1:
        return False
    return Size in map(type, sides) or len({isinstance(side, list) for side in sides}) == 1


def _differs(left: Any, right: Any) -> Any:
    is_itemwise = _are_comparable(whole(left), whole(right))
    return not_(truth(_equals(left, right))) if is_itemwise else left != right


_COMPARISONS: dict[str, Callable[[Any, Any], Any]] = {
    "Eq": _equals,
    "NotEq": _differs,
    "Lt": operator.lt,
    "LtE": operator.le,
    "Gt": operator.gt,
    "GtE": operator.ge,
    "Is": _is,
    "IsNot": lambda left, right: not_(_is(left, right)),
    "In": _contains,
    "NotIn": lambda item, container: not_(_contains(item, container)),
}


def compare(left: Any, comparison: str, operand: Thunk, *rest: Any) -> Any:
    """A chain of comparisons, which evaluates each operand at most once."""
    result = _COMPARISONS[comparison](left, right := operand())
    return and_(result, lambda: compare(right, *rest)) if rest else result
