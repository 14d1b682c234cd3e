"""Turns a jaxpr into a list of NumPy calls, and runs that list."""

from __future__ import annotations

import copy
import functools
import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from types import CodeType
from typing import Any, NamedTuple

import numpy as np
from jax.extend.core import Literal

from pirjax.runtime.numpy_eval import subnormals
from pirjax.runtime.numpy_eval.rules import (
    ANY,
    KEY,
    RULES,
    Array,
    Types,
    Unsupported,
    error_context,
)

_CALLS = {
    "jit": "jaxpr",
    "closed_call": "call_jaxpr",
    "custom_jvp_call": "call_jaxpr",
    "custom_vjp_call": "call_jaxpr",
}
"""The primitives that only call a jaxpr, each with the parameter that holds it."""
_IDENTITIES = "copy", "stop_gradient", "optimization_barrier"
"""The primitives whose results are their operands."""
_REGIONS = "jaxpr", "cond_jaxpr", "body_jaxpr", "branches"
"""The parameters that hold the jaxprs of control flow. A rule gets them as evaluators."""
_MOST_FOLDED_COST, _MOST_FOLDED_ELEMENTS = 10_000, 2048
"""A constant is kept as long as its kernel."""
QUIET = error_context()
"""The context in which instructions run."""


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
    cost: float
    may_fold: bool

    def finished(self, position: int, value: Any) -> Array:
        """A result in the type that the jaxpr gives it."""
        _, shape, dtype, is_flushed = self.results[position]
        array = np.asarray(value).astype(dtype, copy=False)
        if array.shape != shape:
            raise Unsupported(f"{self.function} gives {array.shape}, not {shape}")
        return subnormals.flushed(array) if is_flushed else array

    def execute(self, registers: list[Any]) -> None:
        given = self.function(*[registers[register] for register in self.reads])
        values = given if self.gives_many else [given]
        for position, (result, value) in enumerate(zip(self.results, values, strict=True)):
            registers[result.register] = self.finished(position, value)

    def source(self, name: str, scope: dict[str, Any]) -> Iterator[str]:
        """The lines of Python that do what `execute` does. `scope` gets the objects they name."""
        scope[name], scope[f"{name}_finished"] = self.function, self.finished
        call = f"{name}({_names(self.reads)})"
        writes = _names(result.register for result in self.results)
        yield f"[{writes}] = {call}" if self.gives_many else f"{writes} = {call}"
        for position, (register, _, dtype, is_flushed) in enumerate(self.results):
            x, scope[f"{name}_type{position}"] = _names([register]), dtype
            yield f"if type({x}) is not ndarray or {x}.dtype is not {name}_type{position}:"
            yield f"    {x} = {name}_finished({position}, {x})"
            if is_flushed:
                yield f"else: {x} = flushed({x})"


def _names(registers: Iterable[int]) -> str:
    return ", ".join(f"r{register}" for register in registers)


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
        _require_types([*jaxpr.jaxpr.outvars], ANY)
        with np.errstate(all="ignore"):
            self._outputs = self._inline(jaxpr, range(len(self._registers)), equations)
            for equation, frees in _live(equations, self._outputs):
                self._emit(equation, frees)

    def with_constants(self, arguments: Mapping[int, Array]) -> Evaluator:
        """An evaluator of the other arguments, where these last ones have been folded in."""
        folded = copy.copy(self)
        folded._registers, folded._instructions = self._registers.copy(), []
        folded.cost, folded._own_cost = self.cost - self._own_cost, 0.0
        for position, argument in arguments.items():
            folded._registers[position] = subnormals.require_normal(argument)
        for instruction in self._instructions:
            QUIET.copy().run(folded._append, instruction)
        return folded

    def evaluate(self, arguments: Iterable[Any]) -> list[Array]:
        """Run on data from outside, which is checked. Loops and branches use a plain call."""
        return self.evaluate_normal([subnormals.require_normal(np.asarray(x)) for x in arguments])

    def evaluate_normal(self, arguments: Sequence[Array]) -> list[Array]:
        """Run on arrays that are known to have no subnormal. The results have none either."""
        if self.cost > self.budget.left:
            raise Unsupported("compiling would take less time")
        return QUIET.copy().run(self.__call__, *arguments)

    def __call__(self, *arguments: Array) -> list[Array]:
        self.budget.spend(self._own_cost)
        registers = self._registers.copy()
        registers[: len(arguments)] = arguments
        for instruction in self._instructions:
            instruction.execute(registers)
            for register in instruction.frees:
                registers[register] = None
        return [registers[register] for register in self._outputs]

    def reads(self, argument: int) -> bool:
        """Whether the results depend on the argument at this position."""
        return argument in self._outputs or any(argument in x.reads for x in self._instructions)

    def as_function(self, arguments: Sequence[int]) -> Callable[..., list[Array]]:
        """The instructions as straight-line Python, which takes half the time on small arrays.

        It is for an evaluator that has run. It checks no shapes, frees nothing early, and charges
        the budget only for regions. Call it in a copy of `QUIET`, on arrays without subnormals.
        """
        scope = {f"r{i}": value for i, value in enumerate(self._registers) if value is not None}
        scope |= {"ndarray": np.ndarray, "flushed": subnormals.flushed}
        lines = [f"def evaluate({_names(arguments)}):"]
        for number, instruction in enumerate(self._instructions):
            lines += [f"    {line}" for line in instruction.source(f"f{number}", scope)]
        lines.append(f"    return [{_names(self._outputs)}]")
        exec(_compiled("\n".join(lines)), scope)
        return scope.pop("evaluate")  # type: ignore[no-any-return]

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
            elif eqn.primitive.name in _IDENTITIES:
                writes = reads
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
        gives_many, cost = eqn.primitive.multiple_results, rule.cost(eqn)
        is_small = all(math.prod(result.shape) <= _MOST_FOLDED_ELEMENTS for result in results)
        may_fold = is_small and cost <= _MOST_FOLDED_COST and params.keys().isdisjoint(_REGIONS)
        function = rule.bound([atom.aval for atom in eqn.invars], params)
        self._append(_Instruction(function, reads, results, gives_many, frees, cost, may_fold))

    def _append(self, instruction: _Instruction) -> None:
        if instruction.may_fold and all(self._registers[i] is not None for i in instruction.reads):
            instruction.execute(self._registers)
        else:
            self._instructions.append(instruction)
            self.cost += instruction.cost
            self._own_cost += instruction.cost

    def _region(self, jaxpr: Any, times: int) -> Any:
        if isinstance(jaxpr, tuple):
            return [self._region(branch, times) for branch in jaxpr]
        if not hasattr(jaxpr, "consts"):
            raise Unsupported("a region is not a closed jaxpr")
        region = Evaluator(jaxpr, self.budget)
        self.compile_cost += region.compile_cost
        self.cost += times * region.cost
        return region


@functools.lru_cache(1024)
def _compiled(source: str) -> CodeType:
    """The source has only numbers of registers and instructions, so many kernels share it."""
    return compile(source, "<pirjax evaluator>", "exec")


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
