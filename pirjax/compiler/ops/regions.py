"""Verification and shape inference for ops with regions, such as branches and loops."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from pirjax.compiler import dtypes
from pirjax.compiler.ir import Block, Operation, Value
from pirjax.compiler.symbolic import Constraints, Meta, TensorMeta, symbols_of
from pirjax.compiler.symbolic.join import join
from pirjax.errors import DTypeError, IRError, PirjaxError

Metas = Sequence[Meta | None]
MAX_LOOP_NESTING = 8
"""Inference passes through a loop's body a few times, so its work is exponential in the depth."""


def yielded(block: Block) -> list[Value]:
    last = block.back()
    if last is None or not last.has("terminator") or None in last.inputs:
        raise IRError("a region must end in a cf.yield of values")
    return [value for value in last.inputs if value]


def body_of(block: Block) -> list[Operation]:
    """The ops that compute something: not inputs, weights, outputs, writes or the terminator."""
    markers = ("input", "parameter", "output", "write", "terminator")
    return [op for op in block.ops if not any(map(op.has, markers))]


def owns_regions(op: Operation) -> bool:
    """Whether the op's declaration gives it regions."""
    return any(map(op.has, ("branch", "loop", "pullback", "custom_gradient")))


def check_form(op: Operation) -> None:
    """A branch has two regions without arguments; other ops have one, with one for each result."""
    count, is_loop, is_branch = len(op.outputs), op.has("loop"), op.has("branch")
    carried = 0 if is_branch else count
    if [len(region.blocks) for region in op.regions] != [1] * (1 + is_branch):
        raise IRError(
            f"{op.op_name} needs {'two regions' if is_branch else 'one region'} of one block"
        )
    if not (is_loop or is_branch):
        (block,) = op.blocks()
        given = len(op.inputs) - len(yielded(block))
        if None in op.inputs or not len(block.arguments) == given == count:
            raise IRError(
                f"{op.op_name} needs an operand and a region argument for each result, "
                "and one more operand for each value that its region yields"
            )
        return
    if len(op.inputs) != carried + 1 or None in op.inputs:
        raise IRError(f"{op.op_name} needs {carried + 1} operands, the first being its condition")
    if is_loop and loop_depth(op) > MAX_LOOP_NESTING:
        raise IRError(f"loops are nested more than {MAX_LOOP_NESTING} deep")
    for block in op.blocks():
        if (len(block.arguments), len(yielded(block))) != (carried, count + is_loop):
            raise IRError(
                f"a region of {op.op_name} must take {carried} values and yield {count + is_loop}"
            )


def loop_depth(op: Operation | None) -> int:
    if op is None:
        return 0
    return op.has("loop") + loop_depth(op.parent.parent_op if op.parent else None)


def check_condition(constraints: Constraints, meta: Meta | None) -> None:
    if not isinstance(meta, TensorMeta) or meta.dtype is not dtypes.bool_:
        found = meta.dtype.label if isinstance(meta, TensorMeta) else "that"
        raise DTypeError(f"a condition must be a bool tensor, not {found}")
    constraints.equal(meta.size, 1, "a condition has {} elements, but must have {}")


def join_all(
    constraints: Constraints, first: Metas, second: Metas, since: set[str], what: str
) -> list[Meta]:
    """Join values pairwise. Symbols made after those in `since` belong to the region."""
    local, joined = constraints.ceilings.keys() - since, []
    for position, pair in enumerate(zip(first, second, strict=True)):
        try:
            joined.append(join(constraints, *pair, local))
        except PirjaxError as error:
            error.message = f"{what.format(position)}: {error.message}"
            raise
    return joined


def join_branches(
    constraints: Constraints, then: Metas, otherwise: Metas, since: set[str]
) -> list[Meta]:
    return join_all(constraints, then, otherwise, since, "result {} differs between the branches")


def loop_invariant(constraints: Constraints, start: Metas, step: Callable[[Metas], Metas]) -> Metas:
    """Metas that hold before every iteration. `step` gives those after one, from those before.

    A size that changes gets a symbol, which stands for its value in the iteration at hand.
    """
    origin, since = constraints.origin, set(constraints.ceilings)
    carried: list[Any] = list(start)
    while True:
        with constraints.hypothetically():
            after = step(carried)
        constraints.origin = origin
        varying = constraints.ceilings.keys() - since
        settled = [_keeping(old, new, varying) for old, new in zip(carried, after)]
        joined = join_all(constraints, carried, settled, since, "the body changes loop variable {}")
        if joined == carried:
            return carried
        carried = joined


def _keeping(before: Meta, after: Meta | None, varying: set[str]) -> Meta | None:
    """`after`, but with the symbols of `before` for the sizes already known to vary."""
    if not (isinstance(before, TensorMeta) and isinstance(after, TensorMeta)):
        return after
    sizes = zip(before.shape, after.shape)
    shape = tuple(old if symbols_of(old) & varying else new for old, new in sizes)
    return after._replace(shape=shape) if before.rank == after.rank else after
