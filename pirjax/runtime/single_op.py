"""Running one op as a kernel of its own, which is how eager ops run."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache, partial
from typing import Any, NamedTuple

import jax

from pirjax.compiler.ops import OpDef, registry
from pirjax.compiler.ops.infer import Metas
from pirjax.runtime.cache import BoundedCache
from pirjax.runtime.compiler import Compiler
from pirjax.runtime.devices import device_for, find_device, on_device, options_for
from pirjax.runtime.disk_cache import CacheKey
from pirjax.runtime.dynamic_attrs import Signature, apply_with_dynamic, split_attrs
from pirjax.runtime.forking import require_live_backend
from pirjax.runtime.kernel import Backend, Body, Kernel, Status
from pirjax.runtime.placement import Placement
from pirjax.runtime.progress import Progress
from pirjax.runtime.tiering import MOST_CALLS, TIER, TieredKernel, require_tier
from pirjax.runtime.values import RuntimeValue

_KERNELS_KEPT = 4096


def run_op(
    opdef: OpDef, operands: list[RuntimeValue], attrs: dict[str, Any], key: Any
) -> list[RuntimeValue]:
    """Run an op on the device of its operands. `key` is for a random op, and otherwise None."""
    require_live_backend()
    metas = tuple([operand.meta for operand in operands])
    arrays = [operand.array for operand in operands]
    device = device_for(arrays)
    kernel, dynamic = _kernels_for(Backend.current, device, TIER.get()).find(opdef, metas, attrs)
    arrays += dynamic
    with jax.enable_x64(True):
        if device is None:
            return kernel(arrays, key, Status.raise_if_failed)
        with jax.default_device(device):
            arrays = jax.tree.map(partial(on_device, device), arrays)
            return kernel(arrays, key, Status.raise_if_failed)


class _Binding(NamedTuple):
    """A kernel, and the dynamic attributes that it takes after the operands."""

    kernel: Kernel
    dynamic: list[Any]


@dataclass(slots=True)
class _Call:
    """An op with particular operand types and attributes."""

    binding: _Binding
    repeats: int = 0


class _EagerKernels:
    """The kernels of all eager ops on one device and tier."""

    def __init__(self, device: Any, tier: str) -> None:
        require_tier(tier)
        self._tier = tier
        options, progress = options_for(device.platform), Progress(gives_advice=False)
        self._compiler = Compiler(options, Placement(device), _KERNELS_KEPT, progress=progress)
        self._kind = TieredKernel if device.platform == "cpu" and tier != "xla" else Kernel
        self._calls = BoundedCache[_Call](_KERNELS_KEPT)

    def find(self, opdef: OpDef, metas: Metas, attrs: dict[str, Any]) -> _Binding:
        """Values that keep coming back become constants, from which XLA makes faster code."""
        # The text of the attributes tells 0.0 from -0.0, and lets NaN equal NaN.
        key = opdef, metas, repr(attrs), registry.revision
        call = self._calls.get(key, lambda: _Call(self._bind(opdef, metas, attrs)))
        if call.binding.dynamic:
            call.repeats += 1
            if call.repeats > MOST_CALLS and self._tier != "numpy":
                body = partial(apply_with_dynamic, opdef, metas, attrs, [])
                kernel = self._kernel(Kernel, opdef, Signature(metas, repr(attrs)), body)
                call.binding = _Binding(kernel, [])
        return call.binding

    def _bind(self, opdef: OpDef, metas: Metas, attrs: dict[str, Any]) -> _Binding:
        signature, dynamic = split_attrs(opdef, metas, attrs, self._compiler.options.platform)
        body = partial(apply_with_dynamic, opdef, metas, attrs, list(dynamic))
        kernel = self._kernel(self._kind, opdef, signature, body)
        return _Binding(kernel, list(map(self._put, dynamic.values())))

    def _kernel(self, kind: type[Kernel], opdef: OpDef, signature: Signature, body: Body) -> Kernel:
        def new_kernel() -> Kernel:
            key = CacheKey(f"{opdef.name} {signature!r}") if registry.is_built_in(opdef) else None
            return kind(self._compiler, body, lambda: key, may_be_quick=True)

        return self._compiler.kernel((opdef, signature, registry.revision), new_kernel)

    def _put(self, value: Any) -> Any:
        """An attribute is copied to the device once, and not at each launch."""
        (device,) = self._compiler.devices
        with jax.enable_x64(True), jax.default_device(device), jax.ensure_compile_time_eval():
            return jax.device_put(value)


@cache
def _kernels_for(backend: Backend, device: Any | None, tier: str) -> _EagerKernels:
    """Each backend has a default device of its own."""
    return _EagerKernels(device or find_device(), tier)
