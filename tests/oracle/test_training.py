"""Optimizers, schedules and their checkpoints, against Paddle's."""

import zlib

import numpy as np
import pytest

import pirjax
from tests.optimizer import training
from tests.optimizer.training import BATCHES, OPTIMIZERS, make_optimizer, make_parameters
from tests.oracle.runner import in_paddle, selected

pytestmark = pytest.mark.oracle

_EAGER_ONLY = "groups", "to_tensor", "multi_tensor", "ByValue", "Rprop", "ASGD"
"""Paddle's static mode lacks these."""
STATIC = [source for source in OPTIMIZERS if not any(word in source for word in _EAGER_ONLY)]
SCHEDULES = """
NoamDecay(64, 4, 2.0); PiecewiseDecay([2, 5], [0.3, 0.2, 0.1, 0.05]); NaturalExpDecay(0.5, 0.1)
InverseTimeDecay(0.5, 0.1, last_epoch=3); ExponentialDecay(1, 0.9); StepDecay(0.5, 3, 0.8)
PolynomialDecay(0.5, 5, 0.01, 2.0); PolynomialDecay(0.5, 4, cycle=True); MultiStepDecay(0.5, [2, 6])
LinearWarmup(0.5, 4, 0, 0.4); LinearWarmup(CosineAnnealingDecay(0.5, 6), 3, 0.1, 0.5)
LambdaDecay(0.5, lambda n: 0.9**n); MultiplicativeDecay(0.5, lambda n: 1 - n / 30)
CosineAnnealingDecay(0.5, 4, 0.1); CosineAnnealingDecay(0.5, 4, last_epoch=1)
LinearLR(0.5, 8); LinearLR(0.5, 15, 1.0, 0.0, last_epoch=1)
OneCycleLR(1.0, 20); OneCycleLR(1.0, 20, 10, 0.01, 0.25, "linear", True)
CyclicLR(0.1, 1.0, 3); CyclicLR(0.1, 1.0, 2, 3, "triangular2"); CyclicLR(0.1, 1.0, 2, 1, "exp_range", 0.9)
CyclicLR(0.1, 1.0, 2, scale_fn=lambda n: 1 / n); CyclicLR(0.1, 1, 2, scale_fn=lambda n: 0.9**n, scale_mode="iterations")
CosineAnnealingWarmRestarts(0.5, 3); CosineAnnealingWarmRestarts(0.5, 2, 2, 0.1)
ReduceOnPlateau(1.0, patience=1, cooldown=1, factor=0.5, min_lr=0.2)
ReduceOnPlateau(1.0, "max", 0.5, 0, 0.5, "abs", epsilon=0.1); ReduceOnPlateau(1.0, threshold=0.3, patience=0)
""".strip().replace("\n", "; ").split("; ")  # fmt: skip
LBFGS = [
    {"learning_rate": 0.3, "max_iter": 4, "history_size": 3},
    {"max_iter": 5, "line_search_fn": "strong_wolfe"},
    {"learning_rate": 30.0, "max_iter": 4, "max_eval": 9, "line_search_fn": "strong_wolfe"},
    {"learning_rate": 0.02, "max_iter": 3, "max_eval": 20, "line_search_fn": "strong_wolfe"},
]


def prefix_of(source, use):
    return f"{use}{zlib.crc32(source.encode())}"


def first_half(paddle, source, folder, use):
    """Train, leave a checkpoint, and go on. Returns the losses, the last state and the weights."""
    params = make_parameters(paddle, prefix_of(source, use))
    optimizer = make_optimizer(paddle, source, params)
    losses = training.train_eagerly(paddle, optimizer, params, BATCHES[:3])
    paddle.save(optimizer.state_dict(), f"{folder}/{prefix_of(source, use)}.pdopt")
    paddle.save(params, f"{folder}/{prefix_of(source, use)}.pdparams")
    losses = [*losses, *training.train_eagerly(paddle, optimizer, params, BATCHES[3:])]
    state = {
        key.partition(".")[2]: value.numpy()
        for key, value in optimizer.state_dict().items()
        if key != "LR_Scheduler"
    }
    return np.array(losses), state, [param.numpy() for param in params]


def second_half(paddle, source, folder, use):
    params = make_parameters(paddle, prefix_of(source, use))
    for param, value in zip(params, paddle.load(f"{folder}/{prefix_of(source, use)}.pdparams")):
        param.set_value(value)
    optimizer = make_optimizer(paddle, source, params)
    optimizer.set_state_dict(paddle.load(f"{folder}/{prefix_of(source, use)}.pdopt"))
    return training.train_eagerly(paddle, optimizer, params, BATCHES[3:])


