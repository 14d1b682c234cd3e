"""Turns a jaxpr into a list of NumPy calls, and runs that list."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from jax.extend.core import Literal

from pirjax.runtime.numpy_eval import subnormals
from pirjax.runtime.numpy_eval.rules import ANY, KEY, RULES, Array, Types, Unsupported

_CALLS = {
    "jit": "jaxpr",
    "closed_call": "call_jaxpr",
    "custom_jvp_call": "call_jaxpr",
    "custom_vjp_call": "call_jaxpr",
}
"""The primitives that only call a jaxpr, each with the parameter that holds it."""
_REGIONS = "jaxpr", "cond_jaxpr", "body_jaxpr", "branches"
"""The parameters that hold the jaxprs of control flow. A rule gets them as evaluators."""
_MOST_FOLDED_COST = 5000
"""A costlier result could be large, and a constant is kept as long as its kernel."""


@dataclass
class Budget:
    """The estimated nanoseconds that evaluations may still take. No clock is read."""

    left: float = 0

    def spend(self, cost: float) -> None:
        if cost > self.left:
            raise Unsupported("compiling would take less time")
        self.left -= cost


class _Equation(NamedTuple):
    """An equation of the jaxpr, with the registers of its operands and results."""

    eqn: Any
    reads: list[int]
    writes: list[int]


class _Result(NamedTuple):
    register: int
    shape: tuple[int, ...]
    dtype: np.dtype[Any]
    is_flushed: bool


class _Instruction(NamedTuple):
    function: Callable[..., Any]
    reads: list[int]
    results: list[_Result]
    gives_many: bool
    frees: set[int]

    def execute(self, registers: list[Any]) -> None:
        function, reads, results, gives_many, _ = self
        given = function(*[registers[register] for register in reads])
        for (register, shape, dtype, is_flushed), value in zip(
            results, given if gives_many else [given], strict=True
        ):
            array = np.asarray(value).astype(dtype, copy=False)
            if array.shape != shape:
                raise Unsupported(f"{function} gives {array.shape}, not {shape}")
            registers[register] = subnormals.flushed(array) if is_flushed else array


class Evaluator:
    """A closed jaxpr as a function from NumPy arrays to a list of them.

    Calls are inlined, and equations whose results are not needed are dropped. Small ones on
    constants are evaluated once. Results may share memory with arguments, and a key is one uint64.

    Args:
        jaxpr: What to evaluate. If NumPy has no rule for a part of it, this raises `Unsupported`.
        budget: Pays for each evaluation, and for each iteration of a loop.

    Attributes:
        cost: The estimated nanoseconds for one evaluation. A `while` loop counts as one iteration.
        compile_cost: The estimated nanoseconds that XLA takes to compile the equations.
    """

    def __init__(self, jaxpr: Any, budget: Budget) -> None:
        if jaxpr.effects:
            raise Unsupported("the jaxpr has effects")
        self.budget, self.cost, self._own_cost, self.compile_cost = budget, 0.0, 0.0, 0.0
        self.result_types = [(aval.shape, _storage(aval.dtype)) for aval in jaxpr.out_avals]
        self._registers: list[Any] = [None] * len(jaxpr.in_avals)
        self._instructions: list[_Instruction] = []
        equations: list[_Equation] = []
        with np.errstate(all="ignore"):
            self._outputs = self._inline(jaxpr, range(len(self._registers)), equations)
            for equation, frees in _live(equations, self._outputs):
                self._emit(equation, frees)

    def evaluate(self, arguments: Iterable[Any]) -> list[Array]:
        """Run on data from outside, which is checked. Loops and branches use a plain call."""
        if self.cost > self.budget.left:
            raise Unsupported("compiling would take less time")
        with np.errstate(all="ignore"):
            return self(*[subnormals.require_normal(np.asarray(x)) for x in arguments])

    def __call__(self, *arguments: Array) -> list[Array]:
        self.budget.spend(self._own_cost)
        registers = self._registers.copy()
        registers[: len(arguments)] = arguments
        for instruction in self._instructions:
            instruction.execute(registers)
            for register in instruction.frees:
                registers[register] = None
        return [registers[register] for register in self._outputs]

    def _inline(self, closed: Any, inputs: Sequence[int], equations: list[_Equation]) -> list[int]:
        """Add a jaxpr's equations to the list, and return the registers of its results."""
        jaxpr = closed.jaxpr
        registers = dict(zip(jaxpr.invars, inputs, strict=True))
        registers.update(zip(jaxpr.constvars, map(self._constant, jaxpr.constvars, closed.consts)))

        def find(atom: Any) -> int:
            return self._constant(atom, atom.val) if isinstance(atom, Literal) else registers[atom]

        for eqn in jaxpr.eqns:
            reads = list(map(find, eqn.invars))
            callee = eqn.params.get(_CALLS.get(eqn.primitive.name))
            if hasattr(callee, "consts"):
                writes = self._inline(callee, reads, equations)
            else:
                writes = [self._new_register() for _ in eqn.outvars]
                equations.append(_Equation(eqn, reads, writes))
            registers.update(zip(eqn.outvars, writes, strict=True))
        return list(map(find, jaxpr.outvars))

    def _new_register(self, value: Array | None = None) -> int:
        self._registers.append(value)
        return len(self._registers) - 1

    def _constant(self, atom: Any, value: Any) -> int:
        _require_types([atom], ANY - KEY)
        try:
            array = np.asarray(value).astype(atom.aval.dtype, copy=False)
        except TypeError:
            raise Unsupported("a constant is a caller's tracer") from None
        return self._new_register(subnormals.require_normal(array))

    def _emit(self, equation: _Equation, frees: set[int]) -> None:
        """Add the NumPy call for an equation, with its cost, or else fold it into constants."""
        eqn, reads, writes = equation
        if (rule := RULES.get(eqn.primitive.name)) is None:
            raise Unsupported(f"there is no rule for {eqn.primitive.name}")
        _require_types([*eqn.invars, *eqn.outvars], rule.types)
        params, times = dict(eqn.params), eqn.params.get("length", 1)
        for name in params.keys() & _REGIONS:
            params[name] = self._region(params[name], times)
        self.compile_cost += rule.compile_cost
        results = []
        for register, variable in zip(writes, eqn.outvars):
            dtype = _storage(variable.aval.dtype)
            is_flushed = rule.rounds and dtype in subnormals.SMALLEST_NORMAL
            results.append(_Result(register, variable.aval.shape, dtype, is_flushed))
        if all(0 in result.shape for result in results):  # No rule need think of this case.
            for result in results:
                self._registers[result.register] = np.empty(result.shape, result.dtype)
            return
        gives_many = eqn.primitive.multiple_results
        instruction = _Instruction(rule.bound(params), reads, results, gives_many, frees)
        cost, is_constant = rule.cost(eqn), all(self._registers[i] is not None for i in reads)
        if is_constant and cost <= _MOST_FOLDED_COST and params.keys().isdisjoint(_REGIONS):
            instruction.execute(self._registers)
            return
        self._instructions.append(instruction)
        self.cost += cost
        self._own_cost += cost

    def _region(self, jaxpr: Any, times: int) -> Any:
        if isinstance(jaxpr, tuple):
            return [self._region(branch, times) for branch in jaxpr]
        if not hasattr(jaxpr, "consts"):
            raise Unsupported("a region is not a closed jaxpr")
        region = Evaluator(jaxpr, self.budget)
        self.compile_cost += region.compile_cost
        self.cost += times * region.cost
        return region


def _live(equations: list[_Equation], outputs: list[int]) -> list[tuple[_Equation, set[int]]]:
    """The equations that the outputs depend on, each with the registers that it is last to use."""
    live, kept = set(outputs), []
    for equation in reversed(equations):
        if not live.isdisjoint(equation.writes):
            kept.append((equation, {*equation.reads, *equation.writes} - live))
            live.update(equation.reads)
    return kept[::-1]


def _require_types(atoms: Iterable[Any], types: Types) -> None:
    for atom in atoms:
        if (name := _name_of(getattr(atom.aval, "dtype", None))) not in types:
            raise Unsupported(f"the type {name} is not handled here")


_name_of = functools.cache(str)


def _storage(dtype: Any) -> np.dtype[Any]:
    return np.dtype(np.uint64 if _name_of(dtype) in KEY else dtype)
