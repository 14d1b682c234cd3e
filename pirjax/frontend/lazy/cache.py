"""The compiled code of one static function, which is found by what a call has recorded."""

from __future__ import annotations

import threading
from collections.abc import Container, Mapping
from dataclasses import dataclass, field

from pirjax.compiler.nests import leaves
from pirjax.frontend.explanation import Explanation, Reason
from pirjax.frontend.lazy.computation import Computation
from pirjax.frontend.lazy.program import CompiledComputation
from pirjax.frontend.tensor import NDArray
from pirjax.runtime import BoundedCache

_COMPUTATIONS_KEPT = 256
_MOST_VARIANTS = 8
"""How many computations from one line on, for inputs of one type, are compiled at first sight."""


@dataclass
class _Entry:
    is_new: bool = True
    compiled: CompiledComputation | None = None
    lock: threading.Lock = field(default_factory=threading.Lock)


class ComputationCache:
    def __init__(self, explanation: Explanation) -> None:
        self.explanation = explanation
        self._entries: BoundedCache[_Entry] = BoundedCache(_COMPUTATIONS_KEPT)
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
            if entry.compiled is not None:
                literals = entry.compiled.literals.items()
                numbers = {i: x for i, x in literals if x.tobytes() == numbers[i].tobytes()}
                if len(numbers) == len(literals):
                    return entry.compiled
            self._note_program(computation, entry.compiled, numbers)
            entry.compiled = CompiledComputation(computation, numbers)
            entry.compiled.executable.compiler.progress.logs.append(self.explanation.compile_log)
            return entry.compiled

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
