"""First derivatives, written as forward ops.

A rule takes an `Emitter`, the gradient `g` of the op's result, and the op's operands and
attributes. It gives a gradient for each operand that can have one, or None where it knows none.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from string import ascii_letters
from typing import Any

from pirjax.compiler import dtypes
from pirjax.compiler.autodiff.grad_ops import differentiable
from pirjax.compiler.formats.derivatives.shapes import (
    expanded_like,
    shape_of,
    size_of,
    summed_like,
    unsqueezed,
)
from pirjax.compiler.formats.expansions import Emitter
from pirjax.compiler.ir import Value
from pirjax.compiler.ops import OpDef
from pirjax.compiler.ops.families.einsum import parse_equation
from pirjax.compiler.ops.families.reduction import reduced_axes
from pirjax.compiler.ops.families.windows import Layout

Gradients = Sequence[Any]
RULES: dict[str, Callable[..., Gradients]] = {
    "add": lambda emit, g, x, y: [summed_like(emit, g, x), summed_like(emit, g, y)],
    "add_n": lambda emit, g, xs: [[summed_like(emit, g, x) for x in xs]],
    "assign": lambda emit, g, x: [g],
    "cast": lambda emit, g, x, **_: [emit.cast(g, x.dtype)],
    "expand": lambda emit, g, x, **_: [summed_like(emit, g, x)],
    "expand_as": lambda emit, g, x, y, **_: [summed_like(emit, g, x)],
    "full_with_tensor": lambda emit, g, x, **_: [emit.cast(summed_like(emit, g, x), x.dtype)],
    "builtin.barrier": lambda emit, g, x, after: [g],
    "builtin.overwrite": lambda emit, g, x, replaced: [g],
    "reduce_as": lambda emit, g, x, target: [expanded_like(emit, g, x)],
    "scale": lambda emit, g, x, scale, **_: [emit("scale", g, scale=scale)],
    "scatter_nd_add": lambda emit, g, x, index, updates: [g, None, emit("gather_nd", g, index)],
    "split": lambda emit, g, x, axis, **_: [emit("concat", g, axis=axis)],
    "stack": lambda emit, g, xs, axis: emit.all("unstack", g, axis=axis, num=len(xs)),
    "unstack": lambda emit, g, x, axis, **_: [emit("stack", g, axis=axis)],
}
"""By the op's name without `pd_op.`."""
RULES |= {"split_with_num": RULES["split"], "unbind": RULES["unstack"]}

_MOVES = """channel_shuffle diag diagonal embedding flip gather gather_nd index_sample index_select
    masked_select nearest_interp pad pad3d pixel_shuffle pixel_unshuffle repeat_interleave roll
    set_value set_value_with_tensor strided_slice take_along_axis tile tril triu unfold"""
MOVES = frozenset(_MOVES.split())
"""The ops that only copy elements of their operands, and fill the rest with a constant."""
_FILLS = "pad_value", "padding_value"


def moved_back(
    emit: Emitter, g: Value, opdef: OpDef, operands: list[Any], attrs: Mapping[str, Any]
) -> list[Any]:
    """The gradients of an op in `MOVES`. Run on its elements' numbers, it says where each went."""
    positions = differentiable(opdef.tensors, range(len(operands)))
    tensors = [i for i in positions if operands[i] and not opdef.tensors[i].is_read_on_host]
    moved = [i for i in tensors if operands[i].dtype.is_inexact]
    attrs = {name: 0 if name in _FILLS else value for name, value in attrs.items()}
    if "values" in attrs:
        attrs["values"] = [0] * len(attrs["values"])
    zero, one = (emit("full", shape=[], value=n, dtype="float64") for n in (0, 1))
    blank = {i: emit("full_like", operands[i], value=0, dtype="float64") for i in moved}

    def gradient(position: int) -> Value:
        x = operands[position]
        count = emit("scale", emit("numel", x), bias=1)  # Number 0 collects what was filled in.
        numbers = emit("arange", one, emit.cast(count, dtypes.float64), one, dtype="float64")
        given = blank | {position: emit("reshape", numbers, shape=shape_of(emit, x))}
        went = emit(opdef.short_name, *(given.get(*item) for item in enumerate(operands)), **attrs)
        index = emit("reshape", emit.cast(went, dtypes.int64), shape=[-1, 1])
        zeros = emit("full_with_tensor", zero, shape=[count], dtype=g.dtype)
        sums = emit("scatter_nd_add", zeros, index, emit("reshape", g, shape=[-1]))
        sums = emit("slice", sums, axes=[0], starts=[1], ends=[count])
        return emit("reshape", sums, shape=shape_of(emit, x))

    return [gradient(i) if i in moved else None for i in positions]


