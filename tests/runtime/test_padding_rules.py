"""Each padding rule, on the rows of the op table, with NaN and infinity in the padding."""

import itertools
from functools import partial

import jax
import numpy as np
import pytest

import pirjax as paddle
from pirjax.compiler.ops import LoweringState, Options
from pirjax.compiler.ops.lower import pull_back
from pirjax.compiler.symbolic import substitute
from pirjax.errors import ShapeError, TracingError
from pirjax.runtime import Compiler, Executable
from pirjax.runtime.padding import PaddedRunner
from pirjax.runtime.padding.rules import RULES
from pirjax.runtime.solver import ActualSizes
from pirjax.testing.case import OpCase
from pirjax.testing.gradients import has_gradient
from pirjax.testing.outputs import assert_close
from pirjax.testing.rules import _device_operands as device_operands
from pirjax.testing.rules import _trace as trace_resized
from tests.compiler.ops.table import ROWS
from tests.helpers import f32, i32, i64, normal

pytestmark = pytest.mark.slow

ELEMENTWISE = "add", "divide", "floor_divide", "log", "where", "cast", "remainder", "lerp"
"""These stand for all, which share one rule."""
ELSEWHERE = {"uniform", "gaussian", "randint", "dropout", "arange", "full_with_tensor"}
ELSEWHERE |= {"collect_fpn_proposals", "legacy.multiclass_nms", "legacy.sequence_expand"}
ELSEWHERE |= {"box_clip", "legacy.box_clip", "sequence_mask"}
"""They draw, take no tensor, or take counts that must agree. Whole programs test them."""
BY_THEIR_FORWARD_OPS = {"rnn_grad", "roi_pool_grad"}
GRU = {"mode": "GRU", "hidden_size": 2, "input_size": 2, "is_bidirec": True, "is_test": True}
GRU_WEIGHTS = [normal(6, 2, seed=i) for i in range(4)] + [normal(6, seed=i) for i in range(4)]
PATCHES = {"kernel_sizes": [2, 2], "strides": [1, 1], "paddings": [0] * 4, "dilations": [1, 1]}
ANCHORS = np.float32([0, 0, 9, 9]) + 20 * np.abs(normal(5, 7, 3, 1))
PROPOSING = [
    normal(2, 3, 5, 7),
    normal(2, 12, 5, 7) / 4,
    f32([[40, 50, 1]] * 2),
    ANCHORS,
    ANCHORS / 40,
]
SUPPRESSING = {"nms_thresh": 0.5, "min_size": 1, "eta": 1}
MORE_ROWS = [
    OpCase(op=op, inputs=inputs, attrs=attrs, want=None)
    for op, inputs, attrs in [
        ("embedding", [i64([[0, 3, 1], [2, 2, 0]]), normal(4, 5)], {}),
        ("take_along_axis", [normal(3, 4), i64([[0, -1], [3, 1], [2, 2]])], {"axis": 1}),
        ("prelu", [normal(2, 3, 4, 5), normal(3)], {"mode": "channel", "data_format": "NCHW"}),
        ("max_pool2d_with_index", [normal(5, 2, 4, 4)], {"kernel_size": [2, 2]}),
        ("max_pool3d_with_index", [normal(5, 2, 4, 4, 4)], {"kernel_size": [2, 2, 2]}),
        ("generate_proposals", PROPOSING, SUPPRESSING | {"pre_nms_top_n": 60, "post_nms_top_n": 9}),
        (
            "legacy.generate_proposals",
            PROPOSING,
            SUPPRESSING | {"pre_nms_top_n": 200, "post_nms_top_n": 90},
        ),
        ("std", [normal(3, 4)], {"axis": [1]}),
        ("topk", [f32([[1, np.nan, -np.inf, np.inf, 2]] * 2)], {"k": 5, "largest": False}),
        ("topk", [f32([[1, np.nan, -np.inf, np.inf, 2]] * 2)], {"k": 5, "largest": True}),
        ("masked_select", [normal(2, 3), np.array([[True], [True]])], {}),
        ("einsum", [[normal(2, 3, 4), normal(2, 5, 4)]], {"equation": "bqd,bkd->bqk"}),
        ("kldiv_loss", [normal(3, 4), np.abs(normal(3, 4))], {"reduction": "batchmean"}),
        ("unbind", [normal(2, 3)], {"axis": 0}),
        ("lrn", [normal(2, 3, 4, 5)], {"n": 3}),
        ("unfold", [normal(5, 2, 3, 3)], PATCHES),
        ("fold", [normal(5, 8, 4)], PATCHES | {"output_sizes": [3, 3]}),
        ("conv3d_transpose", [normal(3, 2, 4, 5, 6), normal(2, 2, 2, 2, 2)], {"strides": [2] * 3}),
        ("rnn", [normal(5, 3, 2), [normal(2, 3, 2)], GRU_WEIGHTS], GRU),
        ("rnn", [normal(5, 3, 2), [normal(2, 3, 2)], GRU_WEIGHTS, i32([5, 2, 4])], GRU),
    ]
]


