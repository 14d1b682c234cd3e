"""Replaces undeclared ops of Paddle's files, such as `print`, by equivalent declared ones."""

from __future__ import annotations

from pirjax.compiler import dtypes, ir
from pirjax.compiler.formats.upgrade.pylayer import inline_forward
from pirjax.compiler.ir import Operation, Program, TensorType, Value

_UPDATES = {
    **dict.fromkeys(("fill", "rint", "l1_norm", "identity_loss"), ((0, 0),)),
    **dict.fromkeys(("depend", "uniform_inplace", "gaussian_inplace"), ((0, 0),)),
    "fused_batch_norm_act": ((3, 1), (4, 2)),
    "fused_bn_add_activation": ((4, 1), (5, 2)),
    # At inference, these leave their scales as they are.
    **dict.fromkeys(("quantize_linear", "dequantize_linear", "moving_average_abs_max_scale"), ()),
    **dict.fromkeys(("fake_quantize_range_abs_max", "fake_quantize_moving_average_abs_max"), ()),
    "fake_quantize_dequantize_moving_average_abs_max": (),
}
"""Ops whose in-place variant is not declared: each operand that it overwrites, with the result."""


def replace_synonyms(program: Program) -> None:
    """Replace each such op. One whose operands or results are not as expected stays unknown."""
    for op in list(program.walk()):
        if op.info is None and (values := _replacements(op)) is not None:
            op.replace_all_uses_with(values)
            op.erase()


def _replacements(op: Operation) -> list[Value] | None:
    builder = ir.Builder(op.get_parent_block(), before=op)
    match op.op_name, op.inputs, op.result_types:
        case "pd_op.share_var", _, []:  # It only lets Paddle's executor reuse memory.
            return []
        case "pd_op.assign_array_", [Value() as array], [_]:
            return [array]
        case "pd_op.print", [Value() as x], [type_]:
            return [builder.create("pd_op.assign", [x], {}, [type_]).result(0)]
        case "pd_op.select_input", [Value() as mask, Value() as first, Value() as second], [type_]:
            flag = TensorType(tuple(mask.shape), dtypes.bool_)
            cast = builder.create("pd_op.cast", [mask], {"dtype": flag.dtype}, [flag])
            regions = [_yielding(second), _yielding(first)]
            return [builder.create("pd_op.if", cast.outputs, {}, [type_], regions).result(0)]
        case "pd_op.pylayer", _, _:
            return inline_forward(builder, op)
        case name, _, _ if name.startswith("pd_op.") and name.endswith("_"):
            return _out_of_place(builder, op)
    return None


def _out_of_place(builder: ir.Builder, op: Operation) -> list[Value] | None:
    """The pure op, and then a write to each operand that the variant overwrites."""
    name = op.op_name.removesuffix("_")
    updates = _UPDATES.get(name.removeprefix("pd_op."))
    if updates is None or any(i >= len(op.inputs) or j >= len(op.outputs) for i, j in updates):
        return None
    values = builder.create(name, op.inputs, op.attributes, op.result_types).results()
    for operand, result in updates:
        operands, types = [values[result], op.inputs[operand]], [values[result].ir_type]
        values[result] = builder.create("pd_op.assign_out_", operands, {}, types).result(0)
    return values


def _yielding(value: Value) -> ir.Region:
    block = ir.Block(value.block.program)
    ir.Builder(block).create("cf.yield", [value])
    return ir.Region(block)
