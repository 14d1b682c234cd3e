"""Prepares a program for saving, by rewriting it to use only ops that Paddle 3 runs alike."""

from __future__ import annotations

from collections.abc import Sequence

from pirjax.compiler import dtypes
from pirjax.compiler.formats.derivatives import rewrite_grad_op
from pirjax.compiler.formats.gradient_flags import flag_results
from pirjax.compiler.formats.region_limits import work_around_region_limits
from pirjax.compiler.formats.substitutes import SUBSTITUTES
from pirjax.compiler.ir import UNKNOWN, ArrayType, Operation, TensorType, Value, locate
from pirjax.compiler.ir.rewriter import is_dead
from pirjax.compiler.ops import Builder, Program, opdef_of
from pirjax.compiler.ops.builder import input_attributes
from pirjax.compiler.ops.program import require_known_ops, retype
from pirjax.compiler.passes.activity import NO_GRAD
from pirjax.compiler.passes.modes import FOLLOWS_MODE, has_mode
from pirjax.compiler.passes.subexpressions import merge_common_subexpressions
from pirjax.errors import PirjaxError, UnsupportedError

_PLACEHOLDER = TensorType((UNKNOWN,), dtypes.uint8)
EAGER_ONLY = ("pd_op.as_strided", "pd_op.tensor_unfold", "pd_op.view_dtype")
"""Paddle cannot run these in a program."""
_WRITE_THROUGH = ("pd_op.set_value", "pd_op.set_value_with_tensor")
"""Paddle's kernels can overwrite the operand even in the variant that is not in place."""


def for_paddle(program: Program, *, prunes: bool = True) -> Program:
    """A copy. It keeps unused parameters, so that its weights file is like the original's."""
    clone = program.clone()
    for op in clone.walk():
        if op.has("custom_gradient"):
            _make_forward_differentiable(op)
    if prunes:
        _prune(clone)
    require_known_ops(clone)
    retype(clone)
    _rewrite_grad_ops(clone, prunes)
    work_around_region_limits(clone)
    for op in list(clone.walk()):
        if substitute := SUBSTITUTES.get(op.op_name):
            if values := substitute(Builder(op.get_parent_block(), op), op):
                _inherit_marks(op, values)
                for result, value in zip(op.outputs, values):
                    result.replace_all_uses_with(value or result)
                op.erase()
            clone.note_inferred()
    _reject_ops_that_paddle_lacks(clone)
    _type_absent_results(clone)
    _copy_overwritten_operands(clone)
    _rewrite_inputs_and_outputs(clone)
    flag_results(clone)
    return clone


def _prune(program: Program) -> None:
    for op in reversed(list(program.walk())):
        if is_dead(op) and not op.has("parameter"):
            op.erase()


def _make_forward_differentiable(custom: Operation) -> None:
    """Paddle never sees the backward function, so let it differentiate the forward one."""
    count = len(custom.outputs)
    pending, sources = custom.inputs[:count], set(custom.inputs[count:])
    for value in pending:
        op = value.get_defining_op() if value and value not in sources else None
        if op and op.attributes.pop(NO_GRAD, False):
            pending += op.reads()


def _rewrite_grad_ops(program: Program, prunes: bool) -> None:
    """It takes rounds, since the gradient of a branch gives those of the branches inside it."""
    while pending := {op for op in _seen_by_paddle(program) if op.has("gradient")}:
        if any(op.has_attr(FOLLOWS_MODE) for op in pending):  # A rewrite cannot switch its mode.
            for op in program.walk():
                op.attributes.pop(FOLLOWS_MODE, None)
        for op in [op for op in program.walk() if pending.intersection(op.walk()) == {op}]:
            try:
                rewrite_grad_op(op)
            except UnsupportedError as error:
                raise _refusal(error.message, op) from None
        merge_common_subexpressions(program)
        if prunes:
            _prune(program)
        retype(program)


