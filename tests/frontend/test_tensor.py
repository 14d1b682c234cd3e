"""Creating and reading tensors, promotion, indexing, and writes."""

import copy
import pickle
import subprocess
import sys

import jax
import numpy as np
import pytest

import pirjax as paddle
from pirjax.errors import DTypeError, GradientError, ShapeError
from pirjax.runtime.compiler import Compiler
from pirjax.testing import eager_tier
from tests.helpers import RUNNERS, check, f32, i64, leaf, normal

every_mode = pytest.mark.parametrize("run", RUNNERS)


def test_importing_starts_nothing_and_changes_no_setting():
    script = """
import sys, threading, jax
before = dict(jax.config.values)
import pirjax
assert dict(jax.config.values) == before and threading.active_count() == 1
assert "paddle" not in sys.modules
jax.config.update("jax_num_cpu_devices", 2)  # This raises once a backend has started.
"""
    assert subprocess.run([sys.executable, "-c", script], timeout=120).returncode == 0


@pytest.mark.parametrize(
    ("data", "dtype"),
    [
        (1, "int64"),
        (1.5, "float32"),
        (True, "bool"),
        (1j, "complex64"),
        ([1, 2.5], "float32"),
        (np.zeros(2), "float64"),
        (np.zeros(2, ">f4"), "float32"),
        (np.zeros(2, np.uint16), "bfloat16"),
    ],
)
def test_default_types(data, dtype):
    assert paddle.to_tensor(data).dtype is getattr(paddle, dtype)


@pytest.mark.parametrize(
    ("data", "error"), [("text", DTypeError), (None, DTypeError), ([[1], [1, 2]], ShapeError)]
)
def test_what_is_not_a_tensor(data, error):
    with pytest.raises(error):
        paddle.to_tensor(data)


@every_mode
def test_64_bit_numbers_are_real(run):
    check(run(lambda x: x + 1, i64([2**60])), i64([2**60 + 1]))
    assert run(lambda x: x + 1e-12, np.array(1.0)).item() == 1 + 1e-12
    assert not jax.config.jax_enable_x64


def test_a_list_of_tensors_keeps_their_type():
    check(paddle.to_tensor([paddle.to_tensor(0.1, "float64")] * 2), np.array([0.1, 0.1]))


def test_no_memory_is_shared_with_numpy():
    array = np.zeros(4096, np.float32)
    tensor = paddle.to_tensor(array)
    array += 1
    tensor.numpy()[:] = 2
    assert tensor.max().item() == 0


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))])
def test_a_copy_keeps_the_value_and_type(clone):
    check(clone(paddle.to_tensor([2**60 + 1])[0]), i64(2**60 + 1))


@every_mode
@pytest.mark.parametrize(
    ("left", "right", "want"),
    [
        ("float32[]", "float64[]", "float64"),
        ("float16[]", "bfloat16[]", "float32"),
        ("complex64[]", "float64[]", "complex128"),
        ("float32[]", "float64", "float32"),
        ("int32[]", "int64", "int32"),
        ("int32[]", "float64", "float64"),
        ("int32", "int64", "int64"),
    ],
)
def test_promotion_of_tensors(run, left, right, want):
    x, y = (np.ones([2] * name.count("["), name.strip("[]")) for name in (left, right))
    assert run(paddle.add, x, y).dtype is getattr(paddle, want)


@every_mode
def test_operators_with_numbers(run):
    results = run(
        lambda i: [i + 1, 1.5 * i, i / 2, 7 // i, i % -2, 2**i, -i, i > 2.5, np.int32(1) - i],
        i64([1, 3]),
    )
    wants = [
        i64([2, 4]),
        f32([1.5, 4.5]),
        f32([0.5, 1.5]),
        i64([7, 2]),
        i64([-1, -1]),
        i64([2, 8]),
        i64([-1, -3]),
        np.array([False, True]),
        i64([0, -2]),
    ]
    check(results, wants)


INDICES = [
    np.s_[1],
    np.s_[-1, 2, 0],
    np.s_[:, 1:],
    np.s_[..., ::2],
    np.s_[::-1, None, 1],
    np.s_[None, 0, ..., None],
    np.s_[:, 3:0:-2],
    np.s_[7:],
    np.s_[...],
]


@every_mode
@pytest.mark.parametrize("index", INDICES, ids=str)
def test_basic_indexing(run, index):
    def read_and_write(x):
        y = x.clone()
        y[index] = -x[index]
        return [x[index], y]

    x, want = normal(2, 3, 4), normal(2, 3, 4)
    want[index] *= -1
    check(run(read_and_write, x), [x[index], want])


def test_a_tensor_position_compiles_once():
    def swap(x, i):
        y = x.clone()
        y[i] = x[i + 1]
        return y

    compiled = paddle.jit.compile(paddle.jit.trace(swap, f32([1, 2, 3]), i64(0)))
    check(
        [compiled(f32([1, 2, 3]), i64(i)) for i in (0, 1, -1)],
        [f32([2, 2, 3]), f32([1, 3, 3]), f32([1, 2, 1])],
    )
    assert compiled.compilations == 1


@pytest.mark.parametrize(
    "index_at",
    [
        lambda i: i,
        lambda i: -1 - i,
        lambda i: np.s_[i : i + 3],
        lambda i: np.s_[i - 9, None, i : i + 2],
    ],
    ids=["row", "from the end", "batch", "block"],
)
@eager_tier("xla")
def test_an_eager_loop_over_positions_compiles_once(index_at, monkeypatch):
    data = normal(9, 7)

    def step(index):
        x, y = leaf(data), paddle.ones([9, 7])
        y[index] = x[index] * x[index]
        (first,) = paddle.grad(y.sum(), x, create_graph=True)
        (second,) = paddle.grad(first.sum(), x)
        is_taken = np.zeros((9, 7), np.float32)
        is_taken[index] = 1
        check(y, np.where(is_taken, data**2, 1))
        check([first, second], [2 * data * is_taken, 2 * is_taken])

    step(index_at(0))
    monkeypatch.setattr(Compiler, "compile", lambda *_: pytest.fail("it compiled again"))
    for position in range(1, 6):
        step(index_at(position))
    with pytest.raises(IndexError, match="index 9 is out of range"):
        paddle.to_tensor(data)[9]


@every_mode
def test_writes_through_views_reach_the_base_and_its_other_views(run):
    def function(x):
        base = x.clone()
        flat, row = base.reshape([-1]), base[1]
        row.add_(paddle.ones([]))
        base.T[0][0] = 9
        base.detach()[0, 1:].zero_()
        row.unsqueeze_(0)
        row[0, -1] = 7
        return [base, flat, row]

    want = f32([[9, 0, 0], [4, 5, 7]])
    check(run(function, f32([[0, 1, 2], [3, 4, 5]])), [want, want.ravel(), want[1:]])


def test_an_in_place_op_cannot_grow_its_argument():
    with pytest.raises(ShapeError, match="must fit in x"):
        paddle.ones([1, 3]).add_(paddle.ones([2, 3]))


def test_a_leaf_is_written_only_under_no_grad():
    x = leaf([1.0])
    with pytest.raises(GradientError, match="no_grad"):
        x.scale_(2)
    with paddle.no_grad():
        x.scale_(2)
    assert (x.item(), x.is_leaf, x.stop_gradient) == (2, True, False)


def test_a_seed_repeats_the_stream():
    draws = []
    for seed in (1, 1, 2):
        paddle.seed(seed)
        draws.append([paddle.rand([]).item(), paddle.rand([]).item()])
    assert draws[0] == draws[1] != draws[2]
    assert draws[0][0] != draws[0][1]
