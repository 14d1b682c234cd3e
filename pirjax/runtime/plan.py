"""Cutting a block into segments that XLA can compile, and steps that run on the host.

XLA needs every shape before it starts. So a segment ends where a size depends on data: the host
reads the size, and the next segment is compiled for it. Tensor arrays, collectives, and the
branches and loops that have any of these, are also driven from the host.
"""

from __future__ import annotations

from collections.abc import Callable, Container, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeVar

import jax
import jax.numpy as jnp

from pirjax.compiler.ir import ArrayType, Block, Operation, Value
from pirjax.compiler.ops import (
    LoweringState,
    body_of,
    draws,
    opdef_of,
    tensors_in,
    without_data,
    yielded,
)
from pirjax.compiler.ops.context import as_key
from pirjax.compiler.ops.infer import host_value
from pirjax.compiler.ops.regions import loop_depth
from pirjax.compiler.symbolic import Meta
from pirjax.runtime.arrays import ARRAY_OPS
from pirjax.runtime.compiler import Compiler
from pirjax.runtime.disk_cache import CacheKey
from pirjax.runtime.evaluate import blaming, honour_no_grad, operands_of
from pirjax.runtime.interpreter import Lowerer, region_gradients
from pirjax.runtime.kernel import Kernel, Report
from pirjax.runtime.processes.collectives import run_collective
from pirjax.runtime.values import Env, RuntimeValue, read_elements

K = TypeVar("K", bound=Kernel)


class Runner:
    """Runs the segments of a plan, and is told about the steps that run on the host."""

    def run_segment(self, segment: Segment, env: Env) -> None:
        raise NotImplementedError

    def before_host_op(self, op: Operation) -> None:
        pass

    def after_binding(self, maker: Operation, values: Sequence[Value], env: Env) -> None:
        """A host op has given its results, or a loop's arguments, new values."""


@dataclass
class KernelRunner(Runner):
    """Runs each segment as a kernel, for one call of a program."""

    compiler: Compiler
    cache_key: Callable[..., CacheKey | None]
    key: Any
    report: Report
    keys_given: int = field(default=0, init=False)
    _kernels_run: set[int] = field(default_factory=set, init=False)

    def kernel(self, key: Hashable, make: Callable[[], K]) -> K:
        """The compiler's kernel, which it then keeps together with the others of this call."""
        self._kernels_run.add(hash(key))
        self.compiler.make_room(len(self._kernels_run))
        return self.compiler.kernel(key, make)

    def run_segment(self, segment: Segment, env: Env) -> None:
        self.run_exactly(segment, env, self.key_for(segment))

    def run_exactly(self, segment: Segment, env: Env, key: Any) -> None:
        metas = segment.specialisation(env)
        make = partial(Kernel, self.compiler, segment.body, partial(self.cache_key, segment), metas)
        kernel = self.kernel((segment, metas), make)
        arrays = [env[value].array for value in segment.reads]
        env.update(zip(segment.gives, kernel(arrays, key, self.report)))

    def key_for(self, segment: Segment) -> Any:
        if not segment.draws:
            return None
        self.keys_given += 1
        if self.keys_given == 1 or self.key.ndim > 1:  # In a table, each op has its own.
            return self.key
        # Counting down keeps clear of the numbers that ops fold in.
        return jax.random.key_data(jax.random.fold_in(as_key(self.key), 2**32 - self.keys_given))


class Segment:
    """Ops that are compiled together. It `reads` values from outside, and `gives` those needed."""

    def __init__(self, ops: list[Operation], needed: Callable[[Value], bool]) -> None:
        self.ops = ops
        inside = set(ops)
        self.reads = list(
            dict.fromkeys(v for op in ops for v in op.reads() if v.owner not in inside)
        )
        self.gives = [value for op in ops for value in op.outputs if needed(value)]
        self.draws = draws(ops)
        self.is_in_loop = any(map(loop_depth, ops[:1]))
        self.new_symbols = [name for op in ops for name in symbols_made_by(op)]
        self._sizes = {value for op in ops[:1] for value in unknown_sizes(op)}
        self.needs_host = bool(self._sizes) or any(op.has("sized") for op in ops[-1:])
        # Elements that follow from shapes alone may specialise the kernel: shapes do so anyway.
        self._specialising = {
            v for v in self.reads if any(t.data is not None for t in tensors_in(v.meta))
        }

    def run(self, runner: Runner, env: Env) -> None:
        runner.run_segment(self, env)

    def specialisation(self, env: Env) -> tuple[Meta | None, ...]:
        """The metas that this call's kernel is compiled for."""
        return tuple([self._meta(value, env[value]) for value in self.reads])

    def _meta(self, value: Value, actual: RuntimeValue) -> Meta | None:
        if value in self._sizes:
            return read_elements(actual)
        return actual.meta if value in self._specialising else without_data(actual.meta)

    def body(self, state: LoweringState, arguments: list[RuntimeValue]) -> list[RuntimeValue]:
        env = dict(zip(self.reads, arguments))
        Lowerer(state).run_ops(self.ops, env)
        return [env[value] for value in self.gives]


