"""Cutting a block into segments that XLA can compile, and steps that run on the host.

XLA needs every shape before it starts. So a segment ends where a size depends on data: the host
reads the size, and the next segment is compiled for it. Tensor arrays, and the branches and loops
that such sizes pass through, are also driven from the host.
"""

from __future__ import annotations

from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import jax

from pirjax.compiler.ir import ArrayType, Block, Operation, Value
from pirjax.compiler.ops.context import Run, as_key
from pirjax.compiler.ops.infer import host_value, tensors_in, without_data
from pirjax.compiler.ops.program import draws, opdef_of
from pirjax.compiler.ops.regions import body_of, yielded
from pirjax.compiler.passes.activity import NO_GRAD
from pirjax.compiler.symbolic import Meta
from pirjax.runtime.arrays import ARRAY_OPS
from pirjax.runtime.compiler import Compiler, Source
from pirjax.runtime.evaluate import blaming, interpret, operands_of, without_gradients
from pirjax.runtime.kernel import Datum, Env, Kernel, Report, read_elements
from pirjax.runtime.regions import region_gradients


class Driver:
    """Decides how a plan's segments run, and may watch the values go by."""

    def run_segment(self, segment: Segment, env: Env) -> None:
        raise NotImplementedError

    def before_host_op(self, op: Operation) -> None:
        pass

    def after_binding(self, maker: Operation, values: Sequence[Value], env: Env) -> None:
        """A host op has given its results, or a loop's arguments, new values."""


@dataclass
class Call(Driver):
    """One ordinary call of a program: each segment is a kernel."""

    compiler: Compiler
    source: Callable[[Segment], Source | None]
    key: Any
    report: Report
    keys_given: int = 0

    def run_segment(self, segment: Segment, env: Env) -> None:
        metas = segment.specialisation(env)
        make = partial(Kernel, segment.body, metas, self.compiler, partial(self.source, segment))
        kernel = self.compiler.get((segment, metas), make)
        arrays = [env[value].array for value in segment.reads]
        env.update(zip(segment.gives, kernel(arrays, self._key_for(segment), self.report)))

    def _key_for(self, segment: Segment) -> Any:
        if not segment.draws:
            return None
        self.keys_given += 1
        if self.keys_given == 1:
            return self.key
        # Counting down keeps clear of the numbers that ops fold in.
        return jax.random.key_data(jax.random.fold_in(as_key(self.key), 2**32 - self.keys_given))


class Segment:
    """Ops that are compiled together."""

    def __init__(self, ops: list[Operation], needed: Callable[[Value], bool]) -> None:
        self.ops = ops
        inside = set(ops)
        self.reads = list(
            dict.fromkeys(v for op in ops for v in op.reads() if v.owner not in inside)
        )
        self.gives = [value for op in ops for value in op.outputs if needed(value)]
        self.draws = draws(ops)
        self._sizes = {value for op in ops[:1] for value in unknown_sizes(op)}
        self.needs_host = bool(self._sizes) or any(op.has("sized") for op in ops[-1:])
        # Elements that follow from shapes alone may specialise the kernel: shapes do so anyway.
        self._specialising = {
            v for v in self.reads if any(t.data is not None for t in tensors_in(v.meta))
        }

    def run(self, driver: Driver, env: Env) -> None:
        driver.run_segment(self, env)

    def specialisation(self, env: Env) -> tuple[Meta | None, ...]:
        return tuple([self._meta(value, env[value]) for value in self.reads])

    def _meta(self, value: Value, datum: Datum) -> Meta | None:
        if value in self._sizes:
            return read_elements(datum)
        return datum.meta if value in self._specialising else without_data(datum.meta)

    def body(self, run: Run, arguments: list[Datum]) -> list[Datum]:
        env = dict(zip(self.reads, arguments))
        interpret(run, self.ops, env)
        return [env[value] for value in self.gives]


