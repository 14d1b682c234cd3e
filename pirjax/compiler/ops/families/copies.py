"""Ops that pass a tensor on unchanged."""

from __future__ import annotations

from typing import Any

from jax import Array

from pirjax.compiler.ops.registry import lowering, rule
from pirjax.compiler.symbolic import Solver, TensorMeta


@rule("identity")
def identity_rule(dims: Solver, x: TensorMeta, *_: Any, **__: Any) -> TensorMeta:
    return x


@lowering("pd_op.assign", "pd_op.assign_out_", "pd_op.share_data_")
@lowering("pd_op.memcpy", "pd_op.memcpy_h2d", "pd_op.memcpy_d2h")
def identity(x: Array, *_: Any, **__: Any) -> Array:
    return x