class HostOp:
    """An array op, a collective, a branch or a loop that Python drives."""

    needs_host = True

    def __init__(self, op: Operation, keeps_all: bool) -> None:
        self._op = op
        self.reads = op.reads()
        self._plans = [Plan(block, yielded(block), keeps_all) for block in op.blocks()]

    def run(self, runner: Runner, env: Env) -> None:
        op, operands = self._op, operands_of(self._op, env)
        runner.before_host_op(op)
        with blaming(op):
            if op.has("branch"):
                results = self._plans[0 if _holds(operands[0]) else 1].run(runner, env)
            elif op.has("loop"):
                results = self._loop(runner, env, *operands)
            elif op.has("pullback"):
                results = region_gradients(op, env, partial(self._plans[0].run, runner))
            elif op.has("collective"):
                opdef = opdef_of(op)
                results = run_collective(opdef, operands, opdef.convert_attrs(op.attributes))
            else:
                results = ARRAY_OPS[op.op_name](
                    *operands, **opdef_of(op).convert_attrs(op.attributes)
                )
        env.update(zip(op.outputs, honour_no_grad(op, results)))
        runner.after_binding(op, op.outputs, env)

    def _loop(
        self, runner: Runner, env: Env, condition: RuntimeValue, *start: RuntimeValue
    ) -> list[RuntimeValue]:
        arguments, carried = self._op.blocks()[0].arguments, list(start)
        while _holds(condition):
            env.update(zip(arguments, carried))
            runner.after_binding(self._op, arguments, env)
            condition, *carried = self._plans[0].run(runner, env)
        return carried


class Plan:
    """The steps that compute `results` from what a block's ops read.

    With `keeps_all`, every value is kept for the host to see, so regions run from Python. The ops
    `left_out` are not run: the caller gives their results.
    """

    def __init__(
        self,
        block: Block,
        results: Sequence[Value],
        keeps_all: bool = False,
        left_out: Container[Operation] = (),
    ) -> None:
        self.results = results
        self._steps: list[Segment | HostOp] = []
        needed = set(results)
        ops = [op for op in body_of(block) if op not in left_out]
        for group in reversed(list(_groups(ops, keeps_all))):
            if isinstance(group, Operation):
                self._steps.append(HostOp(group, keeps_all))
            else:
                self._steps.append(Segment(group, lambda value: keeps_all or value in needed))
            needed.update(self._steps[-1].reads)
        self._steps.reverse()
        self.segments = [step for step in self._steps if isinstance(step, Segment)]
        self.ops = [op for segment in self.segments for op in segment.ops]
        """Those that XLA compiles."""
        self.is_one_kernel = not any(step.needs_host for step in self._steps)

    def run(self, runner: Runner, env: Env) -> list[RuntimeValue]:
        for step in self._steps:
            step.run(runner, env)
        return [env[value] for value in self.results]

    def inline(self, state: LoweringState, env: Env) -> list[RuntimeValue]:
        """Lower a plan that needs no host into the kernel that is being traced."""
        Lowerer(state).run_ops(self.ops, env)
        return [env[value] for value in self.results]


def kept_on_failure(
    state: LoweringState,
    arguments: Sequence[RuntimeValue],
    results: list[RuntimeValue],
    updates: Mapping[int, int],
) -> list[RuntimeValue]:
    """If a check of the data has failed, each result that updates an argument keeps its value."""
    if state.status is not None:
        for position, result in updates.items():
            new, old = results[result], arguments[position].array
            results[result] = new._replace(array=jnp.where(state.status[0], old, new.array))
    return results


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


def symbols_made_by(op: Operation) -> Sequence[str]:
    return op.get_parent_block().program.constraints.makers.get(op, ())


def _groups(ops: list[Operation], keeps_all: bool) -> Iterator[list[Operation] | Operation]:
    group: list[Operation] = []
    for op in ops:
        is_host_op = (
            op.has("array")
            or op.has("collective")
            or (
                bool(op.regions) and not op.has("custom_gradient") and (keeps_all or is_dynamic(op))
            )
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
    """Whether an op or its regions have a size from data, a collective or a tensor array."""
    return any(
        makes_symbols(nested)
        or nested.has("collective")
        or any(isinstance(v.ir_type, ArrayType) for v in (*nested.reads(), *nested.outputs))
        for nested in op.walk()
    )


def _holds(condition: RuntimeValue) -> bool:
    meta: Any = read_elements(condition)
    return bool(meta.data[0])
