"""Einstein summation. Sizes with one label broadcast, as do those that `...` stands for."""

from __future__ import annotations

import re
from typing import Any

import jax.numpy as jnp
from jax import Array

from pirjax.compiler.ops.context import Context
from pirjax.compiler.ops.families.common import common_dtype
from pirjax.compiler.ops.registry import lowering, rule
from pirjax.compiler.symbolic import Dim, Solver, TensorMeta, VectorMeta
from pirjax.errors import ArgumentError, ShapeError

_TERM = re.compile(r"([a-zA-Z]*)(\.\.\.)?([a-zA-Z]*)")

Label = str | int
"""A letter, or an axis under the `...`, counted from its end."""


def _labels(term: str, rank: int | None, spare: int = 0) -> list[Label]:
    """A label for each axis. Where the rank is open, `...` stands for `spare` axes."""
    if not (found := _TERM.fullmatch(term)):
        raise ArgumentError(f"the term {term!r} must consist of letters and at most one `...`")
    before, dots, after = found.groups()
    if rank is not None:
        spare = rank - len(before + after)
        if spare < 0 or (spare and not dots):
            raise ShapeError(f"the term {term!r} does not fit an operand of rank {rank}")
    return [*before, *range(-spare if dots else 0, 0), *after]


def parse_equation(equation: str, ranks: list[int]) -> tuple[list[list[Label]], list[Label]]:
    left, arrow, right = equation.replace(" ", "").partition("->")
    terms = left.split(",")
    if len(terms) != len(ranks):
        raise ArgumentError(f"{equation!r} has {len(terms)} terms for {len(ranks)} operands")
    inputs = list(map(_labels, terms, ranks))
    if not arrow:
        right = "..." + "".join(sorted(c for c in left if c.isalpha() and left.count(c) == 1))
    known = {label for labels in inputs for label in labels}
    output = _labels(right, None, sum(isinstance(label, int) for label in known))
    if len(set(output)) != len(output) or not known.issuperset(output):
        raise ArgumentError(f"the labels of {right!r} must differ, and each must be an operand's")
    return inputs, output


@rule("einsum")
def einsum_rule(dims: Solver, x: VectorMeta, *, equation: str) -> tuple[Any, ...]:
    inputs, output = parse_equation(equation, [operand.rank for operand in x])
    sizes: dict[Label, Dim] = {}
    for operand, labels in zip(x, inputs):
        own: dict[Label, Dim] = {}
        for label, size in zip(labels, operand.shape):
            name = label if isinstance(label, str) else "..."
            message = f"the label {name} stands for both size {{}} and size {{}}"
            own[label] = dims.equal(own.get(label, size), size, message)
            sizes[label] = dims.broadcast(sizes.get(label, 1), size, message)
    out = TensorMeta(tuple(sizes[label] for label in output), common_dtype(*x))
    return out, [operand.like([0]) for operand in x], [operand.like() for operand in x]


@lowering("pd_op.einsum")
def einsum(ctx: Context, x: list[Array], *, equation: str) -> tuple[Any, ...]:
    """Only Paddle's own gradient reads the last two results."""
    inputs, output = parse_equation(equation, [operand.ndim for operand in x])
    number = list(dict.fromkeys(label for labels in inputs for label in labels)).index
    arguments: list[Any] = []
    for operand, labels in zip(x, inputs):
        arguments += operand, list(map(number, labels))
    out = jnp.einsum(*arguments, list(map(number, output)), precision=ctx.precision)
    return out.astype(ctx.dtype), [jnp.zeros(0, operand.dtype) for operand in x], x
