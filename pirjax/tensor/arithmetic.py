"""Functions of two tensors, or of a tensor and a number."""

from __future__ import annotations

from collections.abc import Sequence

from pirjax import _C_ops
from pirjax.dispatch import Tensor, TensorLike, as_tensor

__all__ = ["add_n"]


def add_n(inputs: Sequence[TensorLike] | TensorLike, name: str | None = None) -> Tensor:
    """Add tensors of one shape."""
    return _C_ops.add_n(inputs if isinstance(inputs, Sequence) else [as_tensor(inputs)])
