"""Generated from opdefs/geometric.yaml by `make generate`. Do not edit."""

from __future__ import annotations

from collections.abc import Sequence

from pirjax.dispatch import Tensor, TensorLike, bind

__all__ = [
    "send_u_recv",
]


def send_u_recv(
    x: TensorLike,
    src_index: TensorLike,
    dst_index: TensorLike,
    reduce_op: str = "SUM",
    out_size: Sequence[TensorLike] | TensorLike = (0,),
) -> Tensor:
    """Send rows of x along edges and reduce them at each destination."""
    result: Tensor = bind(
        "pd_op.send_u_recv",
        x,
        src_index,
        dst_index,
        reduce_op=reduce_op,
        out_size=out_size,
    )[0]
    return result
