"""Finds values that depend only on weights, and evaluates them in NumPy ahead of a call."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from pirjax.compiler.dtypes import Kind
from pirjax.compiler.ir import Operation, Value
from pirjax.compiler.passes.patterns import attribute, meta_of, plain_name
from pirjax.compiler.passes.shapes import RESHAPES
from pirjax.compiler.symbolic import TensorMeta, symbols_of

_MOST_OPS = 128


def _scale(op: Operation, x: Any, factor: Any) -> Any:
    factor, bias = factor.reshape(()).astype(x.dtype), np.asarray(attribute(op, "bias"), x.dtype)
    if bias == 0:
        return x * factor
    return x * factor + bias if attribute(op, "bias_after_scale") else (x + bias) * factor


ON_HOST: dict[str, Callable[..., Any]] = {
    **dict.fromkeys(RESHAPES, lambda op, x, *_: x.reshape(meta_of(op.outputs[0]).shape)),
    "pd_op.add": lambda op, x, y: x + y,
    "pd_op.cast": lambda op, x: x,
    "pd_op.full": lambda op: np.full(attribute(op, "shape"), attribute(op, "value")),
    "pd_op.full_int_array": lambda op: np.array(attribute(op, "value")),
    "pd_op.multiply": lambda op, x, y: x * y,
    "pd_op.rsqrt": lambda op, x: 1 / np.sqrt(x),
    "pd_op.scale": _scale,
    "pd_op.share_data_": lambda op, x: x,
    "pd_op.subtract": lambda op, x, y: x - y,
    "pd_op.transpose": lambda op, x: x.transpose(attribute(op, "perm")),
}
"""The ops that passes apply to weights, in NumPy. XLA would need seconds to compile them all."""


def is_on_host(op: Operation) -> bool:
    """Whether `evaluate` can run `op`."""
    if plain_name(op) not in ON_HOST:
        return False
    metas = [meta_of(value) for value in (*op.reads(), op.outputs[0])]
    return all(
        isinstance(meta, TensorMeta)
        and meta.dtype.kind != Kind.COMPLEX
        and not symbols_of(*meta.shape)
        for meta in metas
    )


def evaluate(op: Operation, operands: list[Any]) -> Any:
    with np.errstate(all="ignore"):
        return np.asarray(ON_HOST[plain_name(op)](op, *operands), op.outputs[0].dtype.numpy)


def is_from_weights(value: Value | None) -> bool:
    """Whether a few ops of `ON_HOST` compute `value` from weights and literals."""
    pending, budget = [value], _MOST_OPS
    while pending and budget:
        op, budget = (each := pending.pop()) and each.get_defining_op(), budget - 1
        if not op or not (op.has("parameter") or plain_name(op) in ON_HOST):
            return False
        pending += op.inputs
    return not pending
