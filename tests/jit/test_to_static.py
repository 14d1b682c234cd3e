"""Default `to_static`, which gives eager's results and compiles as little as it can."""

import gc
import inspect
import threading
import weakref

import numpy as np
import pytest

import pirjax as paddle
from pirjax import nn
from pirjax.compiler import nests
from pirjax.errors import ArgumentError, DTypeError, OutOfRangeError, ShapeError
from pirjax.jit import explain, to_static
from pirjax.static import InputSpec
from tests.helpers import check, f32, leaf, op_names
from tests.jit.scenarios import REPLAYED, SCENARIOS, batches, network, tensor


def observe(name, static):
    """What a scenario yields, with each tensor's elements and flags as they were at the time."""

    def facts(x):
        if isinstance(x, paddle.Tensor):
            return [x.numpy(), x.stop_gradient, x.is_leaf]
        return [x]

    paddle.seed(0)
    return [
        fact for seen in SCENARIOS[name](static) for x in nests.leaves(seen) for fact in facts(x)
    ]


@pytest.mark.parametrize("name", SCENARIOS)
def test_like_eager(name):
    made = []
    want = observe(name, lambda function: function)
    got = observe(name, lambda function: made.append(to_static(function)) or made[-1])
    assert list(map(type, got)) == list(map(type, want))
    for ours, eager in zip(got, want):
        if isinstance(eager, (np.ndarray, float)):
            np.testing.assert_allclose(ours, eager, 1e-4, 1e-6, strict=True)
        else:
            assert ours == eager
    if name in REPLAYED:
        report = explain(made[-1])
        assert report.python_runs < report.calls, report
        assert not report.splits


def texts(reasons):
    return {(reason.location.line, reason.text) for reason in reasons}


def here():
    return inspect.currentframe().f_back.f_lineno


def test_explain_gives_the_lines_of_splits():
    @to_static
    def function(x):
        peak = (x * 2).max().item()
        return (x / peak).nonzero()

    line = here() - 3
    assert "has not been called" in str(explain(function))
    function(tensor(1)), function(tensor(2))
    report = explain(function)
    assert (report.way, report.calls, report.python_runs, report.programs) == ("record", 2, 2, 3)
    assert texts(report.splits) == {
        (line, ".item() needs a tensor's elements"),
        (line + 1, "nonzero must see its operands' elements"),
    }
    assert f"{__file__}:{line}" in str(report)
    assert (line + 1, "a number varies, so it has become an input of the program") in texts(
        report.retraces
    )


def test_explain_names_what_has_changed_and_what_prevents_a_replay():
    settings, line = {"gains": [1]}, here()
    function = to_static(lambda x: x * settings["gains"][0])
    function(tensor(1))
    settings["gains"][0] = 2
    function(tensor(1))
    assert (line + 1, "`settings['gains']` has changed") in texts(explain(function).retraces)
    assert explain(function).way == "replay"
    noisy = to_static(lambda x: print(end=""))
    noisy(tensor(1))
    assert texts(explain(noisy).obstacles) == {
        (here() - 3, "it may call `print`, whose effects cannot be seen")
    }
    with pytest.raises(ArgumentError, match="expected a static function or layer, not Linear"):
        explain(nn.Linear(1, 1))


def test_a_number_that_varies_costs_one_more_program():
    function = to_static(lambda x, n: x * n + paddle.full([1], n))
    assert [function(tensor(1), n + 0.5).item() for n in range(20)] == list(range(1, 41, 2))
    assert explain(function).programs == 2


def test_ops_that_keep_changing_are_compiled_only_if_they_come_back():
    function, x = (
        to_static(lambda x, row: x[row] * paddle.rand([]) * 0 + x[row]),
        paddle.arange(30.0),
    )
    assert [function(x, row).item() for row in range(30)] == list(range(30))
    assert explain(function).programs == 8
    assert (function(x, 29).item(), explain(function).programs) == (29, 9)


def test_the_stretches_of_a_long_loop_share_a_program(monkeypatch):
    def function(x):
        for _ in range(200):
            x = x + 1
        return x

    monkeypatch.setattr("pirjax.frontend.lazy.graph.MOST_REPEATS", 20)
    function = to_static(function)
    assert (function(tensor(0)).item(), explain(function).programs) == (200, 1)


def test_a_training_step_compiles_once_and_donates_its_weights():
    model, _, optimizer = network()

    @to_static
    def step(x, labels):
        nn.functional.cross_entropy(model(x), labels).backward()
        optimizer.step()
        optimizer.clear_grad()

    addresses = []
    for batch in batches():
        step(*batch)
        array = model[0].weight.exclusive
        addresses += [] if array is None else [array.unsafe_buffer_pointer()]
    assert (len(addresses), len(set(addresses))) == (4, 1)
    assert (explain(step).programs, explain(step).python_runs) == (1, 2)


