"""What the comparison with Paddle leaves out: compiled steps, half precision, bad checkpoints."""

import copy

import numpy as np
import pytest

import pirjax as paddle
from pirjax.errors import TracingError, UnsupportedError, UsageError
from pirjax.optimizer import LBFGS, SGD, Adam, AdamW, Momentum, NAdam, Rprop, lr
from tests.helpers import check, f32


def parameter(values=(1, 2), name="p", dtype="float32"):
    return paddle.nn.Parameter(paddle.to_tensor(values, dtype), name=name)


def stepper(optimizer, p):
    """A step with a gradient of ones."""

    def step():
        p.sum().backward()
        optimizer.step()
        optimizer.clear_grad()

    return step


def test_a_compiled_step_sees_new_rates_and_state_without_another_trace():
    p, traces = parameter(), []
    optimizer = Momentum(1.0, 0.5, [p])
    step = paddle.jit.to_static(lambda: traces.append(stepper(optimizer, p)()), full_graph=True)
    step()
    saved = copy.deepcopy(optimizer.state_dict())
    optimizer.set_lr(2.0)
    step()
    check(p, f32([1, 2]) - 1 - 2 * 1.5)
    optimizer.set_state_dict(saved)
    optimizer.set_lr_scheduler(schedule := lr.StepDecay(8.0, 1, 0.5))
    schedule.step()
    step()
    check(p, f32([1, 2]) - 4 - 4 * 1.5)
    assert len(traces) == 1


@pytest.mark.parametrize("change", [lambda o: o._learning_rate.step(), lambda o: o.set_lr(0.1)])
def test_the_rate_cannot_change_in_a_trace(change):
    optimizer = SGD(lr.StepDecay(1.0, 1), [parameter()])
    with pytest.raises(TracingError, match="call it outside"):
        paddle.jit.trace(lambda: change(optimizer))
    assert optimizer.get_lr() == 1


def test_minimize_leaves_out_frozen_and_blocked_parameters():
    a, b, c = (parameter(name=name) for name in "abc")
    c.trainable = False
    main = paddle.static.Program()
    with paddle.static.program_guard(main):
        ops, pairs = SGD(0.5).minimize((a * b * c).sum(), no_grad_set={"b"})
        with pytest.raises(UsageError, match="minimize"):
            SGD().step()
    assert [param.name for param, _ in pairs] == ["a"]
    assert "pd_op.sgd_" in [op.name() for op in ops]
    check(paddle.static.Executor().run(main, fetch_list=[pairs[0][1]])[0], f32([1, 4]))
    check(a, f32([0.5, 0]))
    check(b, f32([1, 2]))


@pytest.mark.parametrize("kind", [SGD, Adam, Rprop])
def test_a_master_copy_keeps_small_steps_and_is_saved(kind, tmp_path):
    settings = {"etas": (0.5, 1 + 1e-9)} if kind is Rprop else {}

    def start():
        p = parameter(dtype="bfloat16")
        return p, kind(2**-10, parameters=[p], multi_precision=True, **settings)

    p, optimizer = start()
    stepper(optimizer, p)()
    paddle.save(optimizer.state_dict(), tmp_path / "o.pdopt")
    p, optimizer = start()
    optimizer.set_state_dict(paddle.load(tmp_path / "o.pdopt"))
    for _ in range(3):
        stepper(optimizer, p)()
    check(optimizer.state_dict()["master_weights"]["p"], f32([1, 2]) - 2**-8, 1e-6)
    assert p.tolist()[0] == 1 - 2**-8


def test_lr_ratio_scales_the_step_and_the_decay():
    p = parameter()
    stepper(AdamW(0.5, parameters=[p], weight_decay=1.0, lr_ratio=lambda p: 0.5), p)()
    check(p, f32([0.5, 1.25]), 1e-5)


