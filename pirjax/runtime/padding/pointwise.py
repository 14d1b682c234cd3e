"""Padding rules for the ops that never mix the entries along a padded axis."""

from __future__ import annotations

from functools import partial

import jax.numpy as jnp

from pirjax.compiler.ops import opdef_of, tensors_in
from pirjax.compiler.ops.families.windows import Layout
from pirjax.compiler.symbolic import TensorMeta
from pirjax.runtime.padding.ragged import Ragged, Rule
from pirjax.runtime.padding.sizes import one, zero
from pirjax.runtime.values import RuntimeValue


def elementwise(call: Ragged) -> list[RuntimeValue]:
    """Where sizes may differ, an operand is first stretched to the result's, if its own is 1."""
    padding, (result, *_) = call.padding, tensors_in(call.result)
    # 1 is safe to divide by, and to take the log of.
    operands = [padding.sanitized(call.meta(i), x, one) for i, x in enumerate(call.operands)]
    for position in range(len(opdef_of(call.op).tensors)):
        if not isinstance(meta := call.meta(position), TensorMeta):
            call.require_aligned(tensor.shape for tensor in tensors_in(meta, result))
            continue
        for axis in range(-meta.rank, 0):
            own, whole = (call.facts.simplify(each.shape[axis]) for each in (meta, result))
            if own not in (1, whole) and (padding.is_padded(own) or padding.is_padded(whole)):
                index = jnp.arange(padding.capacity(whole)) * (padding.length(own) != 1)
                x = jnp.take(operands[position].array, index, axis, mode="fill", fill_value=1)
                operands[position] = RuntimeValue(meta.like(x.shape), x)
    return call.run(operands)


def _broadcasting(call: Ragged) -> list[RuntimeValue]:
    call.require_aligned(tensor.shape for tensor in tensors_in(call.meta(0), call.result))
    return call.apart()


def _masked_select(call: Ragged) -> list[RuntimeValue]:
    """A mask that is broadcast along a padded axis must not select the padding there."""
    call.require_aligned([call.meta(0).shape, call.meta(1).shape])
    x, mask = call.filled(zero)
    shape = jnp.broadcast_shapes(x.array.shape, mask.array.shape)
    everywhere = RuntimeValue(None, jnp.ones(x.array.shape, bool))
    chosen = mask.array & call.padding.filled(call.meta(0), everywhere, zero).array
    return call.run([x, RuntimeValue(call.meta(1).like(shape), chosen)])


def _tile(call: Ragged) -> list[RuntimeValue]:
    """A padded axis is either not repeated, or made by repeating a single entry."""
    shapes = zip(reversed(call.meta(0).shape), reversed(call.result.shape))
    for old, new in ([call.facts.simplify(dim) for dim in pair] for pair in shapes):
        call.require(old in (1, new) or not call.padding.is_padded(new))
    return call.apart()


def _arange(call: Ragged) -> list[RuntimeValue]:
    (start,), (step,) = call.attr("start"), call.attr("step")
    call.require(isinstance(start, (int, float)) and isinstance(step, (int, float)) and step > 0)
    call.uses_positions(*call.result.shape)
    return call.apart()


def _triangle(call: Ragged) -> list[RuntimeValue]:
    call.uses_positions(*call.meta(0).shape[-2:])
    return call.apart()


def _along(name: str, call: Ragged) -> list[RuntimeValue]:
    """For an op that mixes only the axis which an attribute names."""
    return call.apart([call.axis(name)])


def _along_channels(call: Ragged) -> list[RuntimeValue]:
    """For an op on each pixel by itself, whose other operands are weights."""
    rank = call.meta(0).rank
    for position in range(1, len(opdef_of(call.op).tensors)):
        call.require_unpadded(position)
    call.require(rank > 1)
    return call.apart(
        [Layout.of(call.attr("data_format") or call.attr("data_layout") or "NCHW", rank).channels]
    )


def by_rows(call: Ragged) -> list[RuntimeValue]:
    """For an op that treats the rows of its first operand apart, and whose others are weights."""
    for position in range(1, len(opdef_of(call.op).tensors)):
        call.require_unpadded(position)
    call.require(call.padded_axes(call.result) == {0})
    return call.apart(range(1, call.meta(0).rank))


def _prelu(call: Ragged) -> list[RuntimeValue]:
    call.require_unpadded(1)
    if call.attr("mode") == "all":
        return call.apart()
    return _along_channels(call) if call.attr("mode") == "channel" else by_rows(call)


def _sequence_mask(call: Ragged) -> list[RuntimeValue]:
    call.uses_positions(call.result.shape[-1])
    return call.apart()


RULES: dict[str, Rule] = {
    **dict.fromkeys(["transpose", "unsqueeze", "squeeze", "stack", "add_n"], Ragged.apart),
    **dict.fromkeys(["empty_like", "full_like", "full_with_tensor", "one_hot"], Ragged.apart),
    **dict.fromkeys(["expand", "expand_as"], _broadcasting),
    **dict.fromkeys(["tril", "triu"], _triangle),
    **dict.fromkeys(["unbind", "unstack"], partial(_along, "axis")),
    **dict.fromkeys(["affine_channel", "channel_shuffle", "shuffle_channel"], _along_channels),
    **dict.fromkeys(["pixel_shuffle", "pixel_unshuffle", "lrn"], _along_channels),
    **dict.fromkeys(["unfold", "fold"], by_rows),
    **dict.fromkeys(["max_pool2d_with_index", "max_pool3d_with_index"], by_rows),
    "arange": _arange,
    "builtin.barrier": Ragged.apart,
    "masked_select": _masked_select,
    "nonzero": Ragged.evaluate,
    "prelu": _prelu,
    "sequence_mask": _sequence_mask,
    "swiglu": lambda call: call.apart([-1], [-1]),
    "tile": _tile,
}
