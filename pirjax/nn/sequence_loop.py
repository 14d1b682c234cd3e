"""The loop over time steps that recurrent layers and decoders share, and its nest utilities."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from pirjax.compiler import nests
from pirjax.frontend import Tensor, as_tensor, current_mode
from pirjax.tensor import concat, full, scatter, stack, where
from pirjax.tensor.arguments import sizes

Step = Callable[[Tensor, Any], tuple[Any, Any, Tensor | bool]]
"""Takes the 0-D step index and the state. Returns outputs, a new state and whether to go on."""


def leaves(nest: Any) -> list[Any]:
    """As `utils.flatten`, but skipping None, since a cell may leave out a part of its state."""
    return list(nests.leaves(nest, _items))


def map_nested(function: Callable[..., Any], first: Any, *others: Any) -> Any:
    """Map over the tensors of several nests, into the form of the first."""
    columns = zip(*map(leaves, (first, *others)), strict=True)
    return nests.unflatten(first, [function(*each) for each in columns], _items)


def _items(node: Any) -> nests.Items:
    return () if node is None else nests.sorted_items(node)


def swap_batch_and_time(nest: Any) -> Any:
    return map_nested(lambda x: x.transpose([1, 0, *range(2, x.ndim)]), nest)


def choose_rows(condition: Tensor, chosen: Any, otherwise: Any) -> Any:
    """`where` over two nests, for a condition that has only their leading axes."""

    def choose(x: Tensor, y: Tensor) -> Any:
        return where(condition.reshape(sizes(condition) + [1] * (x.ndim - condition.ndim)), x, y)

    return map_nested(choose, chosen, otherwise)


def repeat(step: Step, state: Any, limit: Any = None) -> tuple[Any, Any]:
    """Run `step` from 1 to `limit` times, and return the stacked outputs and the last state.

    In a trace it is unrolled if Python can count the steps, and is otherwise a `while` op.
    """
    time = full([], 0, "int64")
    outputs, state, goes_on = step(time, state)
    if not current_mode().can_unroll(goes_on, limit):
        return _repeat_in_program(step, outputs, state, goes_on, limit)
    history, limit = [outputs], None if limit is None else int(limit)
    while (limit is None or len(history) < limit) and goes_on:
        outputs, state, goes_on = step(time := time + 1, state)
        history.append(outputs)
    return map_nested(lambda *items: stack(items), *history), state


def _repeat_in_program(
    step: Step, outputs: Any, state: Any, goes_on: Tensor | bool, limit: Any
) -> tuple[Any, Any]:
    """Record the steps after the first as a loop op. With a limit, the outputs are preallocated."""

    def allowed(time: Tensor, goes_on: Tensor | bool) -> Any:
        return goes_on if limit is None else (time < limit).logical_and(as_tensor(goes_on))

    def advance(tensors: list[Tensor]) -> list[Tensor]:
        time, rows, state = nests.unflatten(start, tensors, _items)

        def add(rows: Tensor, row: Tensor) -> Any:
            row = row.unsqueeze(0)
            return concat([rows, row]) if limit is None else scatter(rows, time.unsqueeze(0), row)

        outputs, state, goes_on = step(time, state)
        following = time + 1
        continues = allowed(following, goes_on)
        return leaves([continues, following, map_nested(add, rows, outputs), state])

    time = full([], 1, "int64")
    rows = map_nested(lambda x: x.expand([1 if limit is None else limit, *sizes(x)]), outputs)
    start = [time, rows, state]
    last = current_mode().loop(allowed(time, goes_on), leaves(start), advance)
    time, rows, state = nests.unflatten(start, last, _items)
    return rows if goes_on is True or limit is None else map_nested(lambda x: x[:time], rows), state
