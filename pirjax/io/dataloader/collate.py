"""Collating samples into a batch, and converting its arrays to tensors."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from numbers import Number
from typing import Any

import jax
import numpy as np

from pirjax.errors import UsageError
from pirjax.frontend import Tensor, to_numpy
from pirjax.runtime import DeviceLike, chosen_device, find_device


def default_collate_fn(batch: Sequence[Any]) -> Any:
    """Stack the samples field by field. Python floats give float64, as in NumPy and Paddle."""
    match first := batch[0]:
        case Tensor():
            return Tensor(np.stack([sample.read("a batch") for sample in batch]))
        case np.ndarray():
            return np.stack(batch)
        case str() | bytes():
            return batch
        case Number() | np.generic():
            return np.array(batch)
        case Mapping():
            return {key: default_collate_fn([sample[key] for sample in batch]) for key in first}
        case Sequence():
            sizes = sorted(set(map(len, batch)))
            UsageError.unless(len(sizes) == 1, f"a batch's samples have {sizes} fields")
            return list(map(default_collate_fn, zip(*batch)))
    raise UsageError(f"cannot collate a {type(first).__name__}", hint="pass a collate_fn")


def map_arrays(convert: Callable[[Any], Any], batch: Any) -> Any:
    """Convert each array and tensor. Each sequence becomes a list, and each mapping a dict."""
    match batch:
        case Tensor() | np.ndarray():
            return convert(batch)
        case Mapping():
            return {key: map_arrays(convert, field) for key, field in batch.items()}
        case Sequence() if not isinstance(batch, (str, bytes)):
            return [map_arrays(convert, field) for field in batch]
    return batch


def as_tensors(batch: Any, place: DeviceLike) -> Any:
    """Copy each array into a tensor, and cut each tensor from its history."""
    return map_arrays(lambda x: Tensor(getattr(x, "payload", x), place=place), batch)


def into_tensors(batch: Any, place: DeviceLike) -> Any:
    """Make tensors of arrays that nothing else refers to. On a CPU they keep their memory."""
    device = chosen_device() if place is None else find_device(place)
    with jax.enable_x64(True):
        return map_arrays(lambda x: Tensor.holding(jax.device_put(to_numpy(x), device)), batch)
