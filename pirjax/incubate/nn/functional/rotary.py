"""Rotary position embeddings."""

from __future__ import annotations

from pirjax.compiler import dtypes
from pirjax.errors import ShapeError
from pirjax.frontend import Tensor
from pirjax.nn import functional as F
from pirjax.tensor import arange, concat, stack, to_tensor
from pirjax.tensor.arguments import sizes
from pirjax.tensor.checks import require, require_rank

__all__ = ["fused_rotary_position_embedding"]


def fused_rotary_position_embedding(
    q: Tensor,
    k: Tensor | None = None,
    v: Tensor | None = None,
    sin: Tensor | None = None,
    cos: Tensor | None = None,
    position_ids: Tensor | None = None,
    use_neox_rotary_style: bool = True,
    time_major: bool = False,
    rotary_emb_base: float = 10000.0,
) -> tuple[Tensor, Tensor | None, Tensor | None]:
    """Turn pairs of each head's elements by angles that grow with the position.

    Args:
        q: [batch, length, heads, size], where the size is even.
        k: Like q, perhaps with fewer heads, or None.
        v: Like k, or None.
        sin: The sine for each position and element: [positions, size], [1, positions, 1, size], or
            that for each of the batch. None means the angles of `rotary_emb_base`.
        cos: The cosines, in the same form.
        position_ids: Each token's position, [batch, length]. None counts from 0.
        use_neox_rotary_style: True pairs neighbours, and False pairs the two halves of a head.
        time_major: q, k and v are [length, batch, heads, size].
        rotary_emb_base: Pair i turns by `position * base ** (-2 * i / size)`.

    Returns:
        q, k and v, with None for any that was None.
    """
    require_rank(q, "q", 4)
    length, size = sizes(q)[0 if time_major else 1], int(sizes(q)[3])
    require(size % 2 == 0, f"a head's size must be even, not {size}", ShapeError)
    require((sin is None) == (cos is None), "sin and cos must be given together")
    wide = dtypes.float64 if q.dtype is dtypes.float64 else dtypes.float32
    if sin is None or cos is None:
        pairs = [i // 2 if use_neox_rotary_style else i % (size // 2) for i in range(size)]
        rates = to_tensor([rotary_emb_base ** (-2 * i / size) for i in pairs], wide)
        positions = arange(length).unsqueeze(0) if position_ids is None else position_ids
        angles = positions.astype(wide).unsqueeze(2) * rates
        tables = [angles.sin(), angles.cos()]
    else:
        tables = [_rows(table, position_ids, length, size).astype(wide) for table in (sin, cos)]
    sines, cosines = ((x.transpose([1, 0, 2]) if time_major else x).unsqueeze(2) for x in tables)

    def rotated(x: Tensor) -> Tensor:
        y = x.astype(wide)
        return (y * cosines + _quarter_turn(y, use_neox_rotary_style) * sines).astype(x.dtype)

    return rotated(q), None if k is None else rotated(k), None if v is None else rotated(v)


def _rows(table: Tensor, position_ids: Tensor | None, length: int, size: int) -> Tensor:
    """The tokens' rows of a table of sines or cosines, as [batch or 1, length, size]."""
    require_rank(table, "sin and cos", 2, 4)
    require(sizes(table)[-1] == size, f"sin and cos must be {size} wide, as a head is", ShapeError)
    if position_ids is not None:
        shared = table.ndim == 2 or sizes(table)[0] == 1
        require(shared, "with position_ids, the batch must share its sin and cos", ShapeError)
        return F.embedding(position_ids, table.reshape([-1, size]))
    rows = table.unsqueeze(0) if table.ndim == 2 else table.flatten(1, 2)
    require(sizes(rows)[1] >= length, "sin and cos must have a row for each position", ShapeError)
    return rows[:, :length]


def _quarter_turn(x: Tensor, pairs_neighbours: bool) -> Tensor:
    if pairs_neighbours:
        return stack([-x[..., 1::2], x[..., ::2]], axis=4).flatten(3)
    first, second = x.chunk(2, axis=3)
    return concat([-second, first], axis=3)
