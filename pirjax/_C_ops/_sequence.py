"""Generated from opdefs/sequence.yaml by `make generate`. Do not edit."""

from __future__ import annotations

from pirjax.frontend import Tensor, TensorLike, bind

__all__ = [
    "embedding",
]


def embedding(
    x: TensorLike,
    weight: TensorLike,
    padding_idx: int = -1,
    sparse: bool = False,
) -> Tensor:
    """Look up rows of a table; the ids padding_idx and -1 give zeros."""
    result: Tensor = bind("pd_op.embedding", x, weight, padding_idx=padding_idx, sparse=sparse)[0]
    return result
