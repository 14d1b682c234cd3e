import json

import numpy as np
import pytest

import pirjax as paddle
from pirjax import display, jit
from pirjax.compiler.passes import PassManager
from pirjax.errors import ArgumentError, OutOfRangeError
from pirjax.static import InputSpec
from pirjax.static.nn import while_loop
from tests.display.networks import MODELS, public_model, residual, traced
from tests.display.parsed import Parsed
from tests.display.programs import chain, with_regions
from tests.helpers import check, f32, normal


def test_values_point_at_the_first_nan():
    def function(x):
        shifted = x - 2
        return shifted.sqrt() * 3

    program = jit.trace(function, InputSpec([None]))
    assert display.values(program, f32([3, 6])).first_nan is None
    run = display.values(program, f32([1, 6]))
    assert (run.first_nan.op, run.first_nan.location.function.rpartition(".")[2]) == (
        "sqrt",
        "function",
    )
    check(run[run.first_nan.name], f32([np.nan, 2]))
    assert Parsed(run).count("marked") == 1
    with pytest.raises(ArgumentError, match="no tensor named '%99'"):
        run["%99"]


def test_values_follow_each_iteration_and_the_branch_that_is_taken():
    ops = [record.op for record in display.values(with_regions(), f32([[1, 2, 3]])).records]
    assert [ops.count(name) for name in ("multiply", "sin", "cos")] == [2, 1, 0]


def test_records_know_their_ops():
    program = with_regions()
    ops, records = list(program.walk()), display.values(program, f32([[1, 2, 3]])).records
    assert all(ops[r.position].name().endswith(r.op.split()[0]) for r in records)
    assert {r.op for r in records if r.name.startswith("%arg")} == {"while"}


def test_a_nan_that_was_given_is_told_from_one_that_is_made():
    program = jit.trace(
        lambda x, y: paddle.concat([x * 2, y]) + y.log().sum(), *[InputSpec([2])] * 2
    )
    given = display.values(program, f32([np.nan, 1]), f32([1, 1]))
    assert (given.first_nan.op, repr(given)) == ("data x", "The input x (%0) already holds a NaN")
    both = display.values(program, f32([np.nan, 1]), f32([-1, 1]))
    assert (both.first_nan.op, [r.op for r in both.given_nans]) == ("log", ["data x"])

    program = chain(1)
    name, weight = next(iter(program.weights.items()))
    weight.set_value(weight * np.nan)
    assert f"The weight {name} " in repr(display.values(program, normal(1, 4)))


def test_the_infinity_behind_a_nan_is_named():
    run = display.values(jit.trace(lambda x: x.exp() / x.exp().sum(), InputSpec([2])), f32([1, 99]))
    assert run.first_nan.op == "divide"
    assert "It reads an infinity from %1 = exp" in repr(run)


def test_values_at_another_precision_keep_their_names():
    program, x = traced(residual()), normal(2, 4, 4, 4)
    exact, narrow = display.values(program, x), display.values(program, x, precision="bfloat16")
    assert [(r.name, r.op, r.position, r.array.dtype) for r in narrow.records] == [
        (r.name, r.op, r.position, r.array.dtype) for r in exact.records
    ]
    product = next(record.array for record in narrow.records if record.op == "conv2d")
    assert (product == paddle.to_tensor(product).astype("bfloat16").astype("float32").numpy()).all()
    assert 1e-4 < np.abs(narrow.records[-1].array - exact.records[-1].array).max() < 0.1
    with pytest.raises(ArgumentError, match="precision must be"):
        display.values(program, x, precision="half")


def test_an_input_may_be_called_precision():
    program = jit.trace(lambda precision: precision + 1, InputSpec([1]))
    check(display.values(program, precision=f32([1])).records[-1].array, f32([2]))


def test_the_layout_of_images_is_followed():
    program = PassManager(["channels_last"]).run(traced(residual()))
    images = [r for r in display.values(program, normal(1, 4, 5, 6)).records if r.array.size > 100]
    images = [r for r in images if not r.op.startswith("parameter")]
    assert {r.channels_last for r in images} == {True, False}
    assert all(r.channels_last == (r.array.shape[1:3] == (5, 6)) for r in images)


def test_an_error_in_the_data_names_its_own_line():
    def function(x, i, j):
        first = paddle.gather(x, i)
        return first + paddle.gather(x, j)

    program = jit.trace(function, InputSpec([3]), *[InputSpec([1], "int64")] * 2)
    line = function.__code__.co_firstlineno + 2
    with pytest.raises(OutOfRangeError, match=f"test_values.py:{line}"):
        display.values(program, f32([1, 2, 3]), np.array([0]), np.array([7]))


def test_random_ops_draw_as_in_a_call():
    program = jit.trace(lambda x: x + paddle.rand([3]) * paddle.randn([3]), InputSpec([3]))
    paddle.seed(3)
    drawn = display.values(program, f32([0, 0, 0])).records[-1].array
    paddle.seed(3)
    check(jit.compile(program)(f32([0, 0, 0])), drawn)


def test_values_inside_the_gradient_of_a_loop():
    def function(x):
        x.stop_gradient = False
        _, y = while_loop(lambda i, y: i < 2, lambda i, y: [i + 1, y * x], [0, x])
        return paddle.grad(y.sum(), x)[0]

    program = jit.trace(function, InputSpec([2]))
    check(display.values(program, f32([1, 2])).records[-1].array, f32([3, 12]))
    timed = zip(program.walk(), display.costs(program, f32([1, 2])).ops)
    assert [op.name() for op, cost in timed if op.regions and cost.seconds] == ["cf.region_grad"]


@pytest.mark.corpus
@pytest.mark.parametrize("name", MODELS)
def test_the_values_of_a_public_model_end_in_paddles_outputs(corpus, name):
    program, inputs, outputs = public_model(corpus / name)
    run = display.values(program, **inputs)
    names = {value: name for name, value in run.named.items()}
    tolerance = json.loads((corpus / name / "model_files.json").read_text()).get("tolerance", 1e-3)
    assert run.first_nan is None
    for position, want in outputs.items():
        got = run[names[run.program.outputs[int(position)]]]
        assert got.shape == want.shape
        # Detections with nearly equal scores may swap.
        error = np.abs(np.sort(got, axis=0) - np.sort(want, axis=0)).max()
        assert error <= tolerance * np.abs(want).max()
