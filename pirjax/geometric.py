"""Message passing on graphs, reductions over segments, and sampling of neighbours."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from pirjax import _C_ops
from pirjax.frontend import Tensor, TensorLike, as_tensor
from pirjax.tensor import concat
from pirjax.tensor.arguments import as_ints
from pirjax.tensor.checks import require_choice

__all__ = [
    "reindex_graph",
    "reindex_heter_graph",
    "sample_neighbors",
    "segment_max",
    "segment_mean",
    "segment_min",
    "segment_sum",
    "send_u_recv",
    "send_ue_recv",
    "send_uv",
    "weighted_sample_neighbors",
]


def segment_sum(data: TensorLike, segment_ids: TensorLike, name: str | None = None) -> Tensor:
    """Row i is the sum of the rows whose id is i, or 0. The ids must be sorted."""
    return _C_ops.segment_pool(data, segment_ids, "SUM")


def segment_mean(data: TensorLike, segment_ids: TensorLike, name: str | None = None) -> Tensor:
    """Row i is the mean of the rows whose id is i, or 0. The ids must be sorted."""
    return _C_ops.segment_pool(data, segment_ids, "MEAN")


def segment_max(data: TensorLike, segment_ids: TensorLike, name: str | None = None) -> Tensor:
    """Row i is the maximum of the rows whose id is i, or 0. The ids must be sorted."""
    return _C_ops.segment_pool(data, segment_ids, "MAX")


def segment_min(data: TensorLike, segment_ids: TensorLike, name: str | None = None) -> Tensor:
    """Row i is the minimum of the rows whose id is i, or 0. The ids must be sorted."""
    return _C_ops.segment_pool(data, segment_ids, "MIN")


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
    return _C_ops.send_u_recv(x, src_index, dst_index, *_reduction(reduce_op, out_size))


def send_ue_recv(
    x: TensorLike,
    y: TensorLike,
    src_index: TensorLike,
    dst_index: TensorLike,
    message_op: str = "add",
    reduce_op: str = "sum",
    out_size: TensorLike | None = None,
    name: str | None = None,
) -> Tensor:
    """As `send_u_recv`, but the message of edge e combines `x[src_index[e]]` with `y[e]`."""
    x, y, op = _messages(x, y, message_op)
    return _C_ops.send_ue_recv(x, y, src_index, dst_index, op, *_reduction(reduce_op, out_size))


def send_uv(
    x: TensorLike,
    y: TensorLike,
    src_index: TensorLike,
    dst_index: TensorLike,
    message_op: str = "add",
    name: str | None = None,
) -> Tensor:
    """Row e of the result combines `x[src_index[e]]` with `y[dst_index[e]]`."""
    x, y, op = _messages(x, y, message_op)
    return _C_ops.send_uv(x, y, src_index, dst_index, op)


def _reduction(reduce_op: str, out_size: TensorLike | None) -> tuple[str, Any]:
    require_choice("reduce_op", reduce_op, ("sum", "mean", "max", "min"))
    return reduce_op.upper(), [0] if out_size is None else as_ints(out_size)


def _messages(x: TensorLike, y: TensorLike, message_op: str) -> tuple[Tensor, Tensor, str]:
    """Operands of one rank, 2 or more, for an op that can only add or multiply."""
    require_choice("message_op", message_op, ("add", "sub", "mul", "div"))
    x, y = as_tensor(x), as_tensor(y)
    rank = max(x.ndim, y.ndim, 2)
    x, y = (t if t.ndim == rank else t.unsqueeze([1] * (rank - t.ndim)) for t in (x, y))
    if message_op in ("add", "sub"):
        return x, y if message_op == "add" else -y, "ADD"
    return x, y if message_op == "mul" else 1 / (y + 1e-12), "MUL"


def reindex_graph(
    x: TensorLike,
    neighbors: TensorLike,
    count: TensorLike,
    value_buffer: TensorLike | None = None,
    index_buffer: TensorLike | None = None,
    name: str | None = None,
) -> tuple[Tensor, Tensor, Tensor]:
    """Number the distinct nodes `x` from 0, and then their neighbours as they first appear.

    Gives each edge's source and destination by these numbers, and the nodes in that order. The
    buffers are scratch space for Paddle's GPU kernel, and do not affect the results.
    """
    return _C_ops.reindex_graph(x, neighbors, count, value_buffer, index_buffer)


def reindex_heter_graph(
    x: TensorLike,
    neighbors: Sequence[TensorLike],
    count: Sequence[TensorLike],
    value_buffer: TensorLike | None = None,
    index_buffer: TensorLike | None = None,
    name: str | None = None,
) -> tuple[Tensor, Tensor, Tensor]:
    """`reindex_graph` for several kinds of edges, with one numbering for all."""
    return reindex_graph(x, concat(neighbors), concat(count), value_buffer, index_buffer)


def sample_neighbors(
    row: TensorLike,
    colptr: TensorLike,
    input_nodes: TensorLike,
    sample_size: int = -1,
    eids: TensorLike | None = None,
    return_eids: bool = False,
    perm_buffer: TensorLike | None = None,
    name: str | None = None,
) -> tuple[Tensor | None, ...]:
    """Draw up to `sample_size` neighbours of each node, from a graph in compressed columns.

    Gives the neighbours, how many each node has among them and, if asked for, their edges' ids.
    """
    options = sample_size, return_eids, perm_buffer is not None
    found = _C_ops.graph_sample_neighbors(row, colptr, input_nodes, eids, perm_buffer, *options)
    return found if return_eids else found[:2]


def weighted_sample_neighbors(
    row: TensorLike,
    colptr: TensorLike,
    edge_weight: TensorLike,
    input_nodes: TensorLike,
    sample_size: int = -1,
    eids: TensorLike | None = None,
    return_eids: bool = False,
    name: str | None = None,
) -> tuple[Tensor | None, ...]:
    """`sample_neighbors`, where each draw takes an edge in proportion to its weight."""
    found = _C_ops.weighted_sample_neighbors(
        row, colptr, edge_weight, input_nodes, eids, sample_size, return_eids
    )
    return found if return_eids else found[:2]
