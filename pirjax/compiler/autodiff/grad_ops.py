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
    return [tensor for item in items for tensor in listed(item) if tensor is not None]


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
    cotangents = list(_regrouped(emit, opdef, results, iter(gradients)))
    pools = {"operand": operands, "result": results, "cotangent": cotangents}
    flags = iter(wanted)
    wants = [[next(flags) for _ in flat([x])] for x in differentiable(opdef.tensors, operands)]
    grad_attrs = {attr.name: attrs[attr.name] for attr in grad.attrs if attr.name in attrs}
    if grad.forward:
        grad_attrs[grad.attrs[-1].name] = [i for i, items in enumerate(wants) if any(items)]
    found = emit(grad, [pools[role][position] for role, position in sources], grad_attrs)
    return [
        gradient
        for result, items in zip(found, wants)
        for gradient in ([None] * len(items) if result is None else listed(result))
    ]


def or_zeros(emit: Emit, gradient: Any, like: Any) -> Any:
    if gradient is not None:
        return gradient
    return emit(require("pd_op.full_like"), [like], {"value": 0})[0]


def _regrouped(
    emit: Emit, opdef: OpDef, results: list[Any], gradients: Iterator[Any]
) -> Iterator[Any]:
    for slot, result in zip(opdef.results, results):
        if result is None or not slot.has_gradient:
            yield None
        elif isinstance(result, list):
            yield [or_zeros(emit, next(gradients), item) for item in result]
        else:
            yield next(gradients)
