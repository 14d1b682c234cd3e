"""One XLA computation, specialised to its operands' metas."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeAlias

import jax
import numpy as np
from jax import Array

from pirjax.ops.context import Failure, Options, Run
from pirjax.symbolic import Constraints, Meta


class Datum(NamedTuple):
    """A value while a program runs: an array, or a list of them, and what is known of it."""

    meta: Meta | None
    array: Any


ABSENT = Datum(None, None)
Body: TypeAlias = Callable[[Run, list[Datum]], Sequence[Datum]]


class Status(NamedTuple):
    """How a computation's checks of its data came out."""

    failures: Sequence[Failure]
    code: Array

    def raise_if_failed(self, *where: str) -> None:
        number, culprit = np.asarray(self.code).tolist()
        if number:
            failure = self.failures[number - 1]
            raise failure.error(failure.message.format(culprit)).within(*failure.where or where)


class Kernel:
    """Compiles `body` at its first call."""

    def __init__(self, body: Body, metas: Sequence[Meta | None], options: Options) -> None:
        self._results: list[Meta | None] = []
        self._failures: Sequence[Failure] = ()

        def pirjax_kernel(arrays: list[Any], key: Array | None) -> tuple[list[Any], Array | None]:
            run = Run(Constraints(), options, key)
            results = body(run, list(map(Datum, metas, arrays)))
            self._results, self._failures = [result.meta for result in results], run.failures
            return [result.array for result in results], run.status

        self.function = jax.jit(pirjax_kernel)

    def __call__(
        self, arrays: list[Any], key: Any, report: Callable[[Status], None]
    ) -> list[Datum]:
        results, code = self.function(arrays, key)
        if code is not None:
            report(Status(self._failures, code))
        return list(map(Datum, self._results, results))
