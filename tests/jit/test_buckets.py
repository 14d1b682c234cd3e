"""Inputs that are padded to a few sizes, and compiling ahead."""

import numpy as np
import pytest

import pirjax as paddle
from pirjax import jit, nn
from pirjax.errors import ArgumentError, ShapeError
from pirjax.inference import Config, create_predictor
from pirjax.static import InputSpec
from tests.helpers import check, f32, leaf, normal

SPECS = InputSpec([None, "n"], name="x"), InputSpec(["n"], name="y")


def program():
    return jit.trace(lambda x, y: [(x + y)[:, ::2], x.mean(1)], *SPECS)


@pytest.mark.parametrize("buckets", [4, {"n": 4}, {"y:0": [8, 4]}, {1: np.int64(4)}], ids=str)
def test_outputs_are_cut_back_and_only_new_buckets_compile(buckets):
    run, counts = jit.compile(program(), buckets=buckets), []
    for size, padded in (3, 4), (4, 4), (1, 4), (5, 8), (7, 8):
        x, y = normal(2, size), normal(size)
        check(run(x, y), [(x + y)[:, ::2], x.sum(1) / padded])
        counts.append(run.compilations)
    assert counts == [1, 1, 1, 2, 2]


def test_gradients_have_the_true_shape():
    x, y = leaf(normal(1, 3)), leaf(normal(3))
    out, _ = jit.compile(program(), buckets=4)(x, y)
    check(paddle.grad(out, [x, y]), [f32([[1, 0, 1]]), f32([1, 0, 1])])


@pytest.mark.parametrize(
    ("buckets", "message"),
    [
        ({"m": 4}, r"'m' names no size that can vary; those are: x:0 \(S0\), x:1 \(n\)"),
        ({"n": 0}, "a positive step"),
        ({"n": []}, "a positive step"),
        ("64", "a positive step"),
        (2.5, "a positive step"),
    ],
)
def test_wrong_buckets_are_refused(buckets, message):
    with pytest.raises(ArgumentError, match=message):
        jit.compile(program(), buckets=buckets)


def test_inputs_must_fit_a_bucket_and_each_other():
    run = jit.compile(program(), buckets={"n": [4]})
    with pytest.raises(ShapeError, match="size 5 on axis 1, but the largest bucket is 4"):
        run(normal(1, 5), normal(5))
    with pytest.raises(ShapeError, match="`y` has 2 rows, but `n` is 3"):
        run(normal(1, 3), normal(2))


def test_warming_up_compiles_and_changes_nothing():
    layer = nn.Sequential(nn.Linear(2, 2), nn.Dropout())
    optimizer = paddle.optimizer.SGD(0.1, layer.parameters())

    def step(x):
        layer(x).sum().backward()
        optimizer.step()

    run = jit.compile(jit.trace(step, InputSpec([None, 2], name="x")))
    bias, state = layer[0].bias.numpy(), paddle.get_rng_state()
    run.warm_up([8, 2], {"x": (9, 2)})
    check(layer[0].bias, bias)
    assert (run.compilations, paddle.get_rng_state()) == (2, state)
    run(normal(8, 2)), run(normal(9, 2))
    assert run.compilations == 2
    assert run.compile_seconds > 0
    with pytest.raises(ShapeError, match="the program takes 2"):
        run.warm_up([3, 3])
    with pytest.raises(ArgumentError, match="expected a shape for x"):
        run.warm_up([-1, 2])


@pytest.fixture
def model(tmp_path):
    """It gives how wide its input is."""
    spec = InputSpec([None, 2, None], name="x")
    jit.save(jit.to_static(lambda x: x * x.shape[2], [spec]), tmp_path / "model")
    return tmp_path / "model"


@pytest.mark.parametrize(
    ("text", "width"),
    [("", 3), ("4", 4), (" 1=8, x:2=5/9, image:3=2,", 5), ("1=8", 3), ("2=6/", 6)],
)
def test_the_variable_pads_what_a_file_leaves_open(model, monkeypatch, text, width):
    monkeypatch.setenv("PIRJAX_BUCKETS", text)
    x = normal(1, 2, 3)
    check(jit.load(model)(x), x * width)


def test_a_wrong_variable_is_named(model, monkeypatch):
    monkeypatch.setenv("PIRJAX_BUCKETS", "h:64")
    with pytest.raises(ArgumentError, match="PIRJAX_BUCKETS must be a step such as"):
        create_predictor(Config(model))


def test_a_predictor_warms_its_buckets_into_its_cache(model, tmp_path):
    config = Config(model)
    config.set_buckets({2: [4, 8]})
    config.set_optim_cache_dir(tmp_path / "cache")
    predictor = create_predictor(config)
    predictor.warm_up([1, 2, 4], [1, 2, 8])
    check(predictor.run([x := normal(1, 2, 5)]), [x * 8])
    assert len(list((tmp_path / "cache").iterdir())) == 2
