"""Shape inference for one op: checking its operands, and applying its shape rule."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np

from pirjax import errors
from pirjax.compiler import symbolic
from pirjax.compiler.dtypes import Kind
from pirjax.compiler.ops.elements import elements_of, is_small, with_data
from pirjax.compiler.ops.opdef import TENSOR_CLASSES, OpDef, Slot
from pirjax.compiler.ops.registry import DATA_RULES, RULES
from pirjax.compiler.symbolic import Element, Meta, Solver, TensorMeta, VectorMeta, format_shape
from pirjax.errors import DTypeError, PirjaxError, ShapeError

Metas: TypeAlias = Sequence[Meta | None]
MAX_LIST_LENGTH = 2**16
MAX_TENSOR_ELEMENTS = 2**48


def infer(
    opdef: OpDef, dims: Solver, operands: Metas, attrs: Mapping[str, Any]
) -> tuple[Meta | None, ...]:
    """Check the operands against the declaration and the rule, and return the results' metas."""
    if opdef.forward:
        return _infer_grad(opdef, opdef.forward, dims, operands, attrs)
    shape_rule = RULES.get(opdef.infer or "")
    if shape_rule is None:
        raise errors.OpDefError(f"no shape rule named {opdef.infer} is registered")
    if "variadic" in opdef.traits:
        return tuple(shape_rule(dims, *operands, **attrs))
    tensors, keywords = unpack(opdef, operands, attrs)
    inferred = shape_rule(dims, *tensors, **keywords)
    results = tuple(
        VectorMeta(result) if isinstance(result, list) else result
        for result in (inferred if len(opdef.results) != 1 else [inferred])
    )
    for tensor in tensors_in(*results):
        require_addressable(tensor.shape)
    if opdef.updates and "elementwise" in opdef.traits:
        _check_updates(opdef, dims, operands, results)
    follow = DATA_RULES.get((opdef.variant_of or opdef).name)
    if follow and _can_follow(operands[: len(opdef.tensors)], results[0]):
        arrays = (elements_of(t) if isinstance(t, (TensorMeta, VectorMeta)) else t for t in tensors)
        return _attach(results[0], follow(dims, *arrays, **keywords)), *results[1:]
    return results


def unpack(opdef: OpDef, operands: Metas, attrs: Mapping[str, Any]) -> tuple[list[Any], Any]:
    """Check the operands, and give a rule's positional and keyword arguments."""
    tensors, keywords = [], dict(attrs)
    for slot, meta in zip(opdef.operands, operands):
        _check_operand(slot, meta)
        argument = host_value(slot, meta) if meta is not None and slot.is_read_on_host else meta
        if slot.attr:
            keywords[slot.name] = argument
        else:
            tensors.append(argument)
    return tensors, keywords


def host_value(slot: Slot, meta: Meta) -> Any:
    """What rules and lowerings get for an operand that is read on the host."""
    elements: tuple[Element, ...] = ()
    for tensor in tensors_in(meta):
        if not isinstance(tensor.size, int):
            raise ShapeError(f"the length of {slot.name} must be fixed, but it is {tensor.size}")
        require_listable(tensor.size, slot.name)
        if slot.attr and slot.attr.kind.is_list and tensor.dtype.kind != Kind.INT:
            raise DTypeError(f"{slot.name} must hold integers, not {tensor.dtype.label}")
        elements += tuple(map(_whole, tensor.data or (None,) * tensor.size))
    if slot.attr:  # Paddle's programs may carry a single integer in a float tensor.
        elements = tuple(int(item) if isinstance(item, float) else item for item in elements)
        if slot.attr.mutable == "static" and not all(isinstance(item, int) for item in elements):
            raise errors.TracingError(f"{slot.name} must be known when the program is built")
    if slot.attr is None or slot.attr.kind.is_list:
        return elements
    if len(elements) != 1:
        raise ShapeError(f"{slot.name} must have one element, not {len(elements)}")
    return elements[0]


def require_listable(count: int, name: str) -> int:
    """Limit a list's length, so that a number in a file cannot exhaust the memory."""
    if count > MAX_LIST_LENGTH:
        raise ShapeError(f"{name} would have {count} items; the limit is {MAX_LIST_LENGTH}")
    return count


def require_addressable(shape: Sequence[Any]) -> None:
    """XLA aborts the process when a count of bytes overflows, even for an empty tensor."""
    if math.prod([size or 1 for size in shape if isinstance(size, int)]) > MAX_TENSOR_ELEMENTS:
        raise ShapeError(
            f"a tensor of shape {format_shape(shape)} is too large; the limit is 2**48 elements"
        )


