"""Connects the IR to the op declarations: verification and shape inference of whole programs."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable
from typing import Any

from pirjax._notebook import ShownInNotebooks
from pirjax.compiler import ir, symbolic
from pirjax.compiler.ir import Block, Operation, TensorType, Type, VectorType, locate
from pirjax.compiler.ir.types import are_compatible
from pirjax.compiler.ops import regions, registry
from pirjax.compiler.ops.infer import Metas, blame, infer, without_data
from pirjax.compiler.ops.opdef import OpDef
from pirjax.compiler.symbolic import ArrayMeta, Constraints, Dim, Meta, TensorMeta, parse_dim
from pirjax.errors import IRError, MissingOpsError, PirjaxError, UnsupportedError

LENGTHS_OF = "lengths_of"
"""The attribute of an input that holds the LoD of the input that it names."""


def lengths_name(name: str) -> str:
    """What the lengths are called that used to be the LoD of an input or an output."""
    return f"{name}_lengths"


class Program(ir.Program, ShownInNotebooks):
    """A program whose ops are those declared in `opdefs/`."""

    def __init__(self) -> None:
        super().__init__(_DeclaredOps())
        self.structure: Any = None
        """How the traced function nested its results, if it was traced."""
        self.has_warned = False
        """Whether reading it from a file gave a warning."""


class _DeclaredOps:
    lookup = staticmethod(registry.lookup)

    def verify(self, op: Operation) -> None:
        if isinstance(op.info, OpDef):
            _check_counts(op, op.info)
            op.info.convert_attrs(op.attributes)
            if regions.owns_regions(op):
                regions.check_form(op)

    def infer_shapes(self, program: ir.Module) -> None:
        constraints = program.constraints
        for op in program.ops_with("input"):
            constraints.declare(*filter(None, _named_dims(op)))
        infer_block(program.global_block(), constraints)


def opdef_of(op: Operation) -> OpDef:
    if not isinstance(op.info, OpDef):
        raise UnsupportedError(f"pirjax has no op {op.op_name}").within(*locate(op))
    return op.info


def require_known_ops(program: ir.Program) -> None:
    if unknown := [op for op in program.walk() if op.info is None]:
        raise MissingOpsError(Counter(op.op_name for op in unknown)).within(*locate(unknown[0]))


def draws(ops: Iterable[Operation]) -> bool:
    """Whether any of `ops` needs a random key. Dropout at inference does not."""
    nested = (each for op in ops for each in op.walk())
    return any(op.has("random") and not op.attributes.get("is_test") for op in nested)


def infer_block(block: Block, constraints: Constraints) -> None:
    for op in block.ops:
        infer_results(op, constraints)


def infer_results(op: Operation, constraints: Constraints) -> None:
    constraints.origin = op
    constraints.makers.pop(op, None)  # A loop's body is inferred until its sizes settle.
    for result, meta in zip(op.outputs, _infer_op(op, constraints)):
        result.meta = meta


def retype(program: ir.Program, *, only_wrong: bool = False) -> None:
    """Replace the recorded types by the inferred ones, or only those that contradict them."""
    program.infer_shapes()
    arguments = [argument for block in program.blocks for argument in block.arguments]
    for value in (*arguments, *program.list_vars()):
        inferred = ir.type_of(value.meta)
        if inferred and not (only_wrong and are_compatible(value.ir_type, inferred)):
            value.ir_type = inferred


def current_metas(values: Iterable[ir.Value | None], constraints: Constraints) -> list[Meta | None]:
    """The values' metas, without the symbols that have been eliminated since they were inferred."""
    metas = [value.meta if value else None for value in values]
    if not constraints.solved:
        return metas
    return [meta and meta.map_dims(constraints.simplify) for meta in metas]


def _input_meta(op: Operation, constraints: Constraints) -> Meta | None:
    """An input's sizes are those named in its `dims` attribute, else those of its type."""
    meta = _meta_of_type(op.outputs[0].ir_type, constraints.new_symbol, _named_dims(op))
    if isinstance(meta, TensorMeta):
        constraints.declare(*meta.shape)
    return meta


