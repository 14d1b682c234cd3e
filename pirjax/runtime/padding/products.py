"""Padding rules for products. Both factors are 0 in the padding that is summed over."""

from __future__ import annotations

from jax import lax

from pirjax.compiler.ops import tensors_in
from pirjax.compiler.ops.families.einsum import Label, parse_equation
from pirjax.compiler.symbolic import Dim
from pirjax.runtime.padding.ragged import Ragged, Rule
from pirjax.runtime.padding.sizes import minus_infinity, zero
from pirjax.runtime.values import RuntimeValue


def _softmax_matmul(call: Ragged) -> list[RuntimeValue]:
    call.require_aligned(call.meta(position).shape[:-2] for position in (0, 1))
    operands = [call.masked(minus_infinity, [-1])[0], call.masked(zero, [], [-2])[1]]
    return call.run(_of_one_capacity(operands, [-1, -2]))


def _of_one_capacity(factors: list[RuntimeValue], axes: list[int]) -> list[RuntimeValue]:
    """The axes that are summed over have one true size, but may have room for different ones."""
    room = min(x.array.shape[axis] for x, axis in zip(factors, axes))
    arrays = (lax.slice_in_dim(x.array, 0, room, axis=axis) for x, axis in zip(factors, axes))
    metas = tensors_in(*(x.meta for x in factors))
    return [RuntimeValue(meta.like(cut.shape), cut) for meta, cut in zip(metas, arrays)]


def _attention(call: Ragged) -> list[RuntimeValue]:
    query, key, value, biases = map(call.meta, range(4))
    scores = [(*query.shape[:-1], 1), (*key.shape[:-2], 1, key.shape[-2])]
    scores += [bias.shape for bias in biases or ()]
    call.require_aligned([*scores, (*value.shape[:-2], 1, keys := value.shape[-2])])
    # A causal query sees no key beyond its own position, which is a true one.
    are_hidden = call.attr("is_causal") and query.shape[-2] == keys
    is_masked = call.padding.is_padded(keys) and not are_hidden
    call.uses_positions(*[query.shape[-2], keys] * call.attr("is_causal"))
    operands = call.masked(zero, [-1], [-2, -1], [-2], [-1])
    return call.run(operands, key_count=call.padding.length(keys) if is_masked else None)


def _matmul(call: Ragged) -> list[RuntimeValue]:
    x, y = call.meta(0), call.meta(1)
    call.require_aligned([x.shape[:-2], y.shape[:-2]])
    of_x = -2 if call.attr("transpose_x") and x.rank > 1 else -1
    of_y = -1 if call.attr("transpose_y") or y.rank == 1 else -2
    return call.run(_of_one_capacity(call.masked(zero, [of_x], [of_y]), [of_x, of_y]))


def _linear(call: Ragged) -> list[RuntimeValue]:
    call.require_unpadded(1)
    call.require_unpadded(2)
    return call.apart([-1])


def _einsum(call: Ragged) -> list[RuntimeValue]:
    metas, (actual, arrays) = call.meta(0), call.masked(zero)[0]
    inputs, output = parse_equation(call.attr("equation"), [meta.rank for meta in metas])
    sizes: dict[Label, set[Dim]] = {}
    factors = []
    for meta, labels, array in zip(metas, inputs, arrays):
        for label, dim in zip(labels, meta.shape):
            sizes.setdefault(label, set()).add(call.facts.simplify(dim))
        summed = [axis for axis, label in enumerate(labels) if label not in output]
        factors.append(call.padding.filled(meta, RuntimeValue(None, array), zero, summed).array)
    for label, dims in sizes.items():
        # Padding that is summed over must not meet a broadcast entry, which could be infinite.
        differing = dims - {1} if label in output else dims
        call.require(len(differing) < 2 or not any(map(call.padding.is_padded, dims)))
    return call.run([RuntimeValue(actual, factors)])


RULES: dict[str, Rule] = {
    **dict.fromkeys(["matmul", "bmm", "mv"], _matmul),
    "cpu.softmax_matmul": _softmax_matmul,
    "gpu.attention": _attention,
    "dot": lambda call: call.mixing(zero, [-1], [-1]),
    "einsum": _einsum,
    "linear_v2": _linear,
}
