"""The table's rows, through `_C_ops` with positional arguments, in Paddle and in pirjax."""

import jax
import numpy as np
import pytest

import pirjax
from pirjax.compiler.dtypes import DType
from pirjax.testing.gradients import has_gradient
from tests.compiler.ops.table import GRADIENT_NOT_COMPARED, NOT_COMPARED, ROWS
from tests.helpers import check, normal
from tests.oracle.runner import in_paddle, selected

pytestmark = pytest.mark.oracle

CASES = {
    str(row): row
    for row in ROWS
    if row.holds is None
    and str(row) not in NOT_COMPARED
    and not row.op.startswith(("cpu.", "gpu."))
}


def argument(paddle, row, attr):
    value = attr.convert(row.attrs.get(attr.name, attr.default))
    if attr.kind.element == "place":
        return paddle.CPUPlace()
    if isinstance(value, DType):
        return getattr(paddle, value.label)
    return list(value) if isinstance(value, tuple) else value


def call(paddle, name, with_gradients):
    row = CASES[name]

    def convert(x):
        return paddle.to_tensor(x, stop_gradient=not with_gradients or x.dtype.kind != "f")

    operands = [jax.tree.map(convert, operand) for operand in row.operands]
    attrs = [argument(paddle, row, attr) for attr in row.opdef.attrs]
    result = getattr(paddle._C_ops, row.op)(*operands, *attrs)
    outputs = jax.tree.leaves(result[0] if isinstance(result, tuple) else result)
    gradients = []
    if with_gradients:
        seeds = [paddle.to_tensor(normal(*out.shape)).astype(out.dtype) for out in outputs]
        inputs = jax.tree.leaves([x for x, s in zip(operands, row.opdef.tensors) if s.has_gradient])
        gradients = paddle.grad(outputs, [x for x in inputs if not x.stop_gradient], seeds)
    return [np.array(tensor.numpy()) for tensor in (*outputs, *gradients)]


def call_all(paddle, gradients):
    results = {}
    for name in gradients:
        try:
            results[name] = call(paddle, name, gradients[name])
        except Exception as error:
            results[name] = f"{type(error).__name__}: {error}"
    return results


def compares_gradients(name):
    return name not in GRADIENT_NOT_COMPARED and has_gradient(CASES[name])


@pytest.fixture(scope="module")
def paddles(request):
    names = selected(request, "name")
    return in_paddle(call_all, {name: compares_gradients(name) for name in names})


@pytest.mark.parametrize("name", CASES)
def test_row(name, paddles):
    assert isinstance(paddles[name], list), paddles[name]
    check(call(pirjax, name, compares_gradients(name)), paddles[name])
