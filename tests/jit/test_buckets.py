"""Capacities that the user chooses, and compiling ahead."""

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
def test_results_are_exact_and_only_new_buckets_compile(buckets):
    run, counts = jit.compile(program(), buckets=buckets), []
    for size in 3, 4, 1, 5, 7:
        x, y = normal(2, size), normal(size)
        check(run(x, y), [(x + y)[:, ::2], x.mean(1)])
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


def test_inputs_need_not_fit_a_bucket_but_must_fit_each_other():
    run = jit.compile(program(), buckets={"n": [4]})
    check(run(normal(1, 5), normal(5))[1], normal(1, 5).mean(1))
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
    ("text", "compilations"),
    [("", 2), ("4", 1), (" 1=8, x:2=5/9, image:3=2,", 1), ("1=8", 2), ("2=6/", 1), ("2=3/9", 2)],
)
def test_the_variable_pads_what_a_file_leaves_open(model, monkeypatch, text, compilations):
    monkeypatch.setenv("PIRJAX_BUCKETS", text)
    layer = jit.load(model)
    for width in 3, 4:
        check(layer(x := normal(1, 2, width)), x * width)
    assert layer.compilations == compilations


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
    check(predictor.run([x := normal(1, 2, 5)]), [x * 5])
    assert len(list((tmp_path / "cache").iterdir())) == 2


def test_layers_predictors_and_functions_report_their_compilations(model):
    layer, predictor = jit.load(model), create_predictor(Config(model))
    static = jit.to_static(lambda x: x.exp())
    for width in 3, 5, 4:
        paddle.grad(layer(x := leaf(normal(1, 2, width))), x)
        predictor.run([x.numpy()])
    static(x)
    causes = [
        "for [1,2,3]",
        "gradients for [1,2,3]",
        "for S1 up to 64",
        "gradients for S1 up to 64",
    ]
    assert [entry.cause for entry in layer.compile_log] == causes
    assert [entry.cause for entry in predictor.compile_log] == causes[::2]
    assert [entry.cause for entry in static.compile_log] == ["for [1,2,4]"]
    assert min(each.compile_seconds for each in (layer, predictor, static)) > 0
