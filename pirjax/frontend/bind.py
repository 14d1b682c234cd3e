"""The one point that every op goes through, eager or traced."""

from __future__ import annotations

from typing import Any

from pirjax.compiler import dtypes
from pirjax.compiler.ops import OpDef, Slot, require
from pirjax.compiler.ops.builder import check_arguments
from pirjax.compiler.ops.infer import blame
from pirjax.errors import PirjaxError
from pirjax.frontend import views
from pirjax.frontend.call_site import user_line
from pirjax.frontend.convert import as_tensor
from pirjax.frontend.interpreter import interpret
from pirjax.frontend.promotion import common_type, wider
from pirjax.frontend.state import grad_mode
from pirjax.frontend.tensor import Tensor, snapshots
from pirjax.frontend.writes import write


def bind(name: str, /, *operands: Any, **attrs: Any) -> list[Any]:
    """Call an op by its full name: tensors by position, attributes by keyword.

    Args:
        name: Such as `"pd_op.add"`. An in-place op updates its argument.
        *operands: A tensor, a list of tensors or None for each operand in the op's entry.
        **attrs: The op's attributes. Those that have a default may be left out.

    Returns:
        A Tensor, a list of them or None for each result.
    """
    opdef = require(name)
    try:
        check_arguments(opdef, operands, attrs)
        tensors = list(operands)
        for given in operands:
            if not (given is None or isinstance(given, Tensor)):
                tensors = list(map(_operand, opdef.tensors, operands))
                break
    except PirjaxError as error:
        blame(error, opdef, [], user_line())
        raise
    results = apply(opdef, tensors, attrs)
    if "view" in opdef.traits:
        return [views.relate(opdef, tensors[0], results[0], snapshots(attrs))]
    if "keeps_statistics" in opdef.traits and not opdef.updates:
        _keep_statistics(opdef, tensors, results, attrs)
    for operand, result in opdef.updates.items():
        if (target := tensors[operand]) is not None:
            _update(opdef, target, results[result])
            results[result] = target
    return results


def apply(opdef: OpDef, tensors: list[Any], attrs: dict[str, Any]) -> list[Any]:
    """Promote the operands and `interpret` the op. Nothing is updated in place.

    Promotion belongs to the Python API: in a program, `divide` of integers gives integers.
    """
    return interpret(opdef, _promoted(opdef, tensors) if opdef.promote else tensors, attrs)


def _update(opdef: OpDef, target: Tensor, value: Tensor) -> None:
    if "overwrites_leaves" in opdef.traits and target.wants_gradient and target.is_leaf:
        with grad_mode(False):
            write(target, value)
    else:
        write(target, value)


def _keep_statistics(
    opdef: OpDef, tensors: list[Any], results: list[Any], attrs: dict[str, Any]
) -> None:
    """In training, Paddle's batch_norm updates its running statistics, as the variant does."""
    is_training = attrs.get("trainable_statistics") or not attrs.get("is_test")
    if is_training and not attrs.get("use_global_stats"):
        with grad_mode(False):
            for operand, result in opdef.inplace.items():
                write(tensors[operand], results[result])


def _operand(slot: Slot, given: Any) -> Any:
    if slot.is_list and isinstance(given, (list, tuple)):
        return list(map(as_tensor, given))
    return None if given is None else as_tensor(given)


def _promoted(opdef: OpDef, tensors: list[Any]) -> list[Any]:
    """Bring the last two operands, or the only one, to a common type."""
    mixed = tensors[-2:]
    if mixed[0] is None or mixed[-1] is None:
        return tensors
    dtype = mixed[0].meta.dtype
    if dtype is mixed[-1].meta.dtype and (opdef.promote != "float" or dtype.is_inexact):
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
    cast = [t if t.dtype is dtype else bind("pd_op.cast", t, dtype=dtype)[0] for t in mixed]
    return tensors[:-2] + cast
