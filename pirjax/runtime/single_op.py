"""Running one op as a kernel of its own, which is how eager ops run."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import Any, NamedTuple, TypeAlias

import jax
import numpy as np

from pirjax.compiler.ops import OpDef, registry, without_data
from pirjax.compiler.ops.infer import Metas
from pirjax.runtime.allocator import keep_results_of
from pirjax.runtime.buffers import Buffer, aligned_copy
from pirjax.runtime.cache import BoundedCache
from pirjax.runtime.compiler import Compiler
from pirjax.runtime.devices import (
    device_for,
    find_device,
    has_choice,
    is_mesh,
    local_device,
    on_device,
    options_for,
)
from pirjax.runtime.disk_cache import CacheKey
from pirjax.runtime.dynamic_attrs import Signature, apply_with_dynamic, split_attrs
from pirjax.runtime.forking import require_live_backend
from pirjax.runtime.kernel import Backend, Body, Kernel, Status
from pirjax.runtime.meshes import location_named_by, location_of
from pirjax.runtime.numpy_eval import Unsupported
from pirjax.runtime.padding.kernels import PaddedKernel
from pirjax.runtime.padding.one_op import PaddedCall, PaddedOps
from pirjax.runtime.padding.variation import EVIDENCE
from pirjax.runtime.placement import placement_on
from pirjax.runtime.progress import Progress
from pirjax.runtime.tiering import (
    MOST_CALLS,
    TIER,
    DirectEvaluation,
    Draw,
    TieredKernel,
    checks_results,
    compact,
    require_tier,
)
from pirjax.runtime.values import RuntimeValue, is_tracer

Results: TypeAlias = tuple[Metas, list[Buffer]]
"""A meta for each result, without elements, and a buffer for each tensor in those."""

KERNELS_KEPT = 4096
_REPEATS_WHILE_PADDED = 6
"""Padding a small op so many times takes a good part of the time that tracing it exactly does."""
_SMALL = 2**14
"""In elements, of all operands together."""


class Invocation:
    """An op with its attributes and its operands' types. A caller keeps it for the next such call.

    Args:
        opdef: The op.
        operands: Their arrays only show how they are nested, but for the last `constants`.
        attrs: The fixed attributes, in their canonical form.
        constants: How many arrays, counted from the end, are the same in every call.
    """

    def __init__(
        self,
        opdef: OpDef,
        operands: Sequence[RuntimeValue],
        attrs: dict[str, Any],
        constants: int = 0,
    ) -> None:
        self.opdef, self.attrs = opdef, attrs
        self.metas = tuple([operand.meta for operand in operands])
        self._nesting: Any
        leaves, self._nesting = jax.tree.flatten([operand.array for operand in operands])
        self._constants = leaves[len(leaves) - constants :]
        self._location = location_named_by(opdef, attrs)
        self._latest: _Route | None = None

    def run(self, buffers: list[Buffer], draw: Draw | None) -> Results:
        """Run on the device of the `buffers`, which has one for each array that is not constant.

        `draw` is for a random op, and otherwise None.
        """
        require_live_backend()
        device = self._location or (
            device_for([x.array for x in buffers]) if has_choice() else None
        )
        kernels, route = _kernels_for(Backend.current, device, TIER.get()), self._latest
        if route is None or route.kernels is not kernels:
            call = kernels.find(self.opdef, self.metas, self.attrs)
            route = self._latest = _Route(kernels, call)
        call = route.call
        call.repeats += 1
        if (direct := route.direct) is not None:
            try:
                return direct.metas, direct(buffers, draw)
            except Unsupported:  # The kernel will find the same, and know what to do.
                route.direct = None
        key = draw and draw()
        if device is not None:
            return as_results(self._run_on(device, call, buffers, key))
        if call.is_compiled:
            arrays = [buffer.for_launch() for buffer in buffers]
        else:
            arrays = [buffer.array for buffer in buffers]
        with jax.enable_x64(True):
            results = call.run(self._nesting.unflatten(arrays + self._constants), key)
        if route.has_run:
            route.direct = call.direct_evaluation(self._constants)
        route.has_run = True
        return as_results(results)

    def _run_on(
        self, device: Any, call: _Call, buffers: list[Buffer], key: Any
    ) -> list[RuntimeValue]:
        """Where there is a choice of devices, each result must say which it lies on."""
        with jax.enable_x64(True), jax.default_device(local_device(device)):
            arrays = [on_device(device, buffer.array) for buffer in buffers]
            results = call.run(self._nesting.unflatten(arrays + self._constants), key)
            return [x._replace(array=_beside(arrays, x.array)) for x in results]


def _beside(operands: list[Any], result: Any) -> Any:
    """As with `jax.jit`, a result is committed to its device only if an operand is."""
    if isinstance(result, list):
        return [_beside(operands, item) for item in result]
    if not isinstance(result, np.ndarray):
        return result
    committed = (x for x in operands if not is_tracer(x) and getattr(x, "committed", False))
    with jax.ensure_compile_time_eval():
        device = next((location_of(x.sharding) for x in committed), None)
        return jax.device_put(aligned_copy(result), device)


def as_results(results: list[RuntimeValue]) -> Results:
    metas = []
    buffers: list[Buffer] = []
    for meta, array in results:
        metas.append(meta if getattr(meta, "data", ()) is None else without_data(meta))
        if type(array) is list:
            buffers += map(_as_buffer, array)
        elif meta is not None:
            buffers.append(_as_buffer(array))
    return metas, buffers


def _as_buffer(array: Any) -> Buffer:
    return Buffer(compact(array) if type(array) is np.ndarray else array)


class _Binding(NamedTuple):
    """A kernel, and the dynamic attributes that it takes after the operands."""

    kernel: Kernel
    dynamic: list[Any]


@dataclass(slots=True)
class _Call:
    """An op with particular operand types and attributes. Its code is exact or padded."""

    bind: Callable[[], _Binding]
    specialize: Callable[[], Kernel] | None = None
    """Gives a kernel in which the dynamic attributes are constants."""
    padded: PaddedCall | None = None
    binding: _Binding | None = None
    repeats: int = 0

    @property
    def is_compiled(self) -> bool:
        return self.binding is not None and self.binding.kernel.is_compiled

    def run(self, arrays: list[Any], key: Any) -> list[RuntimeValue]:
        if self.binding is None:
            padded = self.padded if self._should_pad(arrays, key) else None
            if padded and (results := padded(arrays, key)) is not None:
                return results
            self.binding = self.bind()
        if self.specialize and self.repeats > MOST_CALLS:
            # Values that keep coming back become constants, from which XLA makes faster code.
            self.binding, self.specialize = _Binding(self.specialize(), []), None
        kernel, dynamic = self.binding
        return kernel(arrays + dynamic, key, Status.raise_if_failed)

    def _should_pad(self, arrays: list[Any], key: Any) -> bool:
        """JAX's checks for NaN and infinity would look at the padding too.

        A small op whose sizes keep coming back needs only a trace, if NumPy can evaluate it.
        """
        leaves = jax.tree.leaves([arrays, key])
        if self.padded is None or checks_results() or any(map(is_tracer, leaves)):
            return False
        if self.repeats != _REPEATS_WHILE_PADDED or sum(x.size for x in leaves) > _SMALL:
            return True
        kernel, dynamic = self.bind()
        return not (isinstance(kernel, TieredKernel) and kernel.can_evaluate(arrays + dynamic, key))

    def direct_evaluation(self, constants: list[Any]) -> DirectEvaluation | None:
        if self.binding is None or not isinstance(self.binding.kernel, TieredKernel):
            return None
        return self.binding.kernel.direct_evaluation(constants + self.binding.dynamic)


@dataclass(slots=True)
class _Route:
    """How an invocation runs on one device and tier."""

    kernels: _EagerKernels
    call: _Call
    has_run: bool = False
    direct: DirectEvaluation | None = None


class _TieredPaddedKernel(PaddedKernel, TieredKernel):
    """Code for a range of sizes is evaluated with NumPy at first, like any other."""

    earlier_calls = EVIDENCE


class _EagerKernels:
    """The kernels of all eager ops on one device and tier."""

    def __init__(self, device: Any, tier: str) -> None:
        require_tier(tier)
        self._tier = tier
        options, progress = options_for(device.platform), Progress(gives_advice=False)
        self._compiler = Compiler(options, placement_on(device), KERNELS_KEPT, progress=progress)
        self._is_sharded = is_mesh(device)
        is_tiered = device.platform == "cpu" and tier != "xla" and not self._is_sharded
        self._kind = TieredKernel if is_tiered else Kernel
        padded_kind = _TieredPaddedKernel if is_tiered else PaddedKernel
        self._padded = PaddedOps(self._compiler, padded_kind, KERNELS_KEPT)
        self._calls = BoundedCache[_Call](KERNELS_KEPT)
        self._exact = BoundedCache[Kernel](KERNELS_KEPT)

    def find(self, opdef: OpDef, metas: Metas, attrs: dict[str, Any]) -> _Call:
        # The text of the attributes tells 0.0 from -0.0, and lets NaN equal NaN.
        key = opdef, metas, repr(attrs), registry.revision
        return self._calls.get(key, lambda: self._new_call(opdef, metas, attrs))

    def _new_call(self, opdef: OpDef, metas: Metas, attrs: dict[str, Any]) -> _Call:
        platform = self._compiler.options.platform
        signature, dynamic = split_attrs(opdef, metas, attrs, platform)
        if platform == "cpu":
            keep_results_of(metas)

        def bind() -> _Binding:
            body = partial(apply_with_dynamic, opdef, metas, attrs, list(dynamic))
            kernel = self._kernel(self._kind, opdef, signature, body)
            return _Binding(kernel, list(map(self._put, dynamic.values())))

        def specialize() -> Kernel:
            body = partial(apply_with_dynamic, opdef, metas, attrs, [])
            return self._kernel(Kernel, opdef, Signature(metas, repr(attrs)), body)

        call = _Call(bind, specialize if dynamic and self._tier != "numpy" else None)
        if not self._is_sharded and (opdef, signature, registry.revision) not in self._exact:
            call.padded = self._padded.find(opdef, metas, attrs)
        return call

    def _kernel(self, kind: type[Kernel], opdef: OpDef, signature: Signature, body: Body) -> Kernel:
        def new_kernel() -> Kernel:
            key = CacheKey(f"{opdef.name} {signature!r}") if registry.is_built_in(opdef) else None
            return kind(self._compiler, body, lambda: key, may_be_quick=True)

        return self._exact.get((opdef, signature, registry.revision), new_kernel)

    def _put(self, value: Any) -> Any:
        """An attribute is copied to the device once, and not at each launch."""
        if self._is_sharded:
            return value
        (device,) = self._compiler.devices
        with jax.enable_x64(True), jax.default_device(device), jax.ensure_compile_time_eval():
            return jax.device_put(value)


@cache
def _kernels_for(backend: Backend, device: Any | None, tier: str) -> _EagerKernels:
    """Each backend has a default device of its own."""
    return _EagerKernels(device or find_device(), tier)
