"""Putting a call of an op on the tape, as a step that binds its grad op.

The tape deals in single tensors, and ops in lists of them too.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, TypeAlias

from pirjax.compiler.dtypes import Kind
from pirjax.compiler.nests import leaves, map_listed
from pirjax.compiler.ops import OpDef, require
from pirjax.compiler.ops.opdef import Slot
from pirjax.compiler.ops.registry import backward_of
from pirjax.frontend import tape
from pirjax.frontend.state import STATE
from pirjax.frontend.tensor import Tensor

Apply: TypeAlias = Callable[[OpDef, list[Any], dict[str, Any]], list[Any]]


def present(given: Any) -> list[Tensor]:
    """The tensors among operands or results, in one list."""
    return [tensor for tensor in leaves(given) if tensor is not None]


def differentiable(slots: Sequence[Slot], items: list[Any]) -> list[Any]:
    return [item for slot, item in zip(slots, items) if slot.has_gradient]


def frozen(attrs: dict[str, Any]) -> dict[str, Any]:
    """Attributes that are safe from later writes to their lists and tensors."""
    return {name: map_listed(_snapshot, given) for name, given in attrs.items()}


def is_followed_integer(tensor: Tensor) -> bool:
    """An op that only selects elements passes gradients to integers too, if they ask for them."""
    is_asked = not (tensor.stop_gradient or tensor.persistable)
    return is_asked and STATE.records_gradients and tensor.dtype.kind == Kind.INT


def record(
    apply: Apply,
    opdef: OpDef,
    tensors: list[Any],
    attrs: dict[str, Any],
    results: list[Any],
    sources: list[Tensor],
) -> None:
    """`sources` are the tensors in the differentiable operands."""
    outputs = differentiable(opdef.results, results)
    carriers = [y if y.dtype.is_inexact or opdef.selects else None for y in present(outputs)]
    if STATE.trace is not None:
        tape.mark_computed(present(carriers))
        return
    edges = [x.gradient_edge(opdef.selects and i == 0) for i, x in enumerate(sources)]
    saved = {"operand": tape.save(tensors), "result": opdef.backward and tape.save(results)}
    # Lists need their metas later, to fill in zeros for the items that get no gradient.
    templates = [
        map_listed(_snapshot, r) if isinstance(r, list) else r is not None for r in outputs
    ]
    tape.record(edges, carriers, partial(_backward, apply, opdef, saved, frozen(attrs), templates))


def _snapshot(given: Any) -> Any:
    return given.snapshot() if isinstance(given, Tensor) else given


def _backward(
    apply: Apply,
    opdef: OpDef,
    saved: dict[str, Any],
    attrs: dict[str, Any],
    templates: list[Any],
    gradients: tape.Gradients,
    wanted: Sequence[bool],
) -> tape.Gradients:
    grad, sources = backward_of(opdef)
    positions = (i for i, slot in enumerate(opdef.results) if slot.has_gradient)
    saved = {role: tape.restore(kept) for role, kept in saved.items()}
    saved["cotangent"] = dict(zip(positions, _regrouped(apply, templates, iter(gradients))))
    operands, flags = differentiable(opdef.tensors, saved["operand"]), iter(wanted)
    wants = [[next(flags) for _ in present(operand)] for operand in operands]
    grad_attrs = {attr.name: attrs[attr.name] for attr in grad.attrs if attr.name in attrs}
    if grad.forward:
        grad_attrs[grad.attrs[-1].name] = [i for i, items in enumerate(wants) if any(items)]
    results = apply(grad, [saved[role][position] for role, position in sources], grad_attrs)
    return [
        gradient
        for result, items in zip(results, wants)
        for gradient in ([None] * len(items) if result is None else leaves(result))
    ]


def _regrouped(
    apply: Apply, templates: list[Any], gradients: Iterator[Tensor | None]
) -> Iterator[Any]:
    def zeros_like(tensor: Tensor) -> Any:
        return apply(require("pd_op.full_like"), [tensor], {"value": 0})[0]

    for template in templates:
        if isinstance(template, list):
            yield [zeros_like(t) if g is None else g for t, g in zip(template, gradients)]
        else:
            yield next(gradients) if template else None