def test_state_that_does_not_fit_is_reported():
    p, other, longer = parameter(), parameter(name="q"), parameter([1, 2, 3])
    optimizer = Adam(parameters=[p])
    stepper(optimizer, p)()
    state = optimizer.state_dict()
    stranger = Adam(parameters=[other])
    with pytest.warns(UserWarning, match="belongs to no parameter: p_moment1_"):
        stranger.set_state_dict(state)
    with pytest.raises(UsageError, match="lacks q_moment1"):
        stepper(stranger, other)()
    check(other, f32([1, 2]))
    with pytest.raises(UsageError, match=r"shape \[3\], but was saved with \[2\]"):
        Adam(parameters=[longer]).set_state_dict(state)
    with pytest.raises(UsageError, match="lacks p_moment2_max"):
        Adam(parameters=[p], amsgrad=True).set_state_dict(state)
    with pytest.raises(UsageError, match="LR_Scheduler"):
        Adam(lr.StepDecay(1.0, 1), parameters=[p]).set_state_dict(state)


def test_nadam_s_momentum_rises_after_its_power_underflows():
    p, t = parameter(), 5000
    optimizer = NAdam(parameters=[p])
    state = {"momentum_decay_pow": 0, "beta2_pow": 0.999 ** (t - 1), "mu_product": 1}
    state |= {"moment1": 0, "moment2": 0}
    optimizer.set_state_dict({f"p_{key}_0": f32([x, x]) for key, x in state.items()})
    stepper(optimizer, p)()
    mu = list(optimizer.state_dict().values())[2]
    check(mu, f32([0.9 * (1 - 0.96 ** (0.004 * t) / 2)] * 2), 1e-4)


def test_warm_restarts_resume_within_their_period():
    first, second = (lr.CosineAnnealingWarmRestarts(1.0, 2, 2) for _ in range(2))
    first.step(8)
    second.set_state_dict(first.state_dict())
    second.step()
    assert second() == pytest.approx((1 + np.cos(np.pi * 3 / 8)) / 2)


def test_lbfgs_resumes_with_its_history(tmp_path):
    def iterate(optimizer, p):
        def closure():
            optimizer.clear_grad()
            (loss := (p * p * p * p).sum()).backward()
            return loss

        optimizer.step(closure)

    p = parameter()
    iterate(first := LBFGS(max_iter=2, max_eval=9, parameters=[p]), p)
    paddle.save(first.state_dict(), tmp_path / "o.pdopt")
    second = LBFGS(max_iter=2, max_eval=9, parameters=[twin := copy.deepcopy(p)])
    second.set_state_dict(paddle.load(tmp_path / "o.pdopt"))
    iterate(first, p)
    iterate(second, twin)
    check(twin, p.numpy())


def test_clip_grad_norm_takes_a_generator_and_reports_overflow():
    p = parameter()
    p.grad = paddle.to_tensor([3.0, 4.0])
    assert paddle.nn.utils.clip_grad_norm_(iter([p]), 1) == 5
    check(p.grad, f32([0.6, 0.8]), 1e-6)
    p.grad = paddle.to_tensor([np.inf, 0])
    with pytest.raises(RuntimeError, match="their norm is inf"):
        paddle.nn.utils.clip_grad_norm_(p, 1, error_if_nonfinite=True)


@pytest.mark.parametrize(
    ("make", "error", "message"),
    [
        (lambda p: SGD(0.1), UsageError, "only a static program"),
        (lambda p: SGD(0.1, p), TypeError, "list of tensors"),
        (lambda p: SGD(1, [p]), TypeError, "must be a float"),
        (lambda p: SGD(0.1, [{"params": [p]}, {"params": p}]), ValueError, "more than one group"),
        (lambda p: SGD(0.1, [p], grad_clip=1.0), TypeError, "grad_clip"),
        (lambda p: Adam(beta1=1.0, parameters=[p]), ValueError, r"beta1 must lie in \[0, 1\)"),
        (lambda p: SGD(lr.StepDecay(1, 1), [p]).set_lr(0.1), RuntimeError, "a scheduler sets"),
        (lambda p: LBFGS(parameters=[p], weight_decay=0.1), UnsupportedError, "weight_decay"),
        (lambda p: lr.ExponentialDecay(0.1, 1.0), AssertionError, "gamma"),
        (lambda p: lr.OneCycleLR(0.1, 5).step(6), ValueError, "only 5 steps"),
        (lambda p: lr.ReduceOnPlateau(0.1).step(p), AssertionError, "single number"),
    ],
)
def test_bad_arguments(make, error, message):
    with pytest.raises(error, match=message):
        make(parameter())
