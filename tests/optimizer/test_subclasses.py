"""Paddle's protected protocol, namesakes and `lazy_mode`, where no Paddle is needed."""

import numpy as np
import pytest

import pirjax as paddle
from pirjax import nn
from pirjax.errors import UnsupportedError, UsageError
from pirjax.optimizer import LBFGS, SGD, Adam, AdamW, Momentum, lr
from tests.helpers import check, f32, i64
from tests.optimizer.test_optimizers import parameter, stepper


class Halving(AdamW):
    def _append_optimize_op(self, block, pair):
        pair[0].set_value(pair[0] - 0.5 * pair[1])


class Doubling(nn.ClipGradByGlobalNorm):
    def _dygraph_clip(self, pairs):
        return [(param, grad * 2) for param, grad in pairs]


@pytest.mark.parametrize("compiles", [False, True])
def test_overridden_hooks_run(compiles):
    p = parameter()
    step = stepper(Halving(parameters=[p], grad_clip=Doubling(0.1)), p)
    step = paddle.jit.to_static(step, full_graph=True) if compiles else step
    step(), step()
    check(p, f32([-1, 0]))


def test_overridden_hooks_run_in_a_static_program():
    p = parameter()
    with paddle.static.program_guard(main := paddle.static.Program()):
        Halving(grad_clip=Doubling(0.1)).minimize(p.sum())
    paddle.static.Executor().run(main)
    check(p, f32([0, 1]))


@pytest.mark.parametrize("is_grouped", [False, True])
def test_a_step_is_traced_again_only_when_a_setting_has_changed(is_grouped):
    p, traces = parameter(), []
    optimizer = Momentum(1.0, 0.5, [{"params": [p], "momentum": 1.0}] if is_grouped else [p])
    step = paddle.jit.to_static(lambda: traces.append(stepper(optimizer, p)()), full_graph=True)
    step(), step()
    assert len(traces) == 1
    before = p.numpy()
    optimizer._momentum = 0.0
    if is_grouped:
        optimizer._param_groups[0]["momentum"] = 0.0
    step(), step()
    check(p, before - 2)
    assert len(traces) == 2


def test_a_step_of_its_own_sees_its_settings_and_repeats_its_changes():
    class Own(SGD):
        def step(self):
            self.sizes.append(self.sizes[-1] * 2)
            with paddle.no_grad():
                p.subtract_(paddle.full([2], self.sizes[-1]))

    optimizer = Own(0.1, [p := parameter()])
    optimizer.sizes = [1.0]
    step = paddle.jit.to_static(lambda: optimizer.step(), full_graph=True)
    step(), step()
    check(p, f32([1, 2]) - 2 - 4)


def test_a_clip_may_be_made_inside_a_compiled_function():
    p, traces = parameter(), []

    @paddle.jit.to_static(full_graph=True)
    def clipped(grad):
        traces.append(None)
        return nn.ClipGradByValue(0.5)([(p, grad)])[0][1]

    for _ in range(2):
        check(clipped(f32([2, 0])), f32([0.5, 0]))
    assert len(traces) == 1


def test_a_schedule_advances_without_another_trace():
    p, traces, schedule = parameter(), [], lr.StepDecay(1.0, 1, 0.5)
    optimizer = Momentum(schedule, 0.0, [p], grad_clip=nn.ClipGradByValue(0.5))
    step = paddle.jit.to_static(
        lambda unread: traces.append(stepper(optimizer, p)()), full_graph=True
    )
    for _ in range(3):
        step(schedule)
        schedule.step()
    check(p, f32([1, 2]) - 0.875)
    assert len(traces) == 1


def test_a_compiled_step_sees_replaced_accumulators():
    p = parameter()
    optimizer = Momentum(1.0, 0.5, [p])
    step = paddle.jit.to_static(stepper(optimizer, p), full_graph=True)
    step()
    optimizer._accumulators["velocity"]["p"] = paddle.to_tensor([4.0, 4.0])
    step()
    check(p, f32([1, 2]) - 1 - 3)


def test_a_traced_function_that_reads_a_schedule_follows_it():
    schedule = lr.StepDecay(1.0, 1, 0.5)
    scaled = paddle.jit.to_static(lambda x: x * schedule(), full_graph=True)
    scaled(f32([2]))
    schedule.step()
    check(scaled(f32([2])), f32([1]))


