"""The estimate of the inverse Hessian that L-BFGS keeps, in matrix form.

The two-loop recursion needs four ops and a wait for each stored move. Each loop is also a
triangular system, which the host can solve after one product with all the moves.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import takewhile
from typing import Any

import numpy as np

from pirjax import _C_ops
from pirjax.frontend import NDArray, Tensor, constant

_LEAST_ROWS = 8


class Rows:
    """Vectors as one matrix. The last is repeated, so that few sizes need compiled code."""

    def __init__(self, vectors: Sequence[Tensor], most: int) -> None:
        self._count = count = len(vectors)
        self._padding = max(min(max(_LEAST_ROWS, 1 << (count - 1).bit_length()), most) - count, 0)
        self._matrix = _C_ops.stack([*vectors, *[vectors[-1]] * self._padding], 0)

    def products(self, vector: Tensor) -> NDArray:
        """Each row's dot product with the vector."""
        return _C_ops.matmul(self._matrix, vector).numpy()[: self._count].astype(np.float64)

    def combination(self, weights: NDArray) -> Tensor:
        padded = constant(np.pad(weights, (0, self._padding)), self._matrix.dtype)
        return _C_ops.matmul(padded, self._matrix)


class InverseHessian:
    """Works on the history in the optimizer's state, and caches the products within it."""

    def __init__(self) -> None:
        self._changes: list[Tensor] = []
        self._overlaps = np.zeros((0, 0))
        """At [i, j], for i <= j, the dot product of move i with the gradient's change j."""

    def times(self, vector: Tensor, state: Mapping[str, Any], history_size: int) -> Tensor:
        moves, changes, scale = state["old_sk"], state["old_yk"], float(state["H_diag"])
        if not moves:
            return vector * scale
        by_move, by_change = Rows(moves, history_size), Rows(changes, history_size)
        overlaps = self._updated_overlaps(by_move, changes)
        # These were found positive when they were stored, whatever another rounding gives.
        np.fill_diagonal(overlaps, [1 / float(inverse) for inverse in state["ro"]])
        first = np.linalg.solve(overlaps, by_move.products(vector))
        scaled = (vector - by_change.combination(first)) * scale
        remainder = overlaps.diagonal() * first - by_change.products(scaled)
        return scaled + by_move.combination(np.linalg.solve(overlaps.T, remainder))

    def _updated_overlaps(self, by_move: Rows, changes: list[Tensor]) -> NDArray:
        """Only the columns of the changes that are new since the last call are computed."""
        places = {id(change): place for place, change in enumerate(self._changes)}
        kept = [places[key] for key in takewhile(places.__contains__, map(id, changes))]
        overlaps = np.zeros((len(changes), len(changes)))
        overlaps[: len(kept), : len(kept)] = self._overlaps[np.ix_(kept, kept)]
        for column in range(len(kept), len(changes)):
            overlaps[: column + 1, column] = by_move.products(changes[column])[: column + 1]
        self._changes, self._overlaps = list(changes), overlaps
        return overlaps
