"""The executor, which runs static programs with feeds and fetches."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from pirjax import jit
from pirjax.compiler.ir import Value
from pirjax.compiler.ops import Program
from pirjax.compiler.passes import extract, find_value
from pirjax.frontend import EAGER, Tensor, TracedTensor, grad_mode
from pirjax.frontend.calls.compiled import require_program
from pirjax.runtime import BoundedCache, DeviceLike, find_device
from pirjax.static.graph import default_main_program
from pirjax.static.scope import Scope, global_scope

__all__ = ["CompiledProgram", "Executor"]

_PROGRAMS_KEPT = 32


class Executor:
    """Compiles the part of a program that the fetches need, and keeps it for later runs."""

    def __init__(self, place: DeviceLike = None) -> None:
        self.device = None if place is None else find_device(place)
        self.close()

    def run(
        self,
        program: Program | None = None,
        feed: Mapping[str, Any] | list[Mapping[str, Any]] | None = None,
        fetch_list: Any = None,
        feed_var_name: str = "feed",
        fetch_var_name: str = "fetch",
        scope: Scope | None = None,
        return_numpy: bool = True,
        use_program_cache: bool = False,
        use_prune: bool = False,
    ) -> list[Any]:
        """Compute some of a program's values, and apply its updates of weights.

        Args:
            program: The program to run. None means the default main program.
            feed: Arrays or tensors by the names of the inputs, or a list of one such dict. Inputs
                that the run does not need may be left out.
            fetch_list: A tensor or value of the program, or its name, or a list of them. A weight
                is fetched as the run leaves it.
            feed_var_name: Has no effect: no variable holds the feeds.
            fetch_var_name: Has no effect: no variable holds the fetches.
            scope: The scope in which the program's weights can then be found. None means the global
                one.
            return_numpy: Return NumPy arrays. If False, return tensors.
            use_program_cache: Has no effect: compiled programs are always cached.
            use_prune: Has no effect: ops that the run does not need are always left out.

        Returns:
            A list with the result for each of `fetch_list`.
        """
        main = default_main_program() if program is None else program
        require_program(main)
        if isinstance(feed, list):  # A DataLoader yields one feed for each place.
            (feed,) = feed
        is_several = isinstance(fetch_list, Sequence) and not isinstance(fetch_list, str)
        wanted = fetch_list if is_several else [fetch_list]
        found = [_find(main, item) for item in wanted if item is not None]
        fetches = tuple(item for item in found if isinstance(item, Value))

        def build() -> tuple[jit.CompiledProgram, set[str | None]]:
            part = extract(main, fetches)
            names = [{op.label for op in each.ops_with("input")} for each in (main, part)]
            compiled = jit.compile(part, device=self.device)
            # Arrays have become tensors, which the run may write.
            main.weights.update(part.weights)
            return compiled, names[0] - names[1]

        with EAGER, grad_mode(False):
            compiled, unused = self._compiled.get((main, main.revision, fetches), build)
            (scope or global_scope()).register(main)
            result = compiled(**{name: x for name, x in (feed or {}).items() if name not in unused})
            computed = iter(result if isinstance(result, list) else [result])
            outputs = [next(computed) if isinstance(x, Value) else x.snapshot() for x in found]
            return [output.numpy() for output in outputs] if return_numpy else outputs

    def close(self) -> None:
        """Drop the compiled programs."""
        self._compiled: BoundedCache[Any] = BoundedCache(_PROGRAMS_KEPT)


def CompiledProgram(program_or_graph: Program, build_strategy: None = None) -> Program:
    """Return the program itself, since the executor compiles every program.

    Args:
        program_or_graph: A `Program`.
        build_strategy: Has no effect: it tunes Paddle's own executor.
    """
    require_program(program_or_graph)
    return program_or_graph


def _find(program: Program, item: Any) -> Value | Tensor:
    """Look up a fetch. For a weight, return its tensor, which is read after the run."""
    if isinstance(item, Tensor) and not isinstance(item, TracedTensor):
        return item
    value = find_value(program, item)
    weight = program.weights.get(value.name) if value.defined_by("builtin.parameter") else None
    return weight if isinstance(weight, Tensor) else value
