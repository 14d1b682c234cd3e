"""Padding rules for the ops that only move entries: reshaping, joining and indexing."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from typing import Any

import jax.numpy as jnp
from jax import Array, lax

from pirjax.compiler.ops import opdef_of
from pirjax.compiler.ops.context import index_dtype
from pirjax.compiler.symbolic import Dim, format_shape, product
from pirjax.errors import OutOfRangeError
from pirjax.runtime.padding import slices
from pirjax.runtime.padding.ragged import Ragged, Rule
from pirjax.runtime.padding.sizes import one, zero
from pirjax.runtime.values import RuntimeValue


def _reshape(call: Ragged) -> list[RuntimeValue]:
    x = regrouped(call, call.masked(zero)[0].array, call.meta(0).shape, call.result.shape)
    return [RuntimeValue(call.result.like(x.shape), x)]


def regrouped(call: Ragged, x: Array, old: Sequence[Dim], new: Sequence[Dim]) -> Array:
    """`x`, reshaped run by run. Where padding would end up inside a run, it is moved out."""
    done, simplify = 0, call.facts.simplify
    for before, after in _runs(list(map(simplify, old)), list(map(simplify, new))):
        rooms = list(map(call.padding.capacity, after))
        held, rest = x.shape[done : done + len(before)], x.shape[done + len(before) :]
        is_dense = _is_dense(call, before) and _is_dense(call, after)
        if is_dense and math.prod(held) == math.prod(rooms):
            x = x.reshape(*x.shape[:done], *rooms, *rest)
        else:
            flat = x.reshape(*x.shape[:done], math.prod(held), *rest)
            x = jnp.take(flat, _sources(call, before, held, after, rooms), done, mode="clip")
        done += len(after)
    return x


def _runs(old: list[Dim], new: list[Dim]) -> Iterator[tuple[list[Dim], list[Dim]]]:
    """The shortest stretches of two shapes that are known to have equally many entries."""
    while old and new:
        ends = ((i, j) for i in range(1, len(old) + 1) for j in range(1, len(new) + 1))
        equal = (end for end in ends if product(old[: end[0]]) == product(new[: end[1]]))
        i, j = next(equal, (0, 0))
        if not i:
            # The sizes in between are equal by a requirement alone.
            shared = 0
            while shared < min(len(old), len(new)) - 1 and old[~shared] == new[~shared]:
                shared += 1
            i, j = len(old) - shared, len(new) - shared
        yield old[:i], new[:j]
        old, new = old[i:], new[j:]
    if old or new:
        yield old, new


def _is_dense(call: Ragged, dims: list[Dim]) -> bool:
    """Whether the entries that count come first when these axes are flattened."""
    return not any(map(call.padding.is_padded, [dim for dim in dims if dim != 1][1:]))


def _sources(
    call: Ragged, before: list[Dim], held: Sequence[int], after: list[Dim], rooms: Sequence[int]
) -> Array:
    """For each place in the new axes, the place in the old ones, flattened with their padding."""
    number: Any = jnp.zeros(rooms, index_dtype())
    for axis, dim in enumerate(after):
        place = lax.broadcasted_iota(index_dtype(), tuple(rooms), axis)
        number = number * call.padding.length(dim) + place
    source, stride = jnp.zeros_like(number), 1
    for dim, room in zip(reversed(before), reversed(held)):
        number, place = jnp.divmod(number, jnp.maximum(call.padding.length(dim), 1))
        source, stride = source + place * stride, stride * room
    return source


def _slice(call: Ragged) -> list[RuntimeValue]:
    """Along a padded axis, a range that starts at a fixed place and runs forward needs nothing."""
    x, padding = call.meta(0), call.padding
    steps = call.attr("strides") or [1] * len(call.attr("axes"))
    for axis, start, end, step in zip(
        call.attr("axes"), call.attr("starts"), call.attr("ends"), steps
    ):
        if any(map(padding.is_padded, (x.shape[axis], start, end))):
            is_forward = not padding.is_padded(end) or call.facts.proves_at_least(end, 0)
            if not (isinstance(start, int) and start >= 0 and step > 0 and is_forward):
                return slices.read(call)
    return call.apart()


def _set_value(call: Ragged) -> list[RuntimeValue]:
    """Where the ranges leave the padded axes whole, only they need to be written."""
    x, axes = call.meta(0), call.attr("axes")
    bounds = *call.attr("starts"), *call.attr("ends"), *(x.shape[axis] for axis in axes)
    if any(map(call.padding.is_padded, bounds)) or call.attr("none_axes"):
        return slices.write(call)
    dropped = {axis % x.rank for axis in call.attr("decrease_axes")}
    target = [dim for axis, dim in enumerate(x.shape) if axis not in dropped]
    given = () if "values" in call.op.attributes else call.meta(1).shape
    return call.apart() if call.are_aligned([target, given]) else slices.write(call)


def _split(call: Ragged) -> list[RuntimeValue]:
    call.require(call.axis() not in call.padded_axes(call.result))
    return call.apart([call.axis()])


def _concat(call: Ragged) -> list[RuntimeValue]:
    """Each part begins where the entries that count of the one before end."""
    axis = call.axis()
    if axis not in call.padded_axes(call.meta(0)):
        return call.apart()
    operands = call.masked(zero, [axis])
    (joined,), offset = call.run(operands), call.padding.length(0)
    array = joined.array
    for meta, part in zip(call.meta(0), operands[0].array):
        array = lax.dynamic_update_slice_in_dim(array, part, offset, axis)
        offset += call.padding.length(meta.shape[axis])
    return [joined._replace(array=array)]


def _flip(call: Ragged) -> list[RuntimeValue]:
    meta, x = call.meta(0), call.masked(zero)[0].array
    for axis in {axis % meta.rank for axis in call.attr("axis")}:
        if call.padding.is_padded(meta.shape[axis]):
            last = call.padding.length(meta.shape[axis]) - 1
            x = jnp.take(x, last - jnp.arange(x.shape[axis]), axis, mode="clip")
        else:
            x = jnp.flip(x, axis)
    return [RuntimeValue(meta.like(x.shape), x)]


def _pad(call: Ragged) -> list[RuntimeValue]:
    """What follows the true end must be the constant too, so the padding takes its value."""
    shapes = zip(call.meta(0).shape, call.result.shape)
    amounts = call.attr("paddings")
    call.require(all(isinstance(amount, int) and amount >= 0 for amount in amounts))
    grown = [axis for axis, (old, new) in enumerate(shapes) if old != new]
    if call.attr("mode", "constant") != "constant":
        return call.apart(grown)
    opdef, value = opdef_of(call.op), call.op.attributes.get("pad_value")
    if value is None:
        value = call.operands[opdef.operand_names.index("pad_value")].array.reshape(())
    return call.mixing(lambda dtype: jnp.asarray(value).astype(dtype), grown)


def _indexed(call: Ragged, axis: int, wraps: bool = True) -> list[RuntimeValue]:
    """For an op whose second operand indexes an axis of the first."""
    operands, size = call.masked(zero), call.meta(0).shape[axis]
    if call.padding.is_padded(size):
        operands[1] = _within(call, operands[1], call.padding.length(size), wraps, size)
    return call.run(operands)


def _within(
    call: Ragged, index: RuntimeValue, length: Array, wraps: bool, size: object
) -> RuntimeValue:
    """The second operand, checked against the true length, and counting back from that."""
    is_inside = (index.array >= -length * wraps) & (index.array < length)
    ok = call.padding.filled(call.meta(1), RuntimeValue(None, is_inside), one).array
    call.padding.check(ok, index.array, OutOfRangeError, f"index {{}} is out of range for {size}")
    wrapped = jnp.where(index.array < 0, index.array + length, index.array)
    return RuntimeValue(index.meta.like(), wrapped.astype(index.array.dtype))  # type: ignore[union-attr]


def _gather(call: Ragged) -> list[RuntimeValue]:
    return _indexed(call, call.axis())


def _take_along_axis(call: Ragged) -> list[RuntimeValue]:
    axis = call.axis() if "axis" in call.op.attributes else 1
    call.require_aligned(
        meta.shape[:axis] + meta.shape[axis + 1 :] for meta in map(call.meta, (0, 1))
    )
    return _indexed(call, axis, wraps="axis" in call.op.attributes)


def _embedding(call: Ragged) -> list[RuntimeValue]:
    call.require_unpadded(1)
    return call.apart()


def _gather_nd(call: Ragged) -> list[RuntimeValue]:
    call.require_unpadded(1, [-1])
    operands, sizes = call.masked(zero), call.meta(0).shape[: call.meta(1).shape[-1]]
    if any(map(call.padding.is_padded, sizes)):
        lengths = jnp.stack(list(map(call.padding.length, sizes)))
        operands[1] = _within(call, operands[1], lengths, True, format_shape(sizes))
    return call.run(operands)


RULES: dict[str, Rule] = {
    **dict.fromkeys(["reshape", "flatten"], _reshape),
    **dict.fromkeys(["slice", "strided_slice"], _slice),
    **dict.fromkeys(["set_value", "set_value_with_tensor"], _set_value),
    **dict.fromkeys(["split", "split_with_num"], _split),
    **dict.fromkeys(["gather", "index_select"], _gather),
    **dict.fromkeys(["take_along_axis", "index_sample"], _take_along_axis),
    **dict.fromkeys(["flip", "reverse"], _flip),
    **dict.fromkeys(["pad", "pad3d"], _pad),
    "concat": _concat,
    "embedding": _embedding,
    "gather_nd": _gather_nd,
}
