"""Running one op on tensors at once, as eager code does."""

from __future__ import annotations

from typing import Any

import numpy as np

from pirjax import runtime
from pirjax.compiler import dtypes
from pirjax.compiler.ops import Attr, OpDef, Slot
from pirjax.compiler.ops.builder import scalar_dtype
from pirjax.compiler.ops.families.slicing import as_block
from pirjax.compiler.ops.infer import blame, unpack
from pirjax.compiler.ops.registry import is_replaced
from pirjax.compiler.symbolic import TensorMeta, VectorMeta
from pirjax.errors import PirjaxError
from pirjax.frontend.call_site import user_line
from pirjax.frontend.generator import GENERATOR
from pirjax.frontend.state import STATE
from pirjax.frontend.tensor import Tensor
from pirjax.frontend.traced_tensor import TracedTensor, leaked
from pirjax.runtime.processes.collectives import run_collective
from pirjax.runtime.solver import ActualSizes
from pirjax.runtime.values import ABSENT, RuntimeValue


def run(opdef: OpDef, tensors: list[Any], attrs: dict[str, Any]) -> list[Any]:
    """The op's results: for each, a tensor, a list of tensors or None."""
    operands, attrs = prepare(opdef, tensors, attrs)
    key = GENERATOR.next_key() if "random" in opdef.traits else None
    try:
        return list(map(_result, launch(opdef, operands, attrs, key)))
    except PirjaxError as error:
        blame(error, opdef, [operand.meta for operand in operands], user_line())
        raise


def prepare(
    opdef: OpDef, tensors: list[Any], attrs: dict[str, Any]
) -> tuple[list[RuntimeValue], dict[str, Any]]:
    """The op's operands and attributes as the IR has them. One read on the host has no array."""
    operands: list[RuntimeValue] = []
    try:
        operands += map(_operand, opdef.tensors, tensors)
        for slot in opdef.operands[len(tensors) :]:
            assert slot.attr
            operands.append(_mutable(slot, slot.attr, attrs.get(slot.name, slot.attr.default)))
        return operands, opdef.convert_attrs(attrs)
    except PirjaxError as error:
        blame(error, opdef, [operand.meta for operand in operands], user_line())
        raise


def launch(
    opdef: OpDef, operands: list[RuntimeValue], attrs: dict[str, Any], key: Any
) -> list[RuntimeValue]:
    if "collective" in opdef.traits:
        return run_collective(opdef, operands, attrs)
    if "ranged" in opdef.origin.traits and not is_replaced(opdef):
        operands = _with_starts_on_device(opdef, operands, attrs)
    return runtime.single_op.run_op(opdef, operands, attrs, key)


def _with_starts_on_device(
    opdef: OpDef, operands: list[RuntimeValue], attrs: dict[str, Any]
) -> list[RuntimeValue]:
    """Pass a slice's starts as an array, or a loop over rows would compile for each row."""
    (x, *_), keywords = unpack(opdef, [operand.meta for operand in operands], attrs)
    block = as_block(ActualSizes(), x, **keywords)
    if block is None:
        return operands
    starts, ends = block
    meta = TensorMeta((len(starts),), dtypes.int64)
    bounds = {
        "starts": RuntimeValue(meta, np.array(starts, np.int64)),
        "ends": RuntimeValue(meta._replace(data=ends), None),  # type: ignore[arg-type]
    }
    return list(map(bounds.get, opdef.operand_names, operands))


def _operand(slot: Slot, given: Any) -> RuntimeValue:
    if given is None:
        return ABSENT
    if isinstance(given, list):
        items = [_operand(slot, item) for item in given]
        return RuntimeValue(VectorMeta(item.meta for item in items), [item.array for item in items])  # type: ignore[misc]
    if isinstance(given, TracedTensor):
        raise leaked(given)
    if not (slot.is_read_on_host or slot.holds_counts):
        return RuntimeValue(given.meta, STATE.mode.contents_of(given))
    elements = given.read(f"the tensor given as `{slot.name}`")
    meta = given.meta._replace(data=tuple(elements.ravel().tolist()))
    return RuntimeValue(meta, given.contents if slot.holds_counts else None)


def _mutable(slot: Slot, attr: Attr, given: Any) -> RuntimeValue:
    if isinstance(given, Tensor):
        return _operand(slot, given)
    value: Any = attr.convert(given)
    if not slot.is_read_on_host:
        dtype = scalar_dtype(value)
        return RuntimeValue(TensorMeta((), dtype), np.asarray(value, dtype.numpy))
    sizes = value if attr.kind.is_list else (value,)
    return RuntimeValue(TensorMeta((len(sizes),), dtypes.int64, sizes), None)


def _result(value: RuntimeValue) -> Any:
    meta, array = value
    if isinstance(meta, VectorMeta):
        return list(map(_result, map(RuntimeValue, meta, array)))
    return Tensor.holding(array, meta.like()) if isinstance(meta, TensorMeta) else None
