"""Running an eager op with NumPy until compiling it pays.

XLA takes as long to compile a small op as NumPy takes to evaluate it hundreds of times. So on a CPU
a kernel is evaluated, until the time that this has taken shows that compiling will pay. One that
NumPy evaluates sooner than XLA could launch it is never compiled. All these times are estimates
from the jaxpr. Neither a clock nor the disk cache has a say, so each run of a script changes tier
at the same call, and gives the same bits.
"""

from __future__ import annotations

import logging
import math
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, Literal, TypeAlias, get_args

import jax
import numpy as np

from pirjax.compiler.ops import without_data
from pirjax.errors import ArgumentError
from pirjax.runtime.buffers import Buffer
from pirjax.runtime.devices import has_choice
from pirjax.runtime.kernel import Backend, Kernel, KernelOutput, Status
from pirjax.runtime.numpy_eval import QUIET, Budget, Evaluator, Unsupported
from pirjax.runtime.numpy_eval.subnormals import require_normal
from pirjax.runtime.values import is_tracer

Tier: TypeAlias = Literal["auto", "numpy", "xla"]
"""With "numpy", only what NumPy cannot evaluate is compiled. With "xla", everything is."""
Draw: TypeAlias = Callable[[], Any]
"""Gives a random op's key. That takes as long as a small op, so only one that needs it asks."""

_LOG = logging.getLogger("pirjax")
_LEAST_COMPILE_COST = 25e6
"""In nanoseconds, like the evaluator's costs."""
_LAUNCH_COST, _HANDOVER_COST = 50e3, 75e3
"""XLA runs all but tiny kernels on another thread, for which the NumPy ops around it must wait."""
_MOST_INLINE_ELEMENTS = 1024
MOST_CALLS = 200
"""An op that is called more often is compiled, unless a launch costs more than evaluating it."""
_CALLS_OUTSIDE_LOOPS, _CALLS_IN_LOOPS = 5, 100
"""An op with more calls than the first is likely to have as many as the second."""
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
    return bool(jax.debug_nans.value or jax.debug_infs.value)


class TieredKernel(Kernel):
    """A kernel for a CPU whose first launches NumPy evaluates. Once compiled, it stays so.

    Until then its results are NumPy's arrays, and may share memory with its operands.
    """

    earlier_calls = 0
    """How many calls it stands for that other kernels have evaluated. Their time counts too."""
    _evaluation: _Evaluation | None = None
    _has_tiered_up = False

    def can_evaluate(self, arrays: Sequence[Any], key: Any) -> bool:
        """Whether NumPy would take a launch with such arrays, as far as the jaxpr tells."""
        if self._evaluation is None and not self._has_tiered_up:
            try:
                self._evaluation = _Evaluation(self, [key, *arrays])
            except Unsupported as reason:
                self._tier_up(reason)
        return self._evaluation is not None

    def direct_evaluation(self, constants: list[Any]) -> DirectEvaluation | None:
        """A quicker way to evaluate the kernel, for launches that end in these same arrays."""
        evaluation = self._evaluation
        if evaluation is None or evaluation.info.exact_metas:
            return None
        try:
            return DirectEvaluation(evaluation, constants)
        except Unsupported:
            return None

    def _run(self, arrays: Sequence[Any], key: Any) -> KernelOutput:
        if not self._has_tiered_up:
            leaves = jax.tree.leaves([key, *arrays])
            is_evaluated = not any(map(is_tracer, leaves)) and self.can_evaluate(arrays, key)
            if is_evaluated and (evaluation := self._evaluation):
                try:
                    return evaluation(leaves)
                except Unsupported as reason:
                    self._tier_up(reason)
        return super()._run(arrays, key)

    def _tier_up(self, reason: Unsupported) -> None:
        _LOG.debug("pirjax: compiling an eager op, since %s", reason)
        if (evaluation := self._evaluation) is not None:
            evaluation.calls_left = 0
        self._evaluation, self._has_tiered_up = None, True