def test_the_backward_pass_of_a_recorded_call_is_one_program():
    seen, x = [], leaf([1.0])
    function = to_static(lambda x: seen.append(1) or (x * x).sin().exp())
    for _ in range(3):
        function(x).backward()
    assert explain(function).programs == 2
    check(x.grad, f32([6 * np.cos(1) * np.exp(np.sin(1))]))


def test_a_failure_names_its_line_and_undoes_the_writes_of_its_program():
    total, seen = tensor(0), []

    @to_static
    def function(x, index):
        total.add_(x)
        seen.append(paddle.gather(x, index))

    with pytest.raises(OutOfRangeError, match=f"test_to_static.py:{here() - 2}"):
        function(tensor(1), paddle.to_tensor([3]))
    assert total.item() == 0
    with pytest.raises(OutOfRangeError):
        seen[0] + 1


def test_an_interrupt_loses_no_write():
    total = tensor(0)

    @to_static
    def function(x):
        total.add_(x)
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        function(tensor(2))
    assert total.item() == 2


def test_another_thread_can_read_a_tensor_that_is_not_computed_yet():
    seen = []

    @to_static
    def function(x):
        y = x * 2
        reader = threading.Thread(target=lambda: seen.append(y.item()))
        reader.start()
        reader.join()
        return y + 1

    assert ([function(tensor(n)).item() for n in (1, 2)], seen) == ([3, 5], [2, 4])


@pytest.mark.parametrize("effect", [int, print])
def test_no_argument_or_result_is_kept(effect):
    function = to_static(lambda x: [effect(), x.sin()][1])
    gc.disable()
    try:
        for _ in range(3):
            y = function(x := tensor(1, 2))
            refs = list(map(weakref.ref, (x, y, x.payload, y.payload)))
            del x, y
            assert [ref() for ref in refs] == [None] * 4
    finally:
        gc.enable()


def test_a_large_container_is_not_guarded():
    rows = list(range(200_000))
    function = to_static(lambda x: x * rows[-1])
    function(tensor(1))
    rows[-1] = 2
    assert function(tensor(1)).item() == 2
    assert "over 100000 objects" in str(explain(function))


def test_calls_are_checked_against_the_input_spec():
    function = to_static(paddle.add, [InputSpec(["n"], name="a"), InputSpec(["n"])])
    assert function(tensor(1), y=tensor(2)).item() == 3
    with pytest.raises(ShapeError, match=r"`a` has shape \[1,1\]"):
        function(paddle.ones([1, 1]), tensor(1))
    with pytest.raises(ShapeError, match="`n` is 2"):
        function(tensor(1, 2), tensor(1))
    with pytest.raises(DTypeError, match="int64"):
        function(paddle.to_tensor([1]), tensor(1))


def test_the_program_has_the_branches_and_the_open_sizes():
    function = to_static(lambda x: x if x.sum() > 0 else -x, [InputSpec([None])])
    assert function(tensor(-1, -2)).tolist() == [1, 2]
    assert "if" in op_names(function.main_program)
    assert function.main_program.inputs[0].shape == [-1]
    assert function.main_program is function.main_program


def test_sizes_that_vary_share_compiled_code():
    layer, table = nn.TransformerEncoderLayer(4, 2, 4).eval(), paddle.randn([40, 4])

    def function(x):
        rows, length, _ = x.shape
        y = layer(x + table[:length]).reshape([rows * length, 4]) / length
        return y[length - 1 :].mean(0) + paddle.arange(length).sum()

    static = to_static(function)
    with paddle.no_grad():
        for shape in (2, 3, 4), (3, 13, 4), (2, 9, 4), (1, 2, 4), (3, 5, 4):
            x = paddle.randn(shape)
            check(static(x), function(x).numpy(), 1e-4)
    assert (explain(static).programs, static.compilations) == (2, 2)


@pytest.mark.parametrize(
    "function",
    [
        lambda x: x[: {2: 1, 5: 4}.get(len(x), 2)],
        lambda x: x.reshape([len(x), -1]).squeeze(0) * (len(x) % 3),
        lambda x: paddle.ones([len(x) ** 3 % 7 + 1]).sum() * x,
    ],
)
def test_a_guess_about_sizes_is_checked_at_each_call(function):
    static = to_static(function)
    for length in 2, 5, 4, 1, 3:
        x = leaf(np.arange(length, dtype="float32"))
        got, want = ([y := f(x), *paddle.grad(y * y, x)] for f in (static, function))
        check(got, [each.numpy() for each in want])
