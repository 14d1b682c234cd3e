"""On an accelerator, a warm call does not wait for its checks. Here the CPU stands in for one."""

import numpy as np
import pytest

import pirjax as paddle
from pirjax import jit, nn
from pirjax.errors import OutOfRangeError
from pirjax.runtime import Status, executable
from tests.helpers import check, i64

GOOD, BAD = (paddle.to_tensor(i64(ids)) for ids in ([0, 2], [0, 7]))
WRAPPERS = [
    jit.to_static,
    lambda function: jit.to_static(function, full_graph=True),
    lambda function: jit.compile(jit.trace(function, GOOD)),
]


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    """Gets an entry each time that the host waits for a check."""
    found, read = [], Status.raise_if_failed
    monkeypatch.setattr(executable, "_ASYNCHRONOUS", {"cpu"})
    monkeypatch.setattr(Status, "raise_if_failed", lambda self: found.append(self) or read(self))
    return found


def trainer(wrap):
    table = nn.Embedding(3, 2)
    optimizer = paddle.optimizer.Adam(0.1, parameters=table.parameters())

    def step(ids):
        loss = table(ids).square().sum()
        loss.backward()
        optimizer.step()
        optimizer.clear_grad()
        return loss

    step = wrap(step)
    for _ in range(3):
        step(GOOD).item()
    return table, step


@pytest.mark.parametrize("wrap", WRAPPERS)
def test_an_error_is_raised_by_each_use_of_the_result(wrap, waits):
    table = nn.Embedding(3, 2)
    with paddle.no_grad():
        run = wrap(lambda ids: table(ids) * 2)
        run(GOOD), run(GOOD)
        waits.clear()
        bad, good = run(BAD), run(GOOD)
        assert (bad.shape, bad.place, waits) == ([2, 2], GOOD.place, [])
        for use in bad.numpy, bad.exp, jit.to_static(lambda: bad + 1):
            with pytest.raises(
                OutOfRangeError, match=r"(?s)7.*test_running_ahead.py:\d+.*embedding"
            ):
                use()
    check(good, table.weight.numpy()[[0, 2]] * 2)


@pytest.mark.parametrize("wrap", WRAPPERS)
def test_a_call_that_a_backward_pass_may_follow_raises_at_once(wrap):
    run = wrap(nn.Embedding(3, 2).forward)
    run(GOOD), run(GOOD)
    with pytest.raises(OutOfRangeError):
        run(BAD)


@pytest.mark.parametrize("wrap", WRAPPERS)
def test_a_step_that_fails_leaves_the_weights(wrap):
    table, step = trainer(wrap)
    before = table.weight.numpy()
    loss = step(BAD)
    with pytest.raises(OutOfRangeError, match="7"):
        loss.item()
    check(table.weight, before)
    check(step(GOOD), np.square(before[[0, 2]]).sum())


@pytest.mark.parametrize("wrap", WRAPPERS)
def test_a_failure_that_nobody_reads_is_raised_by_a_later_step(wrap):
    _, step = trainer(wrap)
    step(BAD)
    with pytest.raises(OutOfRangeError, match="in an earlier call"):
        [step(GOOD) for _ in range(20)]
    assert np.isfinite(step(GOOD).item())
