"""From samples to a batch of tensors."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from numbers import Number
from typing import Any

import numpy as np

from pirjax.backend import DeviceLike
from pirjax.dispatch import Tensor
from pirjax.errors import UsageError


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


def as_tensors(batch: Any, place: DeviceLike) -> Any:
    """Make each array a tensor without a history, each sequence a list and each mapping a dict."""
    match batch:
        case Tensor():
            return Tensor(batch.payload, place=place)
        case np.ndarray():
            return Tensor(batch, place=place)
        case Mapping():
            return {key: as_tensors(field, place) for key, field in batch.items()}
        case Sequence() if not isinstance(batch, (str, bytes)):
            return [as_tensors(field, place) for field in batch]
    return batch
