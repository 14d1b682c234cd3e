"""The pass manager, and the table of passes by name."""

from __future__ import annotations

import difflib
import inspect
import time
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any, NamedTuple, TypeAlias, TypeVar

from pirjax.compiler.ops import Program
from pirjax.compiler.passes import affine, chains, shapes
from pirjax.compiler.passes.constants import fold_constants
from pirjax.compiler.passes.dead_code import remove_dead_code
from pirjax.compiler.passes.layout import move_channels_last
from pirjax.compiler.passes.patterns import Pattern, apply_patterns
from pirjax.compiler.passes.subexpressions import merge_common_subexpressions
from pirjax.errors import ArgumentError, PirjaxError

Pass: TypeAlias = Callable[..., object]
"""It edits the program that it is given. Its keyword parameters are its options."""
P = TypeVar("P", bound="Pass | Pattern | Iterable[Pattern]")

PASSES: dict[str, Pass] = {}
_PADDLES_NAMES = {
    "dead_code_elimination_pass": "dead_code",
    "common_subexpression_elimination_pass": "common_subexpressions",
    "constant_folding_pass": "constants",
    "identity_op_clean_pass": "identities",
    "remove_redundant_transpose_pass": "chains",
    "conv2d_bn_fuse_pass": "affine",
    "auto_layout_pass": "channels_last",
    "transfer_layout_pass": "channels_last",
}


def register_pass(name: str) -> Callable[[P], P]:
    """Name a function that edits a program, a pattern, or a list of patterns."""

    def register(given: P) -> P:
        if name in PASSES or name in _PADDLES_NAMES:
            raise ArgumentError(f"there is already a pass named {name!r}")
        PASSES[name] = _as_function(given)
        return given

    return register


def _as_function(given: Any) -> Pass:
    if callable(given):
        return given  # type: ignore[no-any-return]
    patterns = [given] if isinstance(given, Pattern) else given
    if not isinstance(patterns, (list, tuple)) or not all(isinstance(p, Pattern) for p in patterns):
        raise ArgumentError(f"a pass is a name, a function or patterns, not {given!r}")
    return lambda program: apply_patterns(program, patterns)


PASSES |= {
    "dead_code": remove_dead_code,
    "identities": _as_function(chains.IDENTITIES),
    "shapes": _as_function(shapes.PATTERNS),
    "constants": fold_constants,
    "chains": _as_function(chains.PATTERNS),
    "affine": _as_function(affine.PATTERNS),
    "channels_last": move_channels_last,
    "common_subexpressions": merge_common_subexpressions,
}
STANDARD = tuple(PASSES)


class PassRecord(NamedTuple):
    """What one pass did. `before` and `after` are copies of the program, if they were asked for."""

    name: str
    seconds: float
    ops_before: int
    ops_after: int
    before: Program | None
    after: Program | None
    origins: list[int | None]
    """For each op in `walk()` after the pass, its index before, or None if the pass made it."""


class PassManager:
    """Runs a list of passes on a program, and records what each did.

    Args:
        passes: The passes in order, each a name, a function that edits a program, a pattern or a
            list of patterns. A single name or pattern needs no list. An int is taken for Paddle's
            `opt_level`, and adds no pass.
        verify: Verify the program before the first pass and after each.
        keep_ir: Keep copies of the program from before and after each pass in `records`.
        opt_level: Accepted as in Paddle. It has no effect: every pass in the list runs.
    """

    def __init__(
        self,
        passes: Iterable[Any] | int = (),
        *,
        verify: bool = True,
        keep_ir: bool = False,
        opt_level: int = 2,
    ) -> None:
        self.records: list[PassRecord] = []
        """Of the latest run."""
        self._passes: list[tuple[str, Pass]] = []
        self._verifies, self._keeps_ir = verify, keep_ir
        self._prints_ir = self._prints_statistics = False
        single = isinstance(passes, (str, Pattern))
        for each in () if isinstance(passes, int) else [passes] if single else passes:
            self.add_pass(each)

    @classmethod
    def standard(cls, *, verify: bool = True, keep_ir: bool = False) -> PassManager:
        """Every built-in pass, in the order that suits them."""
        return cls(STANDARD, verify=verify, keep_ir=keep_ir)

    def add_pass(self, given: Any, attrs: Mapping[str, Any] | None = None) -> None:
        """`attrs` are the pass's options."""
        function = _named(given) if isinstance(given, str) else _as_function(given)
        name = given if isinstance(given, str) else _name_of(given)
        try:
            inspect.signature(function).bind(None, **attrs or {})
        except TypeError as error:
            raise ArgumentError(f"the pass {name} does not take these options: {error}") from None
        self._passes.append((name, partial(function, **attrs or {})))

    def passes(self) -> list[str]:
        return [name for name, _ in self._passes]

    def empty(self) -> bool:
        return not self._passes

    def clear(self) -> None:
        self._passes.clear()

    def enable_ir_printing(self) -> None:
        """Print the program before the first pass and after each."""
        self._prints_ir = True

    def enable_print_statistics(self) -> None:
        """Print `report()` after each run."""
        self._prints_statistics = True

    def run(self, program: Program) -> Program:
        """Edit `program` in place, and return it."""
        self.records = []
        if self._verifies:
            program.verify()
        if self._prints_ir:
            print("// before any pass", program, sep="\n")
        try:
            for name, function in self._passes:
                self.records.append(self._run_one(name, function, program))
        finally:
            program.note_edit()  # The constraints may still come from ops that are gone.
        if self._prints_statistics:
            print(self.report())
        return program

    def _run_one(self, name: str, function: Pass, program: Program) -> PassRecord:
        before = self.records[-1].after if self.records else self._copy(program)
        indices = {op: index for index, op in enumerate(program.walk())}
        start = time.perf_counter()
        try:
            function(program)
            seconds = time.perf_counter() - start
            if self._verifies:
                program.note_edit()
                program.verify()
        except PirjaxError as error:
            earlier = ", ".join(record.name for record in self.records)
            error.context.append(f"in the pass {name}" + f", after {earlier}" * bool(earlier))
            raise
        if self._prints_ir:
            print(f"// after {name}", program, sep="\n")
        origins, after = [indices.get(op) for op in program.walk()], self._copy(program)
        return PassRecord(name, seconds, len(indices), len(origins), before, after, origins)

    def _copy(self, program: Program) -> Program | None:
        return program.clone() if self._keeps_ir else None

    def report(self) -> str:
        """A line for each pass of the latest run: its time, and the ops before and after it."""
        width = max((len(record.name) for record in self.records), default=0)
        return "\n".join(
            f"{r.name:{width}} {r.seconds * 1e3:7.1f} ms {r.ops_before:6} -> {r.ops_after} ops"
            for r in self.records
        )


def _named(name: str) -> Pass:
    found = PASSES.get(_PADDLES_NAMES.get(name, name))
    if found is None:
        close = difflib.get_close_matches(name, PASSES, 1)
        hint = f"did you mean {close[0]}?" if close else f"the passes are {', '.join(PASSES)}"
        raise ArgumentError(f"there is no pass named {name!r}", hint=hint)
    return found


def _name_of(given: Any) -> str:
    if isinstance(given, (list, tuple)):
        patterns = [given] if isinstance(given, Pattern) else given
        return "+".join(each.rewrite.__name__ for each in patterns)
    return str(getattr(given, "__name__", type(given).__name__))
