"""Message passing on graphs."""

from __future__ import annotations

from pirjax import _C_ops
from pirjax.dispatch import Tensor, TensorLike
from pirjax.errors import ArgumentError
from pirjax.tensor.arguments import as_ints

__all__ = ["send_u_recv"]


def send_u_recv(
    x: TensorLike,
    src_index: TensorLike,
    dst_index: TensorLike,
    reduce_op: str = "sum",
    out_size: TensorLike | None = None,
    name: str | None = None,
) -> Tensor:
    """Row d of the result reduces `x[src_index[e]]` over the edges e with `dst_index[e] == d`.

    A row without edges is 0. There are `out_size` rows if that is positive, else as many as in x.
    """
    if reduce_op not in ("sum", "mean", "max", "min"):
        raise ArgumentError(f"reduce_op must be 'sum', 'mean', 'max' or 'min', not {reduce_op!r}")
    size = [0] if out_size is None else as_ints(out_size)
    return _C_ops.send_u_recv(x, src_index, dst_index, reduce_op.upper(), size)
