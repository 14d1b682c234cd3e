"""The padding rule for every derived grad op: the pullback of its forward op's rule."""

from __future__ import annotations

from typing import Any

from pirjax.compiler.ir import Operation
from pirjax.compiler.ops import OpDef, opdef_of, tensors_in, without_data
from pirjax.compiler.ops.infer import infer, split_grad_operands
from pirjax.compiler.ops.lower import pull_back
from pirjax.runtime.padding.ragged import Ragged
from pirjax.runtime.padding.sizes import zero
from pirjax.runtime.plan import makes_symbols
from pirjax.runtime.values import RuntimeValue, resized


def derived(call: Ragged) -> list[RuntimeValue]:
    """The operands' padding is made finite and the cotangents' zero, so it adds to no gradient."""
    grad: Any = opdef_of(call.op)
    forward: OpDef = grad.forward
    call.require(not makes_symbols(call.op) and "random" not in forward.traits)
    op, padding = _forward_op(call, forward), call.padding.for_gradients()
    primals, cotangents = split_grad_operands(grad, forward, call.operands)
    positions = [i for i, slot in enumerate(forward.tensors) if slot.has_gradient]
    wanted = [p for i, p in enumerate(positions) if i in call.attrs[grad.attrs[-1].name]]
    call.require(all(x.dtype.is_inexact for x in tensors_in(*map(call.meta, wanted))))
    outputs = [value for slot, value in zip(forward.results, op.outputs) if slot.has_gradient]

    def function(arrays: list[Any]) -> list[Any]:
        operands = [primal._replace(array=array) for primal, array in zip(primals, arrays)]
        results = padding.run_op(op, operands)
        # The transpose of a mask masks the cotangent, whose own capacities may be other ones.
        kept = (padding.sanitized(y.meta, results[y.position], zero).array for y in outputs)
        return [seed.meta and resized(y, seed.meta) for y, seed in zip(kept, cotangents)]

    arrays, seeds = ([x.array for x in each] for each in (primals, cotangents))
    found = dict(zip(wanted, pull_back(function, arrays, wanted, seeds)))
    return [
        RuntimeValue(without_data(primals[p].meta) if p in found else None, found.get(p))
        for p in positions
    ]


def _forward_op(call: Ragged, forward: OpDef) -> Operation:
    """The op that is differentiated. It reads the program's values, but does not edit it."""
    grad, attrs = call.op, forward.convert_attrs(call.op.attributes)
    types = [None] * len(forward.results)
    op = Operation(forward.name, (), attrs, types, info=forward, location=grad.location)
    op.inputs, _ = split_grad_operands(opdef_of(grad), forward, grad.inputs)
    op.parent = grad.parent
    with call.facts.hypothetically():
        metas = infer(forward, call.facts, [value and value.meta for value in op.inputs], attrs)
    for result, meta in zip(op.outputs, metas):
        result.meta = meta
    return op
