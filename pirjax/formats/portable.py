"""Rewriting a program into the ops that Paddle 3 has, with Paddle's meaning of them."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from pirjax.errors import UnsupportedError
from pirjax.ir import ArrayType, Operation, Value, locate
from pirjax.ir.rewriter import is_dead
from pirjax.ops import Builder, OpDef, Program
from pirjax.ops.builder import input_attributes
from pirjax.ops.program import opdef_of, retype

Rewrite = Callable[[Builder, Operation], Value | None]
"""Gives the value that replaces the op's first result, or None if the op may stay."""
_REWRITES: dict[str, Rewrite] = {}


def for_paddle(program: Program) -> Program:
    """A copy. It keeps unused parameters, so that its weights file is like the original's."""
    twin = program.clone()
    for op in reversed(list(twin.walk())):
        if is_dead(op) and not op.has("parameter"):
            op.erase()
    _refuse_foreign_ops(twin)
    retype(twin)
    for op in list(twin.walk()):
        rewrite = _REWRITES.get(op.op_name)
        if rewrite and (value := rewrite(Builder(op.get_parent_block(), op), op)):
            op.result(0).replace_all_uses_with(value)
            op.erase()
            twin.note_inferred()
    _protect_operands(twin)
    _spell_boundary(twin)
    return twin


def _refuse_foreign_ops(program: Program) -> None:
    foreign = [op for op in program.walk() if _is_foreign(op)]
    if foreign:
        names = ", ".join(sorted({op.op_name for op in foreign}))
        raise UnsupportedError(
            f"Paddle 3 has no op that works like {names}, so it could not load this program",
            hint="PIR text holds every op: save with `pirjax convert --to text`",
        ).within(*locate(foreign[0]))


def _is_foreign(op: Operation) -> bool:
    """Grad ops count, since ours take other operands than Paddle's."""
    is_built_in = isinstance(op.info, OpDef) and op.info.source.startswith("opdefs/")
    return not is_built_in or op.op_name.startswith("legacy.") or op.op_name.endswith("_grad")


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
    taken = set(homes.values())
    for column, op in enumerate(outputs):
        value = _copied(back, kept[op], taken)  # An output needs a variable of its own.
        taken.add(value)
        attrs = {"name": f"fetch_name_{column}", "col": column}
        back.create("pd_op.fetch", [value], attrs, [value.ir_type])
    for op in (*outputs, *writes, *inputs):
        op.erase()


def _copied(builder: Builder, value: Value, shared: set[Value] | None = None) -> Value:
    if shared is not None and value not in shared:
        return value
    name = "pd_op.assign_array" if isinstance(value.ir_type, ArrayType) else "pd_op.assign"
    copy = builder.create(name, [value], {}, [value.ir_type]).result(0)
    copy.stop_gradient = value.stop_gradient
    return copy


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


def _rewrites(*names: str) -> Callable[[Rewrite], Rewrite]:
    def register(function: Rewrite) -> Rewrite:
        _REWRITES.update(dict.fromkeys(names, function))
        return function

    return register


@_rewrites("builtin.overwrite")
def _plain_value(builder: Builder, op: Operation) -> Value | None:
    return op.inputs[0]


@_rewrites("pd_op.full", "pd_op.assign_value", "pd_op.assign_value_")
def _without_nan(builder: Builder, op: Operation) -> Value | None:
    """Paddle cannot read back the NaN that it writes, so each becomes 0 / 0."""
    numbers = op.attributes.get("values") or [op.attributes.get("value")]
    if all(number == number for number in numbers):
        return None

    def literal(values: list[Any]) -> Value:
        attrs = {name: op.attributes[name] for name in ("shape", "dtype")}
        if op.op_name == "pd_op.full":
            return builder.one("pd_op.full", value=values[0], **attrs)
        return builder.one("pd_op.assign_value", values=values, **attrs)

    dividends, divisors = [n if n == n else 0 for n in numbers], [n == n for n in numbers]
    return builder.one("pd_op.divide", literal(dividends), literal(divisors))


@_rewrites("pd_op.where")
def _with_equal_shapes(builder: Builder, op: Operation) -> Value | None:
    """Paddle's op does not broadcast."""
    operands: list[Any] = op.inputs
    if len({operand.symbolic_shape.shape for operand in operands}) == 1:
        return None
    zeros = [builder.one("pd_op.full_like", x, value=0, dtype="float32") for x in operands]
    whole = builder.one("pd_op.add", builder.one("pd_op.add", *zeros[:2]), zeros[2])
    shape = builder.one("pd_op.shape64", whole)
    return builder.one(
        "pd_op.where", *(builder.one("pd_op.expand", x, shape=shape) for x in operands)
    )
