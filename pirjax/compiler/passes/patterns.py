"""Rewrite patterns, and the greedy driver that applies them until none matches."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from pirjax.compiler.ir import Operation, Value, erase_dead, locate, replace_op
from pirjax.compiler.ops import OpDef, Program, opdef_of
from pirjax.compiler.ops.builder import RecordingBuilder
from pirjax.compiler.ops.infer import host_value
from pirjax.compiler.passes.activity import NO_GRAD
from pirjax.errors import IRError, PirjaxError

_REWRITES_PER_OP = 1000


class Rewriter(RecordingBuilder):
    """Builds the replacement of one op, in front of it. New ops inherit its source location."""

    def __init__(self, op: Operation) -> None:
        super().__init__(op.get_parent_block(), op)
        self.root = op

    def create(self, *args: Any, **kwargs: Any) -> Operation:
        op = super().create(*args, **kwargs)
        if self.root.has_attr(NO_GRAD):
            op.attributes[NO_GRAD] = True
        return op

    def producer(self, value: Value | None, *names: str) -> Operation | None:
        """The op that defines `value`, if it has one of these names.

        An op that stops gradients is not returned unless the root op stops them too, since a
        rewrite that looked through it would change the gradient.
        """
        op = value.get_defining_op() if value else None
        if op is None or plain_name(op) not in names:
            return None
        return op if self.root.has_attr(NO_GRAD) or not op.has_attr(NO_GRAD) else None

    def again(self, op: Operation, *tensors: Any, **changes: Any) -> list[Any]:
        """`emit` an op like `op`, on other tensors and with some attributes changed."""
        opdef = opdef_of(op)
        count = len(opdef.tensors)
        mutable = dict(zip(opdef.operand_names[count:], op.inputs[count:]))
        attrs = opdef.convert_attrs(op.attributes) | mutable | changes
        return self.emit(plain_name(op), *tensors, **attrs)


class Pattern(NamedTuple):
    matches: frozenset[str]
    """Names of ops, and traits."""
    rewrite: Callable[[Operation, Rewriter], Any]


def pattern(*matches: str) -> Callable[[Callable[[Operation, Rewriter], Any]], Pattern]:
    """Make a pattern for the ops with these full names or traits, in-place variants included.

    The function takes an op and a `Rewriter`. It returns None to decline, or else the value that
    replaces the first result, or a list with a value or None for each result.
    """
    return lambda rewrite: Pattern(frozenset(matches), rewrite)


def plain_name(op: Operation) -> str:
    """The op's name or, for an in-place variant, that of the op which it equals in SSA form."""
    return (op.info.variant_of or op.info).name if isinstance(op.info, OpDef) else op.op_name


def attribute(op: Operation, name: str) -> Any:
    """An attribute's value, whether the op holds it as a constant or takes it as an operand.

    Args:
        op: An op that is declared.
        name: The attribute's name in the op's declaration, such as "axis".

    Returns:
        The value, or its default. Elements that are known only at run time are None.
    """
    opdef = opdef_of(op)
    if name not in opdef.operand_names:
        attr = next(attr for attr in opdef.attrs if attr.name == name)
        return attr.convert(op.attributes.get(name, attr.default))
    position = opdef.operand_names.index(name)
    slot, meta = opdef.operands[position], meta_of(op.inputs[position])
    return host_value(slot, meta) if slot.is_read_on_host else meta.data and meta.data[0]


def meta_of(value: Value | None) -> Any:
    """The meta that the value's op inferred, not simplified by what later ops require."""
    return value and value.meta


def apply_patterns(program: Program, patterns: Iterable[Pattern]) -> None:
    """Visit the ops in order, and each new op at once, so a pattern sees rewritten operands."""
    by_kind = _Index(patterns)
    # A new op may stand in a branch that never runs, so its requirements must not be recorded.
    with program.constraints.hypothetically():
        for original in list(program.walk()):
            pending, budget = [original], _REWRITES_PER_OP
            while pending:
                op = pending.pop()
                for each in by_kind[op] if op.parent else ():
                    if (made := _try(each, op)) is not None:
                        pending += reversed(made)
                        budget -= 1
                        if not budget:
                            raise _endless(each, original)
                        break


class _Index:
    def __init__(self, patterns: Iterable[Pattern]) -> None:
        self._patterns = list(patterns)
        self._found: dict[str, list[Pattern]] = {}

    def __getitem__(self, op: Operation) -> list[Pattern]:
        if op.op_name not in self._found:
            keys = {plain_name(op), *(op.info.traits if op.info else ())}
            self._found[op.op_name] = [each for each in self._patterns if each.matches & keys]
        return self._found[op.op_name]


def _try(each: Pattern, op: Operation) -> list[Operation] | None:
    """The new ops, or None if the pattern declines."""
    rewriter = Rewriter(op)
    try:
        given = each.rewrite(op, rewriter)
        values = None if given is None else _replacements(rewriter, given)
        if values is not None:
            replace_op(op, values)
    except PirjaxError as error:
        error.context.append(f"in the pattern {each.rewrite.__name__}")
        raise
    erase_dead(rewriter.made)
    rewriter.program.note_inferred()
    return None if values is None else rewriter.made


def _replacements(rewriter: Rewriter, given: Any) -> list[Value] | None:
    """A value for each result, or None if one that is in use has none."""
    op = rewriter.root
    items: Mapping[int, Any] = dict(enumerate(given if isinstance(given, Sequence) else [given]))
    values = []
    for position, result in enumerate(op.outputs):
        item = items.get(position)
        if not result.uses:
            item = result
        elif item is None:
            return None
        elif isinstance(item, list):
            item = rewriter.combine(item)
        elif op.has_attr(NO_GRAD) and _carries_gradient(item):
            item = rewriter.one("pd_op.share_data_", item)
        values.append(item)
    return values


def _carries_gradient(value: Value) -> bool:
    op = value.get_defining_op()
    return not value.is_combine() and value.dtype.is_inexact and not (op and op.has_attr(NO_GRAD))


def _endless(each: Pattern, op: Operation) -> IRError:
    return IRError(
        f"the pattern {each.rewrite.__name__} is still rewriting {op.op_name} "
        f"after {_REWRITES_PER_OP} rounds",
        hint="a pattern must decline the ops that it has made itself",
    ).within(*(locate(op) if op.parent else ()))
