"""A function that traces and compiles itself for each kind of call."""

from __future__ import annotations

import copy
import functools
import inspect
import threading
import warnings
from collections.abc import Callable, Hashable, Sequence
from types import MethodType
from typing import Any

from pirjax.compiler.dtypes import default_float
from pirjax.compiler.ops import Program, registry
from pirjax.compiler.symbolic import format_shape, symbols_of
from pirjax.errors import ArgumentError, PirjaxError, ShapeError, TracingError, UnknownSizeError
from pirjax.frontend import InputSpec, Tensor, as_tensor, current_mode, structure
from pirjax.frontend.calls.calling import require_dtype
from pirjax.frontend.capture.concrete import ConcreteProgram
from pirjax.frontend.capture.effects import Effects, kept_tensors
from pirjax.frontend.interpreter import ops_are_intercepted
from pirjax.frontend.modes import FunctionTrace, ToStaticTrace
from pirjax.jit.tracer import argument_names, record
from pirjax.nn import Layer
from pirjax.runtime import BoundedCache, find_device
from pirjax.runtime.signature import solve_symbols

_SIGNATURES_KEPT = 64
_STATES_KEPT = 8
"""For one signature: how many modes and versions of the layers involved."""


class StaticFunction:
    """What `to_static` returns.

    A trace is reused while the tensors' shapes and types, the other arguments, the variables that
    its code reads and the layers that it called stay the same.

    Args:
        function: The function or method to trace.
        input_spec: An `InputSpec` for each argument, or None. A size that it leaves open does not
            cause a new trace.
        full_graph: Raise where the Python needs a tensor's value, rather than run it eagerly.
    """

    is_enabled = True

    def __init__(
        self, function: Callable[..., Any], input_spec: Sequence[Any] | None, full_graph: bool
    ) -> None:
        functools.update_wrapper(self, function, updated=())
        self.dygraph_function = function
        self._input_spec = input_spec
        self._full_graph = full_graph
        self._traces: BoundedCache[list[ConcreteProgram | None]] = BoundedCache(_SIGNATURES_KEPT)
        """A None in a list marks a signature that has to run eagerly."""
        self._lock = threading.RLock()
        self._fixed_axes: set[tuple[int, int]] = set()
        """The (input, axis) pairs whose size Python code has been found to need."""
        self._latest: ConcreteProgram | None = None
        self._has_warned = False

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
            return self._run_python(*args, **kwargs)
        if kwargs and self._input_spec is not None:
            bound = inspect.signature(self.dygraph_function).bind(*args, **kwargs)
            args, kwargs = bound.args, bound.kwargs
        call = given = args, kwargs
        tensors = structure.tensors(given)
        if not all(isinstance(leaf, Tensor) for leaf in tensors):
            call = structure.fill(given, tensors := list(map(as_tensor, tensors)))
        concrete = self._concrete_for(call, tensors)
        if concrete is None:
            return self.dygraph_function(*call[0], **call[1])
        self._latest = concrete
        return structure.fill(concrete.main_program.structure.result, concrete.run(given, tensors))

    @property
    def concrete_program(self) -> ConcreteProgram:
        """The trace that ran last or, before any call, the one that `input_spec` gives."""
        if self._latest is None:
            if self._input_spec is None:
                raise ArgumentError(
                    "there is no program yet", hint="call the function, or give an input_spec"
                )
            self._latest = self._trace(tuple(self._input_spec), {})
        return self._latest

    @property
    def main_program(self) -> Program:
        return self.concrete_program.main_program

    @property
    def knows_inputs(self) -> bool:
        return self._input_spec is not None or self._latest is not None

    def signature(self) -> tuple[Sequence[Any], dict[str, Any]]:
        """Arguments to trace it with: its `input_spec` or else the latest call's, as specs."""
        if self._input_spec is None:
            return self.concrete_program.arguments
        return self._input_spec, {}

    def _run_python(self, /, *args: Any, **kwargs: Any) -> Any:
        owner = getattr(self.dygraph_function, "__self__", None)
        if isinstance(owner, Layer):
            owner.guard_trace()
        return current_mode().convert(self.dygraph_function)(*args, **kwargs)

    def _trace(self, args: Sequence[Any], kwargs: dict[str, Any]) -> ConcreteProgram:
        trace, effects = ToStaticTrace(converts=self._full_graph), Effects()

        @functools.wraps(self.dygraph_function)
        def function(*args: Any, **kwargs: Any) -> Any:
            with effects.observing(trace, self.dygraph_function, (args, kwargs)):
                return self._run_python(*args, **kwargs)

        record(trace, function, args, kwargs)
        concrete = ConcreteProgram(trace, (args, kwargs), effects)
        effects.add_outputs(trace.program, [] if self._full_graph else kept_tensors(trace))
        if self._full_graph:  # As in Paddle, its Python runs once, whatever it does.
            effects.obstacle = None
        return concrete

    def _concrete_for(self, call: Any, tensors: list[Tensor]) -> ConcreteProgram | None:
        declared = self._declared_specs(call[0], len(tensors))
        exact = [
            _spec_for(tensor, spec, range(tensor.ndim)) for tensor, spec in zip(tensors, declared)
        ]
        while True:
            specs = [
                _spec_for(tensor, spec, [axis for i, axis in self._fixed_axes if i == position])
                for position, (tensor, spec) in enumerate(zip(tensors, declared))
            ]
            if specs == exact:
                break
            try:
                concrete = self._cached(
                    call, specs, gives_up=lambda e: not isinstance(e, UnknownSizeError)
                )
            except UnknownSizeError as error:
                if not self._fix_axes(specs, error.symbols):
                    break
            except PirjaxError:
                if not self._full_graph:
                    raise
                break  # With exact sizes, what was converted for open ones is plain Python again.
            except Exception:  # Perhaps it took a size for an int. If not, it will raise again.
                concrete = self._cached(call, exact, gives_up=lambda error: True)
                self._fixed_axes |= {(i, a) for i, t in enumerate(tensors) for a in range(t.ndim)}
                return concrete
            else:
                if concrete is None or concrete.compiled.accepts([t.shape for t in tensors]):
                    return concrete
                _require_consistent(specs, tensors)
                break  # The trace assumed something about sizes that these inputs do not have.
        return self._cached(call, exact, gives_up=lambda error: True)

    def _cached(
        self, call: Any, specs: list[InputSpec], gives_up: Callable[[TracingError], bool]
    ) -> ConcreteProgram | None:
        key: Hashable = structure.fingerprint(call), tuple(specs), default_float(), find_device()
        known = self._traces.get((key, registry.revision), list)
        for concrete in filter(_serves, known):
            return concrete
        with self._lock:
            for concrete in filter(_serves, known):  # Another thread may have traced it meanwhile.
                return concrete
            return self._add_trace(known, call, specs, gives_up)

    def _add_trace(
        self,
        known: list[ConcreteProgram | None],
        call: Any,
        specs: list[InputSpec],
        gives_up: Callable[[TracingError], bool],
    ) -> ConcreteProgram | None:
        try:
            concrete = self._trace(*structure.fill(call, specs))
        except TracingError as error:
            if self._full_graph or not gives_up(error):
                raise
            concrete = None
            self._warn(error)
        obstacles = [each and each.effects.obstacle for each in (concrete, *known[:1])]
        if len(obstacles) > 1 and all(obstacles):  # Once is no habit: it may have filled a cache.
            self._warn(f"{obstacles[0]} at each call")
            known[:] = [None]
        else:
            known[:] = [concrete, *known][:_STATES_KEPT]
        return concrete

    def _declared_specs(self, args: Sequence[Any], count: int) -> list[InputSpec | None]:
        """For each tensor of the call, the spec that `input_spec` has in its place."""
        declared: list[InputSpec | None] = []
        names = argument_names(self.dygraph_function, len(args)) if self._input_spec else ()
        for name, template, given in zip(names, self._input_spec or (), args):
            specs = {
                path: spec
                for path, spec in structure.paths(template)
                if isinstance(spec, InputSpec)
            }
            for path, tensor in structure.paths(given):
                declared.append(spec := specs.get(path))
                if spec is not None:
                    _require_fit(spec.name or name, spec, tensor)
        return declared + [None] * (count - len(declared))

    def _fix_axes(self, specs: list[InputSpec], symbols: frozenset[str]) -> bool:
        """Stop treating the axes behind `symbols` as open, and say whether there were any."""
        before = len(self._fixed_axes)
        for position, value in enumerate(_inputs_only(specs).inputs):
            shape = value.meta.shape  # type: ignore[union-attr]
            self._fixed_axes |= {
                (position, i) for i, dim in enumerate(shape) if symbols_of(dim) & symbols
            }
        return len(self._fixed_axes) > before

    def _warn(self, reason: TracingError | str) -> None:
        if not self._has_warned:
            self._has_warned = True
            name = getattr(self.dygraph_function, "__qualname__", "the function")
            warnings.warn(f"to_static runs {name} eagerly: {reason}", stacklevel=6)


