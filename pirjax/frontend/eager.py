"""Running one op on tensors at once, as eager code does."""

from __future__ import annotations

from functools import lru_cache
from typing import TYPE_CHECKING, Any

import jax
import numpy as np

from pirjax import runtime
from pirjax.compiler import dtypes
from pirjax.compiler.ir import Place
from pirjax.compiler.nests import listed
from pirjax.compiler.ops import Attr, OpDef, Slot, registry
from pirjax.compiler.ops.builder import scalar_dtype
from pirjax.compiler.ops.families.slicing import as_block
from pirjax.compiler.ops.infer import Metas, blame, unpack
from pirjax.compiler.ops.registry import is_replaced
from pirjax.compiler.symbolic import TensorMeta, VectorMeta
from pirjax.errors import PirjaxError
from pirjax.frontend.call_site import user_line
from pirjax.frontend.generator import GENERATOR
from pirjax.frontend.shape import Size
from pirjax.frontend.state import STATE
from pirjax.frontend.tensor import NDArray, Tensor
from pirjax.frontend.traced_tensor import TracedTensor, leaked
from pirjax.runtime.buffers import Buffer
from pirjax.runtime.processes.collectives import run_collective
from pirjax.runtime.solver import ActualSizes
from pirjax.runtime.values import ABSENT, RuntimeValue

if TYPE_CHECKING:
    from pirjax.runtime.single_op import Invocation, Results
    from pirjax.runtime.tiering import Draw

_SIGNATURES_KEPT = 8192
_KEYED_BY_VALUE = frozenset({int, bool, str, type(None), dtypes.DType, Place})
_INT = frozenset({int})


class _CacheEntry:
    """What calls with one signature have in common: all but their tensors' elements."""

    invocation: Invocation | None = None


@lru_cache(_SIGNATURES_KEPT)
def _entry_for(*signature: Any) -> _CacheEntry:
    return _CacheEntry()


def run(opdef: OpDef, tensors: list[Any], attrs: dict[str, Any]) -> list[Any]:
    """The op's results: for each, a tensor, a list of tensors or None.

    A call like an earlier one skips the conversion and the checks of its arguments.
    """
    signature: list[Any] = [opdef, registry.revision, *attrs]
    buffers: list[Buffer] = []
    try:
        for given in _without_sizes(opdef, tensors, signature) if opdef.reads_on_host else tensors:
            if given is None:
                signature.append(None)
            elif isinstance(given, list):
                signature.append(tuple([item.meta for item in given]))
                buffers += [item._buffer or buffer_of(item) for item in given]
            else:
                signature.append(given.meta)
                buffers.append(given._buffer or buffer_of(given))
        for value in attrs.values():
            kind = type(value)
            signature += kind, value if kind in _KEYED_BY_VALUE else _attribute_key(value)
    except (_HasNoKey, AttributeError, PirjaxError):  # `prepare` says what is wrong, if anything.
        return _run_afresh(opdef, tensors, attrs, None)
    entry = _entry_for(*signature)
    if (invocation := entry.invocation) is None:
        return _run_afresh(opdef, tensors, attrs, entry)
    draw = GENERATOR.next_draw() if "random" in opdef.traits else None
    try:
        return _as_tensors(*invocation.run(buffers, draw))
    except PirjaxError as error:
        operands, _ = prepare(opdef, tensors, attrs)
        blame(error, opdef, [operand.meta for operand in operands], user_line())
        raise


def buffer_of(tensor: Tensor) -> Buffer:
    """That of a tensor which has none at hand, such as one whose elements are deferred."""
    if isinstance(tensor, TracedTensor):
        raise leaked(tensor)
    payload = tensor.payload
    return tensor._buffer or Buffer(payload)


def _without_sizes(opdef: OpDef, tensors: list[Any], signature: list[Any]) -> list[Any]:
    """The operands that the kernel takes. What the host reads of any goes into the signature."""
    taken = []
    for slot, given in zip(opdef.tensors, tensors):
        if given is not None and (slot.is_read_on_host or slot.holds_counts):
            read = [(x.meta, _elements(slot, x).tobytes()) for x in listed(given)]
            signature.append((slot.name, type(given) is list, *read))
        taken.append(None if slot.is_read_on_host else given)
    return taken


def _elements(slot: Slot, given: Tensor) -> NDArray:
    if isinstance(given, TracedTensor):
        raise leaked(given)
    return given.read(f"the tensor given as `{slot.name}`")


class _HasNoKey(Exception):
    """An attribute is something that could change, such as a tensor."""


def _attribute_key(value: Any) -> Any:
    """Equal only for values that convert alike. So 0.0 is not -0.0, but NaN is NaN."""
    kind = type(value)
    if kind is float:
        return value.hex()
    if kind is list or kind is tuple or kind is Size:
        is_plain = _INT.issuperset(map(type, value))
        return tuple(value if is_plain else [(type(x), _attribute_key(x)) for x in value])
    if kind in _KEYED_BY_VALUE:
        return value
    if isinstance(value, (np.number, np.bool_)):
        return value.tobytes()
    raise _HasNoKey


def _run_afresh(
    opdef: OpDef, tensors: list[Any], attrs: dict[str, Any], entry: _CacheEntry | None
) -> list[Any]:
    operands, attrs = prepare(opdef, tensors, attrs)
    draw = GENERATOR.next_draw() if "random" in opdef.traits else None
    try:
        return _as_tensors(*launch(opdef, operands, attrs, draw, entry))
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
    opdef: OpDef,
    operands: list[RuntimeValue],
    attrs: dict[str, Any],
    draw: Draw | None,
    entry: _CacheEntry | None = None,
) -> Results:
    """Run an op on buffers or arrays. `entry` is filled for calls with the same attributes."""
    if "collective" in opdef.traits:
        arrays = jax.tree.map(lambda x: _as_buffer(x).on_device(), [x.array for x in operands])
        given = [operand._replace(array=array) for operand, array in zip(operands, arrays)]
        return runtime.single_op.as_results(run_collective(opdef, given, attrs))
    if "ranged" in opdef.origin.traits and not is_replaced(opdef):
        operands = _with_starts_on_device(opdef, operands, attrs)
    leaves = jax.tree.leaves([operand.array for operand in operands])
    constants = sum(x.array is not None for x in operands[len(opdef.tensors) :]) if entry else 0
    invocation = runtime.single_op.Invocation(opdef, operands, attrs, constants)
    results = invocation.run(list(map(_as_buffer, leaves[: len(leaves) - constants])), draw)
    if entry:
        entry.invocation = invocation
    return results


def _as_buffer(given: Any) -> Buffer:
    return given if type(given) is Buffer else Buffer(given)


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
    meta = given.meta._replace(data=tuple(_elements(slot, given).ravel().tolist()))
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


def _as_tensors(metas: Metas, buffers: list[Buffer]) -> list[Any]:
    if len(metas) == 1 and type(meta := metas[0]) is TensorMeta:
        return [Tensor.holding(buffers[0], meta)]
    remaining = iter(buffers)
    return [
        [Tensor.holding(next(remaining), item) for item in meta]
        if isinstance(meta, VectorMeta)
        else meta and Tensor.holding(next(remaining), meta)  # type: ignore[arg-type]
        for meta in metas
    ]
