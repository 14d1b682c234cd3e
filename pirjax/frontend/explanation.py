"""What a static function has noted about its calls, for `jit.explain` to show."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from pirjax.compiler.ir import Location
from pirjax.runtime.progress import Compilation

_REASONS_KEPT = 100
_WAYS = {
    None: "has not been called yet",
    "replay": "replays compiled code, without running its Python",
    "record": "runs its Python at each call, and compiled code for the ops",
    "trace": "runs the program that it was traced into",
}


class Reason(NamedTuple):
    text: str
    location: Location | None = None

    def __str__(self) -> str:
        return f"{self.location}: {self.text}" if self.location else self.text


class Reasons(Counter[Reason]):
    """How often each reason has applied. Only the first hundred reasons are counted."""

    def add(self, reason: Reason) -> None:
        if len(self) < _REASONS_KEPT or reason in self:
            self[reason] += 1


@dataclass(repr=False)
class Explanation:
    """How a static function runs. Printing it gives a report.

    Args:
        name: The function's qualified name.
        way: How the latest call went: "replay" if later ones like it can skip the Python, "record"
            if they cannot, and "trace" with `full_graph=True`. None before the first call.
        calls: How often the function has been called.
        python_runs: How many of those calls ran its Python.
        programs: How many programs have been built for it, and so compiled.
        obstacles: Why calls cannot be replayed. Each key has a `text` and a `location`.
        splits: Where the ops recorded so far had to run before Python could go on.
        retraces: Why a call could not use what an earlier one left.
        compile_log: XLA's compilations, each with its `cause` and its `seconds`.
    """

    name: str
    way: str | None = None
    calls: int = 0
    python_runs: int = 0
    programs: int = 0
    obstacles: Reasons = field(default_factory=Reasons)
    splits: Reasons = field(default_factory=Reasons)
    retraces: Reasons = field(default_factory=Reasons)
    compile_log: list[Compilation] = field(default_factory=list)

    def __repr__(self) -> str:
        lines = [
            f"{self.name} {_WAYS[self.way]}.",
            f"Calls: {self.calls}. Runs of its Python: {self.python_runs}. "
            f"Programs: {self.programs}.",
        ]
        for title, reasons in (
            ("Calls could not be replayed because:", self.obstacles),
            ("The graph splits at:", self.splits),
            ("It was traced again because:", self.retraces),
        ):
            lines += [title] if reasons else []
            lines += [f"  {r}" + f" ({n} times)" * (n > 1) for r, n in reasons.items()]
        return "\n".join(lines)
