"""Finding a step length that meets the strong Wolfe conditions, by bracketing and zooming."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import NamedTuple

from pirjax.frontend import Tensor

_DECREASE, _CURVATURE = 1e-4, 0.9
_MOST_TRIALS = 25
_SMALLEST_MOVE = 1e-9


class Point(NamedTuple):
    """The objective at some length along the direction of search."""

    length: float
    loss: float
    gradient: Tensor
    slope: float


def strong_wolfe(
    evaluate: Callable[[float], Point], start: Point, length: float, max_component: float
) -> Point:
    """Search from a first trial at `length`. `max_component` is the direction's largest element."""

    def is_too_high(point: Point) -> bool:
        return point.loss > start.loss + _DECREASE * point.length * start.slope

    def is_flat(point: Point) -> bool:
        return abs(point.slope) <= -_CURVATURE * start.slope

    before, point = start, evaluate(length)
    for trials in range(_MOST_TRIALS):
        if is_too_high(point) or (trials > 1 and point.loss >= before.loss):
            break
        if is_flat(point):
            return point
        if point.slope >= 0:
            break
        nearest = point.length + 0.01 * (point.length - before.length)
        before, point = point, evaluate(_cubic_minimum(before, point, nearest, 10 * point.length))
    else:
        return min(start, point, key=lambda each: each.loss)

    best, other = sorted([before, point], key=lambda each: each.loss)
    was_at_edge = False
    for _ in range(trials, _MOST_TRIALS):
        low, high = sorted([best.length, other.length])
        if (high - low) * max_component < _SMALLEST_MOVE:
            break
        length, margin = _cubic_minimum(best, other, low, high), (high - low) / 10
        # A trial close to an end hardly narrows the bracket, so two in a row are not allowed.
        is_at_edge = min(high - length, length - low) < margin
        if is_at_edge and (was_at_edge or not low < length < high):
            length, is_at_edge = min(max(length, low + margin), high - margin), False
        point, was_at_edge = evaluate(length), is_at_edge
        if is_too_high(point) or point.loss >= best.loss:
            best, other = sorted([best, point], key=lambda each: each.loss)
        elif is_flat(point):
            return point
        else:
            best, other = point, best if point.slope * (other.length - best.length) >= 0 else other
    return best


def _cubic_minimum(a: Point, b: Point, low: float, high: float) -> float:
    """Where the cubic through two points and their slopes is lowest, kept within bounds."""
    a, b = sorted([a, b], key=lambda each: each.length)
    bend = a.slope + b.slope - 3 * (b.loss - a.loss) / (b.length - a.length)
    discriminant = bend * bend - a.slope * b.slope
    if not discriminant >= 0:
        return (low + high) / 2
    root = math.sqrt(discriminant)
    divisor = b.slope - a.slope + 2 * root
    back = (b.slope + root - bend) / divisor if divisor else -math.inf
    return min(max(b.length - (b.length - a.length) * back, low), high)
