"""The one point that every op goes through, eager or traced."""

from __future__ import annotations

from functools import partial
from typing import Any

from pirjax.compiler import dtypes
from pirjax.compiler.nests import map_listed
from pirjax.compiler.ops import OpDef, require
from pirjax.compiler.ops.builder import check_arguments
from pirjax.compiler.ops.infer import blame
from pirjax.compiler.ops.opdef import Slot
from pirjax.compiler.passes.activity import NO_GRAD
from pirjax.errors import PirjaxError
from pirjax.frontend import eager, tape, taping, views
from pirjax.frontend.convert import TENSORS, as_tensor
from pirjax.frontend.promotion import common_type, wider
from pirjax.frontend.state import STATE, user_line
from pirjax.frontend.tensor import Tensor
from pirjax.frontend.trace import Trace
from pirjax.frontend.traced_tensor import TracedTensor, flag_gradient
from pirjax.frontend.writes import write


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
        return [views.relate(_run, opdef, tensors[0], results[0], taping.frozen(attrs))]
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
        tensors = map_listed(trace.lift, tensors)
        attrs = attrs | {
            attr.name: map_listed(
                partial(_traced_attr, trace, attr.mutable == "static"), attrs[attr.name]
            )
            for attr in opdef.attrs
            if attr.mutable and attr.name in attrs
        }
        results = trace.emit(opdef, tensors, attrs)
    sources = taping.present(taping.differentiable(opdef.tensors, tensors))
    if tape.is_recorded(sources) or (opdef.selects and taping.is_followed_integer(tensors[0])):
        taping.record(apply, opdef, tensors, attrs, results, sources)
    if trace is not None:
        _annotate(results, is_cut=bool(sources) and not STATE.records_gradients)
    return results


def _operand(slot: Slot, given: Any) -> Any:
    if slot.is_list and isinstance(given, (list, tuple)):
        return list(map(as_tensor, given))
    return None if given is None else as_tensor(given)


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


def _traced_attr(trace: Trace, is_static: bool, given: Any) -> Any:
    if not isinstance(given, TENSORS):
        return given
    tensor = as_tensor(given)
    if is_static and not isinstance(tensor, TracedTensor):
        return tensor.tolist()
    return trace.lift(tensor)


def _annotate(results: list[Any], is_cut: bool) -> None:
    for tensor in taping.present(results):
        flag_gradient(tensor.payload, tensor.stop_gradient)
        if is_cut and tensor.dtype.is_inexact:
            tensor.payload.owner.attributes[NO_GRAD] = True


def _run(name: str, /, *tensors: Any, **attrs: Any) -> Tensor:
    result: Tensor = apply(require(f"pd_op.{name}"), list(tensors), attrs)[0]
    return result
