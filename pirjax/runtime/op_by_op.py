"""Running each op of a program as a kernel of its own, to look at it or to time it."""

from __future__ import annotations

import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from typing import Any

import jax

from pirjax.compiler.ir import Operation, TensorType, Value
from pirjax.compiler.ir.location import at
from pirjax.compiler.ops import opdef_of
from pirjax.compiler.ops.infer import Metas
from pirjax.compiler.ops.registry import is_built_in
from pirjax.compiler.passes.activity import NO_GRAD
from pirjax.compiler.passes.shapes import LITERALS
from pirjax.runtime.compiler import Compiler
from pirjax.runtime.disk_cache import CacheKey
from pirjax.runtime.kernel import Kernel, Status
from pirjax.runtime.plan import KernelRunner, Segment
from pirjax.runtime.tiering import TieredKernel
from pirjax.runtime.values import Env


class OpKernels:
    """Kernels of one op each. Ops with the same attributes and operand types share one.

    Args:
        compiler: Has the options, the devices and the disk cache.
        kind: The class of the kernels, other than those of ops that do no work.
    """

    def __init__(self, compiler: Compiler, kind: type[Kernel]) -> None:
        self._compiler, self._kind = compiler, kind
        self._shared: dict[tuple[str, type[Kernel]], Kernel] = {}
        self._own: dict[tuple[Operation, Metas], Kernel] = {}
        self._segment = cache(lambda op: Segment([op], lambda _: True))

    def run(self, op: Operation, env: Env, key: Any) -> float:
        """Add the op's results to `env`, and give the seconds from its launch to its end."""
        segment = self._segment(op)
        metas = segment.specialisation(env)
        if (kernel := self._own.get((op, metas))) is None:
            kernel = self._own[op, metas] = self._find(segment, metas)
        arrays, report = [env[value].array for value in segment.reads], partial(_report, op)
        start = time.perf_counter()
        results = kernel(arrays, key, report)
        jax.block_until_ready([result.array for result in results])
        seconds = time.perf_counter() - start
        env.update(zip(op.outputs, results))
        return seconds

    def _find(self, segment: Segment, metas: Metas) -> Kernel:
        (op,) = segment.ops
        opdef = opdef_of(op)
        operands = [value and segment.reads.index(value) for value in op.inputs]
        attrs = opdef.convert_attrs(op.attributes), op.has_attr(NO_GRAD)
        # The text tells 0.0 from -0.0, and lets NaN equal NaN.
        text = repr((opdef.name, attrs, operands, metas))
        key = CacheKey(f"alone: {text}") if is_built_in(opdef) and not op.regions else None
        is_evaluated = not does_work(op) and self._compiler.options.platform == "cpu"
        kind = TieredKernel if is_evaluated else self._kind
        kernel = kind(self._compiler, segment.body, lambda: key, metas)
        return kernel if op.regions else self._shared.setdefault((text, kind), kernel)


@dataclass
class Stopwatch(KernelRunner):
    """Times each op that does work. A branch or a loop has no time apart from that of its ops.

    A region that is being differentiated runs under JAX's tracing, so it is timed as a whole.
    """

    kernels: OpKernels
    observer: Callable[[Operation, Sequence[Value], Env], None] = lambda *_: None
    seconds: defaultdict[Operation, float] = field(default_factory=partial(defaultdict, float))
    launches: int = 0
    _host_op: Operation | None = None
    _start: float = 0.0

    def run_segment(self, segment: Segment, env: Env) -> None:
        if self._host_op:
            super().run_segment(segment, env)
            return
        for op in segment.ops:
            key = self.key_for(segment) if op.has("random") or op.regions else None
            seconds = self.kernels.run(op, env, key)
            self.launches += 1
            if does_work(op):
                self.seconds[op] += seconds
            self.observer(op, op.outputs, env)

    def before_host_op(self, op: Operation) -> None:
        if self._host_op is None and not (op.has("branch") or op.has("loop")):
            self._host_op, self._start = op, time.perf_counter()

    def after_binding(self, maker: Operation, values: Sequence[Value], env: Env) -> None:
        if maker is self._host_op:
            jax.block_until_ready(
                [env[v].array for v in values if isinstance(v.ir_type, TensorType)]
            )
            self.seconds[maker] += time.perf_counter() - self._start
            self._host_op = None
        if self._host_op is None:
            self.observer(maker, values, env)


def does_work(op: Operation) -> bool:
    """False for literals, lists and shape arithmetic, which leave no code in a compiled program."""
    metas: list[Any] = [v.meta for v in op.outputs if isinstance(v.ir_type, TensorType)]
    is_folded = len(op.outputs) == len(metas) == 1 and metas[0].is_known
    return not (is_folded or op.op_name in (*LITERALS, "builtin.combine", "builtin.split"))


def _report(op: Operation, status: Status) -> None:
    """The kernel may have been made for another op."""
    where = at(op.location), f"  {op.op_name}"
    failures = [failure._replace(where=where) for failure in status.failures]
    Status(failures, status.code).raise_if_failed()
