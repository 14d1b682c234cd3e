"""The whole programs that a static function is traced into, one for each kind of call."""

from __future__ import annotations

import functools
import threading
from collections.abc import Callable, Hashable, Sequence
from typing import Any

from pirjax.compiler.dtypes import default_float
from pirjax.compiler.ops import registry
from pirjax.compiler.symbolic import symbols_of
from pirjax.errors import PirjaxError, UnknownSizeError
from pirjax.frontend import InputSpec, current_mode, structure
from pirjax.frontend.call_site import user_location
from pirjax.frontend.capture.concrete import ConcreteProgram
from pirjax.frontend.capture.effects import Effects
from pirjax.frontend.explanation import Explanation, Reason
from pirjax.frontend.modes import ToStaticTrace
from pirjax.frontend.policy import current_policy
from pirjax.jit.input_specs import inputs_only, require_consistent, widened
from pirjax.jit.tracer import record
from pirjax.nn import Layer
from pirjax.runtime import BoundedCache, find_device

_SIGNATURES_KEPT = 64
_STATES_KEPT = 8
"""For one signature: how many modes and versions of the layers involved."""


def call_inline(function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
    """Run a static function's Python as part of whatever is being traced."""
    owner = getattr(function, "__self__", None)
    if isinstance(owner, Layer):
        owner.guard_trace()
    return current_mode().convert(function)(*args, **kwargs)


class Traces:
    """A trace is reused while the tensors' shapes and types, the other arguments, the variables
    that the function's own code reads and the layers that it called stay the same."""

    def __init__(self, function: Callable[..., Any], explanation: Explanation) -> None:
        self._function, self._explanation = function, explanation
        self._traces: BoundedCache[list[ConcreteProgram]] = BoundedCache(_SIGNATURES_KEPT)
        self._lock = threading.RLock()
        self._fixed_axes: set[tuple[int, int]] = set()
        """The (input, axis) pairs whose size Python code has been found to need."""

    def find(
        self, call: Any, given: list[InputSpec], declared: list[InputSpec | None]
    ) -> ConcreteProgram:
        """The trace for `(args, kwargs)`, whose tensors have the `given` specs."""
        exact = [widened(x, spec, range(len(x.dims))) for x, spec in zip(given, declared)]
        while True:
            specs = [
                widened(x, spec, [axis for i, axis in self._fixed_axes if i == position])
                for position, (x, spec) in enumerate(zip(given, declared))
            ]
            if specs == exact:
                break
            try:
                concrete = self.cached(call, specs)
            except UnknownSizeError as error:
                if not self._fix_axes(specs, error.symbols):
                    break
            except PirjaxError:
                break  # With exact sizes, what was converted for open ones is plain Python again.
            except Exception:  # Perhaps it took a size for an int. If not, it will raise again.
                concrete = self.cached(call, exact)
                self._fixed_axes |= {
                    (i, a) for i, x in enumerate(given) for a in range(len(x.dims))
                }
                return concrete
            else:
                if concrete.compiled.accepts([x.dims for x in given]):
                    return concrete
                require_consistent(specs, given)
                break  # The trace assumed something about sizes that these inputs do not have.
        return self.cached(call, exact)

    def cached(self, call: Any, specs: list[InputSpec]) -> ConcreteProgram:
        """The trace for a call with these specs in place of its tensors."""
        key: Hashable = structure.fingerprint(call), tuple(specs), default_float(), find_device()
        known = self._traces.get((key, current_policy(), registry.revision), list)
        for concrete in filter(ConcreteProgram.is_current, known):
            return concrete
        with self._lock:
            # Another thread may have traced it meanwhile.
            for concrete in filter(ConcreteProgram.is_current, known):
                return concrete
            if self._explanation.programs:
                new = Reason("the arguments' types, shapes or values are new", user_location())
                self._explanation.retraces.add((known and known[0].first_change()) or new)
            concrete = self._trace(*structure.fill(call, specs))
            known[:] = [concrete, *known][:_STATES_KEPT]
            return concrete

    def _trace(self, args: Sequence[Any], kwargs: dict[str, Any]) -> ConcreteProgram:
        trace, effects = ToStaticTrace(), Effects()

        @functools.wraps(self._function)
        def function(*args: Any, **kwargs: Any) -> Any:
            with effects.observing(trace, self._function, (args, kwargs)):
                return call_inline(self._function, *args, **kwargs)

        self._explanation.python_runs += 1
        record(trace, function, args, kwargs)
        self._explanation.programs += 1
        effects.add_outputs(trace.program)
        return ConcreteProgram(trace, (args, kwargs), effects, self._explanation.compile_log)

    def _fix_axes(self, specs: list[InputSpec], symbols: frozenset[str]) -> bool:
        """Stop treating the axes behind `symbols` as open, and say whether there were any."""
        before = len(self._fixed_axes)
        for position, value in enumerate(inputs_only(tuple(specs)).inputs):
            shape = value.meta.shape  # type: ignore[union-attr]
            self._fixed_axes |= {
                (position, i) for i, dim in enumerate(shape) if symbols_of(dim) & symbols
            }
        return len(self._fixed_axes) > before
