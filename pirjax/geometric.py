"""Message passing on graphs, reductions over segments, and sampling of neighbours."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from pirjax import _C_ops
from pirjax.frontend import Tensor, TensorLike, args_from, as_tensor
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
    """Row i is the sum of the rows whose id is i, or 0. The ids must be sorted.

    Args:
        data: The rows to reduce, [rows, ...].
        segment_ids: Each row's segment, [rows]. The result has one row more than the last id.
    """
    return _C_ops.segment_pool(data, segment_ids, "SUM")


def segment_mean(data: TensorLike, segment_ids: TensorLike, name: str | None = None) -> Tensor:
    """Row i is the mean of the rows whose id is i, or 0. The ids must be sorted.

    Args:
        data: The rows to reduce, [rows, ...].
        segment_ids: Each row's segment, [rows]. The result has one row more than the last id.
    """
    return _C_ops.segment_pool(data, segment_ids, "MEAN")


def segment_max(data: TensorLike, segment_ids: TensorLike, name: str | None = None) -> Tensor:
    """Row i is the maximum of the rows whose id is i, or 0. The ids must be sorted.

    Args:
        data: The rows to reduce, [rows, ...].
        segment_ids: Each row's segment, [rows]. The result has one row more than the last id.
    """
    return _C_ops.segment_pool(data, segment_ids, "MAX")


def segment_min(data: TensorLike, segment_ids: TensorLike, name: str | None = None) -> Tensor:
    """Row i is the minimum of the rows whose id is i, or 0. The ids must be sorted.

    Args:
        data: The rows to reduce, [rows, ...].
        segment_ids: Each row's segment, [rows]. The result has one row more than the last id.
    """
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

    Args:
        x: The nodes' features, [nodes, ...].
        src_index: The node that each edge leaves, [edges].
        dst_index: The node that each edge enters, [edges].
        reduce_op: "sum", "mean", "max" or "min". A node that no edge enters gets 0.
        out_size: The number of rows in the result. If it is None or not positive, as many as in x.
    """
    return _C_ops.send_u_recv(x, src_index, dst_index, *_reduction(reduce_op, out_size))


@args_from(send_u_recv)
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
    """As `send_u_recv`, but the message of edge e combines `x[src_index[e]]` with `y[e]`.

    Args:
        y: The edges' features, [edges, ...]. Its rows broadcast with those of x.
        message_op: "add", "sub", "mul" or "div", with the row of x on the left.
    """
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
    """Row e of the result combines `x[src_index[e]]` with `y[dst_index[e]]`.

    Args:
        x: The features read at an edge's source, [nodes, ...].
        y: The features read at its destination, [nodes, ...]. Its rows broadcast with those of x.
        src_index: The node that each edge leaves, [edges].
        dst_index: The node that each edge enters, [edges].
        message_op: "add", "sub", "mul" or "div", with the row of x on the left.
    """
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
    """Number the nodes `x` from 0, and then their neighbours in the order in which they appear.

    Args:
        x: Distinct node ids, [nodes].
        neighbors: The neighbours of each node in turn, [edges], as `sample_neighbors` gives them.
        count: How many of those belong to each node, [nodes].
        value_buffer: Scratch space for Paddle's GPU kernel. It has no effect.
        index_buffer: Scratch space for Paddle's GPU kernel. It has no effect.

    Returns:
        Each edge's source and each edge's destination by the new numbers, and the old id of each
        number.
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
    """`reindex_graph` for several kinds of edges, with one numbering for all.

    Args:
        x: Distinct node ids, [nodes].
        neighbors: For each kind of edge, the neighbours of each node in turn.
        count: For each kind of edge, how many of those belong to each node, [nodes].
        value_buffer: Scratch space for Paddle's GPU kernel. It has no effect.
        index_buffer: Scratch space for Paddle's GPU kernel. It has no effect.
    """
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
    """Draw neighbours of each node without replacement, from a graph in compressed columns.

    Args:
        row: The neighbours of every node in turn, [edges].
        colptr: Where each node's neighbours start in `row`, and where the last ends, [nodes + 1].
        input_nodes: The ids of the nodes to draw for.
        sample_size: The most neighbours to draw for a node. With -1, all are taken.
        eids: Each edge's id, [edges]. It is needed for `return_eids`.
        return_eids: Also return the ids of the edges drawn.
        perm_buffer: Scratch space for Paddle's GPU kernel. Its values have no effect.

    Returns:
        The neighbours of each input node in turn, how many each has, and the edges' ids if they
        were asked for.
    """
    options = sample_size, return_eids, perm_buffer is not None
    found = _C_ops.graph_sample_neighbors(row, colptr, input_nodes, eids, perm_buffer, *options)
    return found if return_eids else found[:2]


@args_from(sample_neighbors)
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
    """`sample_neighbors`, where each draw takes an edge in proportion to its weight.

    Args:
        edge_weight: A positive weight for each edge, [edges].
    """
    found = _C_ops.weighted_sample_neighbors(
        row, colptr, edge_weight, input_nodes, eids, sample_size, return_eids
    )
    return found if return_eids else found[:2]
