"""Which rows of a table's gradient Paddle would store, after `embedding(..., sparse=True)`.

Gradients are dense here, and a row of zeros does not say whether it was looked up. So the eager
tape also counts the lookups, as the gradient of a tensor with one element for each row. In a
program, the grad ops tell.
"""

from __future__ import annotations

from pirjax import _C_ops
from pirjax.compiler import dtypes
from pirjax.frontend import EAGER, Tensor, TracedTensor, current_mode
from pirjax.frontend.autodiff import tape
from pirjax.frontend.autodiff.eager import has_gradient

_COUNTER = "_lookup_counter"


def note_lookup(table: Tensor, ids: Tensor, padding: int, rows: Tensor) -> Tensor:
    """`rows`, such that a backward pass through them also counts the ids."""
    if isinstance(table, TracedTensor) or not (table.is_leaf and tape.is_recorded([table])):
        return rows
    if _COUNTER not in vars(table):
        with EAGER:
            vars(table)[_COUNTER] = _C_ops.full([table.shape[0]], 0, dtypes.float32)
        vars(table)[_COUNTER]._stop_gradient = False
    if not current_mode().has_values:
        return rows
    counter, ids = vars(table)[_COUNTER], ids.snapshot()

    def backward(gradients: tape.Gradients, wanted: object) -> tape.Gradients:
        if not has_gradient(table):
            forget_lookups(table)
        return gradients[0], _looked_up(table, ids, padding).astype(dtypes.float32)

    result = Tensor.holding(rows.contents, rows.meta)
    tape.record([rows.gradient_edge(), counter.gradient_edge()], [result], backward)
    return result


def forget_lookups(table: Tensor) -> None:
    """The table's gradient has been cleared."""
    if is_sparse_table(table):
        current_mode().prevent_replay("it clears a sparse gradient")
        vars(table)[_COUNTER]._grad = None


def is_sparse_table(param: Tensor) -> bool:
    return _COUNTER in vars(param)


def stored_rows(table: Tensor, grad: Tensor) -> Tensor | None:
    """A bool for each row, or None if the table has another use, which makes its gradient dense.

    Where the gradient comes out of another compiled call, its rows are those that are not zero.
    """
    rows: Tensor = grad.astype("bool").any(axis=1)
    if (mode := current_mode()).has_values:
        counts = vars(table)[_COUNTER].grad
        if counts is None or not has_gradient(table):
            return rows
        return None if (rows & (counts == 0)).any() else counts > 0
    for op in mode.lift(table).payload.all_used_ops():
        if op.op_name == "pd_op.embedding_grad" and op.attributes["sparse"]:
            if mode.can_use(ids := TracedTensor.holding(op.inputs[0])):
                rows = rows.logical_or(_looked_up(table, ids, int(op.attributes["padding_idx"])))
        elif op.has("gradient"):
            return None
    return rows


def _looked_up(table: Tensor, ids: Tensor, padding: int) -> Tensor:
    count, ids = table.shape[0], ids.flatten()
    # The ids that read as zeros go to a spare last row.
    ids = _C_ops.where((ids == padding) | (ids < 0), _C_ops.full_like(ids, count), ids)
    marks = _C_ops.scatter(
        _C_ops.full([count + 1], 0, dtypes.float32), ids, _C_ops.full_like(ids, 1, "float32"), True
    )
    return marks[:count] > 0
