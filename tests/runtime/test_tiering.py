"""When eager ops are compiled, and that their results do not depend on it."""

import os
import subprocess
import sys
import traceback
from functools import cache

import jax
import numpy as np
import pytest
import threadpoolctl

import pirjax as paddle
from pirjax import nn
from pirjax.compiler.ops import registry
from pirjax.errors import ArgumentError, OutOfRangeError
from pirjax.runtime import dynamic_attrs, single_op, tiering
from pirjax.runtime.compiler import Compiler
from pirjax.runtime.numpy_eval.rules import RULES
from pirjax.testing import OpCase, OpTest, eager_tier
from pirjax.testing.case import as_tensors
from pirjax.testing.outputs import assert_close
from tests.compiler.ops.table import ROWS
from tests.helpers import check, f32, i64, leaf, normal


@pytest.fixture
def compilations(monkeypatch):
    """Gets an entry for each kernel that is compiled or loaded. None is kept from other tests."""
    titles, compile = [], Compiler.compile
    monkeypatch.setattr(single_op, "_kernels_for", cache(single_op._kernels_for.__wrapped__))
    monkeypatch.setattr(Compiler, "compile", lambda *args: titles.append(args) or compile(*args))
    return titles


def test_a_training_step_on_new_shapes_compiles_nothing(compilations):
    body = nn.Sequential(nn.Conv2D(3, 8, 3, 2, 1), nn.BatchNorm2D(8), nn.GELU(), nn.MaxPool2D(2))
    head = nn.Sequential(nn.Flatten(), nn.Dropout(0.1), nn.LayerNorm(32), nn.Linear(32, 4))
    optimizer = paddle.optimizer.AdamW(parameters=body.parameters() + head.parameters())
    boxes = paddle.to_tensor(f32([[0, 0, 3, 3], [1, 0, 2, 4], [0, 1, 4, 2]]))
    chosen = paddle.gather(boxes, paddle.nonzero(boxes[:, 0] < 1).flatten())
    features = body(paddle.randn([1, 3, 16, 16]))
    scores = head(paddle.vision.ops.roi_align(features, chosen, paddle.to_tensor([2], "int32"), 2))
    nn.functional.cross_entropy(scores, scores.topk(1)[1]).backward()
    optimizer.step()
    assert body[0].weight.grad.numpy().any()
    assert not compilations


def test_an_op_in_a_loop_is_compiled_once_at_a_fixed_call(compilations):
    def first_compiled_call():
        single_op._kernels_for.cache_clear()
        compilations.clear()
        x, counts = paddle.to_tensor(np.zeros((512, 64), np.float32)), []
        for _ in range(tiering.MOST_CALLS + 2):
            check(nn.functional.softmax(x), np.full((512, 64), 1 / 64, np.float32))
            counts.append(len(compilations))
        assert counts[-1] == 1
        return counts.index(1)

    assert 50 < first_compiled_call() == first_compiled_call()


def test_a_costly_op_is_compiled_at_its_sixth_call(compilations):
    x, counts = paddle.to_tensor(np.zeros(2**17, np.float32)), []
    for _ in range(7):
        check(x.exp(), np.ones(2**17, np.float32))
        counts.append(len(compilations))
    assert counts == [0] * 5 + [1, 1]


def test_an_op_that_costs_less_than_a_launch_is_never_compiled_or_put_on_a_device(compilations):
    x, arrays = paddle.to_tensor(f32([1, 2])), len(jax.live_arrays())
    kept = [x[1:] * 2 + x for _ in range(3 * tiering.MOST_CALLS)]
    check(kept[-1], f32([5, 6]))
    assert not compilations
    assert len(jax.live_arrays()) <= arrays


def test_a_repeated_op_still_notices_what_numpy_cannot_take(compilations):
    x, index = paddle.to_tensor(f32([1, 2])), paddle.to_tensor(i64([1]))
    for _ in range(5):
        check(
            [x > 0, x.gather(index), x.log().exp()], [np.array([True, True]), f32([2]), f32([1, 2])]
        )
    check(paddle.to_tensor(f32([2**-149, 0])) > 0, np.array([True, False]))
    assert len(compilations) == 1
    with pytest.raises(OutOfRangeError, match="index 2 is out of range") as caught:
        x.gather(index + 1)
    assert "test_tiering.py" in str(caught.value)
    with jax.debug_nans(), pytest.raises(Exception, match="nan"):
        (-x).log()
    np.testing.assert_array_equal(
        jax.jit(lambda x: paddle.to_tensor(x).exp().payload)(f32([0, 0])), 1
    )


