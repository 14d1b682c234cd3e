"""What `to_static` returns: a function that compiles itself for each kind of call."""

from __future__ import annotations

import copy
import functools
import inspect
import threading
from collections.abc import Callable, Sequence
from types import MethodType
from typing import Any

from pirjax._notebook import ShownInNotebooks
from pirjax.compiler.ir import Value
from pirjax.compiler.ops import Program
from pirjax.errors import ArgumentError
from pirjax.frontend import Tensor, as_tensor, structure
from pirjax.frontend.capture.concrete import ConcreteProgram
from pirjax.frontend.explanation import Explanation
from pirjax.frontend.interpreter import ops_are_intercepted
from pirjax.frontend.lazy.function import LazyFunction
from pirjax.jit.full_graph import Traces, call_inline
from pirjax.jit.input_specs import declared_specs, exact_spec, require_consistent, with_specs
from pirjax.runtime.progress import ReportsCompilations


class StaticFunction(ReportsCompilations, ShownInNotebooks):
    """What `to_static` returns. `jit.explain` tells how it runs.

    Args:
        function: The function or method to compile.
        input_spec: An `InputSpec` for each argument, or None.
        full_graph: Trace it into one program, in which Python's own values are fixed.
    """

    is_enabled = True
    _guarded_parts = ("dygraph_function",)
    _unguarded = frozenset({"_explanation", "_lazy", "_traces", "_lock", "_latest", "compile_log"})

    def __init__(
        self, function: Callable[..., Any], input_spec: Sequence[Any] | None, full_graph: bool
    ) -> None:
        functools.update_wrapper(self, function, updated=())
        self.dygraph_function = function
        self._input_spec = input_spec
        self._full_graph = full_graph
        self._explanation = Explanation(getattr(function, "__qualname__", type(function).__name__))
        self.compile_log = self._explanation.compile_log
        self._lazy = LazyFunction(function, self._explanation, self._describe)
        self._traces = Traces(function, self._explanation if full_graph else Explanation(""))
        self._lock = threading.Lock()
        self._latest: ConcreteProgram | None = None

    def __get__(self, instance: Any, owner: type | None = None) -> StaticFunction:
        """As a method, each instance gets traces of its own."""
        if instance is None:
            return self
        bound = vars(instance).setdefault("_static_methods", {})
        key = self.dygraph_function
        with self._lock:
            if key not in bound or bound[key].dygraph_function.__self__ is not instance:
                bound[key] = StaticFunction(
                    MethodType(key, instance), self._input_spec, self._full_graph
                )
            method: StaticFunction = bound[key]
        return method

    def __deepcopy__(self, memo: dict[int, Any]) -> StaticFunction:
        function = copy.deepcopy(self.dygraph_function, memo)
        return StaticFunction(function, self._input_spec, self._full_graph)

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        if ops_are_intercepted() or not StaticFunction.is_enabled:
            return call_inline(self.dygraph_function, *args, **kwargs)
        self._explanation.calls += 1
        if not self._full_graph:
            return self._lazy(args, kwargs)
        call = given = self._bound(args, kwargs)
        tensors = structure.tensors(given)
        if not all(isinstance(leaf, Tensor) for leaf in tensors):
            call = structure.fill(given, tensors := list(map(as_tensor, tensors)))
        self._latest = concrete = self._trace_for(call)
        self._explanation.way = "trace"
        return structure.fill(concrete.main_program.structure.result, concrete.run(given, tensors))

    @property
    def concrete_program(self) -> ConcreteProgram:
        """The function as one program: for the latest call or, before any, for `input_spec`."""
        if self._lazy.inputs is not None:
            return self._trace_for(self._lazy.inputs)
        if self._latest is None:
            if self._input_spec is None:
                raise ArgumentError(
                    "there is no program yet", hint="call the function, or give an input_spec"
                )
            call: Any = tuple(self._input_spec), {}
            self._latest = self._traces.cached(call, structure.tensors(call))
        return self._latest

    @property
    def main_program(self) -> Program:
        return self.concrete_program.main_program

    @property
    def inputs(self) -> list[Value]:
        return self.concrete_program.inputs

    @property
    def outputs(self) -> list[Value]:
        return self.concrete_program.outputs

    @property
    def knows_inputs(self) -> bool:
        return any(x is not None for x in (self._input_spec, self._latest, self._lazy.inputs))

    def signature(self) -> tuple[Sequence[Any], dict[str, Any]]:
        """Arguments to trace it with: its `input_spec` or else the latest call's, as specs."""
        if self._input_spec is not None:
            return self._input_spec, {}
        return self._lazy.inputs or self.concrete_program.arguments

    def _bound(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        """The arguments, by position where they can be, so that they line up with the specs."""
        if not kwargs or self._input_spec is None:
            return args, kwargs
        bound = inspect.signature(self.dygraph_function).bind(*args, **kwargs)
        return bound.args, bound.kwargs

    def _describe(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        """The arguments with specs for their tensors, once those are known to fit `input_spec`."""
        call = with_specs(self._bound(args, kwargs))
        if self._input_spec is not None:
            declared = declared_specs(self.dygraph_function, self._input_spec, call)
            given = [exact_spec(x) for x, spec in zip(structure.tensors(call), declared) if spec]
            require_consistent(list(filter(None, declared)), given)
        return call

    def _trace_for(self, call: Any) -> ConcreteProgram:
        declared = declared_specs(self.dygraph_function, self._input_spec, call)
        return self._traces.find(call, list(map(exact_spec, structure.tensors(call))), declared)


def explain(function: Any) -> Explanation:
    """Tell which way a static function runs, where it splits, and why it was traced again.

    Args:
        function: What `to_static` has returned: a function, a method or a layer.

    Returns:
        The account of its calls so far, which prints as a report with the user's lines.
    """
    found = getattr(function, "forward", function)
    if not isinstance(found, StaticFunction):
        raise ArgumentError(
            f"expected a static function or layer, not {type(function).__name__}",
            hint="pass what to_static has returned",
        )
    return copy.deepcopy(found._explanation)
