"""Bringing ops that older versions of Paddle wrote up to today's declarations."""

from __future__ import annotations

from pirjax import dtypes, ir
from pirjax.errors import PirjaxError
from pirjax.ir import Operation, Program, locate
from pirjax.ops.builder import scalar_dtype
from pirjax.ops.opdef import NO_DEFAULT, Attr, OpDef


def upgrade(program: Program) -> None:
    """Fill in attributes, operands and results that were added since, and drop retired results."""
    for op in list(program.walk()):
        if isinstance(op.info, OpDef) and not op.has("variadic"):
            try:
                _upgrade(op, op.info)
            except PirjaxError as error:
                error.within(*locate(op))
                raise


def _upgrade(op: Operation, opdef: OpDef) -> None:
    for attr in opdef.fixed_attrs:
        if attr.name not in op.attributes and attr.default is not NO_DEFAULT:
            op.set_attr(attr.name, attr.default)
    builder = ir.Builder(op.get_parent_block(), before=op)
    operands, attributes = list(op.inputs), dict(op.attributes)
    for slot in opdef.operands[len(operands) :]:
        if slot.attr and slot.name in attributes:
            operands.append(_constant(builder, slot.attr, attributes.pop(slot.name)))
        elif slot.is_optional:
            operands.append(None)
        else:
            break
    results = list(op.outputs)
    retired = results[len(opdef.results) :]
    if 0 < len(retired) <= opdef.retired_results and not any(value.uses for value in retired):
        del results[len(opdef.results) :]
        for flags in attributes.keys() & {"stop_gradient", "persistable"}:
            if isinstance(attributes[flags], tuple):
                attributes[flags] = attributes[flags][: len(results)]
    if (len(operands), len(results)) != (len(op.inputs), len(op.outputs)):
        twin = builder.create(op.op_name, operands, attributes, [r.ir_type for r in results])
        for old, new in zip(results, twin.outputs):
            old.replace_all_uses_with(new)
        op.erase()


def _constant(builder: ir.Builder, attr: Attr, given: object) -> ir.Value:
    """Like `Builder.mutable`, but for a program that is not yet fit for shape inference."""
    value = attr.convert(given)
    attrs: dict[str, ir.Attribute] = {"value": value, "place": ir.Place("cpu")}
    if isinstance(value, tuple):
        name, type_ = "pd_op.full_int_array", ir.TensorType((len(value),), dtypes.int64)
    else:
        name, type_ = "pd_op.full", ir.TensorType((1,), scalar_dtype(value))
        attrs["shape"] = (1,)
    return builder.create(name, (), attrs | {"dtype": type_.dtype}, [type_]).outputs[0]