def _rule(*names: str) -> Callable[[Callable[..., Gradients]], Callable[..., Gradients]]:
    def register(function: Callable[..., Gradients]) -> Callable[..., Gradients]:
        RULES.update(dict.fromkeys(names, function))
        return function

    return register


def _logarithm(base: float, emit: Emitter, g: Value, x: Value) -> Gradients:
    """The lowerings read subnormal numbers by their bits, which Paddle's ops cannot."""
    return [emit("divide", g, emit.times(x, math.log(base)))]


for _name, _base in ("log", math.e), ("log2", 2), ("log10", 10):
    RULES[_name] = partial(_logarithm, _base)


@_rule("reshape", "flatten", "squeeze", "unsqueeze")
def _reshape(emit: Emitter, g: Value, x: Value, **_: Any) -> Gradients:
    return [emit("reshape", g, shape=shape_of(emit, x))]


@_rule("transpose")
def _transpose(emit: Emitter, g: Value, x: Value, *, perm: Sequence[int]) -> Gradients:
    inverse = sorted(range(len(perm)), key=lambda axis: perm[axis] % len(perm))
    return [emit("transpose", g, perm=inverse)]


@_rule("concat")
def _concat(emit: Emitter, g: Value, xs: list[Value], *, axis: int) -> Gradients:
    return emit.all("split", g, sections=[size_of(emit, x, axis) for x in xs], axis=axis)


@_rule("slice")
def _slice(emit: Emitter, g: Value, x: Value, **attrs: Any) -> Gradients:
    ranges = {name: attrs[name] for name in ("axes", "starts", "ends")}
    ranges |= {"steps": [1] * len(attrs["axes"]), "decrease_axes": attrs["decrease_axis"]}
    return [emit("set_value_with_tensor", emit("full_like", x, value=0), g, **ranges)]


def _kept(emit: Emitter, y: Value, x: Value, axis: Sequence[int]) -> Value:
    """A reduction of `x`, or its gradient, in a shape that broadcasts against `x`."""
    has_rank = len(y.shape) in (0, len(x.shape))
    return y if has_rank else unsqueezed(emit, y, reduced_axes(len(x.shape), axis))


@_rule("sum")
def _sum(emit: Emitter, g: Value, x: Value, *, axis: Sequence[int], **_: Any) -> Gradients:
    return [expanded_like(emit, emit.cast(_kept(emit, g, x, axis), x.dtype), x)]


@_rule("mean", "mean_all")
def _mean(emit: Emitter, g: Value, x: Value, *, axis: Sequence[int] = (), **_: Any) -> Gradients:
    for size in (size_of(emit, x, each) for each in reduced_axes(len(x.shape), axis)):
        is_open = isinstance(size, Value)
        g = (
            emit("divide", g, emit.cast(size, g.dtype))
            if is_open
            else emit.times(g, 1 / (size or 1))
        )
    return _sum(emit, g, x, axis=axis)


def _extremum(
    name: str, emit: Emitter, g: Value, x: Value, *, axis: Sequence[int], **_: Any
) -> Gradients:
    """Equal extremes share the gradient."""
    chosen = emit.cast(emit("equal", x, emit(name, x, axis=axis, keepdim=True)), x.dtype)
    share = emit("divide", _kept(emit, g, x, axis), emit("sum", chosen, axis=axis, keepdim=True))
    return [emit("multiply", chosen, share)]


RULES |= {name: partial(_extremum, name) for name in ("max", "min", "amax", "amin")}


@_rule("logsumexp")
def _logsumexp(
    emit: Emitter, g: Value, x: Value, *, axis: Sequence[int], reduce_all: bool, **_: Any
) -> Gradients:
    axes = reduced_axes(len(x.shape), axis, reduce_all)
    shares = emit("exp", emit("subtract", x, emit("logsumexp", x, axis=axes, keepdim=True)))
    return [emit("multiply", shares, _kept(emit, g, x, axes))]


