"""A GPU's own lowerings, run here, give the values and the gradients that a CPU's do."""

import re
from functools import partial

import jax
import numpy as np
import pytest

import pirjax as paddle
import pirjax.nn.functional as F
from pirjax import nn
from pirjax.compiler.ops.families import roi
from pirjax.compiler.ops.registry import LOWERINGS
from pirjax.static import InputSpec
from pirjax.testing.case import as_arrays
from pirjax.vision import ops
from tests.compiler.ops.table import ROWS
from tests.gpu_forms import executable_for, run_for, with_gradients
from tests.helpers import check, f32, i32, normal

OWN_ROWS = [row for row in ROWS if "gpu" in LOWERINGS.get(row.opdef.name, {})]
BOXES = f32([[1.5, 2.5, 9.5, 7.5], [0, 0, 23, 19], [-3, -2, 4, 30], [5, 5, 5, 5], [8, 1, 2, 9]])
POOLERS = {
    "adaptive": partial(ops.roi_align, output_size=2),
    "ratio-2": partial(ops.roi_align, output_size=2, sampling_ratio=2),
    "ratio-6": partial(ops.roi_align, output_size=2, sampling_ratio=6),
    "pool": partial(ops.roi_pool, output_size=2),
    "psroi": partial(ops.psroi_pool, output_size=2),
}
POOLING = normal(2, 4, 20, 24), BOXES, i32([2, 3])


def check_against_cpu(function, *arrays):
    program = paddle.jit.trace(function, *arrays)
    check(run_for("gpu", program, *arrays)[0], run_for("cpu", program, *arrays)[0])


@pytest.mark.slow
@pytest.mark.parametrize("row", OWN_ROWS, ids=str)
def test_rows_of_the_op_table(row):
    got, _ = run_for("gpu", row.trace(row.operands), *jax.tree.leaves(row.operands))
    for position, want in row.expected(row.operands).items():
        check(as_arrays(got)[position], np.asarray(want, got[position].dtype))


@pytest.mark.parametrize("name", POOLERS)
@pytest.mark.parametrize("results_per_step", [10**6, pytest.param(35, marks=pytest.mark.slow)])
def test_roi_ops_and_their_gradients(name, results_per_step, monkeypatch):
    monkeypatch.setattr(roi, "RESULTS_PER_GPU_STEP", results_per_step)
    check_against_cpu(with_gradients(POOLERS[name]), *POOLING)


@pytest.mark.slow
@pytest.mark.parametrize("name", POOLERS)
def test_roi_ops_with_any_number_of_boxes(name):
    specs = InputSpec([2, 4, 20, 24]), InputSpec([None, 4]), InputSpec([2], "int32")
    run = executable_for("gpu", paddle.jit.trace(POOLERS[name], *specs))
    (count,), maps = jax.export.symbolic_shape("n"), POOLING[0]
    (symbol,) = run.program.inputs[1].meta.shape[:1]
    function = jax.jit(lambda *x: run.run_padded(x, None, {str(symbol): count}, {})[0][0])
    exported = jax.export.export(function)(maps, jax.ShapeDtypeStruct((count, 4), "f4"), POOLING[2])
    check(np.asarray(exported.call(*POOLING)), POOLERS[name](*POOLING).numpy())


def test_roi_align_with_a_fixed_ratio_has_no_loop():
    program = paddle.jit.trace(with_gradients(POOLERS["ratio-2"]), *POOLING)
    assert "stablehlo.while" not in paddle.jit.export(program, platforms=["cuda"]).mlir_module()


@pytest.mark.parametrize(
    ("options", "is_repeated"),
    [
        ({"scale_factor": [2, 4]}, True),
        ({"size": [3, 10], "data_format": "NHWC"}, True),
        ({"scale_factor": 2.1}, False),
        ({"scale_factor": 3}, False),
    ],
)
def test_nearest_interpolation(options, is_repeated):
    function, x = with_gradients(partial(F.interpolate, **options)), normal(2, 3, 5, 4)
    check_against_cpu(function, x)
    text = paddle.jit.export(paddle.jit.trace(function, x), platforms=["cuda"]).mlir_module()
    assert ("stablehlo.scatter" not in text) == is_repeated


@pytest.mark.parametrize("groups", [1, 2])
def test_transposed_convolution(groups):
    function = partial(F.conv2d_transpose, stride=2, padding=1, groups=groups)
    check_against_cpu(with_gradients(function, 2), normal(2, 4, 5, 6), normal(4, 3, 4, 3))


def test_bfloat16_keeps_one_narrow_copy_of_a_residual_stream():
    first, second = nn.Conv2D(3, 8, 3, padding=1), nn.Conv2D(8, 8, 3, padding=1)

    def network(x):
        y = F.max_pool2d(F.relu(first(x)), 2)
        return second(y), F.relu(second(y) + y)

    x = normal(2, 3, 8, 8)
    program = paddle.jit.trace(network, x)
    got, want = (run_for(each, program, x, precision="bfloat16")[0] for each in ("gpu", "cpu"))
    check(got[0], want[0])
    assert 0 < np.abs(got[1] - want[1]).max() < 2**-8 * np.abs(want[1]).max()
    for precision, types in ("bfloat16", ["bf16", "f32"]), ("float32", ["f32", "f32"]):
        text = str(executable_for("gpu", program, precision).optimized.program)
        assert re.findall(r'"pd_op.relu".*x(\w+)>', text) == types
