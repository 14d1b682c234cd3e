"""The compiled code of one static function, which is found by what a call has recorded."""

from __future__ import annotations

import threading
from collections.abc import Container, Mapping
from dataclasses import dataclass, field
from functools import partial

from pirjax.compiler.nests import leaves
from pirjax.errors import PirjaxError
from pirjax.frontend.explanation import Explanation, Reason
from pirjax.frontend.lazy.computation import Computation
from pirjax.frontend.lazy.pattern import Pattern, outline, pattern_of
from pirjax.frontend.lazy.program import CompiledComputation
from pirjax.frontend.tensor import NDArray
from pirjax.runtime import BoundedCache

_COMPUTATIONS_KEPT = 256
_MOST_VARIANTS = 8
"""How many computations from one line on, for inputs of one type, are compiled at first sight."""
_MOST_SAMPLES = 8
"""How often a pattern may be guessed anew."""


@dataclass
class _Entry:
    is_new: bool = True
    compiled: CompiledComputation | None = None
    lock: threading.Lock = field(default_factory=threading.Lock)


@dataclass
class _Family:
    """The computations with one outline."""

    literals: Mapping[int, NDArray]
    samples: list[Computation] = field(default_factory=list)
    compiled: CompiledComputation | None = None
    lock: threading.Lock = field(default_factory=threading.Lock)


class ComputationCache:
    def __init__(self, explanation: Explanation) -> None:
        self.explanation = explanation
        self._entries: BoundedCache[_Entry] = BoundedCache(_COMPUTATIONS_KEPT)
        self._families: BoundedCache[_Family] = BoundedCache(_COMPUTATIONS_KEPT)
        self._latest: BoundedCache[list[Computation]] = BoundedCache(_COMPUTATIONS_KEPT)
        """By the line that it starts at, the computation that was compiled last."""
        self._variants: BoundedCache[set[int]] = BoundedCache(_COMPUTATIONS_KEPT)

    def find(
        self, computation: Computation, numbers: Mapping[int, NDArray]
    ) -> CompiledComputation | None:
        """Code for the computation, or None if compiling it is unlikely to pay.

        `numbers` are by their positions among its inputs. Each is a literal until it has varied.
        """
        entry = self._entries.get(computation, _Entry)
        with entry.lock:
            is_new, entry.is_new = entry.is_new, False
            if is_new and self._keeps_changing(computation):
                return None
            if entry.compiled is None:
                entry.compiled = self._shared(computation, numbers)
            if entry.compiled is not None:
                numbers = _unchanged(entry.compiled.literals, numbers)
                if len(numbers) == len(entry.compiled.literals):
                    return entry.compiled
            entry.compiled = self._compile(computation, numbers, entry.compiled)
            return entry.compiled

    def _shared(
        self, computation: Computation, numbers: Mapping[int, NDArray]
    ) -> CompiledComputation | None:
        """Code for a range of sizes, if these steps have been seen with other sizes."""
        family = self._families.get(outline(computation), partial(_Family, numbers))
        with family.lock:
            family.literals = _unchanged(family.literals, numbers)
            shared = family.compiled
            if (
                shared
                and len(shared.literals) == len(family.literals)
                and shared.serves(computation)
            ):
                return shared
            if len(family.samples) == _MOST_SAMPLES:
                return None
            family.samples.append(computation)
            if (pattern := pattern_of(family.samples)) is None:
                return None
            try:
                shared = self._compile(computation, family.literals, None, pattern)
            except PirjaxError:  # An op needs one of the sizes as a number.
                return None
            shared.executable.optimized.expect(shared.shapes_of(family.samples[0]))
            family.compiled = shared
            return shared if shared.serves(computation) else None

    def _compile(
        self,
        computation: Computation,
        literals: Mapping[int, NDArray],
        replaced: CompiledComputation | None,
        pattern: Pattern | None = None,
    ) -> CompiledComputation:
        compiled = CompiledComputation(computation, literals, pattern)
        compiled.executable.compiler.progress.logs.append(self.explanation.compile_log)
        self._note_program(computation, replaced, literals)
        return compiled

    def _note_program(
        self, new: Computation, replaced: CompiledComputation | None, literals: Container[int]
    ) -> None:
        self.explanation.programs += 1
        latest = self._latest.get(new.steps[0].location, list)
        if replaced is not None:
            varied = {~position for position in replaced.literals if position not in literals}
            users = (x.location for x in new.steps if not varied.isdisjoint(leaves(x.operands)))
            text = "a number varies, so it has become an input of the program"
            self.explanation.retraces.add(Reason(text, next(users, None)))
        elif latest:
            for step in [a for a, b in zip(new.steps, latest[0].steps) if a != b][:1]:
                text = f"{step.call.opdef.short_name} has other operands or attributes than before"
                self.explanation.retraces.add(Reason(text, step.location))
        latest[:] = [new]

    def _keeps_changing(self, computation: Computation) -> bool:
        start = computation.steps[0].location
        tensors = frozenset(x for x in computation.inputs if x.kind != "number")
        variants = self._variants.get((start, tensors), set)
        if len(variants) < _MOST_VARIANTS:
            variants.add(hash(computation))
            return False
        reason = "the ops from here on keep changing, so new sequences run op by op"
        self.explanation.retraces.add(Reason(reason, start))
        return True


def _unchanged(
    literals: Mapping[int, NDArray], numbers: Mapping[int, NDArray]
) -> dict[int, NDArray]:
    return {i: x for i, x in literals.items() if x.tobytes() == numbers[i].tobytes()}
