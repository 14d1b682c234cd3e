"""Functions from arrays to arrays, and their gradients."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import partial
from typing import Any

import jax

from pirjax.compiler.ops.context import Run
from pirjax.compiler.ops.lower import pull_back
from pirjax.runtime.compiler import Compiler, Source
from pirjax.runtime.kernel import Datum, Kernel, Report, Status
from pirjax.runtime.placement import Placement


class Function(ABC):
    """A function of arrays and a random key. Its gradient is another such function."""

    def __init__(self, compiler: Compiler, is_one_kernel: bool) -> None:
        self.compiler = compiler
        self.is_one_kernel = is_one_kernel
        self._pullbacks: dict[Any, Function] = {}

    @abstractmethod
    def __call__(
        self, arrays: Sequence[Any], key: Any, report: Report = Status.raise_if_failed
    ) -> list[Any]: ...

    @abstractmethod
    def differentiable_results(self, sources: tuple[int, ...]) -> Sequence[bool]:
        """For each result, whether gradients flow from it to any of these arguments."""

    def reached_arguments(
        self, wanted: tuple[int, ...], seeded: tuple[bool, ...]
    ) -> tuple[int, ...]:
        """Those of the `wanted` arguments that a gradient from the `seeded` results can reach."""
        return wanted

    @abstractmethod
    def with_host_loops(self) -> Function:
        """The same function with its loops run from Python, where gradients have any order."""

    @abstractmethod
    def source(self) -> Source | None:
        """What identifies the function on disk, if anything does."""

    def pullback(self, wanted: tuple[int, ...], seeded: tuple[bool, ...]) -> Function:
        """From the arguments and the `seeded` results' gradients to the `wanted` gradients."""
        key = wanted, seeded
        return self._pullbacks.get(key) or self._pullbacks.setdefault(key, self._new_pullback(*key))

    def _new_pullback(self, wanted: tuple[int, ...], seeded: tuple[bool, ...]) -> Function:
        return _Pullback(self, wanted, seeded)


class _Pullback(Function):
    """Runs the forward pass again with the same key, so a call keeps nothing but its arguments."""

    def __init__(
        self, forward: Function, wanted: tuple[int, ...], seeded: tuple[bool, ...]
    ) -> None:
        super().__init__(forward.compiler, forward.is_one_kernel)
        self._forward, self._wanted, self._seeded = forward, wanted, seeded

    def __call__(
        self, arrays: Sequence[Any], key: Any, report: Report = Status.raise_if_failed
    ) -> list[Any]:
        if not self.is_one_kernel:
            return self._compute(arrays, key)
        shapes = tuple([array.shape for array in arrays])
        make = partial(Kernel, self._body, [None] * len(arrays), self.compiler, self.source)
        return self.compiler.get((self, shapes), make).padded(arrays, key, report)[0]

    def _body(self, run: Run, arguments: list[Datum]) -> list[Datum]:
        gradients = self._compute([argument.array for argument in arguments], run.key)
        return [Datum(None, gradient) for gradient in gradients]

    def _compute(self, arrays: Sequence[Any], key: Any) -> list[Any]:
        count = len(arrays) - sum(self._seeded)
        seeds = iter(arrays[count:])
        cotangents = [next(seeds) if is_seeded else None for is_seeded in self._seeded]
        forward = partial(self._forward, key=key, report=lambda status: None)
        return pull_back(forward, arrays[:count], self._wanted, cotangents)

    def differentiable_results(self, sources: tuple[int, ...]) -> Sequence[bool]:
        return [True] * len(self._wanted)

    def with_host_loops(self) -> Function:
        return _Pullback(self._forward.with_host_loops(), self._wanted, self._seeded)

    def source(self) -> Source | None:
        forward = self._forward.source()
        return forward and forward.detailed("pullback", self._wanted, self._seeded)

    def _new_pullback(self, wanted: tuple[int, ...], seeded: tuple[bool, ...]) -> Function:
        """A compiled loop's backward pass is itself a loop that reverse mode cannot cross."""
        return _Pullback(self.with_host_loops(), wanted, seeded)


class Wrapper(Function):
    """A function that calls another, and has its arguments and results."""

    def __init__(self, inner: Function, is_one_kernel: bool) -> None:
        super().__init__(inner.compiler, is_one_kernel)
        self.inner = inner

    def differentiable_results(self, sources: tuple[int, ...]) -> Sequence[bool]:
        return self.inner.differentiable_results(sources)

    def reached_arguments(
        self, wanted: tuple[int, ...], seeded: tuple[bool, ...]
    ) -> tuple[int, ...]:
        return self.inner.reached_arguments(wanted, seeded)

    def with_host_loops(self) -> Function:
        return self.around(self.inner.with_host_loops())

    def source(self) -> Source | None:
        return None

    @abstractmethod
    def around(self, inner: Function) -> Function:
        """The same wrapper around another function."""


class Placed(Wrapper):
    """Runs a function where `placement` says. `weights` are positions among its arguments."""

    def __init__(self, inner: Function, placement: Placement, weights: range) -> None:
        super().__init__(inner, inner.is_one_kernel)
        self._placement, self._weights = placement, weights

    def __call__(
        self, arrays: Sequence[Any], key: Any, report: Report = Status.raise_if_failed
    ) -> list[Any]:
        placement = self._placement
        with jax.default_device(placement.device):
            results = self.inner(placement.put(arrays, self._weights), key, report)
            return list(map(placement.take, results))

    def around(self, inner: Function) -> Function:
        return Placed(inner, self._placement, self._weights)

    def _new_pullback(self, wanted: tuple[int, ...], seeded: tuple[bool, ...]) -> Function:
        return self.around(self.inner.pullback(wanted, seeded))
