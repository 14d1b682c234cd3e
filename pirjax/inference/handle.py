"""The handles through which a predictor takes and gives tensors."""

from __future__ import annotations

import enum
import itertools
import operator
from collections.abc import Sequence
from typing import Any

import numpy as np

from pirjax import frontend
from pirjax.compiler.dtypes import DType, as_dtype
from pirjax.errors import ArgumentError, DTypeError
from pirjax.frontend import NDArray


class PlaceType(enum.Enum):
    """Paddle's kinds of device. A predictor runs on `CPU` or `GPU`."""

    UNK = -1
    CPU = 0
    GPU = 1
    XPU = 2
    CUSTOM = 4


class DataType(enum.Enum):
    FLOAT32 = 0
    INT64 = 1
    INT32 = 2
    UINT8 = 3
    INT8 = 4
    FLOAT16 = 5
    BOOL = 6
    FLOAT64 = 7
    BFLOAT16 = 8


def get_num_bytes_of_data_type(dtype: DataType, /) -> int:
    """The bytes in one element of this type."""
    if not isinstance(dtype, DataType):
        raise DTypeError(f"expected an inference.DataType, not {dtype!r}")
    return as_dtype(dtype.name.lower()).numpy.itemsize


class Tensor:
    """One of a predictor's inputs or outputs. It keeps its value from run to run.

    Get one from a predictor's `get_input_handle` or `get_output_handle`.

    Args:
        name: The input's or output's name in the model.
        shape: The shape that it reports until it has a value, with -1 for an open size.
        dtype: The type that it reports until it has a value.
        device: Where `copy_from_cpu` puts the data.
    """

    def __init__(self, name: str, shape: list[int], dtype: DType, device: Any) -> None:
        self.name = name
        self.value: frontend.Tensor | None = None
        self._shape, self._dtype, self._device = shape, dtype, device
        self._lod: list[list[int]] = []

    def copy_from_cpu(self, data: NDArray) -> None:
        self.value = frontend.Tensor(data, place=self._device)

    def share_external_data(self, data: frontend.Tensor) -> None:
        self.value = data

    def copy_to_cpu(self) -> NDArray:
        return self.require().numpy()

    def reshape(self, shape: Sequence[int]) -> None:
        """Set the shape that an empty handle reports. An array that is copied in keeps its own."""
        self._shape = list(shape)

    def shape(self) -> list[int]:
        return self._shape if self.value is None else self.value.shape

    def type(self) -> DataType:
        label = (self._dtype if self.value is None else self.value.dtype).label
        if label.upper() not in DataType.__members__:
            raise DTypeError(f"`{self.name}` is {label}, for which there is no DataType")
        return DataType[label.upper()]

    def set_lod(self, lod: Sequence[Sequence[int]]) -> None:
        """For each level, the rows at which its sequences start, and where the last ends."""
        try:
            levels = [list(map(operator.index, level)) for level in lod]
        except TypeError:
            raise ArgumentError(
                f"LoD is a list of lists of offsets, such as [[0, 2, 5]], not {lod!r}"
            ) from None
        for level in levels:
            if level[:1] != [0] or level != sorted(level):
                raise ArgumentError(f"LoD offsets must start at 0 and never fall, unlike {level}")
        self._lod = levels

    def lod(self) -> list[list[int]]:
        return [list(level) for level in self._lod]

    def set_lengths(self, lengths: Sequence[int]) -> None:
        self._lod = [list(itertools.accumulate(lengths, initial=0))]

    def lengths(self) -> NDArray:
        """The rows in each sequence of the innermost level."""
        if not self._lod:
            raise ArgumentError(
                f"the model needs the LoD of `{self.name}`",
                hint="call set_lod on its handle: [[0, 2, 5]] marks sequences of 2 and 3 rows",
            )
        return np.diff(self._lod[-1]).astype(np.int32)

    def require(self) -> frontend.Tensor:
        if self.value is None:
            raise ArgumentError(
                f"`{self.name}` has no value yet",
                hint="call copy_from_cpu on each input, then run the predictor",
            )
        return self.value