def tensors_in(*metas: Meta | None) -> Iterator[TensorMeta]:
    for meta in metas:
        if isinstance(meta, (TensorMeta, VectorMeta)):
            yield from [meta] if isinstance(meta, TensorMeta) else meta


def without_data(meta: Meta | None) -> Meta | None:
    if isinstance(meta, VectorMeta):
        return VectorMeta(item.like() for item in meta)
    return meta.like() if isinstance(meta, TensorMeta) and meta.data is not None else meta


def blame(error: PirjaxError, opdef: OpDef, operands: Metas, *where: str) -> None:
    """Add the op's name, its place and its operands to an error from its rule."""
    if not error.context:
        error.message = f"{opdef.short_name}: {error.message}"
        described = (
            f"{slot.name}: " + ", ".join(map(_describe, tensors_in(meta)))
            for slot, meta in zip(opdef.tensors, operands)
            if meta is not None
        )
        error.within(*where, f"  {opdef.name} with {'; '.join(described) or 'no tensors'}")


def split_grad_operands(grad: OpDef, forward: OpDef, operands: Sequence[Any]) -> tuple[Any, Any]:
    """Separate a derived grad op's operands into the forward op's operands and the cotangents."""
    start, stop = len(forward.tensors), len(grad.tensors)
    return [*operands[:start], *operands[stop:]], operands[start:stop]


def _whole(item: Element) -> Element:
    if isinstance(item, symbolic.Ratio):
        return item.numerator if item.denominator == 1 else None
    return item


def _describe(meta: TensorMeta) -> str:
    return f"{format_shape(meta.shape)} {meta.dtype.label}"


def _check_operand(slot: Slot, meta: Meta | None) -> None:
    if meta is None:
        if not slot.is_optional:
            raise errors.ArgumentError(f"{slot.name} is required")
        return
    is_array = isinstance(meta, symbolic.ArrayMeta)
    if is_array != (slot.tensor_class == "TensorArray"):
        raise DTypeError(f"{slot.name} must {'not ' * is_array}be a tensor array")
    if slot.attr and slot.attr.mutable == "value":
        if not isinstance(meta, TensorMeta) or meta.size != 1:
            raise ShapeError(f"{slot.name} must have one element")
    elif not slot.attr and slot.is_list != isinstance(meta, VectorMeta):
        raise DTypeError(f"{slot.name} must be a {'list of tensors' if slot.is_list else 'tensor'}")
    description, allowed = TENSOR_CLASSES[slot.tensor_class]
    for tensor in tensors_in(meta):
        if tensor.dtype not in allowed:
            raise DTypeError(f"{slot.name} must be {description}, not {tensor.dtype.label}")


def _check_updates(opdef: OpDef, dims: Solver, operands: Any, results: Any) -> None:
    for position, result_position in opdef.updates.items():
        old, new, name = operands[position], results[result_position], opdef.operand_names[position]
        if old.rank != new.rank:
            raise ShapeError(f"the result, of shape {format_shape(new.shape)}, must fit in {name}")
        for before, after in zip(old.shape, new.shape):
            dims.equal(after, before, f"the result (size {{}}) must fit in {name} (size {{}})")


def _can_follow(operands: Metas, result: Meta | None) -> bool:
    tensors = list(tensors_in(*operands))
    has_data = not tensors or any(tensor.data is not None for tensor in tensors)
    return has_data and all(map(is_small, [*tensors_in(result), *tensors]))


def _attach(meta: Any, elements: Any) -> Meta:
    if isinstance(meta, VectorMeta):
        return VectorMeta(map(_attach, meta, elements or ()))  # type: ignore[arg-type]
    if not isinstance(elements, np.ndarray):
        return with_data(meta, [elements] * meta.size)
    return with_data(meta, elements.flat)


def _infer_grad(
    grad: OpDef, forward: OpDef, dims: Solver, operands: Metas, attrs: Mapping[str, Any]
) -> tuple[Meta | None, ...]:
    primals, cotangents = split_grad_operands(grad, forward, operands)
    results = infer(forward, dims, primals, forward.convert_attrs(attrs))
    differentiable = [meta for slot, meta in zip(forward.results, results) if slot.has_gradient]
    for result, cotangent in zip(differentiable, cotangents):
        for want, got in zip(tensors_in(result), tensors_in(cotangent)):
            if (want.rank, want.dtype) != (got.rank, got.dtype):
                raise ShapeError(f"a gradient is {_describe(got)}, not {_describe(want)}")
    wanted = attrs[grad.attrs[-1].name]
    inputs = [meta for slot, meta in zip(forward.tensors, primals) if slot.has_gradient]
    return tuple(without_data(m) if i in wanted else None for i, m in enumerate(inputs))
