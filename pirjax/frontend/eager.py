"""Running one op now."""

from __future__ import annotations

from functools import cache, partial
from typing import Any

import jax
import numpy as np

from pirjax.compiler import dtypes
from pirjax.compiler.ops import OpDef
from pirjax.compiler.ops.builder import scalar_dtype
from pirjax.compiler.ops.families.slicing import as_block
from pirjax.compiler.ops.infer import Metas, blame, unpack
from pirjax.compiler.ops.opdef import Attr, Slot
from pirjax.compiler.ops.registry import is_built_in
from pirjax.compiler.symbolic import TensorMeta, VectorMeta
from pirjax.errors import PirjaxError
from pirjax.frontend.state import GENERATOR, user_line
from pirjax.frontend.tensor import Tensor
from pirjax.frontend.traced_tensor import TracedTensor, leaked
from pirjax.runtime import Datum, Kernel, Status, evaluate, find_device, options_for
from pirjax.runtime.compiler import Compiler, Source
from pirjax.runtime.devices import device_for, on_device
from pirjax.runtime.forking import require_live_backend
from pirjax.runtime.kernel import ABSENT, read_elements
from pirjax.runtime.progress import Progress
from pirjax.runtime.solver import ActualSizes

_KERNELS_KEPT = 4096


def run(opdef: OpDef, tensors: list[Any], attrs: dict[str, Any]) -> list[Any]:
    operands: list[Datum] = []
    try:
        operands += map(_operand, opdef.tensors, tensors)
        for slot in opdef.operands[len(tensors) :]:
            assert slot.attr
            operands.append(_mutable(slot, slot.attr, attrs.get(slot.name, slot.attr.default)))
        attrs = opdef.convert_attrs(attrs)
        if "ranged" in opdef.origin.traits:
            operands = _with_starts_on_device(opdef, operands, attrs)
        return list(map(_result, _launch(opdef, operands, attrs)))
    except PirjaxError as error:
        blame(error, opdef, [operand.meta for operand in operands], user_line())
        raise


def _with_starts_on_device(
    opdef: OpDef, operands: list[Datum], attrs: dict[str, Any]
) -> list[Datum]:
    """Without this, a loop over rows or batches would compile for each of them."""
    (x, *_), keywords = unpack(opdef, [operand.meta for operand in operands], attrs)
    block = as_block(ActualSizes(), x, **keywords)
    if block is None:
        return operands
    starts, ends = block
    meta = TensorMeta((len(starts),), dtypes.int64)
    bounds = {
        "starts": Datum(meta, np.array(starts, np.int64)),
        "ends": Datum(meta._replace(data=ends), None),  # type: ignore[arg-type]
    }
    return list(map(bounds.get, opdef.operand_names, operands))


def _launch(opdef: OpDef, operands: list[Datum], attrs: dict[str, Any]) -> list[Datum]:
    require_live_backend()
    metas = tuple([operand.meta for operand in operands])
    arrays = [operand.array for operand in operands]
    device = device_for(arrays)
    compiler = _compiler_for(device)
    # The text of the attributes tells 0.0 from -0.0, and lets NaN equal NaN.
    kernel = compiler.get(
        (opdef, metas, repr(attrs)), partial(_new_kernel, compiler, opdef, metas, attrs)
    )
    key = GENERATOR.next_key() if "random" in opdef.traits else None
    with jax.enable_x64(True):
        if device is None:
            return kernel(arrays, key, Status.raise_if_failed)
        with jax.default_device(device):
            arrays = jax.tree.map(partial(on_device, device), arrays)
            return kernel(arrays, key, Status.raise_if_failed)


@cache
def _compiler_for(device: Any | None) -> Compiler:
    device = device or find_device()
    progress = Progress(gives_advice=False)
    return Compiler(options_for(device.platform), [device], _KERNELS_KEPT, progress=progress)


def _new_kernel(compiler: Compiler, opdef: OpDef, metas: Metas, attrs: dict[str, Any]) -> Kernel:
    return Kernel(
        lambda run, operands: evaluate.apply(run, opdef, operands, attrs),
        metas,
        compiler,
        lambda: Source(f"{opdef.name} {attrs!r}") if is_built_in(opdef) else None,
        may_be_quick=True,
    )


def _operand(slot: Slot, given: Any) -> Datum:
    if given is None:
        return ABSENT
    if isinstance(given, list):
        items = [_operand(slot, item) for item in given]
        return Datum(VectorMeta(item.meta for item in items), [item.array for item in items])  # type: ignore[misc]
    if isinstance(given, TracedTensor):
        raise leaked(given)
    datum = Datum(given.meta, given.payload)
    if slot.holds_counts:
        return datum._replace(meta=read_elements(datum))
    return Datum(read_elements(datum), None) if slot.is_read_on_host else datum


def _mutable(slot: Slot, attr: Attr, given: Any) -> Datum:
    if isinstance(given, Tensor):
        return _operand(slot, given)
    value: Any = attr.convert(given)
    if not slot.is_read_on_host:
        dtype = scalar_dtype(value)
        return Datum(TensorMeta((), dtype), np.asarray(value, dtype.numpy))
    sizes = value if attr.kind.is_list else (value,)
    return Datum(TensorMeta((len(sizes),), dtypes.int64, sizes), None)


def _result(datum: Datum) -> Any:
    meta, array = datum
    if isinstance(meta, VectorMeta):
        return list(map(_result, map(Datum, meta, array)))
    return Tensor.holding(array, meta.like()) if isinstance(meta, TensorMeta) else None
