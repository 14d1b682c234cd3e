"""Reading the arguments that describe a window over signals, images or volumes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np

from pirjax.errors import ArgumentError
from pirjax.frontend import Tensor, TensorLike, as_tensor
from pirjax.nn.functional.open_windows import any_open
from pirjax.tensor.arguments import repeated, sizes
from pirjax.tensor.checks import require_choice, require_rank

PerAxis: TypeAlias = int | Sequence[int]
"""One number for all spatial axes, or one for each."""

Padding: TypeAlias = str | int | Sequence[int] | Sequence[Sequence[int]]
"""`"SAME"` or `"VALID"`; one size; one or two for each spatial axis; or a pair for every axis."""

FORMATS = {1: ("NCL", "NLC"), 2: ("NCHW", "NHWC"), 3: ("NCDHW", "NDHWC")}
"""For each number of spatial axes, the formats with the channels first and last."""


def per_axis(given: Any, rank: int, name: str) -> list[Any]:
    """An item for each of `rank` spatial axes. A tensor is taken apart."""
    if isinstance(given, np.ndarray):
        given = given.tolist()
    elif isinstance(given, Tensor):
        given = given.expand([rank]).unbind()
    return repeated(given, rank, name)


def two_way_format(data_format: str) -> str:
    """Reduce a format of any rank to "NCHW" or "NHWC", the only two that some ops take."""
    if not any(data_format in pair for pair in [*FORMATS.values(), ["NC"]]):
        raise ArgumentError(f"data_format must be like 'NCHW' or 'NHWC', not {data_format!r}")
    return "NCHW" if data_format[1] == "C" else "NHWC"


class Space:
    """The number and the place of a batch's spatial axes.

    There are no 1-D window ops, so a signal is passed to the 2-D op as an image of one row.
    """

    def __init__(self, rank: int, data_format: str | None = None) -> None:
        first, last = FORMATS[rank]
        require_choice("data_format", first if data_format is None else data_format, (first, last))
        self.rank, self.op_rank = rank, max(rank, 2)
        self.is_channels_last = data_format == last
        self.op_format = FORMATS[self.op_rank][self.is_channels_last]
        self._first_axis = 1 if self.is_channels_last else 2
        self.op_axes = range(self._first_axis, self._first_axis + self.op_rank)

    def sizes(self, x: TensorLike) -> list[Any]:
        """The spatial sizes of `x`."""
        return sizes(self._checked(x))[self._first_axis :][: self.rank]

    def channels(self, x: TensorLike) -> Any:
        """How many channels `x` has."""
        return sizes(self._checked(x))[-1 if self.is_channels_last else 1]

    def lift(self, x: TensorLike) -> Tensor:
        """Check the rank of `x`, and turn a signal into an image of one row."""
        x = self._checked(x)
        return x.unsqueeze(self._first_axis) if self.rank == 1 else x

    def lower(self, out: Tensor) -> Tensor:
        """Undo `lift` on the op's result."""
        return out.squeeze(self._first_axis) if self.rank == 1 else out

    def numbers(self, given: Any, name: str, neutral: int = 1) -> list[Any]:
        """A number for each of the op's spatial axes."""
        return [neutral] * (self.op_rank - self.rank) + per_axis(given, self.rank, name)

    def padding(self, given: Padding) -> dict[str, Any]:
        """The op's `paddings` and `padding_algorithm`."""
        if isinstance(given, str):
            return {"paddings": [0] * self.op_rank, "padding_algorithm": given.upper()}
        pairs = [(0, 0)] * (self.op_rank - self.rank) + self._pairs(given)
        is_even = not any(any_open(pair) or pair[0] != pair[1] for pair in pairs)
        paddings = [size for pair in pairs for size in (pair[:1] if is_even else pair)]
        return {"paddings": paddings, "padding_algorithm": "EXPLICIT"}

    def _pairs(self, given: Any) -> list[tuple[int, ...]]:
        items = list(given) if isinstance(given, Sequence) else []
        if len(items) == self.rank + 2 and isinstance(items[0], Sequence):
            if any((*items.pop(0), *items.pop(-1 if self.is_channels_last else 0))):
                raise ArgumentError(f"the batch and channel axes cannot be padded, as in {given}")
            return list(map(tuple, items))
        if len(items) == 2 * self.rank:
            return list(zip(items[::2], items[1::2]))
        return [(size, size) for size in per_axis(given, self.rank, "padding")]

    def _checked(self, x: TensorLike) -> Tensor:
        require_rank(x, "the input", self.rank + 2)
        return as_tensor(x)
