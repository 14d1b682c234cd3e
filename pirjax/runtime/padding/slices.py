"""Reading and writing ranges whose bounds are the elements of tensors, with padding."""

from __future__ import annotations

from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
from jax import Array

from pirjax.compiler.ops import opdef_of
from pirjax.compiler.ops.context import index_dtype
from pirjax.compiler.ops.families.creation import literal
from pirjax.errors import OutOfRangeError, ShapeError
from pirjax.runtime.padding.ragged import Ragged, Rule
from pirjax.runtime.padding.sizes import zero
from pirjax.runtime.values import RuntimeValue


class _Range(NamedTuple):
    """The positions taken along one axis."""

    first: Array
    length: Array
    step: int = 1
    is_dropped: bool = False


def _bounds(call: Ragged, name: str) -> list[Array]:
    """The starts or the ends. A constant may be too large for the type of indices."""
    operand = call.operands[opdef_of(call.op).operand_names.index(name)]
    elements = jnp.concatenate([part.ravel() for part in jax.tree.leaves(operand.array)])
    far = int(jnp.iinfo(index_dtype()).max)
    return [
        jnp.asarray(max(-far, min(n, far)) if isinstance(n, int) else elements[i], index_dtype())
        for i, n in enumerate(call.attr(name))
    ]


def _ranges(call: Ragged) -> dict[int, _Range]:
    """By axis. This also binds the sizes that the op's shape rule left open."""
    x, padding, ranges = call.meta(0), call.padding, {}
    axes = [axis % x.rank for axis in call.attr("axes")]
    steps = call.attr("strides") or call.attr("steps") or [1] * len(axes)
    dropped = {a % x.rank for a in call.attr("decrease_axis") or call.attr("decrease_axes") or ()}
    names, known = (
        iter(call.facts.makers.get(call.op, ())),
        zip(call.attr("starts"), call.attr("ends")),
    )
    bounds = zip(_bounds(call, "starts"), _bounds(call, "ends"))
    for axis, step, pair, inferred in zip(axes, steps, bounds, known):
        size = padding.length(x.shape[axis])
        start, end = (jnp.where(bound < 0, bound + size, bound) for bound in pair)
        if axis in dropped:
            is_inside = (start >= 0) & (start < size)
            padding.check(is_inside, pair[0], OutOfRangeError, "index {} is out of range")
            ranges[axis] = _Range(start, padding.length(1), is_dropped=True)
            continue
        low = 0 if step > 0 else -1
        start, end = (jnp.clip(bound, low, size + low) for bound in (start, end))
        ranges[axis] = _Range(start, jnp.maximum(-((start - end) // step), 0), step)
        if any(bound is None for bound in inferred):
            padding.bind(next(names), ranges[axis].length)
    return ranges


def read(call: Ragged) -> list[RuntimeValue]:
    x, ranges, meta = call.masked(zero)[0].array, _ranges(call), call.op.outputs[0].meta
    kept = [axis for axis in range(x.ndim) if axis not in ranges or not ranges[axis].is_dropped]
    sizes = dict(zip(kept, meta.shape))  # type: ignore[union-attr]
    for axis, taken in sorted(ranges.items(), reverse=True):
        positions = taken.first
        if not taken.is_dropped:
            room = call.padding.capacity(sizes[axis])
            message = "a slice has {} elements, more than it is padded to"
            call.padding.check(taken.length <= room, taken.length, ShapeError, message)
            positions += jnp.arange(room) * taken.step
        x = jnp.take(x, positions, axis, mode="fill", fill_value=0)
    return [RuntimeValue(call.meta(0).like(x.shape), x)]


def write(call: Ragged) -> list[RuntimeValue]:
    """Each element of x looks up whether it is in the ranges, and which value is then its own."""
    (meta, x), *others = call.masked(zero)
    ranges, padding = _ranges(call), call.padding
    shape: Any
    if "values" in call.op.attributes:
        shape = call.attr("shape")
        values = literal(call.attr("values"), x.dtype).reshape(shape)
    else:
        shape, values = call.meta(1).shape, others[0].array
    targets: list[int | None] = []  # The axis of x for each axis of `x[...]`.
    for axis in range(x.ndim + 1):
        targets += [None] * call.attr("none_axes").count(axis)
        targets += [axis] * (axis < x.ndim and not (axis in ranges and ranges[axis].is_dropped))
    given = dict(zip(reversed(targets), zip(reversed(shape), reversed(values.shape))))
    values = values.reshape([given.get(axis, (1, 1))[1] for axis in range(x.ndim)])
    is_written: Any = True
    for axis, dim in enumerate(call.meta(0).shape):
        if axis not in ranges and given.get(axis, (1, 1))[0] in (1, dim):
            continue
        taken = ranges.get(axis) or _Range(padding.length(0), padding.length(dim))
        index, rest = jnp.divmod(jnp.arange(x.shape[axis]) - taken.first, taken.step)
        is_taken = (index >= 0) & (index < taken.length) & (rest == 0)
        is_written &= is_taken.reshape(x.shape[axis], *[1] * (x.ndim - axis - 1))
        if (size := given.get(axis, (1, 1))[0]) != 1:
            length = padding.length(size)
            fits = (length == 1) | (length == taken.length)
            padding.check(fits, length, ShapeError, "{} values do not fit the slice")
            values = jnp.take(values, index * (length > 1), axis, mode="fill", fill_value=0)
    return [RuntimeValue(meta.like(), jnp.where(is_written, values, x))]  # type: ignore[union-attr]


SLICES: dict[str, Rule] = {
    **dict.fromkeys(["pd_op.slice", "pd_op.strided_slice"], read),
    **dict.fromkeys(["pd_op.set_value", "pd_op.set_value_with_tensor"], write),
}
