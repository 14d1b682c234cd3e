"""Running one op as a kernel of its own, which is how eager ops run."""

from __future__ import annotations

from functools import cache, partial
from typing import Any

import jax

from pirjax.compiler.ops import OpDef, registry
from pirjax.runtime.compiler import Compiler
from pirjax.runtime.devices import device_for, find_device, on_device, options_for
from pirjax.runtime.disk_cache import CacheKey
from pirjax.runtime.evaluate import apply
from pirjax.runtime.forking import require_live_backend
from pirjax.runtime.kernel import Backend, Kernel, Status
from pirjax.runtime.placement import Placement
from pirjax.runtime.progress import Progress
from pirjax.runtime.tiering import TIER, TieredKernel, require_tier
from pirjax.runtime.values import RuntimeValue

_KERNELS_KEPT = 4096


def run_op(
    opdef: OpDef, operands: list[RuntimeValue], attrs: dict[str, Any], key: Any
) -> list[RuntimeValue]:
    """Run an op on the device of its operands. `key` is for a random op, and otherwise None."""
    require_live_backend()
    metas = tuple([operand.meta for operand in operands])
    arrays = [operand.array for operand in operands]
    device, tier = device_for(arrays), TIER.get()
    compiler = _compiler_for(Backend.current, device, tier)

    def new_kernel() -> Kernel:
        body_key = CacheKey(f"{opdef.name} {attrs!r}") if registry.is_built_in(opdef) else None
        body = partial(apply, opdef, attrs)
        kind = TieredKernel if compiler.options.platform == "cpu" and tier != "xla" else Kernel
        return kind(compiler, body, lambda: body_key, metas, may_be_quick=True)

    # The text of the attributes tells 0.0 from -0.0, and lets NaN equal NaN.
    kernel = compiler.kernel((opdef, metas, repr(attrs), registry.revision), new_kernel)
    with jax.enable_x64(True):
        if device is None:
            return kernel(arrays, key, Status.raise_if_failed)
        with jax.default_device(device):
            arrays = jax.tree.map(partial(on_device, device), arrays)
            return kernel(arrays, key, Status.raise_if_failed)


@cache
def _compiler_for(backend: Backend, device: Any | None, tier: str) -> Compiler:
    """Each backend has a default device of its own, and each tier has kernels of its own."""
    require_tier(tier)
    device = device or find_device()
    options, progress = options_for(device.platform), Progress(gives_advice=False)
    return Compiler(options, Placement(device), _KERNELS_KEPT, progress=progress)
