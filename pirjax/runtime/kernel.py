"""Kernels, the units that XLA compiles, and the backend that compiles and launches them."""

from __future__ import annotations

import threading
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from typing import Any, ClassVar, NamedTuple, TypeAlias

import jax
import numpy as np
from jax import Array

from pirjax.compiler.ops import LoweringState
from pirjax.compiler.ops.context import Failure
from pirjax.compiler.ops.infer import require_addressable
from pirjax.compiler.symbolic import Meta, format_shape
from pirjax.runtime import devices, forking
from pirjax.runtime.allocator import keep_scratch_of
from pirjax.runtime.compiler import Compiler
from pirjax.runtime.disk_cache import CacheKey
from pirjax.runtime.memory import is_out_of_memory, out_of_memory
from pirjax.runtime.meshes import run_jointly
from pirjax.runtime.solver import ActualSizes
from pirjax.runtime.values import Padded, RuntimeValue, is_tracer, resized, to_host

_JAX_SETTINGS = "jax_default_matmul_precision", "jax_threefry_partitionable"


class Status(NamedTuple):
    """The outcome of a kernel's checks of its data, such as that an index is in range."""

    failures: Sequence[Failure]
    code: Array

    def raise_if_failed(self) -> None:
        number, culprit = np.asarray(self.code).tolist()
        if number:
            failure = self.failures[number - 1]
            raise failure.error(failure.message.format(culprit)).within(*failure.where)


@jax.tree_util.register_static
@dataclass(frozen=True, eq=False)
class _OutputInfo:
    """What tracing found out. JAX keeps it in the output's structure, and so with the code."""

    metas: Sequence[Meta | None]
    exact_metas: dict[int, Callable[[Sequence[int]], Any]]
    """For each padded result, a function from its counts to its meta."""
    failures: Sequence[Failure]


KernelOutput: TypeAlias = tuple[list[Any], dict[int, Array], Array | None, _OutputInfo]
"""The results as XLA gives them, the true sizes of the padded ones, and the checks' status code.
JAX builds a plain tuple faster than a named one."""
Body: TypeAlias = Callable[[LoweringState, list[RuntimeValue]], Sequence[RuntimeValue]]
Launcher: TypeAlias = Callable[..., KernelOutput]
"""Takes a random key, or None, and then the kernel's arrays."""
Report: TypeAlias = Callable[[Status], None]


class Kernel:
    """One XLA computation, compiled at its first launch for the shapes that it is then given.

    Args:
        compiler: Has the options, the devices and the disk cache.
        body: Lowers the computation, given its arguments.
        body_key: Gives what identifies `body` in another process, or None if nothing does.
        metas: What `body` is told about each argument, if it needs to be told.
        donated: The positions of the arguments that XLA may write over.
        updates: For an argument's position, that of the result which replaces it in the next call.
            On a mesh, the result is split as the argument is, so that call needs no other code.
        may_be_quick: Whether it is one op, for which compiling soon counts more than for a program.
        cause: Why it is needed, for the user. With None, the arguments' shapes are given.
    """

    def __init__(
        self,
        compiler: Compiler,
        body: Body,
        body_key: Callable[[], CacheKey | None],
        metas: Sequence[Meta | None] = (),
        *,
        donated: Sequence[int] = (),
        updates: Mapping[int, int] | None = None,
        may_be_quick: bool = False,
        cause: str | None = None,
    ) -> None:
        self.compiler, self.may_be_quick, self.cause = compiler, may_be_quick, cause
        self._body, self._body_key, self._metas = body, body_key, metas
        self._donated = tuple([position + 1 for position in donated])
        self._updates = (updates or {}) if compiler.options.mesh else {}
        self._launchers: dict[Backend, Launcher] = {}
        # A fork may copy a lock that is held, so each backend has its own.
        self._locks: defaultdict[Backend, threading.Lock] = defaultdict(threading.Lock)

    @property
    def is_compiled(self) -> bool:
        return Backend.current in self._launchers

    def __call__(self, arrays: Sequence[Any], key: Any, report: Report) -> list[RuntimeValue]:
        """Launch the kernel, and cut its padded results to their true sizes."""
        arrays, counts, _, info = self._output(arrays, key, report)
        results = list(map(RuntimeValue, info.metas, arrays))
        for position, sizes in counts.items():
            meta = _exact_meta(info.exact_metas[position], tuple(to_host(sizes).tolist()))
            results[position] = RuntimeValue(meta, resized(arrays[position], meta))
        return results

    def launch(
        self, arrays: Sequence[Any], key: Any, report: Report = Status.raise_if_failed
    ) -> list[Any]:
        """Run a kernel that pads no result. If it checks its data, `report` gets the outcome."""
        return self._output(arrays, key, report)[0]

    def _output(self, arrays: Sequence[Any], key: Any, report: Report) -> KernelOutput:
        _, _, status, info = output = self._run(arrays, key)
        if status is not None:
            report(Status(info.failures, status))
        return output

    def _run(self, arrays: Sequence[Any], key: Any) -> KernelOutput:
        launcher = self._launchers.get(Backend.current) or self._load([key, *arrays])
        try:
            return launcher(key, *arrays)
        except (TypeError, ValueError, jax.errors.JaxRuntimeError) as error:
            if is_out_of_memory(error):
                raise out_of_memory(error, self.compiler.subject, launcher, arrays) from None
            if isinstance(error, RuntimeError) or not isinstance(launcher, jax.stages.Compiled):
                raise
            # Machine code takes no tracers, and no arrays on other devices than its first ones.
            return self.jitted(key, *arrays)

    def _load(self, arguments: list[Any]) -> Launcher:
        if any(map(is_tracer, jax.tree.leaves(arguments))):
            return self.jitted
        backend = Backend.current
        with self._locks[backend]:
            if backend not in self._launchers:
                self._launchers[backend] = backend.load(self, arguments)
        return self._launchers[backend]

    def cache_key(self, arguments: list[Any]) -> CacheKey | None:
        """Identifies the code for arguments of these types, if another process can share it."""
        leaves, nesting = jax.tree.flatten(arguments)
        types = nesting, [(x.shape, x.dtype.name) for x in leaves], self._metas, self._donated
        settings = [getattr(jax.config, name) for name in _JAX_SETTINGS]
        key = self._body_key()
        return key and key.extended(types, self.compiler.options, self.may_be_quick, settings)

    def jit(self, arguments: Sequence[Any] = ()) -> Any:
        """The kernel as a new `jax.jit` function. Its traces are freed with it.

        With `arguments`, a key and then arrays, it is for arrays that are split like those.
        """
        body, metas, options = self._body, self._metas, self.compiler.options
        updates = self._updates.items() if arguments else ()
        shardings = {result: getattr(arguments[at + 1], "sharding", None) for at, result in updates}

        def pirjax_kernel(key: Array | None, *arrays: Any) -> KernelOutput:
            state = LoweringState(ActualSizes(), options, key)
            results = body(state, list(map(RuntimeValue, metas or [None] * len(arrays), arrays)))
            padded = {i: r.array for i, r in enumerate(results) if isinstance(r.array, Padded)}
            exact_metas = {i: result.exact_meta for i, result in padded.items()}
            info = _OutputInfo([result.meta for result in results], exact_metas, state.failures)
            outputs = [padded.get(i, result).array for i, result in enumerate(results)]
            for i, sharding in shardings.items():
                if isinstance(sharding, jax.sharding.NamedSharding):
                    outputs[i] = jax.lax.with_sharding_constraint(outputs[i], sharding)
            return outputs, {i: result.counts for i, result in padded.items()}, state.status, info

        return jax.jit(pirjax_kernel, donate_argnums=self._donated)

    @cached_property
    def jitted(self) -> Launcher:
        """The launcher for use inside a caller's JAX trace."""
        return self.jit()  # type: ignore[no-any-return]


