"""Padding a size that an op takes from a tensor's elements, such as `n` in `zeros([n])`."""

from __future__ import annotations

from typing import Any

from pirjax.compiler.ir import Operation
from pirjax.compiler.ops import opdef_of, tensors_in
from pirjax.compiler.ops.infer import infer
from pirjax.compiler.symbolic import Constraints, TensorMeta, symbol, symbols_of
from pirjax.errors import ShapeError, TracingError
from pirjax.runtime.padding.sizes import COMPILE_INSTEAD, Padding
from pirjax.runtime.values import RuntimeValue


def take_sizes(
    padding: Padding, op: Operation, position: int, operand: RuntimeValue
) -> RuntimeValue:
    """Bind the sizes that `op` takes from this operand's elements, and put in their bounds.

    The op's own rule says how the sizes follow, when it is given a symbol for each element.
    """
    names, opdef = op.get_parent_block().program.constraints.makers[op], opdef_of(op)
    metas: list[Any] = [value and value.meta for value in op.inputs]
    given = metas[position]
    elements = (
        list(given.data or [None] * operand.array.size) if isinstance(given, TensorMeta) else []
    )
    unknown = [index for index, item in enumerate(elements) if item is None]
    if len(unknown) != len(names) or given.dtype.is_inexact:
        raise TracingError("its sizes cannot be padded", hint=COMPILE_INSTEAD)
    for index, name in zip(unknown, names):
        elements[index], padding.counts[f"{name}_given"] = (
            symbol(f"{name}_given"),
            operand.array.ravel()[index],
        )
    metas[position], facts = given._replace(data=tuple(elements)), Constraints()
    exact = tensors_in(*infer(opdef, facts, metas, opdef.convert_attrs(op.attributes)))
    inferred = tensors_in(*(result.meta for result in op.outputs))
    sizes = {
        str(a): b for pair in zip(inferred, exact) for a, b in zip(pair[0].shape, pair[1].shape)
    }
    is_one_to_one = all(
        name in sizes
        and symbols_of(sizes[name]).isdisjoint(f"{n}_given" for n in names if n != name)
        for name in names
    )
    if facts.ceilings or not is_one_to_one:
        raise TracingError("its sizes cannot be padded", hint=COMPILE_INSTEAD)
    padding.check_requirements(facts)
    data = list(operand.meta.data or [None] * len(elements))  # type: ignore[union-attr]
    for index, name in zip(unknown, names):
        padding.bind(name, padding.length(sizes[name]))
        element, data[index] = padding.counts.pop(f"{name}_given"), padding.capacity(symbol(name))
        padding.check(
            element >= 0, element, ShapeError, f"the tensor that gives {name} is {{}}, below 0"
        )
        padding.check_bound(name, element)
    return RuntimeValue(operand.meta._replace(data=tuple(data)), operand.array)  # type: ignore[union-attr]
