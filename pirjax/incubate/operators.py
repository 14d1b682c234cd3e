"""Attention's softmax with its mask."""

from __future__ import annotations

from pirjax.frontend import Tensor
from pirjax.nn import functional as F
from pirjax.tensor import full
from pirjax.tensor.arguments import sizes

__all__ = ["softmax_mask_fuse", "softmax_mask_fuse_upper_triangle"]


def softmax_mask_fuse(x: Tensor, mask: Tensor, name: str | None = None) -> Tensor:
    """Compute `softmax(x + mask)` along the last axis.

    Args:
        x: Scores, [batch, heads, queries, keys].
        mask: [batch, 1, queries, keys].
    """
    return F.softmax(x + mask.astype(x.dtype))


def softmax_mask_fuse_upper_triangle(x: Tensor) -> Tensor:
    """The softmax of scores, [batch, heads, length, length], in which no query sees a later key."""
    return softmax_mask_fuse(x, full(sizes(x)[-2:], -float("inf"), x.dtype).triu(1))