def _serves(concrete: ConcreteProgram | None) -> bool:
    return concrete is None or concrete.is_current()


def _spec_for(tensor: Tensor, declared: InputSpec | None, fixed_axes: Sequence[int]) -> InputSpec:
    if declared is None:
        return InputSpec(tensor.shape, tensor.dtype, None, tensor.stop_gradient)
    shape = [tensor.shape[i] if i in fixed_axes else size for i, size in enumerate(declared.shape)]
    return InputSpec(shape, tensor.dtype, declared.name, tensor.stop_gradient)


def _require_fit(name: str, spec: InputSpec, tensor: Tensor) -> None:
    require_dtype(name, tensor.dtype, spec.dtype)
    sizes = zip(spec.dims, tensor.shape)
    if len(spec.dims) != tensor.ndim or any(isinstance(a, int) and a != b for a, b in sizes):
        raise ShapeError(
            f"`{name}` has shape {format_shape(tensor.shape)}, "
            f"but its InputSpec says {format_shape(spec.shape)}"
        )


def _inputs_only(specs: list[InputSpec]) -> Program:
    """A program that takes these inputs, with the symbols that any such program gives them."""
    return record(FunctionTrace(), lambda *inputs: None, specs, {})


def _require_consistent(specs: list[InputSpec], tensors: list[Tensor]) -> None:
    """Raise if the inputs break what the specs themselves say, such as one name with two sizes."""
    solve_symbols(_inputs_only(specs), [tensor.shape for tensor in tensors])
