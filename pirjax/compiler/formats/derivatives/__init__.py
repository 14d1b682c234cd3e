"""Rewrites grad ops as forward ops on saving, since Paddle's own grad ops take other operands.

The first derivative of an op comes from a rule in `rules.py`, from its lowering if it is
elementwise, or from a backward pass over its form in `decompositions.py`. A higher derivative is a
backward pass over the ops that the order below was rewritten as.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import jax

from pirjax.compiler.autodiff.grad_ops import differentiable, flat
from pirjax.compiler.autodiff.program_graph import ProgramGraph, call_of
from pirjax.compiler.dtypes import Kind
from pirjax.compiler.formats import legacy  # noqa: F401 - before its modules, for threads
from pirjax.compiler.formats.derivatives.decompositions import DECOMPOSITIONS
from pirjax.compiler.formats.derivatives.elementwise import elementwise_gradients
from pirjax.compiler.formats.derivatives.rules import MOVES, RULES, moved_back
from pirjax.compiler.formats.expansions import Emitter
from pirjax.compiler.formats.legacy.control_flow import add_if
from pirjax.compiler.ir import Block, Operation, Value
from pirjax.compiler.ir.rewriter import is_dead
from pirjax.compiler.ops import OpDef, body_of, yielded
from pirjax.compiler.ops.builder import RecordingBuilder
from pirjax.compiler.ops.infer import host_value
from pirjax.compiler.ops.registry import is_replaced
from pirjax.compiler.passes.activity import NO_GRAD
from pirjax.errors import UnsupportedError


def rewrite_grad_op(op: Operation) -> None:
    """Replace `op` by forward ops, or raise an `UnsupportedError` that names what has none."""
    builder = RecordingBuilder(op.get_parent_block(), op)
    rewriter = _Rewriter(builder)
    if op.has("pullback"):
        values = rewriter.region_gradients(op)
    else:
        values = rewriter.emit(*call_of(op, partial(_unpacked, builder)))
    if op.has_attr(NO_GRAD):  # A rule may pass a gradient on as it is, with no op to mark.
        values = jax.tree.map(partial(builder.one, "pd_op.assign"), values)
    for result, value in zip(op.outputs, values):
        if value is not None:
            value = builder.combine(value) if isinstance(value, list) else value
            result.replace_all_uses_with(value)
    op.erase()
    for new in reversed(builder.made):
        if is_dead(new):
            new.erase()
        elif op.has_attr(NO_GRAD) and not new.has("terminator"):
            new.attributes[NO_GRAD] = True
    builder.program.note_inferred()


def _unpacked(builder: RecordingBuilder, value: Any) -> Any:
    if value.defined_by("builtin.combine"):
        return list(value.owner.inputs)
    return builder.split(value) if value.is_combine() else value


class _Rewriter:
    """Adds ops where `builder` points, and forward ops in place of each grad op."""

    def __init__(self, builder: RecordingBuilder) -> None:
        self._builder, self._emitter = builder, Emitter(builder)

    def emit(self, opdef: OpDef, operands: list[Any], attrs: dict[str, Any]) -> list[Any]:
        if "gradient" not in opdef.traits:
            return self._builder.emit(opdef.name, *operands, **attrs)
        if any(x.dtype.kind == Kind.COMPLEX for x in flat(operands)) or is_replaced(opdef):
            raise UnsupportedError(f"{opdef.name} of complex numbers, or with your own lowering")
        attrs = attrs | _static_attrs(opdef, attrs)
        if not opdef.forward:
            return self._decomposed(opdef, operands, attrs)
        count, wanted = len(opdef.forward.tensors), attrs[opdef.attrs[-1].name]
        own = {attr.name: attrs[attr.name] for attr in opdef.forward.attrs}
        found = self._gradients(opdef.forward, operands[:count], own, operands[count:], wanted)
        if any(found[position] is None for position in wanted):
            raise UnsupportedError(opdef.name)
        return [gradient if i in wanted else None for i, gradient in enumerate(found)]

    def _gradients(
        self, opdef: OpDef, operands: list[Any], attrs: Any, seeds: list[Any], wanted: Sequence[int]
    ) -> list[Any]:
        """A gradient, or None, for each operand of `opdef` that can have one."""
        name, emit = opdef.name.removeprefix("pd_op."), self._emitter
        if opdef.forward:
            function = partial(self.emit, opdef, attrs=attrs)
        elif any(seed is not None for seed in seeds[1:]):
            raise UnsupportedError(f"{opdef.name}_grad through its further results")
        elif name in RULES:
            return [*RULES[name](emit, seeds[0], *operands, **attrs)]
        elif name in MOVES:
            return moved_back(emit, seeds[0], opdef, operands, attrs)
        elif "elementwise" in opdef.traits:
            return elementwise_gradients(emit, seeds[0], opdef, operands, attrs, wanted)
        else:
            function = partial(self._decomposed, opdef, attrs=attrs)
        positions = differentiable(opdef.tensors, range(len(operands)))
        found = self._pull_back(function, operands, [positions[i] for i in wanted], seeds)
        return [found.get(position) for position in positions]

    def _decomposed(self, opdef: OpDef, operands: list[Any], attrs: Any) -> list[Any]:
        if opdef.short_name not in DECOMPOSITIONS:
            raise UnsupportedError(opdef.name + "_grad" * ("gradient" not in opdef.traits))
        return [DECOMPOSITIONS[opdef.short_name](self._emitter, *operands, **attrs)]

    def _pull_back(
        self,
        function: Callable[[list[Any]], Sequence[Any]],
        operands: list[Any],
        wanted: Sequence[int],
        seeds: Sequence[Any],
    ) -> dict[int, Any]:
        """Add the ops of `function` and a backward pass, for the operands at `wanted` positions."""
        emit, made = self._emitter, self._builder.made
        # Copies keep two operands apart, even if they are one value.
        copies = {i: jax.tree.map(partial(emit, "assign"), operands[i]) for i in wanted}
        sources, start = flat(list(copies.values())), len(made)
        results = function([copies.get(i, operand) for i, operand in enumerate(operands)])
        pairs = [pair for y, g in zip(results, seeds) for pair in zip(flat([y]), flat([g]))]
        ops = [op for op in made[start:] if op.parent is self._builder.block]
        graph = ProgramGraph(self._builder, self.emit, ops, sources)
        found = dict(zip(sources, graph.gradients(pairs, sources)))
        gradients = jax.tree.map(lambda x: found[x] or emit("full_like", x, value=0), copies)
        originals = dict(zip(sources, flat([operands[i] for i in wanted])))
        for copy, original in originals.items():
            copy.replace_all_uses_with(original)
        self._builder.program.note_inferred()
        return dict(gradients)

    def region_gradients(self, op: Operation) -> list[Any]:
        """The gradient of a branch is a branch between the gradients of its two sides."""
        builder, (block,), count = self._builder, op.blocks(), len(op.outputs)
        operands, seeds = [_unpacked(builder, x) for x in op.inputs[:count]], op.inputs[count:]

        def gradients(body: Block, seeds: Sequence[Value | None]) -> list[Any]:
            def run(arguments: list[Any]) -> list[Value]:
                packed = (builder.combine(x) if isinstance(x, list) else x for x in arguments)
                values = dict(zip(block.arguments, packed))
                for nested in body_of(body):
                    builder.copy_inferred(nested, values)
                return [values.get(value, value) for value in yielded(body)]

            return list(self._pull_back(run, operands, range(count), seeds).values())

        first, *others = body_of(block)
        if others or not first.regions:  # It held a grad op, which has been rewritten.
            return gradients(block, seeds)
        if not first.has("branch"):
            raise UnsupportedError("the gradient of a loop")
        given = dict(zip(yielded(block), seeds))
        blocks, sides = [Block(builder.program), Block(builder.program)], []
        for side, new in zip(first.blocks(), blocks):
            with builder.at(new), builder.program.constraints.hypothetically():
                sides.append(flat(gradients(side, list(map(given.get, first.outputs)))))
        results = add_if(builder, first.reads()[0], list(zip(*sides)), blocks)
        return list(jax.tree.unflatten(jax.tree.structure(operands), results))


def _static_attrs(opdef: OpDef, attrs: dict[str, Any]) -> dict[str, Any]:
    """The attributes, such as axes, that are passed as operands but are always known."""
    slots = (slot for slot in opdef.operands if slot.attr and slot.attr.mutable == "static")
    given = {slot: x for slot in slots if isinstance(x := attrs[slot.name], Value)}
    return {slot.name: host_value(slot, x.meta) for slot, x in given.items() if x.meta}