class _Evaluation:
    """A kernel's jaxpr for one set of types, and what is left of its time on the NumPy tier."""

    def __init__(self, kernel: TieredKernel, arguments: list[Any]) -> None:
        leaves, is_limited = jax.tree.leaves(arguments), TIER.get() == "auto"
        elements = sum(x.size for x in leaves)
        if is_limited and elements > _MOST_ELEMENTS:
            raise Unsupported("its operands are large")
        _require_unchecked()
        traced, budget = kernel.jit().trace(*arguments), Budget()
        self.evaluator = Evaluator(traced.jaxpr, budget)
        if len(traced.jaxpr.in_avals) != len(leaves):
            raise Unsupported("its lowering uses a caller's tracer")
        compile_cost = _LEAST_COMPILE_COST + self.evaluator.compile_cost
        spent = kernel.earlier_calls * self.evaluator.cost
        budget.left = self._first_budget = compile_cost - spent if is_limited else math.inf
        self.calls_left = MOST_CALLS if is_limited else math.inf
        self.launch_cost = _LAUNCH_COST + _HANDOVER_COST * (elements > _MOST_INLINE_ELEMENTS)
        self.types, self._output_tree = _types_of(leaves), traced.out_tree
        _, _, status, self.info = traced.out_info
        self.is_random, self.has_status = arguments[0] is not None, status is not None

    def __call__(self, leaves: list[Any]) -> KernelOutput:
        # Where there is a choice of devices, putting each result on one costs as much as a launch.
        self.admit(self.evaluator.cost + self.launch_cost * has_choice())
        if _types_of(leaves) != self.types:
            raise Unsupported("its arrays have other types than before")
        results = self.evaluator.evaluate(map(Backend.current.accept, leaves))
        return self._output_tree.unflatten(results)  # type: ignore[no-any-return]

    def admit(self, cost: float) -> None:
        """Count an evaluation. One that costs less than a launch is free, but for its loops."""
        _require_unchecked()
        budget = self.evaluator.budget
        if cost < self.launch_cost:
            budget.left += cost
            return
        if self.calls_left <= 0:
            raise Unsupported("it is called often")
        is_in_loop = self.calls_left == MOST_CALLS - _CALLS_OUTSIDE_LOOPS
        if is_in_loop and self._average_cost() * _CALLS_IN_LOOPS > budget.left:
            raise Unsupported("it is called in a loop")
        self.calls_left -= 1

    def _average_cost(self) -> float:
        """Unlike the evaluator's estimate, it knows how long loops have run."""
        return (self._first_budget - self.evaluator.budget.left) / _CALLS_OUTSIDE_LOOPS


class DirectEvaluation:
    """Evaluates a kernel from buffers to buffers, with its constant arguments folded in.

    It raises `Unsupported` where the kernel would not be evaluated.

    Attributes:
        metas: Those of the results, without elements.
    """

    def __init__(self, evaluation: _Evaluation, constants: list[Any]) -> None:
        arrays = (np.asarray(Backend.current.accept(x)) for x in constants)
        count = len(evaluation.types) - len(constants)
        self._evaluation = evaluation
        self._evaluator = evaluation.evaluator.with_constants(dict(enumerate(arrays, count)))
        takes_key = evaluation.is_random and self._evaluator.reads(0)
        self._function = None
        if self._evaluator.cost < evaluation.launch_cost and not takes_key:
            self._function = self._evaluator.as_function(range(evaluation.is_random, count))
        self.metas = tuple(map(without_data, evaluation.info.metas))

    def __call__(self, buffers: list[Buffer], draw: Draw | None) -> list[Buffer]:
        evaluation, arrays = self._evaluation, []
        for buffer in buffers:
            checked = buffer.checked
            arrays.append(_checked(buffer) if checked is None else checked)
        if self._function is None or checks_results():
            evaluation.admit(self._evaluator.cost)
            arrays = self._evaluator.evaluate_normal([draw(), *arrays] if draw else arrays)
        else:
            arrays = QUIET.copy().run(self._function, *arrays)
        if evaluation.has_status:
            Status(evaluation.info.failures, arrays.pop()).raise_if_failed()  # type: ignore[arg-type]
        results = []
        for array in arrays:
            array = compact(array)
            results.append(Buffer(array, array))
        return results


def compact(array: np.ndarray[Any, Any]) -> np.ndarray[Any, Any]:
    """A part would keep all of its base alive, and strides could change how sums round."""
    base = array.base
    is_whole = base is None or (base.size if type(base) is np.ndarray else array.size) == array.size
    return array if is_whole and array.flags.c_contiguous else array.copy()


def _checked(buffer: Buffer) -> np.ndarray[Any, Any]:
    if type(array := buffer.array) is not np.ndarray:
        if is_tracer(array):
            raise Unsupported("an operand is a caller's tracer")
        array = np.asarray(Backend.current.accept(array))
    checked = buffer.checked = require_normal(array)
    return checked


def _require_unchecked() -> None:
    if checks_results():
        raise Unsupported("JAX is set to check results")


def _types_of(leaves: list[Any]) -> list[Any]:
    return [(x.shape, x.dtype) for x in leaves]
