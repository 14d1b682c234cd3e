"""Reading and writing at indices that are never negative, but may lie beyond an array's end.

For each index that might be negative, XLA would compile a kernel that wraps it around.
"""

from __future__ import annotations

from typing import Any

from jax import Array, lax


def read(x: Array, index: Any) -> Array:
    """`x[index]`, or the last entry for an index beyond it."""
    return x.at[index].get(mode="clip", wrap_negative_indices=False)


def write(x: Array, index: Any, values: Any) -> Array:
    """`x` with `values` at `index`. Those beyond its end are dropped."""
    return x.at[index].set(values, mode="drop", wrap_negative_indices=False)


def add(x: Array, index: Any, values: Array) -> Array:
    """`x` with `values` added at `index`. Those beyond its end are dropped."""
    return x.at[index].add(values, mode="drop", wrap_negative_indices=False)


def write_row(x: Array, row: Array, values: Any) -> Array:
    """`write` for one row, which must exist."""
    out: Array = lax.dynamic_update_index_in_dim(x, values, row, 0, allow_negative_indices=False)
    return out
