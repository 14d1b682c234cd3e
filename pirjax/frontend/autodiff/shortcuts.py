"""Gradients on the tape that need no grad op.

A grad op takes all of its forward op's operands, so on the tape it seems to depend on them all.
For a linear op it does not, and each further backward pass would carry zeros through the earlier
ones. In a network's third derivatives, that is half of the work.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from pirjax.compiler.dtypes import Kind
from pirjax.compiler.ops import OpDef
from pirjax.compiler.ops.registry import is_replaced
from pirjax.frontend.interpreter import call_op, current_mode
from pirjax.frontend.state import STATE
from pirjax.frontend.tensor import Tensor

_SUMS, _PRODUCT = ("pd_op.add", "pd_op.add_"), "pd_op.matmul"


def direct_gradients(
    opdef: OpDef,
    operands: list[Any],
    attrs: dict[str, Any],
    cotangent: Tensor,
    wanted: Sequence[bool],
) -> dict[int, Tensor]:
    """Those of the wanted gradients that have a shortcut, by their operands' positions."""
    if opdef.name in _SUMS and not is_replaced(opdef):
        passed_on = Tensor.snapshot if STATE.records_gradients else current_mode().detach
        fitting = (i for i, x in enumerate(operands) if wanted[i] and x.meta == cotangent.meta)
        return {position: passed_on(cotangent) for position in fitting}
    if opdef.name == _PRODUCT and STATE.records_gradients and wanted[0] and not is_replaced(opdef):
        matrix = operands[1]
        if matrix.ndim == 2 and matrix.dtype.kind == Kind.FLOAT and not attrs.get("transpose_x"):
            flipped = not attrs.get("transpose_y")
            return {0: call_op("matmul", cotangent, matrix, transpose_x=False, transpose_y=flipped)}
    return {}
