"""Sampling the neighbours of a graph's nodes, and numbering the subgraph that they span."""

from __future__ import annotations

from typing import Any

import jax
import jax.numpy as jnp
from jax import Array

from pirjax.compiler import dtypes
from pirjax.compiler.ops.context import Context, index_dtype
from pirjax.compiler.ops.families.common import as_size, common_dtype
from pirjax.compiler.ops.families.geometric import length_of
from pirjax.compiler.ops.registry import lowering, rule
from pirjax.compiler.symbolic import Solver, TensorMeta
from pirjax.errors import ArgumentError, OutOfRangeError


def _runs(lengths: Array, total: Any) -> Array:
    """For each of `total` items that lie in runs of these lengths, the number of its run."""
    return jnp.searchsorted(jnp.cumsum(lengths), jnp.arange(total), side="right", method="sort")


@rule("reindex_graph")
def reindex_rule(
    dims: Solver, x: TensorMeta, neighbors: TensorMeta, count: TensorMeta, *_: Any
) -> tuple[TensorMeta, ...]:
    nodes, edges = length_of(dims, x, "x"), length_of(dims, neighbors, "neighbors")
    dims.at_least(length_of(dims, count, "count"), nodes, "there are {} counts for {} nodes")
    ends = TensorMeta((edges,), common_dtype(x, neighbors))
    return ends, ends, x.like([dims.fresh(at_most=nodes + edges)])


@lowering("pd_op.reindex_graph")
def reindex(ctx: Context, x: Array, neighbors: Array, count: Array, *_: Any) -> tuple[Array, ...]:
    """`count` goes through the nodes once for each kind of edge."""
    total, message = count.sum(), "the counts add up to {}, which is not the number of neighbours"
    ctx.check(total == neighbors.size, total, ArgumentError, message)
    everyone = jnp.concatenate([x.ravel(), neighbors.ravel()])
    order, places = jnp.argsort(everyone, stable=True), jnp.arange(everyone.size)
    first = order[jnp.searchsorted(everyone[order], everyone, method="sort")]
    is_new = (first == places) | (places < x.size)
    ctx.counts = is_new.sum(dtype=index_dtype(), keepdims=True)
    sources = (jnp.cumsum(is_new) - 1)[first[x.size :]]
    destinations = _runs(count.ravel(), neighbors.size) % x.size
    nodes = everyone[jnp.argsort(~is_new, stable=True)]
    return sources.astype(x.dtype), destinations.astype(x.dtype), nodes


@rule("sample_neighbors")
def sample_rule(
    dims: Solver,
    row: TensorMeta,
    colptr: TensorMeta,
    nodes: TensorMeta,
    eids: TensorMeta | None,
    *_: Any,
    sample_size: int,
    return_eids: bool,
    **__: Any,
) -> tuple[TensorMeta | None, ...]:
    edges, batch = length_of(dims, row, "row"), length_of(dims, nodes, "input_nodes")
    length_of(dims, colptr, "colptr")
    is_known = colptr.is_known and nodes.is_known
    total = as_size(dims, _total(dims, colptr.data, nodes.data, sample_size) if is_known else None)
    found = row.like([total]), TensorMeta((batch,), dtypes.int32)
    if not return_eids:
        return *found, None
    if eids is None:
        raise ArgumentError("return_eids needs eids")
    dims.equal(length_of(dims, eids, "eids"), edges, "there are {} ids for {} edges")
    return *found, eids.like([total])


def _total(dims: Solver, colptr: Any, nodes: Any, sample_size: int) -> Any:
    if not all(isinstance(node, int) for node in nodes):
        return None
    for node in nodes:
        if not 0 <= node < len(colptr) - 1:
            raise OutOfRangeError(f"node {node} is not among the graph's {len(colptr) - 1}")
    degrees = (colptr[node + 1] - colptr[node] for node in nodes)
    return sum(degree if sample_size < 0 else dims.min(degree, sample_size) for degree in degrees)


@rule("weighted_sample_neighbors")
def weighted_sample_rule(
    dims: Solver, row: TensorMeta, colptr: TensorMeta, weight: TensorMeta, *rest: Any, **attrs: Any
) -> tuple[TensorMeta | None, ...]:
    dims.at_least(weight.size, row.size, "there are {} weights for {} edges")
    return sample_rule(dims, row, colptr, *rest, **attrs)


@lowering("pd_op.weighted_sample_neighbors")
def weighted_sample(
    ctx: Context,
    row: Array,
    colptr: Array,
    weight: Array,
    nodes: Array,
    eids: Array | None,
    *,
    sample_size: int,
    return_eids: bool,
    **_: Any,
) -> tuple[Array | None, ...]:
    """Each edge arrives after an exponential wait whose rate is its weight, and the first win.

    A node with no more edges than are wanted keeps them in their order.
    """
    colptr, nodes = colptr.ravel(), nodes.ravel()
    ctx.check((colptr >= 0) & (colptr <= row.size), colptr, OutOfRangeError, "there is no edge {}")
    degrees = jnp.diff(colptr)
    counts = (degrees if sample_size < 0 else jnp.minimum(degrees, sample_size))[nodes]
    owners = _runs(counts, ctx.shape[0])
    edges = jnp.arange(ctx.shape[0]) + (colptr[nodes] - (jnp.cumsum(counts) - counts))[owners]
    if sample_size >= 0:
        columns = _runs(jnp.diff(colptr, prepend=0), row.size) - 1
        rates = weight.ravel()[: row.size]
        waits = jax.random.exponential(ctx.key(), (row.size,), jnp.float32) / rates
        edges = jnp.lexsort([jnp.where(degrees[columns] > sample_size, waits, 0), columns])[edges]
    ids = eids.ravel()[edges] if return_eids and eids is not None else None
    return row.ravel()[edges], counts.astype(jnp.int32), ids


@lowering("pd_op.graph_sample_neighbors")
def sample(
    ctx: Context, row: Array, colptr: Array, nodes: Array, eids: Array | None, _: Any, **attrs: Any
) -> tuple[Array | None, ...]:
    return weighted_sample(ctx, row, colptr, jnp.ones(row.size), nodes, eids, **attrs)