class Differentiated(OpCase):
    """A row whose results are its operands' gradients, which grad ops compute."""

    def call(self, *operands):
        varied = [x for s, x in zip(self.opdef.tensors, operands) if s.has_gradient]
        varied = [x for x in jax.tree.leaves(varied) if x.dtype.is_inexact]
        for x in varied:
            x.stop_gradient = False
        results = [y for y in jax.tree.leaves(super().call(*operands)) if not y.stop_gradient]
        seeds = [y.detach().cos() for y in results]
        found = paddle.grad(results, varied, seeds, allow_unused=True)
        return [x for x in found if x is not None]


class PoisoningRunner(PaddedRunner):
    """Leaves NaN in the padding of each op's results, and so in that of the cotangents."""

    def run_op(self, op, operands):
        results = super().run_op(op, operands)
        if self.is_differentiable:
            return results
        poison = lambda dtype: np.nan if np.issubdtype(dtype, np.inexact) else 1  # noqa: E731
        return [self.filled(value.meta, x, poison) for value, x in zip(op.outputs, results)]


def rows_of(name):
    names = name, f"pd_op.{name}"
    return [row for row in (*ROWS, *MORE_ROWS) if row.opdef.name in names]


def garbage(shape, dtype):
    values = [np.nan, np.inf, -np.inf, 3] if np.issubdtype(dtype, np.inexact) else [99, -99, 1]
    return np.resize(np.array(values).astype(dtype), shape)


def padded(array, shape, filling=garbage):
    whole = filling(shape, array.dtype)
    whole[tuple(map(slice, array.shape))] = array
    return whole


def cut(arrays, likes):
    return [np.asarray(x)[(*map(slice, like.shape), ...)] for x, like in zip(arrays, likes)]


def valid_rooms(program, sizes):
    for grow in (lambda n: n + 3), (lambda n: 2 * n), (lambda n: 3 * n):
        rooms = {name: grow(size) for name, size in sizes.items()}
        try:
            for requirement in program.constraints.requirements:
                requirement.check(rooms)
        except ShapeError:
            continue
        return rooms
    return None


def compare(row, opened):
    """With the sizes `opened` padded. Returns whether the rule took them."""
    arrays = list(map(np.asarray, device_operands(row)))
    try:
        program = trace_resized(row, lambda size: f"n{size}" if size in opened else size)
    except TracingError:
        return False
    executable = Executable(program, Compiler(Options()), optimize=False)
    program, plain = executable.program, executable.unoptimized
    sizes = executable.solve_symbols(tuple(x.shape for x in arrays))
    if not sizes or executable.draws or (rooms := valid_rooms(program, sizes)) is None:
        return False

    def shapes(values):
        return [[substitute(dim, rooms) for dim in value.meta.shape] for value in values]

    def run(is_differentiable, counts, arrays):
        runner = PoisoningRunner(program, LoweringState(ActualSizes(), Options()), {}, {})
        runner.is_differentiable = is_differentiable
        for name in sizes:
            runner.assume(name, rooms[name], counts[name])
        results = plain.plan.run(runner, plain.bind(arrays))
        shapes = [list(map(runner.length, value.meta.shape)) for value in plain.plan.results]
        return [result.array for result in results], runner.state.current_status(), shapes

    inputs = list(map(padded, arrays, shapes(program.inputs)))
    try:
        got, status, lengths = jax.jit(partial(run, False))(sizes, inputs)
    except TracingError:
        return False
    want = list(map(np.asarray, executable(arrays, None)))
    what = f"{row} with {sizes} padded to {rooms}"
    assert not status[0], what
    assert [tuple(map(int, shape)) for shape in lengths] == [y.shape for y in want], what
    assert_close(cut(got, want), want, what)
    if isinstance(row, Differentiated):
        return True
    wanted = [i for i, x in enumerate(arrays) if x.dtype.kind == "f"]
    seeds = [normal(*y.shape, dtype=y.dtype) if y.dtype.kind == "f" else None for y in want]
    if wanted and executable.is_one_kernel and any(seed is not None for seed in seeds):
        exact = jax.jit(
            lambda *given: pull_back(lambda x: plain.run((), None, id, x), *given), static_argnums=1
        )
        wide = [s if s is None else padded(s, y.shape, np.zeros) for s, y in zip(seeds, got)]
        ours = jax.jit(lambda n, x, s: pull_back(lambda x: run(True, n, x)[0], x, wanted, s))
        want = list(map(np.asarray, exact(arrays, tuple(wanted), seeds)))
        assert_close(cut(ours(sizes, inputs, wide), want), want, f"the gradients of {what}")
        if has_gradient(row):
            backward = Differentiated(row.op, row.inputs, row.attrs, label=f"{row.label}-grad")
            assert compare(backward, opened), f"the grad op refuses {what}"
    return True


@pytest.mark.parametrize(
    "name", [*sorted(RULES.keys() - ELSEWHERE - BY_THEIR_FORWARD_OPS), *ELEMENTWISE]
)
def test_rule(name):
    """All of a row's sizes are padded at once or, if the rule refuses that, each by itself."""
    taken = 0
    with jax.enable_x64(True):
        for row in rows_of(name):
            sizes = {*itertools.chain(*(np.shape(x) for x in device_operands(row)))} - {0, 1}
            taken += compare(row, sizes) or sum(compare(row, {size}) for size in sizes)
    assert taken, "no row has a size that the rule can pad"
