"""`to_static(full_graph=True)`: one program for each kind of call."""

import argparse
import copy
import functools

import numpy as np
import pytest

import pirjax as paddle
from pirjax import nn
from pirjax.errors import ShapeError, TracingError
from pirjax.static import InputSpec
from tests.helpers import check, f32, normal, op_names

to_static = functools.partial(paddle.jit.to_static, full_graph=True)


def counted(function, **options):
    """A static function, and a list that grows whenever its Python runs."""
    runs = []

    def noting(*args, **kwargs):
        runs.append(1)
        return function(*args, **kwargs)

    return to_static(noting, **options), runs


def test_one_trace_for_each_signature():
    function, runs = counted(lambda x, scale=1: x * scale)
    for x, scale in (
        (normal(2), 1),
        (normal(2, seed=1), 1),
        (normal(3), 1),
        (normal(2), 2),
        (normal(2), 2.0),
        (normal(2), 1),
    ):
        check(function(x, scale=scale), x * scale)
    assert len(runs) == 4


def test_an_input_spec_shares_one_trace_among_sizes():
    function, runs = counted(paddle.exp, input_spec=[InputSpec([None, 2], name="rows")])
    assert op_names(function.main_program) == ["data", "exp", "builtin.shadow_output"]
    runs.clear()
    for rows in (1, 2, 3):
        check(function(normal(rows, 2)), np.exp(normal(rows, 2)))
    assert len(runs) == 1
    assert [value.name for value in function.concrete_program.inputs] == ["rows"]
    with pytest.raises(
        ShapeError, match=r"`rows` has shape \[2,3\], but its InputSpec says \[-1,2\]"
    ):
        function(normal(2, 3))


def test_nested_inputs_and_outputs():
    function = to_static(
        lambda batch: {"sum": batch["xs"][0] + batch["xs"][1], "tag": batch["tag"]}
    )
    result = function({"xs": (f32(1), f32(2)), "tag": "a"})
    assert (result["sum"].item(), result["tag"]) == (3, "a")


def test_a_branch_is_converted_and_other_uses_of_a_value_raise():
    def absolute(x):
        return x if x.sum() > 0 else -x

    function = to_static(absolute)
    check([function(f32([x])) for x in (1, -2)], [f32([1]), f32([2])])
    with pytest.raises(TracingError):
        to_static(lambda x: x * np.asarray(x))(f32([1]))


def test_a_captured_tensors_value_is_never_frozen():
    gate = paddle.to_tensor(1.0)
    with pytest.raises(TracingError, match="needs a tensor's value"):
        to_static(lambda x: x * float(gate))(f32(2))


def test_a_layer_sees_new_weights_without_a_new_trace():
    layer = to_static(nn.Linear(2, 1))
    layer(normal(2))
    program = layer.forward.main_program
    layer.set_state_dict({"weight": f32([[1], [2]]), "bias": f32([10])})
    check(layer(f32([1, 1])), f32([13]))
    assert layer.forward.main_program is program


def test_modes_statistics_and_masks():
    eager = nn.Sequential(nn.Conv2D(1, 2, 1), nn.BatchNorm2D(2))
    static, x = to_static(copy.deepcopy(eager)), normal(3, 1, 2, 2)
    for mode in ("train", "train", "eval", "train"):
        check(getattr(static, mode)()(x), getattr(eager, mode)()(x).numpy())
    check(static[1]._variance, eager[1]._variance.numpy())
    dropout = to_static(nn.Dropout())
    assert (dropout(normal(50)) != dropout(normal(50))).any()


class Counter(nn.Layer):
    def __init__(self):
        super().__init__()
        self.step = 1
        self.register_buffer("count", paddle.zeros([]))

    @to_static
    def forward(self, x):
        self.count = self.count + self.step
        return x * self.count


def test_a_method_keeps_state_for_each_instance_and_follows_its_attributes():
    first, second = Counter(), Counter()
    assert [layer(f32(1)).item() for layer in (first, first, second)] == [1, 2, 1]
    first.step = 10
    assert first(f32(1)).item() == 12
    assert (copy.deepcopy(first)(f32(1)).item(), first.count.item()) == (22, 12)


def test_a_write_to_an_input_reaches_the_caller():
    x = paddle.ones([2])
    to_static(lambda x: x[0].scale_(5))(x)
    check(x, f32([5, 1]))


def test_edits_to_the_arguments_containers_reach_the_caller():
    def note(x, state):
        state["total"] = state["total"] + x
        state["last"][:] = [x * 2, "seen"]
        state.pop("stale", None)

    function, runs = counted(note)
    last, x = [None], paddle.ones([2])
    state = {"total": x, "last": last, "stale": 1}
    for _ in range(3):
        function(x, state)
    assert list(state) == ["total", "last"]
    assert state["last"] is last
    assert state["total"].tolist() == [4, 4]
    assert (last[0].tolist(), last[1], len(runs)) == ([2, 2], "seen", 2)


@pytest.mark.parametrize("backward_inside", [False, True])
def test_freezing_is_repeated_at_each_call(backward_inside):
    w = paddle.nn.Parameter(f32([2]))

    def step(x):
        w.stop_gradient = False
        loss = w * x
        w.stop_gradient = True
        loss = loss + w * 10
        w.stop_gradient = False
        loss = loss + w * 100
        w.stop_gradient = True
        if backward_inside:
            loss.backward()
        return loss

    function, runs = counted(step)
    for _ in range(3):
        w.stop_gradient, w.grad = False, None
        loss = function(paddle.ones([1]))
        if not backward_inside:
            loss.backward()
        assert w.stop_gradient
        assert w.grad.item() == 101
    assert len(runs) == 1


@pytest.mark.parametrize("scale", [np.sqrt, {4: 2, 9: 3}.__getitem__])
def test_python_that_fails_on_an_open_size_gets_the_number(scale):
    function = to_static(lambda x: x * scale(x.shape[0]), [InputSpec([None])])
    assert [function(paddle.ones([n]))[0].item() for n in (4, 9)] == [2, 3]


def test_variables_that_the_function_reads_count():
    x, weight, settings = paddle.ones([1]), 2, argparse.Namespace(shift=0, epoch=0)
    runs = []
    function = to_static(lambda settings: runs.append(1) or x * weight + settings.shift)
    results = [function(settings)]
    settings.epoch += 1
    results += [function(settings)]
    x = x + 1
    results += [function(settings)]
    weight = 3
    results += [function(settings)]
    settings.shift = 1
    results += [function(settings)]
    assert ([y.item() for y in results], len(runs)) == ([2, 2, 4, 6, 7], 4)


def test_storing_only_the_inputs_costs_no_trace():
    stored = {}
    function, runs = counted(lambda x: stored.update(x=x) or stored["x"] + 1)
    assert [function(f32([n])).item() for n in range(3)] == [1, 2, 3]
    assert len(runs) == 1


def test_explain_names_what_made_it_trace_again():
    scale = 1
    function = to_static(lambda x: x * scale)
    function(f32(1))
    scale = 2
    function(f32(1))
    function(f32([1]))
    report = paddle.jit.explain(function)
    assert (report.way, report.calls, report.programs) == ("trace", 3, 3)
    assert [reason.text for reason in report.retraces] == [
        "`scale` has changed",
        "the arguments' types, shapes or values are new",
    ]
    assert {reason.location.file for reason in report.retraces} == {__file__}
