"""The types of values."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TypeAlias

from pirjax.compiler.dtypes import DType
from pirjax.compiler.symbolic import ArrayMeta, Meta, TensorMeta

UNKNOWN = -1


@dataclass(frozen=True, slots=True)
class TensorType:
    """A dense tensor. A size that varies is -1; an empty shape is a 0-D tensor."""

    shape: tuple[int, ...]
    dtype: DType

    def __str__(self) -> str:
        return f"tensor<{'x'.join([*map(str, self.shape), self.dtype.mnemonic])}>"


@dataclass(frozen=True, slots=True)
class VectorType:
    """A list of fixed length, as `builtin.combine` makes."""

    elements: tuple[TensorType, ...]

    def __str__(self) -> str:
        return f"vec[{','.join(map(str, self.elements))}]"


@dataclass(frozen=True, slots=True)
class ArrayType:
    """A list of tensors whose length is known only when the program runs."""

    dtype: DType

    def __str__(self) -> str:
        return f"pd_op.tensor_array<{self.dtype.mnemonic}>"


Type: TypeAlias = TensorType | VectorType | ArrayType


def type_of(meta: Meta | None) -> Type | None:
    """The IR type of a meta: symbolic sizes become -1. None stands for an absent result."""
    if meta is None:
        return None
    if isinstance(meta, TensorMeta):
        return _tensor_type(meta)
    if isinstance(meta, ArrayMeta):
        return ArrayType(meta.dtype)
    return VectorType(tuple(map(_tensor_type, meta)))


def _tensor_type(meta: TensorMeta) -> TensorType:
    return TensorType(tuple([d if isinstance(d, int) else UNKNOWN for d in meta.shape]), meta.dtype)


def are_compatible(a: Type | None, b: Type | None) -> bool:
    """Whether one value could have both types."""
    if isinstance(a, TensorType) and isinstance(b, TensorType):
        return (a.dtype, len(a.shape)) == (b.dtype, len(b.shape)) and all(
            m == n or UNKNOWN in (m, n) for m, n in zip(a.shape, b.shape)
        )
    if isinstance(a, VectorType) and isinstance(b, VectorType):
        same_length = len(a.elements) == len(b.elements)
        return same_length and all(map(are_compatible, a.elements, b.elements))
    return a == b
