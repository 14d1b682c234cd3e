"""Builders that check each op against its declaration, and infer the shapes of its results."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from pirjax.compiler import dtypes, ir
from pirjax.compiler.ir import Operation, Place, TensorType, Value, type_of
from pirjax.compiler.ir.location import at
from pirjax.compiler.ops.infer import blame, infer
from pirjax.compiler.ops.opdef import Attr, OpDef
from pirjax.compiler.ops.program import current_metas, infer_results
from pirjax.compiler.ops.registry import require
from pirjax.compiler.symbolic import Dim, Meta, TensorMeta
from pirjax.errors import ArgumentError, DTypeError, PirjaxError

_HOST = Place("cpu")


class Builder(ir.Builder):
    """Adds ops to a program, checking them and inferring their results' symbolic shapes.

    Args:
        block: The block that new ops go into, such as `program.global_block()`.
        before: The op of that block in front of which they go. With None, they go at the end.
    """

    def emit(self, name: str, /, *tensors: Any, **attrs: Any) -> list[Any]:
        """Add an op the way `_C_ops` takes it, and return a value, a list or None per result.

        Lists go through `builtin.combine` and `builtin.split`. A mutable attribute may be a
        Python value, a value of the program, or a list that mixes both.
        """
        opdef = require(name)
        try:
            check_arguments(opdef, tensors, attrs)
            operands = [self.combine(t) if isinstance(t, (list, tuple)) else t for t in tensors]
            for slot in opdef.operands[len(tensors) :]:
                assert slot.attr
                operands.append(self.mutable(slot.attr, attrs.get(slot.name, slot.attr.default)))
            fixed = opdef.convert_attrs(attrs)
        except PirjaxError as error:
            blame(error, opdef, [], at(self.location))
            raise
        return [
            self.split(result) if result.is_combine() else result if result.ir_type else None
            for result in self.build(opdef, operands, fixed).outputs
        ]

    def one(self, name: str, /, *tensors: Any, **attrs: Any) -> Value:
        """`emit`, for the first result."""
        value: Value = self.emit(name, *tensors, **attrs)[0]
        return value

    def build(
        self, opdef: OpDef, operands: Sequence[Value | None], attrs: Mapping[str, Any]
    ) -> Operation:
        """Add an op with exactly these operands and attributes."""
        constraints = self.program.constraints
        metas = current_metas(operands, constraints)
        constraints.origin = (opdef.name, self.location)
        try:
            results = infer(opdef, constraints, metas, attrs)
        except PirjaxError as error:
            blame(error, opdef, metas, at(self.location))
            raise
        return self.create_inferred(opdef.name, operands, attrs, results)

    def create_inferred(
        self,
        name: str,
        operands: Sequence[Value | None],
        attrs: Mapping[str, Any],
        results: Sequence[Meta | None] = (),
        regions: Sequence[ir.Region] = (),
    ) -> Operation:
        """Add an op whose results' metas the caller knows."""
        self.program.infer_shapes()
        op = self.create(name, operands, attrs, map(type_of, results), regions)
        for result, meta in zip(op.outputs, results):
            result.meta = meta
        self.program.note_inferred()
        return op

    def create_typed(
        self,
        name: str,
        operands: Sequence[Value | None],
        attrs: Mapping[str, Any],
        types: Sequence[ir.Type | None],
        regions: Sequence[ir.Region] = (),
    ) -> Operation:
        """Add an op whose shapes follow from its regions or, if it has no rule, from `types`."""
        constraints = self.program.constraints
        op = self.create(name, operands, attrs, types, regions)
        self.program.note_inferred()
        infer_results(op, constraints)
        return op

    def copy_inferred(self, op: Operation, values: dict[Value, Value]) -> Operation:
        """`copy`, with the metas and types that follow from the new operands."""
        constraints = self.program.constraints
        new_op = self.copy(op, values)
        self.program.note_inferred()
        infer_results(new_op, constraints)
        for nested in new_op.walk():
            for value in (*nested.outputs, *(v for b in nested.blocks() for v in b.arguments)):
                value.ir_type = type_of(value.meta)
        return new_op

    _input_names: tuple[int, set[str | None]] = -1, set()
    """The inputs' names at a revision of the program, so that a run of inputs scans it once."""

    def input(self, name: str, shape: Sequence[Dim | None], dtype: dtypes.DType) -> Value:
        """Add an input. Each None in `shape` gets a new symbol."""
        revision, names = self._input_names
        if revision != self.program.revision:
            names = {op.label for op in self.program.ops_with("input")}
        if name in names:
            raise ArgumentError(f"the program already has an input named {name!r}")
        attrs = input_attributes(name, shape, dtype)
        type_ = TensorType(attrs["shape"], dtype)
        value = self.create_typed("pd_op.data", (), attrs, [type_]).result(0)
        names.add(name)
        self._input_names = self.program.revision, names
        return value

    def parameter(self, name: str, meta: TensorMeta) -> Value:
        attrs = {"parameter_name": name, "persistable": (True,)}
        return self.create_inferred("builtin.parameter", (), attrs, [meta]).outputs[0]

    def output(self, name: str, value: Value) -> None:
        self.create_inferred("builtin.shadow_output", [value], {"output_name": name})

    def combine(self, values: Sequence[Value]) -> Value:
        return self.build(require("builtin.combine"), values, {}).outputs[0]

    def split(self, vector: Value) -> list[Value]:
        return list(self.build(require("builtin.split"), [vector], {}).outputs)

    def mutable(self, attr: Attr, given: Any) -> Value:
        """The operand that carries a mutable attribute."""
        if isinstance(given, Value):
            return given
        items = given if attr.kind.is_list and isinstance(given, (list, tuple)) else ()
        if any(isinstance(item, Value) for item in items):
            return self.one("pd_op.stack", [self._list_item(attr, item) for item in given])
        value = attr.convert(given)
        if attr.kind.is_list:
            return self.one("pd_op.full_int_array", value=value, place=_HOST)
        return self.one(
            "pd_op.full", shape=[1], value=value, dtype=scalar_dtype(value), place=_HOST
        )

    def _list_item(self, attr: Attr, item: Any) -> Value:
        if not isinstance(item, Value):
            value = replace(attr, kind=ir.AttrKind("int")).convert(item)
            return self.one("pd_op.full", shape=[], value=value, dtype=dtypes.int64, place=_HOST)
        if item.dtype.kind != dtypes.Kind.INT:
            raise DTypeError(f"{attr.name} must hold integers, not {item.dtype.label}")
        if item.shape:
            item = self.one("pd_op.reshape", item, shape=[])
        return item if item.dtype is dtypes.int64 else self.one("pd_op.cast", item, dtype="int64")


