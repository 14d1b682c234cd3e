"""Windows, paddings and slices that are only known when a program runs."""

from functools import partial

import jax
import numpy as np
import pytest

import pirjax as paddle
from pirjax.nn import functional as F
from pirjax.static import InputSpec
from pirjax.testing.case import as_arrays
from tests.helpers import check, f32, normal, run_eager


def halves(x):
    return [size // 2 for size in x.shape[2:]]


WINDOWS = {
    "whole": (2, lambda x: F.avg_pool2d(x, x.shape[2:])),
    "halves": (2, lambda x: F.max_pool2d(x, halves(x), ceil_mode=True)),
    "mask": (2, lambda x: F.max_pool2d(x.round(), halves(x), 2, 1, return_mask=True)),
    "stride": (1, lambda x: F.avg_pool1d(x, 3, x.shape[2] // 3, 1, exclusive=False)),
    "padding": (1, lambda x: F.avg_pool1d(x, 4, 2, x.shape[2] % 3, ceil_mode=True)),
    "same": (1, lambda x: F.max_pool1d(x, x.shape[2] // 2, 2, "SAME")),
    "power": (1, lambda x: F.lp_pool1d(x, 2, x.shape[2] - 1, 1)),
    "volumes": (3, lambda x: F.max_pool3d(x, [x.shape[2], 2, 2])),
    "channels-last": (2, lambda x: F.avg_pool2d(x, [1, x.shape[2]], data_format="NHWC")),
    "pad-last-axis": (2, lambda x: F.pad(x, [1, -x.shape[3] % 4], value=2.0)),
    "pad-every-axis": (1, lambda x: F.pad(x, [0, x.shape[0], 0, 0, 5 - x.shape[2], 1])),
    "pad-by-tensor-value": (1, lambda x: F.pad(x, [x.shape[2], 0], value=x.max())),
    "pad-reflecting": (2, lambda x: F.pad(x, [0, -x.shape[3] % 4, 1, 0], "reflect")),
}


def spec_and_inputs(rank):
    shapes = (1, 2, 4, 6, 5), (2, 2, 7, 5, 4)
    spec = InputSpec(["n", 2, *"dhw"[:rank]])
    return spec, [normal(*shape[: rank + 2]) for shape in shapes]


def eager_results(function, x):
    return as_arrays([run_eager(function, x)])


@pytest.mark.parametrize("name", WINDOWS)
def test_a_window_from_open_sizes_saves_and_exports(name, tmp_path):
    rank, function = WINDOWS[name]
    spec, (first, second) = spec_and_inputs(rank)
    program = paddle.jit.trace(function, spec)
    paddle.jit.save(program, tmp_path / "model")
    loaded, exported = paddle.jit.load(tmp_path / "model"), paddle.jit.export(program)
    for run, x in (loaded, first), (exported.call, second):
        found = run(x)
        found = tuple(found) if isinstance(found, list) else found
        check(as_arrays([found]), eager_results(function, x))


def written(x, index, values):
    x = x.clone()
    x[index] = values
    return x


SLICES = {
    "both-ends": lambda x, a, b: x[:, a:b].sum(1),
    "start": lambda x, a, b: (x[:, a:] * paddle.arange(x[:, a:].shape[1]).astype("float32")).sum(1),
    "product": lambda x, a, b: (x[0, a:b] * x[1, a:b] * x[:, b % 7 : b % 7 + 1]).sum(1),
    "backward": lambda x, a, b: x[:, b:a:-2].exp().sum(1),
    "with-an-index": lambda x, a, b: x[a % 2, :b].softmax().sum(),
    "of-a-selection": lambda x, a, b: x[x > 0][a:b].sum(),
    "fill": lambda x, a, b: written(x, np.s_[:, a:b:2], 1.5),
    "copy": lambda x, a, b: written(x, np.s_[0, a:b], x[1, a:b] * 2),
    "column": lambda x, a, b: written(x, np.s_[:, None, a:], x[:, None, :1]),
}


@pytest.mark.parametrize("name", SLICES)
def test_a_slice_by_tensor_values_exports(name):
    bound = InputSpec([], "int32")
    program = paddle.jit.trace(SLICES[name], InputSpec([2, None]), bound, bound)
    exported = paddle.jit.export(program, with_status=True)
    for bounds in (1, 4), (-3, 99), (5, 2):
        arguments = normal(2, 7), *map(np.int32, bounds)
        found, status = exported.call(*arguments)
        assert status["ok"]
        check(np.asarray(found), run_eager(SLICES[name], *arguments).numpy())


@jax.enable_x64(True)
def test_an_exported_slice_is_padded_to_its_bound():
    program = paddle.jit.trace(lambda x, a: x[a:], InputSpec(["n"]), InputSpec([], "int32"))
    exported, x = paddle.jit.export(program, bounds={"S0": 3}), f32([1, 2, 3, 4])
    found, status = exported.call(x, np.int32(-2))
    assert (found.tolist(), status["S0"]) == ([3, 4, 0], 2)
    assert not exported.call(x, np.int32(0))[1]["ok"]


@pytest.mark.parametrize("right", [False, True])
@pytest.mark.parametrize("select", [lambda x: x, lambda x: x[x > 0]], ids=["open", "padded"])
def test_searchsorted_exports_with_an_open_length(select, right):
    def search(edges, values):
        return paddle.searchsorted(select(edges), values, out_int32=True, right=right)

    program = paddle.jit.trace(search, InputSpec(["m"]), InputSpec([None, 2]))
    edges, values = f32([-1, 1, 1, 2]), f32([[1, np.nan], [0, np.inf], [2, -5]])
    found, _ = paddle.jit.export(program, with_status=True).call(edges, values)
    check(np.asarray(found), run_eager(search, edges, values).numpy())


def test_searchsorted_exports_with_a_sequence_for_each_row():
    search = partial(paddle.searchsorted, out_int32=True)
    program = paddle.jit.trace(
        lambda *xs: search(*xs), InputSpec(["n", "m"]), InputSpec(["n", "k"])
    )
    edges, values = np.sort(normal(2, 5)), normal(2, 3)
    check(np.asarray(paddle.jit.export(program).call(edges, values)), search(edges, values).numpy())
