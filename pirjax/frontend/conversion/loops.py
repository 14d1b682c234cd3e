"""What converted `while` and `for` statements and list comprehensions call."""

from __future__ import annotations

import itertools
import sys
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from pirjax.errors import TracingError
from pirjax.frontend.call_site import user_line
from pirjax.frontend.conversion.conditions import (
    Names,
    Thunk,
    and_,
    known,
    not_,
    truth,
)
from pirjax.frontend.conversion.context import check, conversion
from pirjax.frontend.conversion.sequences import (
    TracedSequence,
    as_traced,
    is_traced,
)
from pirjax.frontend.conversion.staging import (
    Variables,
    stage_if,
    stage_while,
)

_MOST_UNROLLED = 10_000


def while_statement(stopped: Thunk, test: Thunk, body: Thunk, live: Names, dead: Names) -> None:
    def condition() -> Any:
        return and_(not_(stopped()), test)

    def iterate() -> Any:
        body()
        return condition()

    while (goes_on := condition()) is True:
        body()
    if goes_on is not False:
        stage_while(goes_on, iterate, [stopped, test, body], Variables(live, dead))


def for_statement(
    iterable: Any, stopped: Thunk, body: Callable[[Any], Any], live: Names, dead: Names
) -> None:
    variables = Variables(live, dead)
    if (sequence := as_traced(iterable)) is not None:
        return _stage_for(sequence, 0, stopped, body, variables)
    conversion().require_own_iterator(iterable)
    iterator = iter(iterable)
    for count, item in enumerate(iterator, 1):
        body(item)
        if (has_stopped := known(stopped())) is True:
            break
        if has_stopped is not False:
            return _finish_for(iterable, iterator, count, stopped, body, variables)
    return None


def _finish_for(
    iterable: Any,
    rest: Any,
    done: int,
    stopped: Thunk,
    body: Callable[[Any], Any],
    variables: Variables,
) -> None:
    """The rest of a loop over a Python sequence, once a `break` has come to depend on data."""
    if isinstance(iterable, itertools.count):
        start, step = (first := next(rest)), next(rest) - first
        endless = TracedSequence(sys.maxsize, lambda position: start + position * step)
        return _stage_for(endless, 0, stopped, body, variables)
    if isinstance(iterable, range) and len(iterable) > done + 1:
        numbers = traced_range(iterable.start, iterable.stop, iterable.step)
        try:
            return _stage_for(numbers, done, stopped, body, variables)
        except TracingError:  # The body needs its number in Python, so each gets a branch.
            pass
    for count, item in enumerate(rest):
        if count == _MOST_UNROLLED:
            raise TracingError(
                f"a loop that ends on data has over {_MOST_UNROLLED} Python items",
                hint="loop over a range, or use `while`",
            ).within(user_line())
        branches: list[Thunk] = [lambda: None, partial(body, item)]
        if (has_stopped := known(stopped())) is False:
            body(item)
        elif has_stopped is not True:
            stage_if(has_stopped, branches, variables, [body])
    return None


def _stage_for(
    sequence: TracedSequence,
    start: int,
    stopped: Thunk,
    body: Callable[[Any], Any],
    variables: Variables,
) -> None:
    position: list[Any] = [start]

    def condition() -> Any:
        has_more, goes_on = truth(position[0] < sequence.length), not_(stopped())
        is_decided = isinstance(has_more, bool) or isinstance(goes_on, bool)
        return and_(goes_on, lambda: has_more) if is_decided else goes_on.logical_and(has_more)

    def iterate() -> Any:
        body(sequence.item(position[0]))
        position[0] += 1
        return condition()

    if (goes_on := known(condition())) is not False:
        stage_while(goes_on, iterate, [stopped, body], variables, position)


def traced_range(start: Any, stop: Any, step: Any) -> TracedSequence:
    if isinstance(step, int) and step == 1:
        is_plain = isinstance(start, int) and start == 0
        return TracedSequence(
            stop if is_plain else stop - start, lambda i: i if is_plain else start + i
        )
    if is_traced(step):
        check(truth(step), "range() arg 3 must not be zero")
    return TracedSequence(-((start - stop) // step), lambda position: start + position * step)


def comprehension(iterable: Any, collect: Callable[[Iterable[Any]], list[Any]]) -> list[Any]:
    """`collect` is the list comprehension as a function of what it iterates over."""
    if (sequence := as_traced(iterable)) is None:
        conversion().require_own_iterator(iterable)
        return collect(iterable)
    results: list[Any] = []

    def body(item: Any) -> None:
        results.extend(collect([item]))

    _stage_for(sequence, 0, lambda: False, body, Variables())
    return results
