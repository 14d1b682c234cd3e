"""A kernel that is compiled for capacities, and takes the true sizes as its first argument."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, TypeAlias

import numpy as np

from pirjax.compiler.ops import LoweringState, Program
from pirjax.compiler.symbolic import Meta, substitute
from pirjax.errors import PirjaxError
from pirjax.runtime.compiler import Compiler
from pirjax.runtime.disk_cache import CacheKey
from pirjax.runtime.kernel import Kernel, Status
from pirjax.runtime.padding.capacities import Capacities, Choice, Sizes
from pirjax.runtime.padding.runner import PaddedRunner
from pirjax.runtime.padding.sizes import RowsAreMixed, refused_symbols
from pirjax.runtime.values import RuntimeValue, resized

PaddedBody: TypeAlias = Callable[[PaddedRunner, list[RuntimeValue]], Sequence[RuntimeValue]]


class PaddedKernel(Kernel):
    """Ops of `program`, for the range of sizes that `choice` describes.

    Args:
        compiler: Has the options, the devices and the disk cache.
        program: The program whose symbols `choice` names.
        choice: The capacities.
        body: Lowers the ops, given the padded arguments.
        body_key: Given what identifies `choice`, gives what identifies the kernel on disk.
        metas: By position, the arguments' metas at the capacities. The others are never padded.
        donated: The positions of the arguments that XLA may write over.
        subject: What the user is told that it computes, if not the whole program.
    """

    def __init__(
        self,
        compiler: Compiler,
        program: Program,
        choice: Choice,
        body: PaddedBody,
        body_key: Callable[..., CacheKey | None],
        metas: Mapping[int, Meta | None],
        *,
        donated: Sequence[int] = (),
        subject: str = "",
    ) -> None:
        self.choice, self._program, self._names = choice, program, sorted(choice.padded)
        self._padded = metas
        super().__init__(
            compiler,
            partial(self._lower, body),
            partial(body_key, choice.capacities, self._names, choice.batch),
            donated=[position + 1 for position in donated],
            cause=f"{subject} for {choice}".lstrip(),
        )

    def run(self, sizes: Sizes, arrays: Sequence[Any], key: Any) -> tuple[list[Any], bool]:
        """The results, which are still padded, and whether the data passed every check.

        If it did not, exact code must run, so that the error speaks of the true sizes.
        """
        padded, statuses = list(arrays), list[Status]()
        for position, meta in self._padded.items():
            padded[position] = resized(arrays[position], meta)
        counts = np.array([sizes[name] for name in self._names], np.int64)
        results = Kernel.launch(self, [counts, *padded], key, statuses.append)
        return results, not any(np.asarray(status.code)[0] for status in statuses)

    def _lower(
        self, body: PaddedBody, state: LoweringState, arguments: list[RuntimeValue]
    ) -> Sequence[RuntimeValue]:
        rooms = dict(self.choice.capacities)
        fixed = {name: size for name, size in rooms.items() if name not in self._names}
        runner = PaddedRunner(self._program, state, fixed, {})
        runner.is_differentiable, runner.independent = False, self.choice.batch
        for name, count in zip(self._names, arguments[0].array):
            runner.assume(name, rooms[name], count)
        given = (RuntimeValue(self._padded.get(i), x.array) for i, x in enumerate(arguments[1:]))
        return body(runner, list(given))


def first_to_work(
    capacities: Capacities, sizes: Sizes, attempt: Callable[[Choice], list[Any] | None]
) -> list[Any] | None:
    """Which sizes the ops can be padded along shows only when they are lowered."""
    while (choice := capacities.choose(sizes)) is not None:
        try:
            return attempt(choice)
        except RowsAreMixed:
            capacities.refuse_batch()
        except PirjaxError as error:
            capacities.refuse(choice, refused_symbols(error))
    return None


def meta_at(meta: Meta | None, sizes: Sizes) -> Any:
    return meta and meta.map_dims(lambda dim: substitute(dim, sizes))
