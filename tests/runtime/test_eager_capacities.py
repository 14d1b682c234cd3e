"""An eager op whose sizes keep changing runs code for a range of sizes, with exact results."""

import itertools
from functools import cache

import jax
import numpy as np
import pytest

import pirjax as paddle
import pirjax.nn.functional as F
from pirjax.errors import OutOfRangeError, ShapeError
from pirjax.runtime import single_op
from pirjax.runtime.kernel import Kernel
from pirjax.runtime.padding.kernels import PaddedKernel
from pirjax.runtime.padding.rules import has_rule
from pirjax.runtime.padding.variation import Variation
from pirjax.testing import eager_tier
from pirjax.testing.case import as_tensors
from pirjax.testing.outputs import assert_close
from tests.compiler.ops.table import ROWS
from tests.helpers import check, f32, i64, leaf, normal


def forget_kernels(monkeypatch):
    monkeypatch.setattr(single_op, "_kernels_for", cache(single_op._kernels_for.__wrapped__))


@pytest.fixture
def traced(monkeypatch):
    """Gets each kernel that is traced. None is kept from other tests."""
    kernels, jit = [], Kernel.jit
    forget_kernels(monkeypatch)
    monkeypatch.setattr(
        Kernel, "jit", lambda self, *given: kernels.append(self) or jit(self, *given)
    )
    return kernels


@pytest.mark.parametrize("tier", ["auto", "xla"])
def test_the_third_size_brings_code_for_the_others(tier, traced):
    weight, counts = normal(5, 3), []
    for rows in 33, 35, 37, 39, 50, 41:
        x, w = leaf(normal(rows, 5)), leaf(weight)
        with eager_tier(tier):
            y = paddle.matmul(x, w).mean(0)
            (gradient,) = paddle.grad(y, w, paddle.to_tensor(f32([1, 1, 1])))
        means = x.numpy().mean(0)
        check([y, gradient], [means @ weight, np.tile(means[:, None], 3)], 1e-5)
        counts.append(len(traced))
    assert counts[0] < counts[1] < counts[2] == counts[-1]


def test_a_count_that_depends_on_data_is_found_in_padded_code(traced):
    for size in range(20, 30):
        x = normal(size)
        check(paddle.nonzero(paddle.to_tensor(x > 0)), np.argwhere(x > 0))
    assert len(traced) == 3


def test_the_layers_of_a_pyramid_get_exact_code(traced):
    for step in 1, 2, 4, 8:
        F.relu(paddle.to_tensor(normal(3, 5 * step, 56 // step)))
    assert [isinstance(kernel, PaddedKernel) for kernel in traced] == [False] * 4


def test_a_size_that_keeps_coming_gets_exact_code(traced):
    for size in 3, 5, *[7] * 20:
        F.relu(paddle.to_tensor(normal(size)))
    assert [isinstance(kernel, PaddedKernel) for kernel in traced] == [False, False, True, False]


def test_errors_speak_of_the_true_sizes_and_leave_the_code_in_use(traced):
    def both(size, index, k):
        x = paddle.to_tensor(normal(size))
        return paddle.gather(x, paddle.to_tensor(i64([index]))), x.topk(k)

    for size in 9, 11, 13:
        both(size, 0, 6)
    with pytest.raises(OutOfRangeError, match="index 15 is out of range for .*15"):
        both(15, 15, 6)
    with pytest.raises(ShapeError, match="5"):
        both(5, 0, 6)
    count = len(traced)
    both(17, 16, 6)
    assert len(traced) == count


def test_a_seed_gives_the_same_numbers_whatever_came_before(traced):
    def mask(rows):
        paddle.seed(0)
        return F.dropout(paddle.to_tensor(normal(rows, 4)).T).tolist()

    want = mask(3)
    mask(5), mask(7), mask(9)
    with eager_tier("numpy"):  # Each tier has its own kernels.
        assert [mask(rows) for rows in (5, 7, 3)][-1] == want
    assert isinstance(traced[-1], PaddedKernel)


def test_the_padding_does_not_trip_jax_s_check_for_infinity(traced):
    with jax.debug_infs():
        for size in 3, 5, 7:
            check(paddle.to_tensor(np.ones(size, "f4")).log(), np.zeros(size, "f4"))


@pytest.mark.slow
@pytest.mark.parametrize("name", sorted({row.op for row in ROWS if has_rule(row.opdef)}))
def test_the_op_table(name, monkeypatch):
    """Each row and its gradients, with all of its sizes taken to vary and then each by itself."""

    def results(row, opened):
        def find(self, sizes):
            fixed = {name: size for name, size in sizes.items() if size not in opened}
            return self._make(fixed, {name: size + 1 for name, size in sizes.items()})

        forget_kernels(monkeypatch)
        monkeypatch.setattr(Variation, "find", find if opened else lambda self, sizes: None)
        paddle.seed(0)
        operands = as_tensors(row.operands)
        varied = [x for slot, x in zip(row.opdef.tensors, operands) if slot.has_gradient]
        varied = [x for x in jax.tree.leaves(varied) if x.dtype.is_inexact]
        for x in varied:
            x.stop_gradient = False
        outputs = jax.tree.leaves(row.call(*operands))
        if roots := [y for y in outputs if not y.stop_gradient]:
            seeds = [paddle.to_tensor(np.cos(y.numpy())) for y in roots]
            outputs += jax.tree.leaves(paddle.grad(roots, varied, seeds, allow_unused=True))
        return [y.numpy() for y in outputs]

    for row in (row for row in ROWS if row.op == name):
        sizes = {*itertools.chain(*map(np.shape, jax.tree.leaves(row.operands)))} - {0, 1}
        want = results(row, ())
        for opened in {frozenset(sizes), *(frozenset([size]) for size in sizes)}:
            assert_close(results(row, opened), want, f"{row} with {set(opened)} open")
