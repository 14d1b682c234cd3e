"""A new mode is one small class."""

import threading
from collections import Counter

import numpy as np
import pytest

import pirjax as paddle
from pirjax import static
from pirjax.dispatch import Interpreter


class OpCounter(Interpreter):
    def __init__(self):
        self.counts = Counter()

    def apply(self, opdef, operands, attrs):
        self.counts[opdef.short_name] += 1
        return super().apply(opdef, operands, attrs)


class ProductsInFloat64(Interpreter):
    def apply(self, opdef, operands, attrs):
        if opdef.name != "pd_op.matmul":
            return super().apply(opdef, operands, attrs)
        (product,) = super().apply(opdef, [x.astype("float64") for x in operands], attrs)
        return [product.astype(operands[0].dtype)]


def step(x):
    return paddle.grad(paddle.sin(x) * x, x)[0]


STEP = {"sin": 1, "multiply": 1, "full_like": 1, "multiply_grad": 1, "sin_grad": 1, "add": 1}


def leaf(data):
    return paddle.to_tensor(data, stop_gradient=False)


def test_it_sees_the_same_ops_whether_they_run_or_are_recorded():
    def counted(x):
        with OpCounter() as counter:
            result = step(x)
        assert counter.counts == STEP
        return result

    want = np.cos(2) * 2 + np.sin(2)
    assert counted(leaf(2.0)).item() == pytest.approx(want)
    assert paddle.jit.compile(paddle.jit.trace(counted, leaf(0.0)))(2.0).item() == pytest.approx(
        want
    )
    with static.program_guard(main := static.Program()):
        x = static.data("x", [])
        x.stop_gradient = False
        result = counted(x)
    assert static.Executor().run(main, {"x": np.float32(2)}, [result]) == [pytest.approx(want)]


def test_it_sees_each_call_of_a_static_function():
    function, x = paddle.jit.to_static(step), leaf(2.0)
    function(x)
    with OpCounter() as counter:
        function(x), function(x)
    assert counter.counts == dict.fromkeys(STEP, 2)


def test_the_innermost_goes_first_and_its_changes_are_differentiated():
    x, ones = leaf([1e8, 1, -1e8]), paddle.ones([3])
    with OpCounter() as outer, ProductsInFloat64(), OpCounter() as inner:
        total = x @ ones
    assert (inner.counts, outer.counts) == ({"matmul": 1}, {"cast": 3, "matmul": 1})
    total.backward()
    assert (total.item(), x.grad.tolist()) == (1, [1, 1, 1])


def test_it_ends_with_its_block_and_belongs_to_its_thread():
    x, counter = paddle.ones([2]), OpCounter()
    with counter:
        thread = threading.Thread(target=x.exp)
        thread.start()
        thread.join()
        with pytest.raises(ValueError, match="matmul"):
            x @ x[:1]
        x.tanh()
    x.exp()
    assert counter.counts == {"slice": 1, "matmul": 1, "tanh": 1}


def test_a_write_to_a_weight_passes_over_its_views_in_a_program():
    weight = paddle.create_parameter([1, 2], "float32")
    with static.program_guard(main := static.Program()):
        transposed = weight.T
    weight.set_value(np.float32([[1, 2]]))
    assert static.Executor().run(main, {}, [transposed])[0].tolist() == [[1], [2]]
