"""Ops that exchange tensors between processes. The runtime runs them between kernels."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NoReturn

from pirjax.compiler.ops.families.common import common_dtype, same_shape
from pirjax.compiler.ops.registry import lowering, rule
from pirjax.compiler.symbolic import Solver, TensorMeta, VectorMeta
from pirjax.errors import ShapeError, UnsupportedError


@rule("same_as_input_list")
def same_as_input_list(dims: Solver, x: VectorMeta, **_: Any) -> list[TensorMeta]:
    return [each.like() for each in x]


@rule("all_gather")
def all_gather_rule(dims: Solver, x: TensorMeta, *, ranks: Sequence[int]) -> list[TensorMeta]:
    return [x.like()] * len(ranks)


@rule("reduce_scatter")
def reduce_scatter_rule(
    dims: Solver, x: VectorMeta, *, ranks: Sequence[int], **_: Any
) -> TensorMeta:
    if len(x) != len(ranks):
        raise ShapeError(f"each of {len(ranks)} processes needs a tensor, but there are {len(x)}")
    return x[0].like(same_shape(dims, [each.shape for each in x]), common_dtype(*x))


@rule("all_to_all")
def all_to_all_rule(dims: Solver, x: VectorMeta, *, ranks: Sequence[int]) -> list[TensorMeta]:
    return [reduce_scatter_rule(dims, x, ranks=ranks)] * len(ranks)


@lowering(
    "comm.all_reduce",
    "comm.broadcast",
    "comm.all_gather",
    "comm.all_to_all",
    "comm.reduce_scatter",
    "comm.sum",
    "comm.sum_grad",
)
def refuse_inside_kernel(*_: Any, **__: Any) -> NoReturn:
    raise UnsupportedError(
        "a collective runs between compiled computations, so it cannot be exported, "
        "traced by JAX, used in a traced PyLayer's backward, or differentiated twice"
    )
