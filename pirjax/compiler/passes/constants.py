"""Constant folding: evaluates the ops that depend on neither inputs nor weights."""

from __future__ import annotations

from typing import Any

import jax
import numpy as np

from pirjax.compiler.ir import Operation, Value
from pirjax.compiler.ops import Context, LoweringState, OpDef, Options, Program, tensors_in
from pirjax.compiler.ops.lower import lower
from pirjax.compiler.passes.patterns import Rewriter, apply_patterns, meta_of, pattern
from pirjax.compiler.passes.shapes import LITERALS, literal
from pirjax.compiler.symbolic import Constraints, TensorMeta

_UNFOLDABLE = frozenset(["structural", "random", "sized", "array"])


def fold_constants(program: Program, *, limit: int = 1024) -> None:
    """Replace constant ops by literals. No tensor of over `limit` elements is computed."""

    @pattern("pure")
    def constant(op: Operation, rewriter: Rewriter) -> list[Value | None] | None:
        if op.op_name in LITERALS or not all(isinstance(v.meta, TensorMeta) for v in op.outputs):
            return None
        with jax.enable_x64(True):
            arrays = _evaluate(op, limit)
        return arrays and [
            literal(rewriter, meta_of(value), np.ravel(array).tolist())
            for value, array in zip(op.outputs, arrays)
        ]

    apply_patterns(program, [constant])


def _evaluate(op: Operation, limit: int) -> list[Any] | None:
    """The results, unless the op is not constant, is too large, or would raise when run."""
    opdef = op.info
    if not isinstance(opdef, OpDef) or opdef.traits & _UNFOLDABLE:
        return None
    sizes = [meta.size for meta in tensors_in(*map(meta_of, op.outputs))]
    if not all(isinstance(size, int) and size <= limit for size in sizes):
        return None
    if not all(map(_is_literal, op.reads())):
        return None
    operands = {value: _evaluate(value.owner, limit) for value in op.reads()}  # type: ignore[arg-type]
    if None in operands.values():
        return None
    arrays = [value and operands[value][value.position] for value in op.inputs]  # type: ignore[index]
    ctx = Context(LoweringState(Constraints(), Options()), list(map(meta_of, op.outputs)))
    metas = list(map(meta_of, op.inputs))
    results = lower(opdef, ctx, metas, arrays, opdef.convert_attrs(op.attributes))
    return None if ctx.state.current_status()[0] else results


def _is_literal(value: Value) -> bool:
    if combine := value.defined_by("builtin.combine"):
        return all(map(_is_literal, combine.reads()))
    return any(map(value.defined_by, LITERALS))
