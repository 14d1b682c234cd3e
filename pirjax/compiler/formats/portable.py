"""Rewriting a program into the ops that Paddle 3 has, with Paddle's meaning of them."""

from __future__ import annotations

from collections.abc import Sequence

from pirjax.compiler import dtypes
from pirjax.compiler.formats.gradient_flags import flag_results
from pirjax.compiler.formats.substitutes import SUBSTITUTES
from pirjax.compiler.ir import UNKNOWN, ArrayType, Operation, TensorType, Value, locate
from pirjax.compiler.ir.rewriter import is_dead
from pirjax.compiler.ops import Builder, Program
from pirjax.compiler.ops.builder import input_attributes
from pirjax.compiler.ops.program import opdef_of, require_known_ops, retype
from pirjax.compiler.passes.activity import NO_GRAD
from pirjax.compiler.passes.modes import FOLLOWS_MODE, has_mode
from pirjax.errors import UnsupportedError

_PLACEHOLDER = TensorType((UNKNOWN,), dtypes.uint8)
EAGER_ONLY = ("pd_op.as_strided", "pd_op.tensor_unfold", "pd_op.view_dtype")
"""Paddle cannot run these in a program."""


def for_paddle(program: Program, *, prunes: bool = True) -> Program:
    """A copy. It keeps unused parameters, so that its weights file is like the original's."""
    twin = program.clone()
    for op in twin.walk():
        if op.has("custom_gradient"):
            _open_forward_pass(op)
    for op in reversed(list(twin.walk())):
        if prunes and is_dead(op) and not op.has("parameter"):
            op.erase()
    require_known_ops(twin)
    retype(twin)
    for op in list(twin.walk()):
        if substitute := SUBSTITUTES.get(op.op_name):
            values = substitute(Builder(op.get_parent_block(), op), op)
            if values:
                _pass_marks_on(op, values)
            for result, value in zip(op.outputs, values or ()):
                result.replace_all_uses_with(value or result)
            if values:
                op.erase()
            twin.note_inferred()
    _refuse_foreign_ops(twin)
    _type_absent_results(twin)
    _protect_operands(twin)
    _spell_boundary(twin)
    flag_results(twin)
    return twin


def _open_forward_pass(custom: Operation) -> None:
    """Paddle never sees the backward function, so let it differentiate the forward one."""
    count = len(custom.outputs)
    pending, sources = custom.inputs[:count], set(custom.inputs[count:])
    for value in pending:
        op = value.get_defining_op() if value and value not in sources else None
        if op and op.attributes.pop(NO_GRAD, False):
            pending += op.reads()


def _pass_marks_on(op: Operation, values: Sequence[Value | None]) -> None:
    for value in values:
        new = value.get_defining_op() if value and value not in op.inputs else None
        if new and op.has_attr(NO_GRAD):
            new.attributes[NO_GRAD] = True
        if new and op.has_attr(FOLLOWS_MODE) and has_mode(new):
            new.attributes[FOLLOWS_MODE] = True


def _refuse_foreign_ops(program: Program) -> None:
    custom = (op for op in program.walk() if op.has("custom_gradient"))
    unseen = {nested for op in custom for nested in op.walk()}
    foreign = [op for op in program.walk() if op not in unseen and _is_foreign(op)]
    if foreign:
        names = ", ".join(sorted({op.op_name for op in foreign}))
        raise UnsupportedError(
            f"Paddle 3 has no op that works like {names}, so it could not load this program",
            hint="PIR text holds every op: save with `pirjax convert --to text`",
        ).within(*locate(foreign[0]))


def _is_foreign(op: Operation) -> bool:
    """Grad ops count, since ours take other operands than Paddle's."""
    is_built_in = opdef_of(op).source.startswith("opdefs/")
    return (
        not is_built_in
        or op.op_name.startswith(("legacy.", "cpu."))
        or op.has("gradient")
        or op.op_name in EAGER_ONLY
    )


def _type_absent_results(program: Program) -> None:
    """Paddle's kernels write to optional results too, unless they update an absent operand."""
    for op in program.walk():
        for result in op.outputs:
            if result.ir_type is None and result.position not in opdef_of(op).inplace.values():
                result.ir_type = _PLACEHOLDER


def _spell_boundary(program: Program) -> None:
    """Paddle goes by the order of `data` and `fetch` ops, and writes a weight in place."""
    top = program.global_block()
    inputs, outputs, writes = map(program.ops_with, ("input", "output", "write"))
    front, back = Builder(top, top.front()), Builder(top)
    homes = {("builtin.set_parameter", value.name): value for value in program.all_parameters()}
    for op in inputs:
        old = op.result(0)
        attrs = input_attributes(old.name, old.shape, old.dtype)
        attrs["stop_gradient"] = (old.stop_gradient,)
        homes["builtin.set_input", old.name] = new = front.create(
            "pd_op.data", (), attrs, [old.ir_type]
        ).result(0)
        old.replace_all_uses_with(new)
    for op in outputs:
        op.replace_all_uses_with(op.reads()[: len(op.outputs)])
    # Whatever is read after a write was meant to be the value from before it.
    is_shared = set(homes.values()) if writes else set()
    kept = {op: _copied(back, op.reads()[0], is_shared) for op in (*outputs, *writes)}
    for op in writes:
        if home := homes.get((op.op_name, op.label or "")):
            back.create("pd_op.assign_out_", [kept[op], home], {}, [home.ir_type])
    taken, names = set(homes.values()), {name for _, name in homes}
    for column, op in enumerate(outputs):
        value = _copied(back, kept[op], taken)  # An output needs a variable of its own.
        taken.add(value)
        name = op.label or ""
        name = f"fetch_name_{column}" if name in names or name == f"output_{column}" else name
        names.add(name)
        attrs = {"name": name, "col": column}
        back.create("pd_op.fetch", [value], attrs, [value.ir_type])
    for op in (*outputs, *writes, *inputs):
        op.erase()


def _copied(builder: Builder, value: Value, shared: set[Value] | None = None) -> Value:
    if shared is not None and value not in shared:
        return value
    name = "pd_op.assign_array" if isinstance(value.ir_type, ArrayType) else "pd_op.assign"
    return builder.create(name, [value], {}, [value.ir_type]).result(0)


def _protect_operands(program: Program) -> None:
    """Our in-place ops are pure. Paddle's change their operand, so that must be a spare one."""
    for op in list(program.walk()):
        opdef, builder = opdef_of(op), Builder(op.get_parent_block(), op)
        if op.attributes.get("is_test"):
            continue
        for position in opdef.updates:
            value = op.inputs[position]
            if value is not None and not _is_spare(value, op):
                op.set_operand(position, _copied(builder, value))


def _is_spare(value: Value, op: Operation) -> bool:
    """Whether nothing else can see the memory of `value` once `op` has run."""
    if value.block is not op.parent:
        return False
    if not isinstance(value.ir_type, ArrayType):
        owner = value.get_defining_op()
        is_fresh = owner is not None and not (
            owner.has("view") or owner.has("structural") or owner.has("variadic")
        )
        return is_fresh and value.has_one_use()
    ops = value.block.ops
    later = {nested for each in ops[ops.index(op) + 1 :] for nested in each.walk()}
    return later.isdisjoint(value.all_used_ops())
