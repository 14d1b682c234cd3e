"""Constant propagation for small tensors, so that a shape which ops compute stays known."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from typing import Any, TypeAlias

import numpy as np

from pirjax.compiler import dtypes
from pirjax.compiler.dtypes import DType, Kind
from pirjax.compiler.symbolic import Element, Ratio, TensorMeta, VectorMeta

Elements: TypeAlias = np.ndarray[Any, np.dtype[Any]]
"""An object array of `Element`s."""

MAX_ELEMENTS = 64


def is_small(meta: TensorMeta) -> bool:
    """Whether the elements of such a tensor are followed."""
    count = 1
    for dim in meta.shape:
        if not isinstance(dim, int):
            return False
        count *= dim
    return count <= MAX_ELEMENTS and meta.dtype.kind != Kind.COMPLEX


def with_data(meta: TensorMeta, data: Iterable[Any]) -> TensorMeta:
    """Attach elements to `meta`, if it is small and some are known."""
    if not is_small(meta):
        return meta
    held = tuple([_as_held(item, meta.dtype) for item in data])
    is_useful = not held or any(item is not None for item in held)
    return TensorMeta(meta.shape, meta.dtype, held) if is_useful else meta


def elements_of(meta: TensorMeta | VectorMeta) -> Any:
    if isinstance(meta, VectorMeta):
        return [elements_of(item) for item in meta]
    shape: Any = meta.shape
    elements: Elements = np.empty(shape, np.object_)
    for position, item in enumerate(meta.data or ()):
        elements.flat[position] = item
    return elements


def each(function: Callable[..., Element], *operands: Elements) -> Any:
    """Apply `function` with broadcasting. An unknown element gives an unknown one."""

    def apply(*items: Element) -> Element:
        return None if any(item is None for item in items) else function(*items)

    return np.frompyfunc(apply, len(operands), 1)(*operands)


def _as_held(item: Any, dtype: DType) -> Element:
    """What a tensor of `dtype` holds when given `item`, or None if that is not certain."""
    if item is None or isinstance(item, complex):
        return None
    if not isinstance(item, (int, float)):
        if dtype in _FLOAT_LIMITS:
            return item if isinstance(item, Ratio) else Ratio(item)
        is_size = dtype in (dtypes.int32, dtypes.int64) and not isinstance(item, Ratio)
        return item if is_size else None
    if dtype.kind == Kind.BOOL:
        return int(item != 0)
    if isinstance(item, float) and not math.isfinite(item):
        return None
    if dtype.kind == Kind.INT:
        low, high = _INT_RANGES[dtype]
        return int(item) if low <= item <= high else None
    is_negative_zero = item == 0 and math.copysign(1, item) < 0  # It would compare equal to 0.
    if is_negative_zero or abs(item) > _FLOAT_LIMITS.get(dtype, -1):
        return None
    return float(dtype.numpy.type(item))


_INT_RANGES = {
    dtype: (int(np.iinfo(dtype.numpy).min), int(np.iinfo(dtype.numpy).max))
    for dtype in dtypes.BY_LABEL.values()
    if dtype.kind == Kind.INT
}
_FLOAT_LIMITS = {d: float(np.finfo(d.numpy).max) for d in (dtypes.float32, dtypes.float64)}
