"""A GPU's memory, with stand-ins for the card and its plug-in."""

import os

import jax
import pytest

import pirjax as paddle
from pirjax.device import cuda
from pirjax.errors import DeviceError, OutOfMemoryError
from pirjax.runtime import memory


@pytest.mark.parametrize(
    ("has_plugin", "own", "preallocates"),
    [(True, {}, "false"), (False, {}, None), (True, {"XLA_CLIENT_MEM_FRACTION": ".5"}, None)],
)
def test_memory_grows_as_needed_unless_the_user_has_chosen(
    has_plugin, own, preallocates, monkeypatch
):
    monkeypatch.setattr(os, "environ", dict(own))
    monkeypatch.setattr(memory, "find_spec", lambda name: has_plugin)
    memory.grow_as_needed()
    assert os.environ.get("XLA_PYTHON_CLIENT_PREALLOCATE") == preallocates
    assert preallocates or os.environ == own


def test_running_out_names_the_program_and_the_sizes(monkeypatch):
    def refuse(*arguments):
        raise jax.errors.JaxRuntimeError("RESOURCE_EXHAUSTED: Out of memory allocating 16 bytes")

    x = paddle.ones([2000, 1])
    run = paddle.jit.compile(paddle.jit.trace(lambda x: x + x.T, x))
    monkeypatch.setattr(jax.stages.Compiled, "__call__", refuse)
    text = r"(?s)the program from \S*test_memory.py:\d+.*\[2000,1\].* 16 for its results"
    for call in lambda: run(x), lambda: run.warm_up([2000, 1]):
        with pytest.raises(OutOfMemoryError, match=text):
            call()


def test_the_peak_can_be_reset(monkeypatch):
    class Card:
        def memory_stats(self):
            return statistics

    card, statistics = Card(), {"bytes_in_use": 3, "peak_bytes_in_use": 9, "pool_bytes": 16}
    monkeypatch.setattr(cuda, "find_device", {"gpu:1": card}.get)
    assert (cuda.memory_allocated(1), cuda.max_memory_allocated(1)) == (3, 9)
    assert cuda.memory_reserved(1) == cuda.max_memory_reserved(1) == 16
    cuda.reset_max_memory_allocated(1)
    assert cuda.max_memory_allocated(1) == 3
    statistics["peak_bytes_in_use"] = 12
    assert cuda.max_memory_allocated(1) == 12


def test_a_cpu_has_no_such_figures():
    with pytest.raises(DeviceError, match="does not count the memory of cpu"):
        cuda.max_memory_allocated("cpu")