def _infer_op(op: Operation, constraints: Constraints) -> Iterable[Meta | None]:
    opdef = op.info
    has_regions = op.has("structural") and regions.owns_regions(op)
    if not isinstance(opdef, OpDef) or (op.has("structural") and not (opdef.infer or has_regions)):
        return _infer_from_types(op, constraints)
    operands = current_metas(op.inputs, constraints)
    if _reads_later_write(op, operands):
        return _infer_from_types(op, constraints)
    try:
        if has_regions:
            return _infer_regions(op, operands, constraints)
        _check_counts(op, opdef)
        results = infer(opdef, constraints, operands, opdef.convert_attrs(op.attributes))
        if len(results) != len(op.outputs):
            raise IRError(f"expected {len(results)} results, found {len(op.outputs)}")
    except PirjaxError as error:
        blame(error, opdef, operands, *locate(op))
        raise
    return results


def _reads_later_write(op: Operation, operands: Metas) -> bool:
    """In a loop's first round, an op may take an item of an array that only later rounds fill."""
    if not (operands and isinstance(array := operands[0], ArrayMeta) and array.item is None):
        return False
    gives_item = any(isinstance(value.ir_type, ir.TensorType) for value in op.outputs)
    is_read = op.has("array") and gives_item and op.op_name != "pd_op.array_length"
    return is_read and regions.loop_depth(op) > 0


def _infer_regions(op: Operation, operands: Metas, constraints: Constraints) -> Metas:
    regions.check_form(op)

    def through(block: Block, arguments: Metas = ()) -> Metas:
        for argument, meta in zip(block.arguments, arguments):
            argument.meta = meta
        infer_block(block, constraints)
        return current_metas(regions.yielded(block), constraints)

    def iterate(carried: Metas) -> Metas:
        condition, *after = through(op.blocks()[0], carried)
        regions.check_condition(constraints, condition)
        return after

    if op.has("pullback") or op.has("custom_gradient"):
        results = list(map(without_data, operands[: len(op.outputs)]))
        with constraints.hypothetically():
            through(op.blocks()[0], results)
        return results
    regions.check_condition(constraints, operands[0])
    if op.has("loop"):
        return regions.loop_invariant(constraints, operands[1:], iterate)
    since = set(constraints.ceilings)
    with constraints.hypothetically():
        then, otherwise = map(through, op.blocks())
    constraints.origin = op
    return regions.join_branches(constraints, then, otherwise, since)


def _infer_from_types(op: Operation, constraints: Constraints) -> Iterable[Meta | None]:
    """Without a rule, the recorded types are all that there is to go by."""
    if op.has("input") and op.outputs:
        return [_input_meta(op, constraints)]
    if op.has("output") and op.inputs:
        return current_metas(op.inputs, constraints)
    with constraints.hypothetically():
        for block in op.blocks():
            for argument in block.arguments:
                argument.meta = _meta_of_type(argument.ir_type, constraints.fresh)
            infer_block(block, constraints)
    return [_meta_of_type(result.ir_type, constraints.fresh) for result in op.outputs]


def _named_dims(op: Operation) -> list[Dim | None]:
    names = op.attributes.get("dims", ())
    if not isinstance(names, tuple) or not all(isinstance(name, str) for name in names):
        raise IRError(f"dims must be a list of strings, not {names!r}").within(*locate(op))
    return [parse_dim(name) if name else None for name in names]


def _meta_of_type(
    type_: Type | None, unknown: Callable[[], Dim], named: Iterable[Dim | None] = ()
) -> Meta | None:
    def convert(tensor: TensorType) -> TensorMeta:
        names = dict(enumerate(named))
        shape = [n if n >= 0 else names.get(i) or unknown() for i, n in enumerate(tensor.shape)]
        return TensorMeta(tuple(shape), tensor.dtype)

    if isinstance(type_, ir.ArrayType):
        return symbolic.ArrayMeta(type_.dtype, item=None, length=None)
    if isinstance(type_, VectorType):
        return symbolic.VectorMeta(map(convert, type_.elements))
    return convert(type_) if isinstance(type_, TensorType) else None


def _check_counts(op: Operation, opdef: OpDef) -> None:
    if "variadic" in opdef.traits:
        return
    for what, names, found in (
        ("operands", opdef.operand_names, op.inputs),
        ("results", opdef.result_names, op.outputs),
    ):
        if len(names) != len(found):
            raise IRError(f"expected {len(names)} {what} ({', '.join(names)}), found {len(found)}")
