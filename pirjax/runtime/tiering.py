"""Running an eager op with NumPy until compiling it pays.

XLA takes as long to compile a small op as NumPy takes to evaluate it hundreds of times. So on a CPU
a kernel is evaluated, until the time that this has taken reaches the time that compiling would.
Both times are estimates from the jaxpr. Neither a clock nor the disk cache has a say, so each run
of a script changes tier at the same call, and gives the same bits.
"""

from __future__ import annotations

import logging
import math
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, Literal, TypeAlias, get_args

import jax

from pirjax.errors import ArgumentError
from pirjax.runtime.kernel import Backend, Kernel, KernelOutput
from pirjax.runtime.numpy_eval import Budget, Evaluator, Unsupported
from pirjax.runtime.values import is_tracer

Tier: TypeAlias = Literal["auto", "numpy", "xla"]
"""With "numpy", only what NumPy cannot evaluate is compiled. With "xla", everything is."""

_LOG = logging.getLogger("pirjax")
_LEAST_COMPILE_COST = 30e6
"""In nanoseconds, like the evaluator's costs."""
MOST_CALLS = 200
"""An op that is called more often gets XLA's quicker launch, however cheap it is in NumPy."""
_MOST_ELEMENTS = 2**23
"""With more in its operands, a kernel is not even traced for an estimate."""

TIER: ContextVar[str] = ContextVar("tier", default=os.environ.get("PIRJAX_EAGER_TIER") or "auto")


@contextmanager
def eager_tier(tier: Tier) -> Iterator[None]:
    """Run this thread's eager ops on one tier, as `PIRJAX_EAGER_TIER` does for a process.

    Args:
        tier: "xla" compiles every op, and "numpy" only those that NumPy cannot evaluate. "auto"
            compiles an op once that pays.
    """
    require_tier(tier)
    token = TIER.set(tier)
    try:
        yield
    finally:
        TIER.reset(token)


def require_tier(tier: str) -> None:
    if tier not in get_args(Tier):
        raise ArgumentError(f'the eager tier must be "auto", "numpy" or "xla", not {tier!r}')


def checks_results() -> bool:
    """Whether JAX is set to raise an error for NaN or infinity."""
    return bool(jax.config.jax_debug_nans or jax.config.jax_debug_infs)  # type: ignore[attr-defined]


class TieredKernel(Kernel):
    """A kernel for a CPU whose first launches NumPy evaluates. Once compiled, it stays so.

    Until then its results are NumPy's arrays, and may share memory with its operands.
    """

    earlier_calls = 0
    """How many calls it stands for that other kernels have evaluated. Their time counts too."""
    _evaluation: _Evaluation | None = None
    _has_tiered_up = False

    def _run(self, arrays: Sequence[Any], key: Any) -> KernelOutput:
        if not self._has_tiered_up:
            leaves = jax.tree.leaves([key, *arrays])
            if not any(map(is_tracer, leaves)):
                try:
                    evaluation = self._evaluation or _Evaluation(self, [key, *arrays])
                    self._evaluation = evaluation
                    return evaluation(leaves)
                except Unsupported as reason:
                    _LOG.debug("pirjax: compiling an eager op, since %s", reason)
                    self._evaluation, self._has_tiered_up = None, True
        return super()._run(arrays, key)


class _Evaluation:
    """A kernel's jaxpr for one set of types, and what is left of its time on the NumPy tier."""

    def __init__(self, kernel: TieredKernel, arguments: list[Any]) -> None:
        leaves, is_limited = jax.tree.leaves(arguments), TIER.get() == "auto"
        if is_limited and sum(x.size for x in leaves) > _MOST_ELEMENTS:
            raise Unsupported("its operands are large")
        if checks_results():
            raise Unsupported("JAX is set to check results")
        traced, budget = kernel.jit().trace(*arguments), Budget()
        self._evaluator = Evaluator(traced.jaxpr, budget)
        if len(traced.jaxpr.in_avals) != len(leaves):
            raise Unsupported("its lowering uses a caller's tracer")
        compile_cost = _LEAST_COMPILE_COST + self._evaluator.compile_cost
        spent = kernel.earlier_calls * self._evaluator.cost
        budget.left = compile_cost - spent if is_limited else math.inf
        self._calls_left = MOST_CALLS if is_limited else math.inf
        self._types, self._output_tree = _types_of(leaves), traced.out_tree

    def __call__(self, leaves: list[Any]) -> KernelOutput:
        self._calls_left -= 1
        if self._calls_left < 0:
            raise Unsupported("it is called often")
        if _types_of(leaves) != self._types:
            raise Unsupported("its arrays have other types than before")
        results = self._evaluator.evaluate(map(Backend.current.accept, leaves))
        return self._output_tree.unflatten(results)  # type: ignore[no-any-return]


def _types_of(leaves: list[Any]) -> list[Any]:
    return [(x.shape, x.dtype) for x in leaves]