def follow_schedule(paddle, source):
    schedule = eval(source, vars(paddle.optimizer.lr).copy())
    seen = [schedule()]
    for step, epoch in enumerate([None] * 12 + [5, None, 17, None]):
        metrics = [paddle.to_tensor(3.0 + step % 3 - step / 8)] if "Plateau" in source else []
        schedule.step(*metrics, epoch=epoch)
        seen.append(schedule())
    state = schedule.state_dict()
    return seen, state.pop("LinearWarmup_LR", {}), state


def run_lbfgs(paddle, settings):
    params = make_parameters(paddle, prefix_of(str(settings), "lbfgs"), "float64")
    optimizer = paddle.optimizer.LBFGS(parameters=params, **settings)
    losses = []

    def closure():
        optimizer.clear_grad()
        loss = training.loss_of(params, paddle.to_tensor(BATCHES[0]))
        loss.backward()
        losses.append(float(loss))
        return loss

    firsts = [float(optimizer.step(closure)) for _ in range(2)]
    state = optimizer.state_dict()["state"]
    return [*losses, *firsts, state["n_iter"], state["func_evals"], *params[0].numpy().flat]


def clip_in_place(paddle):
    params = make_parameters(paddle, "clip")
    utils, seen = paddle.nn.utils, []
    for clip in (
        *(lambda p=p: utils.clip_grad_norm_(params, 0.5, p) for p in (0, 1, 2, float("inf"))),
        lambda: utils.clip_grad_norm_(params[0], 100, error_if_nonfinite=True),
        lambda: utils.clip_grad_value_(params, 0.2) or 0,
        lambda: len(paddle.nn.ClipGradByGlobalNorm(0.1)([(p, p.grad) for p in params])),
    ):
        training.loss_of(params, paddle.to_tensor(BATCHES[0])).backward()
        seen += [float(clip()), *(x for param in params for x in param.grad.numpy().flat)]
    return seen


def paddle_side(paddle, sources, static, folder):
    return {
        "first": {source: first_half(paddle, source, folder, "theirs") for source in sources},
        "second": {source: second_half(paddle, source, folder, "ours") for source in sources},
        "schedules": {source: follow_schedule(paddle, source) for source in SCHEDULES},
        "lbfgs": [run_lbfgs(paddle, settings) for settings in LBFGS],
        "clip": clip_in_place(paddle),
        "static": {s: training.train_statically(paddle, s, prefix_of(s, "static")) for s in static},
    }


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("checkpoints")


@pytest.fixture(scope="module")
def ours(request, folder):
    return {s: first_half(pirjax, s, folder, "ours") for s in set(selected(request, "source"))}


@pytest.fixture(scope="module")
def theirs(request, ours, folder):
    return in_paddle(paddle_side, list(ours), selected(request, "static"), str(folder))


def assert_close(got, want):
    np.testing.assert_allclose(got, want, rtol=1e-4, atol=1e-6, strict=True)


@pytest.mark.parametrize("source", OPTIMIZERS)
def test_steps_and_state(source, ours, theirs):
    (losses, state, weights), (want_losses, want_state, want_weights) = (
        ours[source],
        theirs["first"][source],
    )
    assert_close(losses, want_losses)
    assert list(state) == list(want_state)
    for got, want in zip([*state.values(), *weights], [*want_state.values(), *want_weights]):
        assert_close(got, want)


@pytest.mark.parametrize("source", OPTIMIZERS)
def test_each_resumes_the_other(source, folder, ours, theirs):
    assert_close(second_half(pirjax, source, folder, "theirs"), theirs["first"][source][0][3:])
    assert_close(theirs["second"][source], ours[source][0][3:])


@pytest.mark.parametrize("source", OPTIMIZERS)
def test_compiled_step(source, theirs):
    params = make_parameters(pirjax, "compiled")
    optimizer = make_optimizer(pirjax, source, params)
    step = pirjax.jit.to_static(training.training_step(optimizer, params), full_graph=True)
    assert_close(training.train(pirjax, optimizer, step), theirs["first"][source][0])


@pytest.mark.parametrize("static", STATIC)
def test_minimize(static, theirs):
    assert_close(training.train_statically(pirjax, static, "static"), theirs["static"][static])


@pytest.mark.parametrize("schedule", SCHEDULES)
def test_schedule(schedule, theirs):
    for got, want in zip(follow_schedule(pirjax, schedule), theirs["schedules"][schedule]):
        assert got == pytest.approx(want, rel=1e-12, abs=1e-15)


@pytest.mark.parametrize("settings", LBFGS, ids=str)
def test_lbfgs(settings, theirs):
    assert_close(run_lbfgs(pirjax, settings), theirs["lbfgs"][LBFGS.index(settings)])


def test_clipping_in_place(theirs):
    assert_close(clip_in_place(pirjax), theirs["clip"])
