"""The elements of a tensor as text, laid out as Paddle prints them."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from pirjax.errors import DTypeError
from pirjax.frontend.state import STATE


@dataclass
class _Options:
    precision: int = 8
    threshold: int = 1000
    edgeitems: int = 3
    sci_mode: bool = False
    linewidth: int = 80


_OPTIONS = _Options()


def set_printoptions(
    precision: int | None = None,
    threshold: int | None = None,
    edgeitems: int | None = None,
    sci_mode: bool | None = None,
    linewidth: int | None = None,
) -> None:
    """Change how tensors print. An option that is None stays as it is.

    Args:
        precision: The number of digits after the decimal point, 8 at first.
        threshold: A tensor with more elements than this is abridged. It is 1000 at first.
        edgeitems: How many items an abridged axis shows at each end, 3 at first.
        sci_mode: Print floats in scientific notation.
        linewidth: The number of characters at which a row is wrapped, 80 at first.
    """
    given = {name: value for name, value in locals().items() if value is not None}
    for name, value in given.items():
        if not isinstance(value, int):
            raise DTypeError(f"{name} must be an integer or a bool, not {value!r}")
    STATE.mode.prevent_replay("it calls set_printoptions")
    vars(_OPTIONS).update(given)


def format_elements(array: np.ndarray[Any, Any], indent: int) -> str:
    """Nested brackets with aligned columns, to follow `indent` characters on the first line."""
    samples = list(_at_edges(array))  # Only these decide the width of a column.
    width = max((len(_number(sample)) for sample in samples), default=0)
    has_signs = any((sample.real, sample.imag) < (0, 0) for sample in samples)
    is_abridged = array.size > _OPTIONS.threshold

    def nested(part: Any, indent: int) -> str:
        if part.ndim == 0:
            text = _number(part.item())
            is_shifted = has_signs and len(text) < width and not text.startswith(("-", "(-"))
            return (" " * is_shifted + text).ljust(width)
        shown = _ends(len(part)) if is_abridged else range(len(part))
        items = ["..." if i is None else nested(part[i, ...], indent + 1) for i in shown]
        count = max((_OPTIONS.linewidth - indent) // (width + 2), 1) if part.ndim == 1 else 1
        lines = (", ".join(items[i : i + count]) for i in range(0, len(items), count))
        line_break = "," + "\n" * max(part.ndim - 1, 1) + " " * (indent + 1)
        return f"[{line_break.join(lines)}]"

    return nested(array, indent)


def _ends(size: int) -> list[int | None]:
    """The positions near either end of an axis, with None for those between."""
    edge = _OPTIONS.edgeitems
    return [*range(edge), None, *range(size - edge, size)] if size > 2 * edge else [*range(size)]


def _at_edges(array: np.ndarray[Any, Any]) -> Iterator[Any]:
    for axis, size in enumerate(array.shape):
        array = array.take([i for i in _ends(size) if i is not None], axis)
    return (array.item(i) for i in range(array.size))


def _number(value: Any) -> str:
    style = f".{_OPTIONS.precision}{'e' if _OPTIONS.sci_mode else 'f'}"
    if isinstance(value, complex):
        return f"({value.real:{style}}{value.imag:+{style}}j)"
    if not isinstance(value, float):
        return str(value)
    is_whole = np.ceil(value) == value and not _OPTIONS.sci_mode
    return f"{value:.0f}." if is_whole else format(value, style)
