from types import SimpleNamespace

import numpy as np
import pytest

import pirjax as paddle
from pirjax import display, jit, pir
from pirjax.errors import ArgumentError, ShapeError
from pirjax.runtime import op_by_op, xla
from pirjax.static import InputSpec
from pirjax.static.nn import cond, while_loop
from tests.display.networks import public_model, residual, traced
from tests.display.parsed import Parsed
from tests.helpers import normal


def by_op(program, found, name):
    return [
        cost
        for op, cost in zip(program.walk(), found.ops, strict=True)
        if op.name() == f"pd_op.{name}"
    ]


def test_costs_for_given_sizes():
    program = traced(residual())
    found = display.costs(program, sizes={"n": 2, "h": 5, "w": 6})
    assert by_op(program, found, "conv2d") == [
        (2 * 240 * 36, 240 * 4, 144 * 4, None),
        (2 * 240 * 4, 240 * 4, 16 * 4, None),
    ]
    assert found.total.weight_bytes == sum(4 * int(w.size) for w in program.weights.values())
    assert found.total.flops == 2 * 240 * 40 + 2 * 2 * 8 * 3
    (head,) = (cost for path, cost in found.layers.items() if path[-1:] == ("head: Linear",))
    assert (head.flops, head.weight_bytes) == (96, 27 * 4)
    assert "branch" in Parsed(found).text
    assert "19.3 kFLOP" in repr(found)


def test_open_sizes_leave_costs_unknown():
    program = traced(residual())
    found = display.costs(program, sizes={"n": 2})
    assert [cost[:2] for cost in by_op(program, found, "conv2d")] == [(None, None)] * 2
    assert by_op(program, found, "matmul")[0][:2] == (96, 24)
    assert "depends on sizes that are open" in repr(display.costs(program))


def test_sizes_are_checked():
    program = jit.trace(lambda x, y: x @ y, InputSpec([2, "a"]), InputSpec(["b", 3]))
    assert display.costs(program, sizes={"b": 5}).total.flops == 60
    with pytest.raises(ShapeError, match="a = 4"):
        display.costs(program, sizes={"a": 4, "b": 5})
    with pytest.raises(ArgumentError, match=r"no symbol named 'c'(.|\n)*a, b"):
        display.costs(program, sizes={"c": 1})
    with pytest.raises(ArgumentError, match="an int of 0 or more, not 1.5"):
        display.costs(program, sizes={"a": 1.5})
    with pytest.raises(ArgumentError, match="inputs or sizes, not both"):
        display.costs(program, normal(2, 2), normal(2, 3), sizes={"a": 2})


def test_a_run_counts_each_iteration_and_only_the_branch_that_is_taken():
    def function(x):
        _, y = while_loop(lambda i, y: i < 3, lambda i, y: [i + 1, y @ x], [0, x])
        y = cond(y.sum() > 0, y.sin, y.cos)
        return y[y > 2]

    program = jit.trace(function, InputSpec(["n", "n"]))
    found = display.costs(program, np.eye(4, dtype=np.float32))
    (product,) = by_op(program, found, "matmul")
    assert (product.flops, product.bytes, product.seconds > 0) == (3 * 128, 64, True)
    assert by_op(program, found, "sin")[0].seconds > 0
    for name in "while", "if", "cos", "full":
        assert {cost.seconds for cost in by_op(program, found, name)} == {None}
    assert by_op(program, found, "while")[0][:2] == (0, 0)
    assert found.total.seconds == pytest.approx(sum(cost.seconds or 0 for cost in found.ops))
    assert display.costs(program, sizes={"n": 4}).total.flops == 128


def test_compiling_is_not_timed(monkeypatch):
    """The clock stands still but for an hour in each compilation."""
    hours, compile_lowered = [], xla.compile_lowered
    monkeypatch.setattr(xla, "compile_lowered", lambda *a: hours.append(1) or compile_lowered(*a))
    monkeypatch.setattr(op_by_op, "time", SimpleNamespace(perf_counter=lambda: 3600 * len(hours)))
    program = jit.trace(lambda x: x.sin().sin().sin().cos(), InputSpec([3]))
    assert display.costs(program, normal(3)).total.seconds == 0
    assert len(hours) == 2  # Ops that are alike share their code.


def gradient(function):
    def of(x, y):
        x.stop_gradient = y.stop_gradient = False
        return paddle.grad(function(x, y).sum(), [x, y])

    return of


@pytest.mark.parametrize(
    ("function", "products"),
    [
        (lambda x, y: paddle.addmm(paddle.ones([2, 5]), x, y), 1),
        (lambda x, y: paddle.einsum("ij,jk->ki", x, y), 1),
        (lambda x, y: paddle.matmul(x.T, y, transpose_x=True), 1),
        (gradient(paddle.matmul), 3),
        (gradient(lambda x, y: paddle.einsum("ij,jk", x, y)), 3),
    ],
)
def test_each_kind_of_product_is_counted(function, products):
    program = jit.trace(function, InputSpec([2, 3]), InputSpec([3, 5]))
    assert display.costs(program).total.flops == products * 2 * 2 * 3 * 5


@pytest.mark.corpus
@pytest.mark.parametrize("name", ["lac_bigru_crf", "rumor_lstm_fluid", "shufflenetv2_fluid"])
def test_a_run_of_a_public_model_has_the_costs_of_its_sizes(corpus, name):
    program, inputs, _ = public_model(corpus / name)
    measured = display.costs(program, **inputs)
    fixed = pir.with_input_shapes(program, {name: x.shape for name, x in inputs.items()})
    inferred = display.costs(fixed).total
    assert (inferred.flops, inferred.weight_bytes) == measured.total[:3:2]
    assert inferred.bytes == (None if fixed.constraints.ceilings else measured.total.bytes)
    assert all(cost.seconds > 0 for cost in measured.ops if cost.flops)
