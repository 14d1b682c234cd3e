"""The one point that every op goes through, eager or traced."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import Any

from pirjax import dtypes
from pirjax.dispatch import eager, tape, views
from pirjax.dispatch.convert import as_tensor
from pirjax.dispatch.promotion import common_type, wider
from pirjax.dispatch.sizes import SymbolicSize
from pirjax.dispatch.state import STATE, user_line
from pirjax.dispatch.tensor import Tensor
from pirjax.dispatch.trace import Trace, TracedTensor, flag_gradient
from pirjax.dispatch.writes import write
from pirjax.errors import PirjaxError
from pirjax.ir import Value
from pirjax.ops import OpDef, require
from pirjax.ops.builder import check_arguments
from pirjax.ops.infer import blame
from pirjax.ops.opdef import Slot
from pirjax.ops.registry import backward_of
from pirjax.passes.activity import NO_GRAD


def bind(name: str, /, *operands: Any, **attrs: Any) -> list[Any]:
    """Call an op by its full name: tensors by position, attributes by keyword.

    Returns a Tensor, a list of them or None for each result. An in-place op updates its argument.
    """
    opdef = require(name)
    try:
        check_arguments(opdef, operands, attrs)
        tensors = list(map(_operand, opdef.tensors, operands))
    except PirjaxError as error:
        blame(error, opdef, [], user_line())
        raise
    results = apply(opdef, tensors, attrs)
    if "view" in opdef.traits:
        frozen = {key: _frozen(value) for key, value in attrs.items()}
        return [views.relate(_run, opdef, tensors[0], results[0], frozen)]
    for operand, result in opdef.updates.items():
        if tensors[operand] is not None:
            write(tensors[operand], results[result])
            results[result] = tensors[operand]
    return results


def apply(
    opdef: OpDef, tensors: list[Any], attrs: dict[str, Any], *, promotes: bool = True
) -> list[Any]:
    """Run or trace an op, and put it on the tape. Nothing is updated in place.

    Promotion belongs to the Python API: in a program, `divide` of integers gives integers.
    """
    trace = STATE.trace
    if opdef.promote and promotes:
        tensors = _promoted(opdef, tensors)
    if trace is None:
        results = eager.run(opdef, tensors, attrs)
    else:
        tensors = [_lifted(trace, tensor) for tensor in tensors]
        attrs = attrs | {
            attr.name: _traced_attr(trace, attrs[attr.name], attr.mutable == "static")
            for attr in opdef.attrs
            if attr.mutable and attr.name in attrs
        }
        results = trace.emit(opdef, tensors, attrs)
    sources = list(_leaves(t for slot, t in zip(opdef.tensors, tensors) if slot.has_gradient))
    if tape.is_recorded(sources) or (opdef.selects and _is_followed_integer(tensors[0])):
        if trace is None:
            _record(opdef, tensors, attrs, results, sources)
        else:
            tape.mark_computed(y for y in _carriers(opdef, results) if y is not None)
    if trace is not None:
        _annotate(results, is_cut=bool(sources) and not STATE.records_gradients)
    return results


def _operand(slot: Slot, given: Any) -> Any:
    if slot.is_list and isinstance(given, (list, tuple)):
        return list(map(as_tensor, given))
    return None if given is None else as_tensor(given)


def _leaves(operands: Iterable[Any]) -> Iterator[Tensor]:
    for operand in operands:
        if isinstance(operand, list):
            yield from operand
        elif operand is not None:
            yield operand


def _promoted(opdef: OpDef, tensors: list[Any]) -> list[Any]:
    """Bring the last two operands, or the only one, to a common type."""
    kept, mixed = tensors[:-2], tensors[-2:]
    if any(tensor is None for tensor in mixed):
        return tensors
    try:
        dtype = common_type(mixed[0].meta, mixed[-1].meta)
    except PirjaxError as error:
        blame(error, opdef, [tensor.meta for tensor in tensors], user_line())
        raise
    if opdef.promote == "widest":
        dtype = wider(mixed[0].dtype, mixed[-1].dtype)
    elif opdef.promote == "float" and not dtype.is_inexact:
        dtype = dtypes.float32
    return kept + [t if t.dtype is dtype else bind("pd_op.cast", t, dtype=dtype)[0] for t in mixed]


# Tracing


def _lifted(trace: Trace, operand: Any) -> Any:
    if isinstance(operand, list):
        return list(map(trace.lift, operand))
    return None if operand is None else trace.lift(operand)


def _traced_attr(trace: Trace, given: Any, is_static: bool) -> Any:
    if isinstance(given, (list, tuple)):
        return [_traced_attr(trace, item, is_static) for item in given]
    if not isinstance(given, (Tensor, Value, SymbolicSize)):
        return given
    tensor = as_tensor(given)
    return (
        tensor.tolist()
        if is_static and not isinstance(tensor, TracedTensor)
        else trace.lift(tensor)
    )


def _annotate(results: list[Any], is_cut: bool) -> None:
    for tensor in _leaves(results):
        flag_gradient(tensor.payload, tensor.stop_gradient)
        if is_cut and tensor.dtype.is_inexact:
            tensor.payload.owner.attributes[NO_GRAD] = True


# Gradients


def _is_followed_integer(tensor: Tensor) -> bool:
    is_asked = not (tensor.stop_gradient or tensor.persistable)
    return is_asked and STATE.records_gradients and tensor.dtype.kind == dtypes.Kind.INT


def _carriers(opdef: OpDef, results: list[Any]) -> list[Tensor | None]:
    """The tensors in the differentiable results, with None for those of a type that is not."""
    tensors = _leaves(_differentiable(opdef, results))
    return [y if y.dtype.is_inexact or opdef.selects else None for y in tensors]


def _differentiable(opdef: OpDef, results: list[Any]) -> list[Any]:
    return [result for slot, result in zip(opdef.results, results) if slot.has_gradient]


def _record(
    opdef: OpDef,
    tensors: list[Any],
    attrs: dict[str, Any],
    results: list[Any],
    sources: list[Tensor],
) -> None:
    edges = [x.gradient_edge(opdef.selects and i == 0) for i, x in enumerate(sources)]
    saved = {"operand": tape.save(tensors), "result": opdef.backward and tape.save(results)}
    outputs = _differentiable(opdef, results)
    # Lists need their metas later, to fill in zeros for the items that get no gradient.
    templates = [_frozen(r) if isinstance(r, list) else r is not None for r in outputs]
    backward = partial(
        _backward, opdef, saved, {k: _frozen(v) for k, v in attrs.items()}, templates
    )
    tape.record(edges, _carriers(opdef, results), backward)


def _frozen(given: Any) -> Any:
    if isinstance(given, (list, tuple)):
        return [_frozen(item) for item in given]
    return given.snapshot() if isinstance(given, Tensor) else given


def _backward(
    opdef: OpDef,
    saved: dict[str, Any],
    attrs: dict[str, Any],
    templates: list[Any],
    gradients: tape.Gradients,
    wanted: Sequence[bool],
) -> tape.Gradients:
    """Bind the op's grad op. The tape deals in single tensors, and ops in lists of them too."""
    grad, sources = backward_of(opdef)
    positions = (i for i, slot in enumerate(opdef.results) if slot.has_gradient)
    saved = {role: tape.restore(kept) for role, kept in saved.items()}
    saved["cotangent"] = dict(zip(positions, _regrouped(templates, iter(gradients))))
    operands = [t for slot, t in zip(opdef.tensors, saved["operand"]) if slot.has_gradient]
    flags = iter(wanted)
    wants = [[next(flags) for _ in _leaves([operand])] for operand in operands]
    grad_attrs = {attr.name: attrs[attr.name] for attr in grad.attrs if attr.name in attrs}
    if grad.forward:
        grad_attrs[grad.attrs[-1].name] = [i for i, items in enumerate(wants) if any(items)]
    results = apply(grad, [saved[role][position] for role, position in sources], grad_attrs)
    return [
        gradient
        for result, items in zip(results, wants)
        for gradient in ([None] * len(items) if result is None else _leaves([result]))
    ]


def _regrouped(templates: list[Any], gradients: Iterator[Tensor | None]) -> Iterator[Any]:
    for template in templates:
        if isinstance(template, list):
            pairs = [(item, next(gradients)) for item in template]
            yield [bind("pd_op.full_like", t, value=0)[0] if g is None else g for t, g in pairs]
        else:
            yield next(gradients) if template else None


def _run(name: str, /, *tensors: Any, **attrs: Any) -> Tensor:
    result: Tensor = apply(require(f"pd_op.{name}"), list(tensors), attrs)[0]
    return result
