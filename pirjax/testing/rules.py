"""Checks of an op's shape rule against its lowering."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import jax
import numpy as np

from pirjax import jit
from pirjax.compiler.ir import Operation
from pirjax.compiler.ops import Context, LoweringState, Options, Program, Slot, tensors_in
from pirjax.compiler.ops.lower import lower
from pirjax.compiler.symbolic import Ratio, substitute
from pirjax.errors import ShapeError, UnknownSizeError
from pirjax.frontend import constant
from pirjax.jit.exporting import UNSTABLE_CALLS
from pirjax.runtime import default_options
from pirjax.runtime.devices import platform_of
from pirjax.runtime.signature import solve_symbols
from pirjax.runtime.solver import ActualSizes
from pirjax.static import InputSpec
from pirjax.testing.case import OpCase
from pirjax.testing.outputs import assert_close, compare

_GROWTHS = (0, 1, 4)


def check_rule(case: OpCase, tolerance: float | None = None) -> None:
    """The rule agrees with the lowering: on shapes, on known elements, and symbolically."""
    _check_known_elements(case, tolerance)
    fixed = {0, 1}  # Ops treat these sizes specially.
    while True:
        try:
            symbolic = _trace(case, partial(_named, fixed))
            break
        except UnknownSizeError as error:  # Such as a size that decides a rank.
            fixed |= {int(name[1:]) for name in error.symbols}
    ceilings = _ceilings(symbolic)
    for growth in _GROWTHS:
        grow = partial(_grown, growth, fixed)
        shapes = [list(map(grow, x.shape)) for x in _device_operands(case)]
        try:
            sizes = solve_symbols(symbolic, shapes)
        except ShapeError:
            assert growth, f"{case}: the symbolic rule refuses the row's own shapes"
            continue
        op = _the_op(case, _trace(case, grow))
        lowered = jax.tree.leaves(_lowered(op, jax.eval_shape, _specs(op)))
        inferred = tensors_in(*(result.meta for result in _the_op(case, symbolic).outputs))
        for meta, array in zip(inferred, lowered, strict=True):
            shape = tuple(substitute(substitute(dim, ceilings), sizes) for dim in meta.shape)
            assert shape == array.shape, (
                f"{case}: the rule gives {meta} = {shape}, the lowering {array.shape}"
            )


def check_platform(case: OpCase, platform: str) -> None:
    """JAX can lower the op for a platform, which need not be present."""
    op = _the_op(case, _trace(case, lambda size: size))

    def exported(function: Callable[..., Any], *specs: Any) -> Any:
        export = jax.export.export(
            jax.jit(function), platforms=[platform], disabled_checks=UNSTABLE_CALLS
        )
        return export(*specs)

    options = Options(platform_of(platform))
    assert _lowered(op, exported, _specs(op), options).platforms == (platform,)


def _named(fixed: set[int], size: int) -> int | str:
    return size if size in fixed else f"n{size}"


def _grown(growth: int, fixed: set[int], size: int) -> int:
    return size if size in fixed else size + growth


def _check_known_elements(case: OpCase, tolerance: float | None) -> None:
    """With constant operands, the runtime trusts the rule's elements and skips the lowering."""
    program = jit.trace(lambda: case.call(*jax.tree.map(constant, case.operands)))
    op = _the_op(case, program)
    mutable = [
        np.reshape(m.data, m.shape).astype(m.dtype.numpy) for m in _metas(op)[len(case.operands) :]
    ]
    results = _lowered(
        op, lambda function, *args: jax.jit(function)(*args), case.operands + mutable
    )
    if not op.has("sized"):  # Its bare results are padded.
        compare(case, results, "lowering", tolerance)
    for meta, array in zip(tensors_in(*(r.meta for r in op.outputs)), jax.tree.leaves(results)):
        for item, actual in zip(meta.data or (), np.asarray(array).flat):
            if item is not None and not isinstance(item, Ratio):
                assert_close(np.asarray(item, actual.dtype), actual, f"{case}, the rule's elements")


def _holds_sizes(slot: Slot) -> bool:
    return slot.is_read_on_host or slot.holds_counts


def _device_operands(case: OpCase) -> list[Any]:
    return jax.tree.leaves(
        [x for x, s in zip(case.operands, case.opdef.tensors) if not _holds_sizes(s)]
    )


def _trace(case: OpCase, resize: Callable[[int], Any]) -> Program:
    """Trace with the operands resized. Those that hold sizes become constants."""

    def function(inputs: list[Any]) -> Any:
        remaining = iter(inputs)
        operands = [
            jax.tree.map(constant if _holds_sizes(slot) else lambda _: next(remaining), operand)
            for operand, slot in zip(case.operands, case.opdef.tensors)
        ]
        return case.call(*operands)

    return jit.trace(
        function, [InputSpec(list(map(resize, x.shape)), x.dtype) for x in _device_operands(case)]
    )


def _ceilings(program: Any) -> dict[str, Any]:
    """A sized op's lowering pads its results to these."""
    return {name: size for name, size in program.constraints.ceilings.items() if size is not None}


def _the_op(case: OpCase, program: Program) -> Operation:
    return [op for op in program.walk() if op.op_name == case.opdef.name][-1]


def _metas(op: Operation) -> list[Any]:
    return [value and value.meta for value in op.inputs]


def _specs(op: Operation) -> list[Any]:
    specs = [
        [jax.ShapeDtypeStruct(t.shape, t.dtype.numpy) for t in tensors_in(m)] for m in _metas(op)
    ]
    return [s if v and v.is_combine() else s[0] if v else None for v, s in zip(op.inputs, specs)]


def _lowered(
    op: Operation,
    transform: Callable[..., Any],
    operands: Sequence[Any],
    options: Options | None = None,
) -> Any:
    """Call the lowering itself, which checks its shapes and types against the rule's."""
    opdef: Any = op.info
    ceilings = _ceilings(op.get_parent_block().program)

    def function(key: jax.Array, *arrays: Any) -> list[Any]:
        metas = [
            r.meta and r.meta.map_dims(partial(substitute, values=ceilings)) for r in op.outputs
        ]
        ctx = Context(LoweringState(ActualSizes(), options or default_options(), key), metas)
        return lower(opdef, ctx, _metas(op), arrays, opdef.convert_attrs(op.attributes))

    with jax.enable_x64(True):
        return transform(function, np.array([1, 2], np.uint32), *operands)