def _inherit_marks(op: Operation, values: Sequence[Value | None]) -> None:
    for value in values:
        new = value.get_defining_op() if value and value not in op.inputs else None
        if new and op.has_attr(NO_GRAD):
            new.attributes[NO_GRAD] = True
        if new and op.has_attr(FOLLOWS_MODE) and has_mode(new):
            new.attributes[FOLLOWS_MODE] = True


def _seen_by_paddle(program: Program) -> list[Operation]:
    """All ops but those of custom backward functions."""
    custom = (op for op in program.walk() if op.has("custom_gradient"))
    unseen = {nested for op in custom for nested in op.walk()}
    return [op for op in program.walk() if op not in unseen]


def _reject_ops_that_paddle_lacks(program: Program) -> None:
    if lacking := list(filter(_paddle_lacks, _seen_by_paddle(program))):
        raise _refusal(", ".join(sorted({op.op_name for op in lacking})), lacking[0])


def _refusal(what: str, op: Operation) -> PirjaxError:
    return UnsupportedError(
        f"Paddle 3 has no op that works like {what}, so it could not load this program",
        hint="PIR text holds every op: save with `pirjax convert --to text`",
    ).within(*locate(op))


def _paddle_lacks(op: Operation) -> bool:
    is_built_in = opdef_of(op).source.startswith("opdefs/")
    is_ours = op.op_name.startswith(("legacy.", "cpu.", "gpu.", "comm."))
    return not is_built_in or is_ours or op.op_name in EAGER_ONLY


def _type_absent_results(program: Program) -> None:
    """Paddle's kernels write to optional results too, unless they update an absent operand."""
    for op in program.walk():
        for result in op.outputs:
            if result.ir_type is None and result.position not in opdef_of(op).inplace.values():
                result.ir_type = _PLACEHOLDER


def _rewrite_inputs_and_outputs(program: Program) -> None:
    """Use `data` and `fetch` ops in the order that Paddle expects, and write weights in place."""
    top = program.global_block()
    inputs, outputs, writes = map(program.ops_with, ("input", "output", "write"))
    front, back = Builder(top, top.front()), Builder(top)
    targets = {("builtin.set_parameter", value.name): value for value in program.all_parameters()}
    for op in inputs:
        old = op.result(0)
        attrs = input_attributes(old.name, old.shape, old.dtype)
        attrs["stop_gradient"] = (old.stop_gradient,)
        new = front.create("pd_op.data", (), attrs, [old.ir_type]).result(0)
        targets["builtin.set_input", old.name] = new
        old.replace_all_uses_with(new)
    for op in outputs:
        op.replace_all_uses_with(op.reads()[: len(op.outputs)])
    # Whatever is read after a write was meant to be the value from before it.
    is_shared = set(targets.values()) if writes else set()
    kept = {op: _copied(back, op.reads()[0], is_shared) for op in (*outputs, *writes)}
    for op in writes:
        if target := targets.get((op.op_name, op.label or "")):
            back.create("pd_op.assign_out_", [kept[op], target], {}, [target.ir_type])
    taken, names = set(targets.values()), {name for _, name in targets}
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
    return builder.unary(name, value)


def _copy_overwritten_operands(program: Program) -> None:
    """Paddle's in-place ops overwrite their operand and ours do not, so copy one that is shared."""
    for op in list(program.walk()):
        opdef, builder = opdef_of(op), Builder(op.get_parent_block(), op)
        if op.attributes.get("is_test"):
            continue
        for position in opdef.inplace if op.op_name in _WRITE_THROUGH else opdef.updates:
            value = op.inputs[position]
            if value is not None and not _can_overwrite(value, op):
                op.set_operand(position, _copied(builder, value))


def _can_overwrite(value: Value, op: Operation) -> bool:
    """Whether nothing else can see the memory of `value` once `op` has run."""
    if value.block is not op.parent:
        return False
    if not isinstance(value.ir_type, ArrayType):
        owner = value.get_defining_op()
        is_fresh = owner is not None and not any(map(owner.has, ("view", "structural", "variadic")))
        return is_fresh and value.has_one_use()
    ops = value.block.ops
    later = {nested for each in ops[ops.index(op) + 1 :] for nested in each.walk()}
    return later.isdisjoint(value.all_used_ops())
