"""Running a static program."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from pirjax import jit
from pirjax.backend import BoundedCache, DeviceLike, find_device
from pirjax.dispatch import grad_mode, tracing
from pirjax.errors import UnsupportedError
from pirjax.ir import Value
from pirjax.jit.compiled import require_program
from pirjax.ops import Program
from pirjax.passes import extract, find_value
from pirjax.static.graph import default_main_program

_PROGRAMS_KEPT = 32


class Executor:
    """Compiles the part of a program that the fetches need, and keeps it for later runs."""

    def __init__(self, place: DeviceLike = None) -> None:
        self.device = None if place is None else find_device(place)
        self.close()

    def run(
        self,
        program: Program | None = None,
        feed: Mapping[str, Any] | None = None,
        fetch_list: Any = None,
        feed_var_name: str = "feed",
        fetch_var_name: str = "fetch",
        scope: None = None,
        return_numpy: bool = True,
        use_program_cache: bool = False,
        use_prune: bool = False,
    ) -> list[Any]:
        """Compute `fetch_list`: tensors or values of the program, or the names of some.

        Programs are always pruned and cached, and no variable holds the feeds or the fetches, so
        Paddle's arguments about these change nothing.
        """
        if scope is not None:
            raise UnsupportedError("there are no scopes: a program's state is in program.weights")
        main = default_main_program() if program is None else program
        require_program(main)
        wanted = (
            fetch_list
            if isinstance(fetch_list, Sequence) and not isinstance(fetch_list, str)
            else [fetch_list]
        )
        fetches = tuple(_find(main, item) for item in wanted if item is not None)

        def build() -> tuple[jit.CompiledProgram, set[str | None]]:
            part = extract(main, fetches)
            names = [{op.label for op in each.ops_with("input")} for each in (main, part)]
            compiled = jit.compile(part, device=self.device)
            # Arrays have become tensors, which the run may write.
            main.weights.update(part.weights)
            return compiled, names[0] - names[1]

        with tracing(None), grad_mode(False):
            compiled, unused = self._compiled.get((main, main.revision, fetches), build)
            result = compiled(**{name: x for name, x in (feed or {}).items() if name not in unused})
            outputs = result if isinstance(result, list) else [result]
            return [output.numpy() for output in outputs] if return_numpy else outputs

    def close(self) -> None:
        """Drop the compiled programs."""
        self._compiled: BoundedCache[Any] = BoundedCache(_PROGRAMS_KEPT)


def _find(program: Program, item: Any) -> Value:
    """A weight may be fetched by its tensor, and gives the value that the run leaves it with."""
    names = [name for name, weight in program.weights.items() if weight is item]
    value = find_value(program, names[0] if names else item)
    if value.defined_by("builtin.parameter"):
        written = [op.reads()[0] for op in program.ops_with("write") if op.label == value.name]
        return written[-1] if written else value
    return value
