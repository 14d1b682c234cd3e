"""Ops in Paddle's files that need no declaration here, since plainer ones say the same."""

from __future__ import annotations

from collections.abc import Sequence

from pirjax.compiler import dtypes, ir
from pirjax.compiler.ir import Operation, Program, TensorType, Value
from pirjax.compiler.ops import compat
from pirjax.compiler.ops.registry import lookup

_ONEDNN = "onednn_op."
_MIXING_TYPES = ("conv2d", "conv3d", "depthwise_conv2d", "conv2d_transpose", "matmul")
"""oneDNN's versions of these take weights, and give results, of other types than their input's."""
_UPDATES = {
    **dict.fromkeys(("dropout", "lu", "fill", "rint", "l1_norm", "identity_loss"), ((0, 0),)),
    **dict.fromkeys(("depend", "uniform_inplace", "gaussian_inplace"), ((0, 0),)),
    "where": ((1, 0),),
    "fused_batch_norm_act": ((3, 1), (4, 2)),
    "fused_bn_add_activation": ((4, 1), (5, 2)),
    # At inference, these leave their scales as they are.
    **dict.fromkeys(("quantize_linear", "dequantize_linear", "moving_average_abs_max_scale"), ()),
    **dict.fromkeys(("fake_quantize_range_abs_max", "fake_quantize_moving_average_abs_max"), ()),
    "fake_quantize_dequantize_moving_average_abs_max": (),
}
"""Ops whose in-place variant is not declared: each operand that it overwrites, with the result."""


def replace_synonyms(program: Program) -> None:
    """One with other operands or results than Paddle gives it stays, as an unknown op."""
    for op in list(program.walk()):
        if _has_fusion(op):
            op = _replaced(op, _ONEDNN + op.op_name.removeprefix("pd_op."), dict(op.attributes))
        if op.op_name.startswith(_ONEDNN):
            op = _without_onednn(op)
        if op.info is None and (values := _replacements(op)) is not None:
            op.replace_all_uses_with(values)
            op.erase()


def with_unsaved_gradient(
    builder: ir.Builder, outputs: Sequence[Value], inputs: Sequence[Value]
) -> list[Value]:
    """The results of a `PyLayer`, which raise if a gradient is passed back through them.

    A file has only its `forward`, whose derivative is seldom what its `backward` gave.
    """
    varying = list(dict.fromkeys(filter(_is_inexact, outputs)))
    sources = list(filter(_is_inexact, inputs))
    if not (varying and sources):
        return list(outputs)
    types = [value.ir_type for value in varying]
    block = ir.Block(builder.program, types)
    inner = ir.Builder(block)
    inner.location = builder.location
    missing = [inner.create("builtin.unsaved_gradient", [x], {}, [x.ir_type]) for x in sources]
    inner.create("cf.yield", [op.result(0) for op in missing])
    op = builder.create("cf.custom_gradient", varying + sources, {}, types, [ir.Region(block)])
    passed = dict(zip(varying, op.outputs))
    return [passed.get(value, value) for value in outputs]


def stops_gradients(op: Operation) -> bool:
    """Whether the file says that an operand has a gradient, and that no result has."""
    flags = op.attributes.get("stop_gradient")
    is_flagged = isinstance(flags, tuple) and all(flags)
    return is_flagged and any(_is_inexact(x) and not x.stop_gradient for x in op.reads())


def _is_inexact(value: Value) -> bool:
    return isinstance(value.ir_type, TensorType) and value.dtype.is_inexact


def _has_fusion(op: Operation) -> bool:
    """Whether a plain op has an attribute of oneDNN's, which its declaration would drop."""
    if op.info is None or op.regions or not op.op_name.startswith("pd_op."):
        return False
    fusions = (item for item in op.attributes.items() if item[0].startswith("fuse"))
    return any(compat.changes_result(*item) for item in fusions)


def _without_onednn(op: Operation) -> Operation:
    """The op's twin in `pd_op`, if there is one that means the same."""
    name = op.op_name.removeprefix(_ONEDNN)
    opdef = lookup(f"pd_op.{name}")
    if op.regions or name in _MIXING_TYPES:
        return op
    attributes = dict(op.attributes)
    has_relu = name.startswith("batch_norm") and attributes.pop("fuse_with_relu", False)
    for key in attributes.keys() - opdef.attribute_kinds.keys() if opdef else ():
        if compat.changes_result(key, attributes[key]):
            return op
        if compat.is_harmless(key, attributes[key]):
            del attributes[key]
    twin = _replaced(op, f"pd_op.{name}", attributes)
    if has_relu and twin.outputs:
        block, out = twin.get_parent_block(), twin.result(0)
        relu = ir.Builder(block, before=twin).create("pd_op.relu", [None], {}, [out.ir_type])
        out.replace_all_uses_with(relu.result(0))
        relu.set_operand(0, out)
        twin.move_before(relu)
    return twin


def _replaced(op: Operation, name: str, attributes: dict[str, ir.Attribute]) -> Operation:
    twin = _renamed(op, name, attributes)
    op.replace_all_uses_with(twin.outputs)
    op.erase()
    return twin


def _renamed(op: Operation, name: str, attributes: dict[str, ir.Attribute]) -> Operation:
    builder = ir.Builder(op.get_parent_block(), before=op)
    return builder.create(name, op.inputs, attributes, [result.ir_type for result in op.outputs])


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
        case "pd_op.pylayer", _, _:
            return _inlined_forward(builder, op)
        case name, _, _ if name.startswith("pd_op.") and name.endswith("_"):
            return _out_of_place(builder, op)
    return None


def _out_of_place(builder: ir.Builder, op: Operation) -> list[Value] | None:
    """The pure op, and then a write to each operand that the variant overwrites."""
    name = op.op_name.removesuffix("_")
    updates = _UPDATES.get(name.removeprefix("pd_op."))
    if updates is None or any(i >= len(op.inputs) or j >= len(op.outputs) for i, j in updates):
        return None
    values = list(_renamed(op, name, dict(op.attributes)).outputs)
    for operand, result in updates:
        operands, types = [values[result], op.inputs[operand]], [values[result].ir_type]
        values[result] = builder.create("pd_op.assign_out_", operands, {}, types).result(0)
    return values


def _inlined_forward(builder: ir.Builder, op: Operation) -> list[Value] | None:
    blocks = op.blocks()
    last = blocks[0].back() if len(blocks) == 1 and not blocks[0].arguments else None
    if not last or not last.has("terminator"):
        return None
    outputs, inputs = [value for value in last.inputs if value], op.reads()
    if len(outputs) != len(op.outputs):
        return None
    is_cut = stops_gradients(op)
    for nested in blocks[0].ops[:-1]:
        nested.move_before(op)
    if is_cut:
        return [
            builder.create("pd_op.share_data_", [y], {}, [y.ir_type]).result(0) for y in outputs
        ]
    return with_unsaved_gradient(builder, outputs, inputs)


def _yielding(value: Value) -> ir.Region:
    block = ir.Block(value.block.program)
    ir.Builder(block).create("cf.yield", [value])
    return ir.Region(block)
