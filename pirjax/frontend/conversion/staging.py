"""Tracing converted statements into regions, together with the Python state that they change."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, partial
from types import CellType
from typing import Any, NamedTuple

from pirjax.errors import TracingError
from pirjax.frontend.call_site import user_line
from pirjax.frontend.conversion.context import check, conversion, implied
from pirjax.frontend.conversion.jumps import RESULT, RETURNED
from pirjax.frontend.conversion.merging import UNDEFINED, MergeError, Merger, Path, Phi
from pirjax.frontend.conversion.state import Contents, Global, Snapshot, fill
from pirjax.frontend.conversion.syntax import PREFIX
from pirjax.frontend.convert import as_tensor
from pirjax.frontend.interpreter import current_mode
from pirjax.frontend.parameter import Parameter
from pirjax.frontend.tensor import Tensor
from pirjax.frontend.traced_tensor import TracedTensor
from pirjax.frontend.tracing.regions import trace_if, trace_while

_MERGE_HINT = "give it the same nesting, element type and rank on every path"
_MOST_ATTEMPTS = 16


class Variables(NamedTuple):
    """The local variables that a statement assigns."""

    live: Collection[str] = ()
    dead: Collection[str] = ()


class _Outcome(NamedTuple):
    path: Path
    value: Any
    has_raised: bool = False


class _Region:
    """One branch or loop. `functions` are its converted parts, and `roots` any further state."""

    def __init__(self, functions: Sequence[Any], variables: Variables, *roots: Any) -> None:
        self.trace: Any = current_mode()
        self.snapshot, self._where = Snapshot([*functions, *roots]), user_line()
        closures = (zip(f.__code__.co_freevars, f.__closure__ or ()) for f in functions)
        self._cells = {name: cell for closure in closures for name, cell in closure}
        for cell in self._cells.values():  # `Snapshot` does not look into pirjax's own closures.
            self.snapshot.add(cell)
        self._live, self._dead = (
            {id(self._cells[name]) for name in names if name in self._cells} for names in variables
        )

    def run(self, function: Callable[[], Any], *given: Any) -> _Outcome:
        """Trace one path into the open block, and take back what it does to Python's state.

        The `given` values of the program are true on it.
        """
        context, value, has_raised = conversion(), UNDEFINED, False
        outer = context.facts
        facts = context.facts = outer.union(given)
        context.snapshots.append(self.snapshot)
        try:
            value = function()
            context.aliases.require_unchanged()
        except Exception as error:
            context.escaped = error
            if error is not context.raised:
                raise
            require_uncaught(type(error))
            check(as_tensor(False), f"{type(error).__name__}: {error}")
            has_raised = True
        finally:
            context.snapshots.pop()
            context.facts = outer
            changes = self.snapshot.take_changes()
        if (opaque := self.snapshot.changed_opaque()) is not None:
            raise self._error(id(opaque), f"a {type(opaque).__name__} that is changed in place")
        written = {tensor: tensor.snapshot() for tensor in self.trace.regions[-1].written}
        return _Outcome(Path(changes, written, facts), value, has_raised)

    def merge(
        self, outcomes: Sequence[_Outcome], values: Sequence[Any] = (None, None)
    ) -> tuple[list[Phi], Callable[[], Any]]:
        """The phi nodes for the paths' `values`, and for all that either path has changed.

        Once they have results, the function stores the merged state and gives the merged value.
        """
        merger = Merger(self.trace, self.snapshot, [each.path for each in outcomes])
        try:
            value = merger.merge(*values)
        except MergeError as problem:
            raise self._error(None, str(problem)) from None
        builds: dict[int, Callable[[], Contents]] = {}
        for key in {key: None for each in outcomes for key in each.path.changes}:
            node, count = self.snapshot.saved[key][0], len(merger.phis)
            parts = [self._part(each, node) for each in outcomes]
            try:
                builds[key] = self._merge_container(merger, node, parts)
            except (MergeError, RecursionError) as problem:
                if not isinstance(node, CellType):
                    raise self._error(key, str(problem)) from None
                del merger.phis[count:]  # It is an error only if the variable is read.
                name, error = self.snapshot.names[key], self._error(key, str(problem))
                conversion().unusable[key], builds[key] = (node, name, error), dict

        def store() -> Any:
            for phi in merger.phis:
                conversion().aliases.note_merge(phi.results[0], phi.originals)
            for key, items in [(key, build()) for key, build in builds.items()]:
                self.trace.change_until_end(self.snapshot.saved[key][0])
                fill(self.snapshot.saved[key][0], items)
            return value()

        return merger.phis, store

    def _part(self, outcome: _Outcome, node: Any) -> Contents | None:
        """What a container holds at the end of a path, or None if that does not matter."""
        if outcome.has_raised:
            return None
        is_plain_local = id(node) in self._live and not self._name(id(node)).startswith(PREFIX)
        if is_plain_local and RETURNED in self._cells:
            has_returned = (outcome.path.contents(self._cells[RETURNED]) or {}).get("") is True
            return None if has_returned else outcome.path.contents(node)
        return outcome.path.contents(node)

    def _merge_container(
        self, merger: Merger, node: Any, parts: list[Contents | None]
    ) -> Callable[[], Contents]:
        if id(node) in self._dead or not any(parts):
            return dict
        if isinstance(node, (CellType, Global)):
            if {} in parts and id(node) in conversion().unusable:
                return dict
            build = merger.merge(*((part or {}).get("", UNDEFINED) for part in parts))
            return lambda: {"": build()}
        if isinstance(node, dict):  # A layer may make its parameters when it is first called.
            made = {k: x for part in parts for k, x in (part or {}).items() if _is_member(x)}
            parts = [None if part is None else made | part for part in parts]
        return merger.merge_contents(node, *parts)

    def _name(self, key: int) -> str:
        return self.snapshot.names.get(key, "")

    def _error(self, key: int | None, problem: str) -> TracingError:
        name = self._name(key) if key else ""
        subject = "the result" if name in ("", RESULT) else f"`{name}`"
        message = f"a program cannot choose between the values of {subject}: it is {problem}"
        return TracingError(message, hint=_MERGE_HINT).within(self._where)


def _is_member(value: Any) -> bool:
    return isinstance(value, Parameter) or hasattr(type(value), "guard_trace")


def require_uncaught(kind: type[BaseException]) -> None:
    """A program can stop with an error, but it cannot go on in a handler."""
    if any(issubclass(kind, caught()) for caught in conversion().handlers):
        raise TracingError(
            f"a program cannot catch the {kind.__name__} that it raises on some inputs only",
            hint="test the condition with `if` instead",
        ).within(user_line())


def stage_if(
    condition: Tensor,
    branches: Sequence[Callable[[], Any]],
    variables: Variables,
    functions: Sequence[Any] = (),
) -> Any:
    """Trace both branches, and give the value that the one which runs returns.

    `functions` are the converted code that they call, unless they are that themselves.
    """
    region, outcomes = _Region(functions or branches, variables), list[_Outcome]()

    def run(branch: Callable[[], Any]) -> list[Tensor]:
        given = implied(region.trace.lift(condition).payload, holds=not outcomes)
        outcomes.append(region.run(branch, *given))
        return []

    @cache
    def merged() -> tuple[list[Phi], Callable[[], Any]]:
        if all(each.has_raised for each in outcomes):
            raise conversion().raised  # type: ignore[misc]
        return region.merge(outcomes, [each.value for each in outcomes])

    def align(side: int) -> list[Tensor]:
        for phi in merged()[0]:
            phi.results = phi.tensors(side)
        return [tensor for phi in merged()[0] for tensor in phi.results]

    then, otherwise = (partial(run, branch) for branch in branches)
    results = iter(trace_if(region.trace, condition, then, otherwise, align))
    phis, store = merged()
    for phi in phis:
        phi.results = [next(results) for _ in phi.results]
    return store()


class _Widen(Exception):
    """The body changes something that the loop did not carry."""

    def __init__(self, phis: list[Phi], store: Callable[[], Any]) -> None:
        self.phis, self.store = phis, store


def stage_while(
    condition: Tensor,
    iterate: Callable[[], Any],
    functions: Sequence[Any],
    variables: Variables,
    *roots: Any,
) -> None:
    """Trace a loop whose `iterate` runs the body, and gives the next condition.

    The body is traced until the state before it has a tensor for all that it changes. Those are
    written at its end, which makes them the loop's variables.
    """
    carried: dict[Any, None] = {}
    for _ in range(_MOST_ATTEMPTS):
        region, stores = _Region(functions, variables, *roots), list[Callable[[], None]]()
        step = partial(_iteration, region, iterate, carried, stores)
        try:
            trace_while(region.trace, as_tensor(condition), [], step, list(carried))
        except _Widen as found:
            # What is carried stays so, although this attempt may not have reached its change.
            for phi in found.phis:
                for replaced in phi.carriers():
                    carried.pop(replaced, None)
                phi.results = phi.tensors(0)
                carried |= dict.fromkeys(phi.results)
            found.store()
        else:
            return stores[-1]()
    message = "the values that this loop changes take another form in every iteration"
    raise TracingError(message, hint=_MERGE_HINT).within(user_line())


def _iteration(
    region: _Region,
    iterate: Callable[[], Any],
    carried: Collection[TracedTensor],
    stores: list[Callable[[], None]],
    _: list[Tensor],
) -> list[Tensor]:
    unusable = set(conversion().unusable)
    outcome = region.run(iterate)
    phis, store = region.merge([_Outcome(Path(), UNDEFINED), outcome])
    for phi in phis:
        phi.results = phi.carriers()
    has_lost = any(
        region.snapshot.saved[key][1]
        for key in (conversion().unusable.keys() - unusable) & region.snapshot.saved.keys()
    )
    if has_lost or not all(phi.results and phi.results[0] in carried for phi in phis):
        raise _Widen(phis, store)
    again = as_tensor(False if outcome.has_raised else outcome.value).snapshot()
    updates = [pair for phi in phis for pair in zip(phi.results, phi.tensors(1))]
    for target, value in updates:
        region.trace.rebind(target, value.payload)
        target.edge, target._stop_gradient = value.edge, value.stop_gradient
    stores.append(store)
    return [again]


@contextmanager
def catching(classes: Callable[[], Any]) -> Iterator[None]:
    """Around the body of a `try` whose handlers catch `classes()`."""
    handlers = conversion().handlers
    handlers.append(classes)
    try:
        yield
    finally:
        handlers.pop()
