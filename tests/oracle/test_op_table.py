"""The table's rows, through `_C_ops` with positional arguments, in Paddle and in pirjax."""

import jax
import numpy as np
import pytest

import pirjax
from pirjax.dtypes import DType
from pirjax.testing.gradients import has_gradient
from tests.helpers import check, normal
from tests.ops.table import ROWS
from tests.oracle.runner import in_paddle

pytestmark = pytest.mark.oracle

NOT_COMPARED = {
    "builtin.slice": "Paddle has no function for it",
    "builtin.overwrite": "it is pirjax's own",
    "share_data_": "Paddle has it in static mode only",
    "assign_value": "Paddle has it in static mode only",
    "where": "Paddle's op does not broadcast; its public function does, which test_api compares",
    "split_with_num": "Paddle's op takes no negative axis; test_api compares the public function",
    **dict.fromkeys(
        ["argmax", "argmax-tie", "argmin"],
        "Paddle's `_C_ops` has the public signature here; test_api compares that",
    ),
    "pool2d-adaptive-max": "Paddle's kernel ignores `adaptive` when it takes maxima",
    "roi_align-adaptive-degenerate": "Paddle hangs or gives NaN",
    "roi_align-one-image": "Paddle needs boxes_num in eager mode",
    "roi_pool-tie": "Paddle needs boxes_num in eager mode",
}
GRADIENT_NOT_COMPARED = {
    **dict.fromkeys(
        ["exp-float16", "floor_divide", "dropout_grad", "full_with_tensor", "roi_pool_grad"],
        "Paddle has no gradient for it on a CPU",
    ),
    **dict.fromkeys(
        [f"roi_align-{label}" for label in ("adaptive-aligned", "ratio-3", "ratio-4", "inverted")],
        "for an aligned side under 1, Paddle's gradient is that of a larger box",
    ),
    "matmul-batches": "Paddle's gradient raises",
}
CASES = {str(row): row for row in ROWS if row.holds is None and str(row) not in NOT_COMPARED}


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
    for name in CASES:
        try:
            results[name] = call(paddle, name, gradients[name])
        except Exception as error:
            results[name] = f"{type(error).__name__}: {error}"
    return results


def compares_gradients(name):
    return name not in GRADIENT_NOT_COMPARED and has_gradient(CASES[name])


@pytest.fixture(scope="module")
def paddles():
    return in_paddle(call_all, {name: compares_gradients(name) for name in CASES})


@pytest.mark.parametrize("name", CASES)
def test_row(name, paddles):
    assert isinstance(paddles[name], list), paddles[name]
    check(call(pirjax, name, compares_gradients(name)), paddles[name])
