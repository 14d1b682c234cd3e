"""Differentiating one op, by calling its grad op.

A node deals in flat lists of tensors, whereas an op's operand or result may itself be a list.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeAlias, TypeVar

from pirjax.compiler.autodiff.graph import Gradients
from pirjax.compiler.nests import listed
from pirjax.compiler.ops import OpDef, Slot, require
from pirjax.compiler.ops.registry import backward_of

T = TypeVar("T")
Emit: TypeAlias = Callable[[OpDef, list[Any], dict[str, Any]], list[Any]]
"""Calls an op on its operands and attributes, and gives its results."""


def differentiable(slots: Sequence[Slot], items: Sequence[T]) -> list[T]:
    """Those operands or results that the op's declaration gives a gradient."""
    return [item for slot, item in zip(slots, items) if slot.has_gradient]


def flat(items: Sequence[Any]) -> list[Any]:
    """The tensors of some operands or results, in one list."""
    tensors = []
    for item in items:
        if isinstance(item, (list, tuple)):
            tensors += [tensor for tensor in item if tensor is not None]
        elif item is not None:
            tensors.append(item)
    return tensors


def call_grad_op(
    emit: Emit,
    opdef: OpDef,
    operands: list[Any],
    attrs: dict[str, Any],
    results: list[Any],
    gradients: Gradients,
    wanted: Sequence[bool],
) -> Gradients:
    """The `backward` of an op's node.

    A derived grad op reads no result, so there any placeholder serves for one that is not a list.
    """
    grad, sources = backward_of(opdef)
    cotangents = _regrouped(emit, opdef, results, iter(gradients))
    pools = {"operand": operands, "result": results, "cotangent": cotangents}
    counts, chosen, first = [], [], 0
    for number, position in enumerate(opdef.differentiable_tensors):
        operand = operands[position]
        count = len(flat(operand)) if isinstance(operand, (list, tuple)) else operand is not None
        if any(wanted[first : (first := first + count)]):
            chosen.append(number)
        counts.append(count)
    grad_attrs = {name: value for name, value in attrs.items() if name in grad.attr_names}
    if grad.forward:
        grad_attrs[grad.attrs[-1].name] = chosen
    found = emit(grad, [pools[role][position] for role, position in sources], grad_attrs)
    flattened: list[Any] = []
    for result, count in zip(found, counts):
        flattened += [None] * count if result is None else listed(result)
    return flattened


def or_zeros(emit: Emit, gradient: Any, like: Any) -> Any:
    if gradient is not None:
        return gradient
    return emit(require("pd_op.full_like"), [like], {"value": 0})[0]


def _regrouped(emit: Emit, opdef: OpDef, results: list[Any], gradients: Iterator[Any]) -> list[Any]:
    regrouped: list[Any] = []
    for slot, result in zip(opdef.results, results):
        if result is None or not slot.has_gradient:
            regrouped.append(None)
        elif isinstance(result, list):
            regrouped.append([or_zeros(emit, next(gradients), item) for item in result])
        else:
            regrouped.append(next(gradients))
    return regrouped
