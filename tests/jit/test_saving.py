import os

import pytest

import pirjax as paddle
from pirjax import nn, static
from pirjax.errors import ArgumentError, UnsupportedError, WriteError
from pirjax.static import InputSpec
from tests.compiler.formats.descs import linear_expected, linear_model
from tests.helpers import check, f32, normal
from tests.jit.saved_examples import EXAMPLES, saved_outputs

X = normal(3, 2)


@pytest.mark.parametrize("make", EXAMPLES)
def test_what_is_saved_loads(make, tmp_path):
    calls, expected = saved_outputs(make, tmp_path / "model")
    program = paddle.jit.load(tmp_path).program()
    program.verify()
    check(list(map(paddle.jit.compile(program).run, calls)), expected)


def test_a_layer_is_saved_in_eval_mode_and_keeps_its_own(tmp_path):
    layer = nn.Sequential(nn.Dropout())
    paddle.jit.save(layer, tmp_path / "model", [InputSpec([None, 2])])
    assert layer[0].training
    check(paddle.jit.load(tmp_path)(X), X)


def test_a_static_function_knows_its_inputs(tmp_path):
    function = paddle.jit.to_static(lambda x, gain: x * gain)
    with pytest.raises(ArgumentError, match="there is no program yet"):
        paddle.jit.save(function, tmp_path / "model")
    function(X, 3)
    paddle.jit.save(function, tmp_path / "model")
    check(paddle.jit.load(tmp_path)(X), X * 3)


def test_a_legacy_model_is_upgraded_beside_itself(tmp_path):
    weights = linear_model().save(tmp_path) / "inference.pdiparams"
    before = weights.read_bytes()
    paddle.jit.save(paddle.jit.load(tmp_path), tmp_path / "inference")
    assert weights.read_bytes() == before
    assert paddle.jit.load(tmp_path).program().outputs[0].name == "y"
    check(paddle.jit.load(tmp_path / "inference.json")(X), linear_expected(X))


def test_part_of_a_static_program(tmp_path):
    layer, executor = nn.Linear(2, 2), static.Executor()
    with static.program_guard(static.Program()):
        x, label = static.data("x", [None, 2]), static.data("label", [None, 2])
        y = nn.functional.dropout(layer(x))
        loss = (y - label).sum()
    with pytest.raises(ArgumentError, match="need the input 'label'"):
        static.save_inference_model(tmp_path / "model", x, loss, executor)
    with pytest.raises(ArgumentError, match="fetch_vars is empty"):
        static.save_inference_model(tmp_path / "model", x, [], executor, program=x.block.program)
    static.save_inference_model(tmp_path / "model", [x], [y], executor)
    program, feeds, fetches = static.load_inference_model(tmp_path / "model", executor)
    assert feeds == ["x"]
    check(executor.run(program, {"x": X}, fetches), [layer(paddle.to_tensor(X)).numpy()])


def test_mistakes(tmp_path):
    with pytest.raises(ArgumentError, match="pass input_spec"):
        paddle.jit.save(nn.ReLU(), tmp_path / "model")
    with pytest.raises(ArgumentError, match="names no file"):
        paddle.jit.save(nn.ReLU(), f"{tmp_path}/", [X])
    with pytest.raises(UnsupportedError, match="no op that works like pd_op.cumprod_grad"):
        paddle.jit.save(lambda x: paddle.grad(x.cumprod(0), x), tmp_path / "model", [X])
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("function", "failing_call"), [("fsync", 1), ("fsync", 2), ("replace", 1), ("replace", 2)]
)
def test_a_failure_leaves_the_old_files_whole(tmp_path, monkeypatch, function, failing_call):
    paddle.jit.save(nn.Linear(2, 2), tmp_path / "model", [X])
    before, original, calls = (
        {p: p.read_bytes() for p in tmp_path.iterdir()},
        getattr(os, function),
        [],
    )

    def failing(*args):
        calls.append(args)
        if len(calls) == failing_call:
            raise OSError(28, "No space left on device")
        return original(*args)

    monkeypatch.setattr(os, function, failing)
    with pytest.raises(WriteError, match="model.json: No space left"):
        paddle.jit.save(nn.Linear(2, 5), tmp_path / "model", [X])
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_a_loaded_model_is_fine_tuned(tmp_path):
    paddle.jit.save(
        nn.Sequential(nn.BatchNorm2D(1)), tmp_path / "model", [InputSpec([None, 1, 1, 1])]
    )
    model, x = paddle.jit.load(tmp_path), f32([1, 3]).reshape(2, 1, 1, 1)
    mean, bias = (
        next(p for p in model.parameters() if p.name.endswith(end)) for end in ("w_1", "b_0")
    )
    check(model(x), x, 1e-4)
    model.train()
    model(x).sum().backward()
    check([mean, bias.grad], [f32([0.2]), f32([2])])
    model.eval()
    model(x)
    check(mean, f32([0.2]))


def test_declared_sizes_do_not_bind(tmp_path):
    paddle.jit.save(nn.Linear(2, 1), tmp_path / "model", [InputSpec([1, 2])])
    model = paddle.jit.load(tmp_path)
    assert model(X).shape == [3, 1]
    assert paddle.jit.trace(model, InputSpec(["rows", 2])).outputs[0].shape == [-1, 1]
    with pytest.raises(paddle.errors.ShapeError, match="matmul"):
        model(normal(1, 3))


@pytest.mark.parametrize("kept", ["", "a", "ac"])
def test_specs_that_leave_out_entries_keep_the_inputs_that_are_needed(tmp_path, kept):
    specs = {name: paddle.static.InputSpec([None], name=name) for name in "abc"}
    function = paddle.jit.to_static(lambda inputs: inputs["c"] - inputs["a"], [specs])
    paddle.jit.save(function, tmp_path / "model", [{name: specs[name] for name in kept}])
    loaded = paddle.jit.load(tmp_path / "model")
    assert [value.name for value in loaded.program().inputs] == ["a", "c"]
    assert loaded(paddle.ones([1]), paddle.full([1], 3.0)).item() == 2
