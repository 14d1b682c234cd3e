"""Finding the size of a program's inputs along which it may treat the rows apart."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from pirjax.compiler.ir import Operation, Value
from pirjax.compiler.ops import Program, opdef_of, tensors_in
from pirjax.compiler.symbolic import DimExpr, Ratio, TensorMeta, substitute, symbol, symbols_of

_SHAPES = "shape", "repeat_times"
"""The operands in which the number of rows only says how many rows the result has."""


def batch_symbol(
    program: Program, ops: Sequence[Operation], results: Sequence[Value]
) -> str | None:
    """A size that every result has, and that no op drops, repeats or takes as a number.

    That does not show the rows to be independent. The ops' padding rules decide the rest.
    """
    first = next(iter(_metas(program.inputs)), None)
    name = str(first.shape[0]) if first and first.rank else ""
    if not first or not first.rank or symbols_of(first.shape[0]) != {name}:
        return None
    ends = _metas([*program.inputs, *results])
    is_plain = all(_axes(meta, name) in ([], [symbol(name)]) for meta in ends)
    reaches_all = all(_axes(meta, name) for meta in _metas(results))
    return name if is_plain and reaches_all and all(_keeps_rows(op, name) for op in ops) else None


def _metas(values: Iterable[Value | None]) -> list[TensorMeta]:
    """Sizes that are known to be equal have one name in them."""
    return list(tensors_in(*(value.symbolic_shape for value in values if value and value.meta)))


def _axes(meta: TensorMeta, name: str) -> list[object]:
    return [dim for dim in meta.shape if name in symbols_of(dim)]


def _keeps_rows(op: Operation, name: str) -> bool:
    results = _metas(op.outputs)
    if op.regions:
        return False
    if results and all(meta.is_known and not _axes(meta, name) for meta in results):
        return True  # It computes sizes.
    operands = _metas(op.inputs)
    shapes = {x for slot, x in zip(opdef_of(op).operand_names, op.inputs) if slot in _SHAPES}
    numbers = _metas(value for value in op.inputs if value not in shapes)
    if any(_counts_rows(meta, name) for meta in numbers):
        return False
    has_rows = any(_axes(meta, name) for meta in operands)
    for meta in _metas(value for value in op.outputs if not value.use_empty()):
        match _axes(meta, name):
            case [DimExpr() as dim] if dim == symbol(name) * substitute(dim, {name: 1}):
                continue
            case [] if not has_rows:
                continue
        return False
    return True


def _counts_rows(meta: TensorMeta, name: str) -> bool:
    dims = (item.numerator if isinstance(item, Ratio) else item for item in meta.data or ())
    return any(isinstance(dim, DimExpr) and name in symbols_of(dim) for dim in dims)
