"""Every elementwise op and reduction of the op table, on 0-D operands."""

from dataclasses import replace

import numpy as np
import pytest

import pirjax as paddle
from pirjax.compiler.ops import OPS
from pirjax.testing.case import as_tensors
from tests.compiler.ops.table import ROWS
from tests.helpers import check


def applies(opdef):
    reduces = any(attr.name in ("keepdim", "keepdims") for attr in opdef.attrs)
    return ("elementwise" in opdef.traits or reduces) and "random" not in opdef.traits


def with_shape(row, shape):
    """The row with the first element of each operand, and with the only axis that is left."""

    def first(x):
        return [first(item) for item in x] if isinstance(x, list) else np.full(shape, x.flat[0])

    attrs = dict(row.attrs)
    for attr in row.opdef.attrs:
        if attr.name == "axis":
            attrs["axis"] = [0] if attr.kind.is_list else 0
        attrs |= {
            name: value
            for name, value in [("k", 1), ("keepdim", False), ("keepdims", False)]
            if attr.name == name
        }
    return replace(row, inputs=[x if x is None else first(x) for x in row.operands], attrs=attrs)


FIRST_ROWS = {row.opdef.name: row for row in reversed(ROWS) if applies(row.opdef)}


def test_no_such_op_is_left_out():
    assert {name for name, op in OPS.items() if applies(op) and not op.variant_of} <= set(
        FIRST_ROWS
    )


@pytest.mark.parametrize("row", FIRST_ROWS.values(), ids=lambda row: row.op)
def test_as_on_one_element(row):
    """The other rows vouch for the results on vectors."""
    scalars, vectors = with_shape(row, ()), with_shape(row, (1,))

    def with_gradients(case, operands):
        results = [y for y in case.call(*operands) if y is not None]
        tensors = [x for x in operands if isinstance(x, paddle.Tensor)]
        return results + [
            g for g in paddle.grad(results[0], tensors, allow_unused=True) if g is not None
        ]

    def both(first, second):
        return with_gradients(scalars, first), with_gradients(vectors, second)

    operands = scalars.operands, vectors.operands
    got, want = paddle.jit.compile(paddle.jit.trace(both, *operands))(*operands)
    # `median` gives the positions of both middle elements.
    check(got, [np.asarray(item).squeeze() for item in want])
    check(scalars.call(*as_tensors(scalars.operands))[0], got[0].numpy())