def test_a_repeated_op_tells_attributes_apart_that_python_finds_equal():
    x = paddle.to_tensor(f32([[1, 2]]))
    for _ in range(3):
        signs = [paddle.full_like(x, zero).signbit().any().item() for zero in (0, 0.0, -0.0)]
        assert signs == [False, False, True]
        assert [(x * zero).signbit().any().item() for zero in (0.0, -0.0)] == [False, True]
        check(paddle._C_ops.transpose(x, [1, 0]), f32([[1], [2]]))
        check([x[0], x[True]], [f32([1, 2]), f32([[[1, 2]]])])
    with pytest.raises(TypeError, match="list of int"):
        paddle._C_ops.transpose(x, [1.0, 0])


def test_a_repeated_op_reads_a_tensor_attribute_anew():
    x, shape = paddle.arange(4), paddle.to_tensor([1, 4])
    for rows in 1, 1, 1, 2, 4:
        paddle.assign(i64([rows, 4 // rows]), shape)
        assert x.reshape(shape).shape == x.reshape([shape[0], -1]).shape == [rows, 4 // rows]
        assert paddle.arange(shape[0]).shape == [rows]


def test_elements_that_numpy_holds_cannot_be_written_from_outside():
    data = f32([1, 2])
    x = paddle.to_tensor(data)
    data[0] = x.numpy()[1] = 7
    with pytest.raises(ValueError, match="read-only"):
        np.asarray(x)[0] = 7
    check(x, f32([1, 2]))


def test_the_larger_an_op_is_the_sooner_it_is_compiled(compilations):
    def calls_without_compiling(size):
        x, calls = paddle.ones([size]), 0
        compilations.clear()
        while paddle.tanh(x) is not None and not compilations:
            calls += 1
        return calls

    assert 0 == calls_without_compiling(2**23) < calls_without_compiling(2**20) < 10


@pytest.mark.parametrize(
    ("function", "x", "want"),
    [
        (paddle.lgamma, f32([1, 2]), f32([0, 0])),
        (lambda x: x > 0, f32([2**-149]), np.array([True])),
    ],
    ids=["a primitive without a rule", "subnormal data"],
)
def test_what_numpy_cannot_do_is_compiled(function, x, want, compilations):
    check(function(paddle.to_tensor(x)), want)
    assert len(compilations) == 1


def test_a_lowering_with_a_callback_is_compiled(compilations, monkeypatch):
    def through_the_host(x):
        return jax.pure_callback(np.negative, jax.ShapeDtypeStruct(x.shape, x.dtype), x)

    entries = {registry.PORTABLE: registry.Lowering(through_the_host, False)}
    monkeypatch.setitem(registry.LOWERINGS, "pd_op.exp", entries)
    check(paddle.exp(paddle.to_tensor(f32([1, 2]))), f32([-1, -2]))
    assert len(compilations) == 1


@pytest.mark.filterwarnings("error")
def test_numpy_neither_warns_nor_raises(compilations):
    x = paddle.to_tensor(f32([-1, 0, 1e30]))
    with np.errstate(all="raise"):
        got = [x.log()[:2], x * x, x / x, nn.functional.leaky_relu(x, 1e300)]
    want = [[np.nan, -np.inf], [1, 0, np.inf], [1, np.nan, 1], [-np.inf, 0, 1e30]]
    check(got, list(map(f32, want)))
    assert not compilations


def test_an_evaluated_op_checks_its_data(compilations):
    with pytest.raises(OutOfRangeError, match="index 7 is out of range"):
        paddle.gather(paddle.ones([3]), paddle.to_tensor(i64([0, 7])))
    assert not compilations


@pytest.mark.parametrize("place", [None, "cpu"])
def test_a_result_is_an_array_of_its_own_that_is_committed_as_its_operand_is(place):
    x = paddle.to_tensor(normal(64, 64), place=place)
    with eager_tier("numpy"):
        array = paddle.assign(x).payload
    assert isinstance(array, jax.Array)
    assert (array.committed, array.sharding) == (x.payload.committed, x.payload.sharding)
    assert array.unsafe_buffer_pointer() != x.payload.unsafe_buffer_pointer()


def test_under_jax_jit_only_ops_on_tracers_are_traced(compilations):
    constant = paddle.to_tensor(f32([1, 2]))

    def function(array):
        check(constant * constant, f32([1, 4]))
        return (paddle.to_tensor(array) * constant).payload

    np.testing.assert_array_equal(jax.jit(function)(f32([3, 4])), [3, 8])
    assert not compilations


def test_a_product_leaves_blas_its_threads():
    with threadpoolctl.threadpool_limits(2, "blas"), eager_tier("numpy"):
        before = threadpoolctl.threadpool_info()
        check(paddle.ones([64, 64]) @ paddle.ones([64, 64]), np.full((64, 64), 64, np.float32))
        assert threadpoolctl.threadpool_info() == before


def test_an_unknown_tier_is_refused():
    with pytest.raises(ArgumentError, match="not 'fast'"), eager_tier("fast"):
        pass


@pytest.mark.slow
def test_two_runs_give_the_same_bits_whatever_the_disk_cache_holds(tmp_path):
    script = """
import pirjax as paddle
paddle.seed(0)
x = paddle.zeros([50])
for _ in range(210):
    x = paddle.sin(x * 3) + paddle.randn([50])
print(x.numpy().tobytes().hex())
"""

    def run(tier):
        settings = os.environ | {"PIRJAX_CACHE_DIR": str(tmp_path), "PIRJAX_EAGER_TIER": tier}
        return subprocess.check_output([sys.executable, "-c", script], env=settings, timeout=120)

    assert run("auto") == run("auto") != run("xla")


VARIED = {
    "pow": (lambda x, n: x ** (n / 7), [1, 2, -3]),
    "scale": (lambda x, n: paddle.scale(x, 2.0, n / 3), [1, -2]),
    "roll": (lambda x, n: x.roll([n, -2 * n], [0, 1]) * x, [1, -7, 2**20]),
    "triangles": (lambda x, n: x.tril(n) + 2 * x.triu(n), [0, -1, 9]),
    "leaky_relu": (lambda x, n: nn.functional.leaky_relu(-x, n / 10), [1, 3]),
    "label_smooth": (lambda x, n: nn.functional.label_smooth(x, epsilon=n / 10), [1, 3]),
    "increment": (lambda x, n: paddle.increment(x.sum().detach(), n / 3) * x, [1, 3]),
    "randint": (lambda x, n: paddle.randint(-n, 2 * n, [3]).astype("float32") * x, [1, 5, 2**29]),
    "normal": (lambda x, n: paddle.normal(n / 2, n / 3, [3]) * x, [1, 4]),
    "exponential": (lambda x, n: paddle.ones([3]).exponential_(n / 2) * x, [1, 4]),
}


@pytest.mark.parametrize("name", VARIED)
def test_a_varying_attribute_shares_one_kernel(name, compilations, monkeypatch):
    function, values = VARIED[name]

    def results(value):
        paddle.seed(value % 5)
        x = leaf(f32([[1, 2, 3], [4, 5, 6]]))
        out = function(x, value)
        return [tensor.numpy() for tensor in (out, *paddle.grad(out, x))]

    with eager_tier("xla"):
        got, count = [results(values[0])], len(compilations)
        got += map(results, values[1:])
    assert len(compilations) == count
    monkeypatch.setattr(dynamic_attrs, "LOWERINGS", {})  # Every attribute is a constant again.
    assert_close(got, list(map(results, values)), name)


def test_a_value_that_keeps_coming_back_is_compiled_as_a_constant(compilations):
    x = paddle.to_tensor(f32([1, 2, 3]))
    with eager_tier("xla"):
        for _ in range(tiering.MOST_CALLS + 2):
            check(x.roll(1), f32([3, 1, 2]))
        assert len(compilations) == 2
        check(x.roll(2), f32([2, 3, 1]))
    assert len(compilations) == 2


def test_each_value_of_a_varying_attribute_is_checked():
    paddle.randint(0, 5, [2])
    with pytest.raises(ArgumentError, match="must be less than"):
        paddle.randint(5, 0, [2])


@pytest.mark.parametrize("tier", ["numpy", "xla"])
def test_simple_exponents_and_huge_shifts_stay_exact(tier):
    data = np.abs(normal(99))
    x = paddle.to_tensor(data)
    with eager_tier(tier):
        x**1.5
        got = [x**2, x**2.0, x**-1, x.roll(2**32 + 1)]
    want = [data * data, data * data, 1 / data, np.roll(data, 2**32 + 1)]
    np.testing.assert_array_equal([tensor.numpy() for tensor in got], want)


def test_the_op_harness_notices_tiers_that_disagree(compilations, monkeypatch):
    monkeypatch.setitem(RULES, "sin", RULES["cos"])
    row = OpCase("sin", [f32([1, 2])], holds=lambda out: (np.abs(out) <= 1).all())
    with pytest.raises(AssertionError, match="one eager tier against the other"):
        OpTest.of(row).check_output()


@pytest.mark.slow
def test_no_rule_of_the_numpy_tier_fails_on_empty_tensors():
    """Each row of the op table, with each of its sizes made 0 in turn."""
    tried = 0
    for row in ROWS:
        arrays = list(map(np.asarray, jax.tree.leaves(row.operands)))
        for size in {size for x in arrays for size in x.shape}:

            def emptied(x, size=size):
                return np.asarray(x)[(*(slice(0 if n == size else None) for n in np.shape(x)), ...)]

            try:
                with eager_tier("numpy"):
                    row.call(*as_tensors(jax.tree.map(emptied, row.operands)))
                tried += 1
            except Exception:  # The op itself may refuse such operands, on either tier.
                assert "numpy_eval" not in traceback.format_exc(chain=False), row
    assert tried > len(ROWS)