class HostOp:
    """An array op, a branch or a loop that Python drives."""

    needs_host = True

    def __init__(self, op: Operation, shows_all: bool) -> None:
        self._op = op
        self.reads = op.reads()
        self._plans = [Plan(block, yielded(block), shows_all) for block in op.blocks()]

    def run(self, driver: Driver, env: Env) -> None:
        op, operands = self._op, operands_of(self._op, env)
        driver.before_host_op(op)
        with blaming(op):
            if op.has("branch"):
                results = self._plans[0 if _holds(operands[0]) else 1].run(driver, env)
            elif op.has("loop"):
                results = self._loop(driver, env, *operands)
            elif op.has("pullback"):
                results = region_gradients(op, env, partial(self._plans[0].run, driver))
            else:
                results = ARRAY_OPS[op.op_name](
                    *operands, **opdef_of(op).convert_attrs(op.attributes)
                )
        env.update(zip(op.outputs, without_gradients(results) if op.has_attr(NO_GRAD) else results))
        driver.after_binding(op, op.outputs, env)

    def _loop(self, driver: Driver, env: Env, condition: Datum, *start: Datum) -> list[Datum]:
        arguments, carried = self._op.blocks()[0].arguments, list(start)
        while _holds(condition):
            env.update(zip(arguments, carried))
            driver.after_binding(self._op, arguments, env)
            condition, *carried = self._plans[0].run(driver, env)
        return carried


class Plan:
    """The steps that compute `results` from what a block's ops read.

    With `shows_all`, every value reaches the host, those in regions too. The ops `left_out` are not
    run: the caller gives their results.
    """

    def __init__(
        self,
        block: Block,
        results: Sequence[Value],
        shows_all: bool = False,
        left_out: Container[Operation] = (),
    ) -> None:
        self._results = results
        self._steps: list[Segment | HostOp] = []
        needed = set(results)
        ops = [op for op in body_of(block) if op not in left_out]
        for group in reversed(list(_groups(ops, shows_all))):
            if isinstance(group, Operation):
                self._steps.append(HostOp(group, shows_all))
            else:
                self._steps.append(Segment(group, lambda value: shows_all or value in needed))
            needed.update(self._steps[-1].reads)
        self._steps.reverse()
        self.segments = [step for step in self._steps if isinstance(step, Segment)]
        self.is_one_kernel = not any(step.needs_host for step in self._steps)

    def run(self, driver: Driver, env: Env) -> list[Datum]:
        for step in self._steps:
            step.run(driver, env)
        return [env[value] for value in self._results]


class Inline(Driver):
    """Runs a plan that needs no host within the kernel that is being traced."""

    def __init__(self, run: Run) -> None:
        self._run = run

    def run_segment(self, segment: Segment, env: Env) -> None:
        interpret(self._run, segment.ops, env)


def unknown_sizes(op: Operation) -> Iterator[Value]:
    """The operands whose elements decide a result's shape, yet are unknown to inference."""
    if not makes_symbols(op):
        return
    for slot, value in zip(opdef_of(op).operands, op.inputs):
        if slot.holds_counts and value is not None:
            yield value
        elif slot.is_read_on_host and value is not None and value.meta is not None:
            sizes = host_value(slot, value.meta)
            if any(size is None for size in (sizes if isinstance(sizes, tuple) else [sizes])):
                yield value


def makes_symbols(op: Operation) -> bool:
    return op in op.get_parent_block().program.constraints.makers


def _groups(ops: list[Operation], shows_all: bool) -> Iterator[list[Operation] | Operation]:
    group: list[Operation] = []
    for op in ops:
        is_host_op = op.has("array") or (
            bool(op.regions) and not op.has("custom_gradient") and (shows_all or is_dynamic(op))
        )
        if group and (is_host_op or _gives_count(group[-1]) or any(unknown_sizes(op))):
            yield group
            group = []
        if is_host_op:
            yield op
        else:
            group.append(op)
    if group:
        yield group


def _gives_count(op: Operation) -> bool:
    return op.has("sized") or any(unknown_sizes(op))


def is_dynamic(op: Operation) -> bool:
    """Whether an op or its regions have a size that depends on data, or a tensor array."""
    return any(
        makes_symbols(nested)
        or any(isinstance(v.ir_type, ArrayType) for v in (*nested.reads(), *nested.outputs))
        for nested in op.walk()
    )


def _holds(condition: Datum) -> bool:
    meta: Any = read_elements(condition)
    return bool(meta.data[0])
