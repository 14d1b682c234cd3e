"""Ops in Paddle's files that need no declaration here, since plainer ones say the same."""

from __future__ import annotations

from pirjax import dtypes, ir
from pirjax.ir import Operation, Program, TensorType, Value


def replace_synonyms(program: Program) -> None:
    """One with other operands or results than Paddle gives it stays, as an unknown op."""
    for op in list(program.walk()):
        if (values := _replacements(op)) is not None:
            op.replace_all_uses_with(values)
            op.erase()


def _replacements(op: Operation) -> list[Value] | None:
    builder = ir.Builder(op.get_parent_block(), before=op)
    match op.op_name, op.inputs, [result.ir_type for result in op.outputs]:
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
    return None


def _yielding(value: Value) -> ir.Region:
    block = ir.Block(value.block.program)
    ir.Builder(block).create("cf.yield", [value])
    return ir.Region(block)