def test_a_hook_that_is_never_called_raises():
    class Declarative(SGD):
        def _declarative_step(self): ...

    class Legacy(nn.ClipGradByValue):
        def _static_clip(self, pairs): ...

    p = parameter()
    with pytest.raises(UnsupportedError, match="Declarative defines _declarative_step"):
        stepper(Declarative(0.1, [p]), p)()
    with paddle.static.program_guard(paddle.static.Program()):
        loss = p.sum()
        with pytest.raises(UnsupportedError, match="Legacy._static_clip"):
            SGD(0.1, grad_clip=Legacy(1.0)).minimize(loss)
    optimizer = LBFGS(parameters=[p])
    optimizer._grad_clip = nn.ClipGradByValue(1.0)
    with pytest.raises(UnsupportedError, match="grad_clip"):
        optimizer.step(p.sum)


def test_auto_skip_clip_keeps_a_nan_from_spreading():
    pairs = [(parameter(), paddle.to_tensor([x, 1.0])) for x in (np.nan, 5.0)]
    check(nn.ClipGradByGlobalNorm(1.0, auto_skip_clip=True)(pairs)[1][1], f32([5, 1]))


class Skipping(Adam):
    """Like Paddle's own optimizers, it makes state once for each name."""

    def _create_accumulators(self, block, parameters):
        for p in parameters:
            if p.name not in self._already_create_accumulator:
                self._add_moments_pows(self._create_master_weight(p))
                self._already_create_accumulator.add(p.name)


@pytest.mark.parametrize("kind", [Adam, Skipping])
def test_parameters_with_one_name_resume_with_their_own_state(kind, tmp_path):
    def start():
        params = [parameter(dtype="bfloat16") for _ in range(3)]
        return params, kind(0.1, parameters=params, multi_precision=True)

    def train(optimizer, *params):
        for scale, p in enumerate(params, 1):
            (p * p * scale).sum().backward()
        optimizer.step()
        optimizer.clear_grad(False)

    params, first = start()
    train(first, params[2])  # State is made in another order than the parameters', and not for all.
    train(first, params[2], params[0])
    paddle.save(first.state_dict(), tmp_path / "o.pdopt")
    twins, second = start()
    for twin, p in zip(twins, params):
        twin.set_value(p)
    second.set_state_dict(paddle.load(tmp_path / "o.pdopt"))
    train(first, *params)
    train(second, *twins)
    assert len(first._master_weights) == 3
    for key, master in first._master_weights.items():
        check(second._master_weights[key], master.numpy())


def test_a_file_may_tell_namesakes_apart_by_their_numbers():
    params = [parameter(), parameter()]
    optimizer = Momentum(parameters=params)
    optimizer.set_state_dict({"p_velocity_0": f32([1, 1]), "p_velocity_1": f32([2, 2])})
    assert [optimizer._get_accumulator("velocity", p).tolist() for p in params] == [[1, 1], [2, 2]]


@pytest.mark.parametrize("kind", [Adam, AdamW])
@pytest.mark.parametrize("compiled", ["nothing", "network", "step"])
def test_lazy_mode_moves_only_the_rows_looked_up(kind, compiled):
    layer = nn.Embedding(3, 1, sparse=True, weight_attr=nn.initializer.Constant(1.0))
    optimizer = kind(0.1, parameters=layer.parameters(), lazy_mode=True)
    network = paddle.jit.to_static(layer, full_graph=True) if compiled == "network" else layer

    def step(ids):
        network(ids).sum().backward()
        optimizer.step()
        optimizer.clear_grad()

    step = paddle.jit.to_static(step, full_graph=True) if compiled == "step" else step
    for row in 0, 1:
        step(paddle.to_tensor([row]))
    optimizer.step()
    decay = f32([[0.001], [0.001], [0]]) * (kind is AdamW)
    check(layer.weight, f32([[0.9255866], [0.9361191], [1]]) - decay, 1e-5)  # Paddle's, for Adam.


def test_lazy_mode_refuses_a_penalty_on_every_row():
    layer = nn.Embedding(3, 1, sparse=True)
    layer(paddle.to_tensor(i64([0]))).sum().backward()
    with pytest.raises(UsageError, match="weight_decay moves them all"):
        Adam(parameters=layer.parameters(), weight_decay=0.1, lazy_mode=True).step()