class Backend:
    """Compiles kernels and takes in arrays for this process, by default with the process's XLA.

    XLA cannot compile after a fork, so a data loader's worker installs a subclass.
    """

    current: ClassVar[Backend]

    def install(self) -> None:
        """Take over from the current backend, whose devices and machine code go out of use."""
        Backend.current = self
        forking.note_new_backend()
        devices.choose_device(None)
        devices.has_choice.cache_clear()

    def load(self, kernel: Kernel, arguments: list[Any]) -> Launcher:
        """A function that runs `kernel` on a key and arrays like `arguments`."""
        compiler = kernel.compiler
        if not compiler.devices:
            return kernel.jitted
        if compiler.options.mesh:
            return partial(self._launch_sharded, kernel, {})
        return self._compile(kernel, arguments)

    def _launch_sharded(self, kernel: Kernel, loaded: dict[Any, Launcher], *arguments: Any) -> Any:
        """On a mesh, `loaded` has code for each way in which the arguments have been split."""
        leaves = jax.tree.leaves(arguments)
        if any(map(is_tracer, leaves)):
            return kernel.jitted(*arguments)
        if (splits := tuple(map(_split_of, leaves))) not in loaded:
            loaded[splits] = self._compile(kernel, list(arguments))
        return run_jointly(kernel.compiler.devices, loaded[splits], *arguments)

    def _compile(self, kernel: Kernel, arguments: list[Any]) -> Launcher:
        compiler = kernel.compiler
        shapes = (format_shape(x.shape) for x in jax.tree.leaves(arguments[1:])[:2])
        lower, cache_key = partial(_lower, kernel, arguments), partial(kernel.cache_key, arguments)
        cause = kernel.cause or f"for {', '.join(shapes)}"
        code = compiler.compile(lower, cache_key, cause, kernel.may_be_quick)
        if compiler.options.platform == "cpu":
            keep_scratch_of(code)
        return code  # type: ignore[no-any-return]

    def accept(self, data: Any) -> Any:
        """A caller's data, in a form that this process can convert and copy to a device."""
        forking.require_live_backend()
        return data


Backend.current = Backend()


@lru_cache(1024)
def _exact_meta(infer: Callable[[Sequence[int]], Any], counts: tuple[int, ...]) -> Any:
    return infer(counts)


def _split_of(array: Any) -> Any:
    """Shardings that are spelt differently can split an array in the same way."""
    sharding = getattr(array, "sharding", None)
    return sharding and _indices(sharding, array.shape)


@lru_cache(4096)
def _indices(sharding: Any, shape: tuple[int, ...]) -> str:
    return repr(sorted((x.id, index) for x, index in sharding.devices_indices_map(shape).items()))


def _lower(kernel: Kernel, arguments: list[Any]) -> Any:
    traced = kernel.jit(arguments).trace(*arguments)
    _require_addressable(traced.jaxpr.jaxpr)
    return traced.lower()


def _require_addressable(jaxpr: Any) -> None:
    """What a lowering makes on its way, such as a padded image, can be larger than any result."""
    for equation in jaxpr.eqns:
        for result in equation.outvars:
            require_addressable(getattr(result.aval, "shape", ()))
        for parameter in jax.tree.leaves(equation.params):
            if hasattr(parameter, "eqns"):
                _require_addressable(parameter)