@_rule("cumsum")
def _cumsum(emit: Emitter, g: Value, x: Value, *, reverse: bool, **attrs: Any) -> Gradients:
    sums = emit("cumsum", g, reverse=not reverse, **attrs)
    return _reshape(emit, sums, x) if attrs["flatten"] else [sums]


@_rule("softmax")
def _softmax(emit: Emitter, g: Value, x: Value, *, axis: int) -> Gradients:
    y = emit("softmax", x, axis=axis)
    mean = emit("sum", emit("multiply", g, y), axis=[axis], keepdim=True)
    return [emit("multiply", y, emit("subtract", g, mean))]


@_rule("log_softmax")
def _log_softmax(emit: Emitter, g: Value, x: Value, *, axis: int) -> Gradients:
    total = emit("sum", g, axis=[axis], keepdim=True)
    return [emit("subtract", g, emit("multiply", emit("softmax", x, axis=axis), total))]


@_rule("matmul")
def _matmul(
    emit: Emitter, g: Value, x: Value, y: Value, *, transpose_x: bool, transpose_y: bool
) -> Gradients:
    def product(a: Value, transpose_a: bool, b: Value, transpose_b: bool) -> Value:
        return emit("matmul", a, b, transpose_x=transpose_a, transpose_y=transpose_b)

    if len(y.shape) == 1:  # A vector on the right is a column, and one on the left a row.
        g, y = (unsqueezed(emit, each, [len(each.shape)]) for each in (g, y))
        dx, dy = _matmul(emit, g, x, y, transpose_x=transpose_x, transpose_y=False)
        return [dx, emit("squeeze", dy, axis=[1])]
    if len(x.shape) == 1:
        g, x = (unsqueezed(emit, each, [len(each.shape) - 1]) for each in (g, x))
        dx, dy = _matmul(emit, g, x, y, transpose_x=False, transpose_y=transpose_y)
        return [emit("squeeze", dx, axis=[0]), dy]
    dx = product(y, transpose_y, g, True) if transpose_x else product(g, False, y, not transpose_y)
    dy = product(g, True, x, transpose_x) if transpose_y else product(x, not transpose_x, g, False)
    return [summed_like(emit, dx, x), summed_like(emit, dy, y)]


@_rule("einsum")
def _einsum(emit: Emitter, g: Value, xs: list[Value], *, equation: str) -> Gradients:
    """An operand's gradient is the product of the others with `g`, unless it takes a diagonal."""
    terms, result = parse_equation(equation, [len(x.shape) for x in xs])
    letters = dict(zip(dict.fromkeys(label for term in terms for label in term), ascii_letters))
    *inputs, output = ("".join(letters[label] for label in term) for term in (*terms, result))
    if any(len(set(term)) < len(term) for term in inputs):
        return [None]

    def gradient(position: int, x: Value) -> Value:
        own = inputs[position]
        others = [output, *inputs[:position], *inputs[position + 1 :]]
        kept = "".join(letter for letter in own if letter in "".join(others))
        factors = [g, *xs[:position], *xs[position + 1 :]]
        found = emit("einsum", factors, equation=f"{','.join(others)}->{kept}")
        found = unsqueezed(emit, found, [i for i, letter in enumerate(own) if letter not in kept])
        return summed_like(emit, emit("add", found, emit("full_like", x, value=0)), x)

    return [[gradient(*item) for item in enumerate(xs)]]


@_rule("conv2d", "depthwise_conv2d")
def _conv(emit: Emitter, g: Value, x: Value, filter: Value, **attrs: Any) -> Gradients:
    if attrs["padding_algorithm"] == "SAME":
        return [None, None]
    sizes = [size_of(emit, x, axis) for axis in Layout.of(attrs["data_format"]).spatial]
    return [emit("conv2d_transpose", g, filter, output_size=sizes, **attrs), None]


@_rule("conv2d_transpose", "depthwise_conv2d_transpose")
def _conv_transpose(emit: Emitter, g: Value, x: Value, filter: Value, **attrs: Any) -> Gradients:
    del attrs["output_size"], attrs["output_padding"]
    is_same = attrs["padding_algorithm"] == "SAME"
    return [None if is_same else emit("conv2d", g, filter, **attrs), None]
