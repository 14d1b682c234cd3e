"""Normalizes a program that has just been read, so that its ops match pirjax's declarations.

This module handles what older versions of Paddle wrote differently. The others in the package
replace ops that have no declaration.
"""

from __future__ import annotations

from pirjax.compiler import dtypes, ir
from pirjax.compiler.formats.upgrade.onednn import normalize_onednn_ops
from pirjax.compiler.formats.upgrade.synonyms import replace_synonyms
from pirjax.compiler.ir import Operation, Program, TensorType, locate
from pirjax.compiler.ir.rewriter import erase_with_producers
from pirjax.compiler.ops import Attr, OpDef
from pirjax.compiler.ops.builder import scalar_dtype
from pirjax.compiler.ops.opdef import NO_DEFAULT
from pirjax.compiler.ops.regions import check_form
from pirjax.errors import PirjaxError

_FLAGS = {"stop_gradient", "persistable"}
"""The attributes that have an entry for each result."""


def upgrade(program: Program) -> None:
    """Fill in attributes, operands and results that were added since, and drop retired results."""
    normalize_onednn_ops(program)
    replace_synonyms(program)
    for op in list(program.walk()):
        if isinstance(op.info, OpDef) and not op.has("variadic"):
            try:
                _upgrade(op, op.info)
            except PirjaxError as error:
                error.within(*locate(op))
                raise


def drop_unused_loop_variables(program: Program) -> None:
    """Paddle carries a variable that only the body assigns, starting it as a 0-D placeholder.

    It would change its rank in the first iteration, so it goes if nothing reads it.
    """
    for op in [op for op in program.walk() if op.has("loop")]:
        check_form(op)
        (old,) = op.blocks()
        kept = [i for i, result in enumerate(op.outputs) if result.uses or old.arguments[i].uses]
        if len(kept) == len(op.outputs):
            continue
        new = ir.Block(program, [old.arguments[i].ir_type for i in kept])
        *body, last = old.ops
        for nested in body:
            old.detach(nested)
            new.insert(nested)
        used = [0, *(i + 1 for i in kept)]  # The condition comes first.
        ir.Builder(new).create(last.op_name, [last.inputs[i] for i in used])
        attributes = {k: v for k, v in op.attributes.items() if k not in _FLAGS}
        operands, types = [op.inputs[i] for i in used], [op.outputs[i].ir_type for i in kept]
        builder = ir.Builder(op.get_parent_block(), before=op)
        loop = builder.create(op.op_name, operands, attributes, types, [ir.Region(new)])
        for position, argument, result in zip(kept, new.arguments, loop.outputs):
            old.arguments[position].replace_all_uses_with(argument)
            op.outputs[position].replace_all_uses_with(result)
        erase_with_producers(op)


def cast_promoted_operands(program: Program) -> None:
    """Paddle's ops such as `exp` compute on integers in float32, whatever type the file records."""
    for op in list(program.walk()):
        match op.info, op.inputs:
            case OpDef(promote="float"), [ir.Value(ir_type=TensorType() as given) as x] if (
                not given.dtype.is_inexact
            ):
                type_ = TensorType(given.shape, dtypes.float32)
                builder = ir.Builder(op.get_parent_block(), before=op)
                cast = builder.create("pd_op.cast", [x], {"dtype": type_.dtype}, [type_])
                op.set_operand(0, cast.result(0))


def _upgrade(op: Operation, opdef: OpDef) -> None:
    for attr in opdef.fixed_attrs:
        if attr.name not in op.attributes and attr.default is not NO_DEFAULT:
            op.set_attr(attr.name, attr.default)
    if op.op_name == "pd_op.create_array" and op.outputs and not op.attributes.get("dtype"):
        # An empty Python list has no element type. Paddle notes it later, on the result alone.
        op.set_attr("dtype", op.outputs[0].dtype)
    if op.op_name == "pd_op.slice":
        _keep_last_axis(op)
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
        for flags in attributes.keys() & _FLAGS:
            if isinstance(attributes[flags], tuple):
                attributes[flags] = attributes[flags][: len(results)]
    if (len(operands), len(results)) != (len(op.inputs), len(op.outputs)):
        new_op = builder.create(op.op_name, operands, attributes, [r.ir_type for r in results])
        for old, new in zip(results, new_op.outputs):
            old.replace_all_uses_with(new)
        op.erase()


def _keep_last_axis(op: Operation) -> None:
    """A program that Paddle translated from before 0-D tensors slices a number out as [1]."""
    match op.inputs, op.result_types, op.attributes.get("decrease_axis"):
        case [ir.Value(ir_type=TensorType() as x), *_], [TensorType(shape=(1,))], tuple(axes) if (
            len(axes) == len(x.shape)
        ):
            op.set_attr("decrease_axis", axes[:-1])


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
