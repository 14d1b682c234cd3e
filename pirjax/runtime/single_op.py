"""Running one op as a kernel of its own, which is how eager ops run."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from typing import Any, NamedTuple

import jax
import numpy as np

from pirjax.compiler.ops import OpDef, registry
from pirjax.compiler.ops.infer import Metas
from pirjax.errors import PirjaxError
from pirjax.runtime.cache import BoundedCache
from pirjax.runtime.compiler import Compiler
from pirjax.runtime.devices import (
    device_for,
    find_device,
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
from pirjax.runtime.padding.capacities import Sizes
from pirjax.runtime.padding.kernels import PaddedKernel, meta_at
from pirjax.runtime.padding.one_op import PaddedOp
from pirjax.runtime.padding.rules import has_rule
from pirjax.runtime.padding.variation import EVIDENCE, Variation, abstracted
from pirjax.runtime.placement import placement_on
from pirjax.runtime.progress import Progress
from pirjax.runtime.tiering import MOST_CALLS, TIER, TieredKernel, checks_results, require_tier
from pirjax.runtime.values import RuntimeValue, is_tracer

_KERNELS_KEPT = 4096


def run_op(
    opdef: OpDef, operands: list[RuntimeValue], attrs: dict[str, Any], key: Any
) -> list[RuntimeValue]:
    """Run an op on the device of its operands. `key` is for a random op, and otherwise None."""
    require_live_backend()
    metas = tuple([operand.meta for operand in operands])
    arrays = [operand.array for operand in operands]
    device = location_named_by(opdef, attrs) or device_for(arrays)
    call = _kernels_for(Backend.current, device, TIER.get()).find(opdef, metas, attrs)
    with jax.enable_x64(True):
        if device is None:
            return call.run(arrays, key)
        with jax.default_device(local_device(device)):
            return call.run(jax.tree.map(partial(on_device, device), arrays), key)


class _Binding(NamedTuple):
    """A kernel, and the dynamic attributes that it takes after the operands."""

    kernel: Kernel
    dynamic: list[Any]


@dataclass(slots=True)
class _Call:
    """An op with particular operand types and attributes. It has one of two kinds of code."""

    bind: Callable[[], _Binding]
    padded: Callable[[list[Any], Any], list[RuntimeValue] | None] | None = None
    binding: _Binding | None = None
    repeats: int = 0

    def run(self, arrays: list[Any], key: Any) -> list[RuntimeValue]:
        if self.binding is None:
            if self.padded and _may_be_padded([arrays, key]):
                given = jax.tree.map(_for_padding, arrays)
                if (results := self.padded(given, key)) is not None:
                    return _on_device(results, arrays)
            self.binding = self.bind()
        kernel, dynamic = self.binding
        was_compiled = kernel.is_compiled
        results = kernel(arrays + dynamic, key, Status.raise_if_failed)
        return results if was_compiled else _on_device(results, arrays)


def _for_padding(array: Any) -> Any:
    """NumPy pads what lies on a CPU, and either tier takes its arrays."""
    array = Backend.current.accept(array)
    is_on_cpu = isinstance(array, jax.Array) and all(x.platform == "cpu" for x in array.devices())
    return np.asarray(array) if is_on_cpu else array


def _on_device(results: list[RuntimeValue], operands: list[Any]) -> list[RuntimeValue]:
    """As with `jax.jit`, results are committed to their device only if an operand is."""
    committed = (x for x in jax.tree.leaves(operands) if not is_tracer(x) and _is_committed(x))
    device = next((location_of(x.sharding) for x in committed), None)

    def put(x: Any) -> Any:
        # `device_put` may share the memory that it is given, so each result gets its own.
        return jax.device_put(np.array(x, order="C"), device) if isinstance(x, np.ndarray) else x

    with jax.ensure_compile_time_eval():
        return [RuntimeValue(meta, jax.tree.map(put, array)) for meta, array in results]


def _is_committed(array: Any) -> bool:
    return getattr(array, "committed", False)


def _may_be_padded(arrays: Any) -> bool:
    """JAX's checks for NaN and infinity would look at the padding too."""
    return not (checks_results() or any(map(is_tracer, jax.tree.leaves(arrays))))


class _TieredPaddedKernel(PaddedKernel, TieredKernel):
    """Code for a range of sizes is evaluated with NumPy at first, like any other."""

    earlier_calls = EVIDENCE


class _EagerKernels:
    """The kernels of all eager ops on one device and tier."""

    def __init__(self, device: Any, tier: str) -> None:
        require_tier(tier)
        self._tier = tier
        options, progress = options_for(device.platform), Progress(gives_advice=False)
        self._compiler = Compiler(options, placement_on(device), _KERNELS_KEPT, progress=progress)
        self._is_sharded = is_mesh(device)
        is_tiered = device.platform == "cpu" and tier != "xla" and not self._is_sharded
        self._kind = TieredKernel if is_tiered else Kernel
        self._padded_kind = _TieredPaddedKernel if is_tiered else PaddedKernel
        self._calls = BoundedCache[_Call](_KERNELS_KEPT)
        self._exact = BoundedCache[Kernel](_KERNELS_KEPT)
        self._variations = BoundedCache[Variation[PaddedOp | None]](_KERNELS_KEPT)

    def find(self, opdef: OpDef, metas: Metas, attrs: dict[str, Any]) -> _Call:
        """Values that keep coming back become constants, from which XLA makes faster code."""
        # The text of the attributes tells 0.0 from -0.0, and lets NaN equal NaN.
        key = opdef, metas, repr(attrs), registry.revision
        call = self._calls.get(key, lambda: self._new_call(opdef, metas, attrs))
        if call.binding and call.binding.dynamic:
            call.repeats += 1
            if call.repeats >= MOST_CALLS and self._tier != "numpy":
                body = partial(apply_with_dynamic, opdef, metas, attrs, [])
                kernel = self._kernel(Kernel, opdef, Signature(metas, repr(attrs)), body)
                call.binding = _Binding(kernel, [])
        return call

    def _new_call(self, opdef: OpDef, metas: Metas, attrs: dict[str, Any]) -> _Call:
        signature, dynamic = split_attrs(opdef, metas, attrs, self._compiler.options.platform)

        def bind() -> _Binding:
            body = partial(apply_with_dynamic, opdef, metas, attrs, list(dynamic))
            kernel = self._kernel(self._kind, opdef, signature, body)
            return _Binding(kernel, list(map(self._put, dynamic.values())))

        # An eager slice takes its starts as an array, in a form that no program has.
        may_vary = not self._is_sharded and has_rule(opdef) and "ranged" not in opdef.origin.traits
        if not may_vary or (opdef, signature, registry.revision) in self._exact:
            return _Call(bind)
        symbolic, sizes = abstracted(metas)
        make = partial(self._padded_op, opdef, symbolic, attrs)
        key = opdef, symbolic, repr(attrs), registry.revision
        padded = self._variations.get(key, partial(Variation, make)).find(sizes)
        return _Call(bind, partial(padded.run, sizes, metas) if padded else None)

    def _padded_op(
        self, opdef: OpDef, symbolic: Metas, attrs: dict[str, Any], fixed: Sizes, first: Sizes
    ) -> PaddedOp | None:
        metas = [meta_at(meta, fixed) for meta in symbolic]
        try:
            padded = PaddedOp(opdef, metas, attrs, self._compiler, self._padded_kind)
        except PirjaxError:
            return None
        padded.capacities.expect(first)
        return padded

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
