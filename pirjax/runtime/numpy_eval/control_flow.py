"""Loops and branches. Their jaxprs arrive as evaluators."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from pirjax.runtime.numpy_eval.evaluator import Evaluator
from pirjax.runtime.numpy_eval.rules import ANY, Array, Unsupported, per_element, primitive

_ITERATION = 3000
"""The nanoseconds that an iteration takes beyond its equations, of which it may have none."""


@primitive("cond", ANY, cost=per_element(0))
def cond(index: Array, *operands: Array, branches: Sequence[Evaluator]) -> list[Array]:
    return branches[min(max(int(index), 0), len(branches) - 1)](*operands)


@primitive("while", ANY, cost=per_element(0))
def while_loop(
    *operands: Array,
    cond_jaxpr: Evaluator,
    cond_nconsts: int,
    body_jaxpr: Evaluator,
    body_nconsts: int,
) -> Sequence[Array]:
    if cond_jaxpr.result_types[0][0]:
        raise Unsupported("the loop's condition is batched")
    cond_constants, rest = operands[:cond_nconsts], operands[cond_nconsts:]
    body_constants, carry = rest[:body_nconsts], list(rest[body_nconsts:])
    while cond_jaxpr(*cond_constants, *carry)[0]:
        body_jaxpr.budget.spend(_ITERATION)
        carry = body_jaxpr(*body_constants, *carry)
    return carry


@primitive("scan", ANY)
def scan(
    *operands: Array,
    jaxpr: Evaluator,
    length: int,
    reverse: bool,
    num_consts: int | None = None,
    num_carry: int | None = None,
    ft_in: Any = None,
    ft_out: Any = None,
) -> list[Array]:
    """JAX 0.10 counts the constants and the carry. Later versions group the operands in a tree."""
    if num_consts is None or num_carry is None:
        if not hasattr(ft_in, "unpack"):
            raise Unsupported("the scan's operands are grouped in an unknown way")
        num_consts, num_carry, _ = map(len, ft_in.unpack())
    jaxpr.budget.spend(length * _ITERATION)
    constants, rest = operands[:num_consts], operands[num_consts:]
    carry, sequences = list(rest[:num_carry]), rest[num_carry:]
    stacked = [np.empty((length, *shape), dtype) for shape, dtype in jaxpr.result_types[num_carry:]]
    for step in reversed(range(length)) if reverse else range(length):
        results = jaxpr(*constants, *carry, *[x[step, ...] for x in sequences])
        carry = results[:num_carry]
        for column, item in zip(stacked, results[num_carry:]):
            column[step] = item
    return [*carry, *stacked]
