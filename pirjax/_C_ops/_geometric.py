"""Generated from opdefs/geometric.yaml by `make generate`. Do not edit."""

from __future__ import annotations

from collections.abc import Sequence

from pirjax.frontend import Tensor, TensorLike, bind

__all__ = [
    "graph_sample_neighbors",
    "reindex_graph",
    "segment_pool",
    "send_u_recv",
    "send_ue_recv",
    "send_uv",
    "weighted_sample_neighbors",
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


def send_ue_recv(
    x: TensorLike,
    y: TensorLike,
    src_index: TensorLike,
    dst_index: TensorLike,
    message_op: str = "ADD",
    reduce_op: str = "SUM",
    out_size: Sequence[TensorLike] | TensorLike = (0,),
) -> Tensor:
    """Combine rows of x with their edges' rows of y, and reduce them at each destination."""
    result: Tensor = bind(
        "pd_op.send_ue_recv",
        x,
        y,
        src_index,
        dst_index,
        message_op=message_op,
        reduce_op=reduce_op,
        out_size=out_size,
    )[0]
    return result


def send_uv(
    x: TensorLike,
    y: TensorLike,
    src_index: TensorLike,
    dst_index: TensorLike,
    message_op: str = "ADD",
) -> Tensor:
    """For each edge, combine its source's row of x with its destination's row of y."""
    result: Tensor = bind("pd_op.send_uv", x, y, src_index, dst_index, message_op=message_op)[0]
    return result


def segment_pool(x: TensorLike, segment_ids: TensorLike, pooltype: str = "SUM") -> Tensor:
    """Reduce the rows that share an id into the row of that number; the ids must be sorted."""
    result: Tensor = bind("pd_op.segment_pool", x, segment_ids, pooltype=pooltype)[0]
    return result


def reindex_graph(
    x: TensorLike,
    neighbors: TensorLike,
    count: TensorLike,
    hashtable_value: TensorLike | None,
    hashtable_index: TensorLike | None,
) -> tuple[Tensor, Tensor, Tensor]:
    """Number the nodes x from 0 and then their neighbours, and give the edges by these numbers."""
    results = bind("pd_op.reindex_graph", x, neighbors, count, hashtable_value, hashtable_index)
    return results[0], results[1], results[2]


def graph_sample_neighbors(
    row: TensorLike,
    colptr: TensorLike,
    x: TensorLike,
    eids: TensorLike | None,
    perm_buffer: TensorLike | None,
    sample_size: int,
    return_eids: bool,
    flag_perm_buffer: bool,
) -> tuple[Tensor, Tensor, Tensor | None]:
    """Draw distinct neighbours of the nodes x, or take all if sample_size is negative."""
    results = bind(
        "pd_op.graph_sample_neighbors",
        row,
        colptr,
        x,
        eids,
        perm_buffer,
        sample_size=sample_size,
        return_eids=return_eids,
        flag_perm_buffer=flag_perm_buffer,
    )
    return results[0], results[1], results[2]


def weighted_sample_neighbors(
    row: TensorLike,
    colptr: TensorLike,
    edge_weight: TensorLike,
    input_nodes: TensorLike,
    eids: TensorLike | None,
    sample_size: int,
    return_eids: bool,
) -> tuple[Tensor, Tensor, Tensor | None]:
    """Draw distinct neighbours of the input nodes, in proportion to their edges' weights."""
    results = bind(
        "pd_op.weighted_sample_neighbors",
        row,
        colptr,
        edge_weight,
        input_nodes,
        eids,
        sample_size=sample_size,
        return_eids=return_eids,
    )
    return results[0], results[1], results[2]