class RecordingBuilder(Builder):
    """A builder that lists the ops which it has made, so that they can be revisited or undone."""

    def __init__(self, block: ir.Block, before: Operation | None = None) -> None:
        super().__init__(block, before)
        self.made: list[Operation] = []

    def create(self, *args: Any, **kwargs: Any) -> Operation:
        self.made.append(super().create(*args, **kwargs))
        return self.made[-1]


def input_attributes(name: str, shape: Sequence[Dim | None], dtype: dtypes.DType) -> dict[str, Any]:
    """The attributes of the `pd_op.data` op that declares such an input."""
    sizes = tuple(dim if isinstance(dim, int) else ir.UNKNOWN for dim in shape)
    names = tuple("" if dim is None or isinstance(dim, int) else str(dim) for dim in shape)
    attrs = {"name": name, "shape": sizes, "dtype": dtype, "place": Place()}
    return attrs | ({"dims": names} if any(names) else {})


def check_arguments(opdef: OpDef, tensors: Sequence[Any], attrs: Mapping[str, Any]) -> None:
    if len(tensors) != len(opdef.tensors):
        names = ", ".join(slot.name for slot in opdef.tensors)
        raise ArgumentError(f"expected {len(opdef.tensors)} operands ({names}), got {len(tensors)}")
    if attrs and not opdef.attr_names.issuperset(attrs):
        raise ArgumentError(f"there is no attribute {min(attrs.keys() - opdef.attr_names)}")


def scalar_dtype(value: Any) -> dtypes.DType:
    """The type of the tensor that carries a Python number without loss."""
    if isinstance(value, int) and -(2**63) <= value < 2**63:
        return dtypes.int64
    return dtypes.complex128 if isinstance(value, complex) else dtypes.float64
