import pickle
import re
import subprocess
import sys

import jax
import numpy as np
import pytest

import pirjax as paddle
import pirjax.nn.functional as F
from pirjax import jit, nn
from pirjax.errors import ArgumentError, ShapeError, TracingError
from pirjax.static import InputSpec
from pirjax.static.nn import cond, while_loop
from pirjax.vision.ops import nms, roi_align, roi_pool
from tests.helpers import check, f32, i32, i64, leaf, normal
from tests.runtime.test_counts import detector
from tests.static import test_control_flow as control_flow

WITH_ONLY_JAX = """
import pickle, sys, jax, numpy
blob, calls = pickle.load(sys.stdin.buffer)
exported = jax.export.deserialize(blob)
results = [numpy.asarray(exported.call(*inputs)) for inputs in calls]
assert "pirjax" not in sys.modules
pickle.dump(results, sys.stdout.buffer)
"""


def check_in_another_process(program, calls, tolerance=None):
    exported = jit.export(program)
    assert exported.platforms == ("cpu", "cuda")
    request = pickle.dumps((exported.serialize(), calls))
    done = subprocess.run(
        [sys.executable, "-c", WITH_ONLY_JAX], input=request, capture_output=True, timeout=600
    )
    assert done.returncode == 0, done.stderr.decode()[-2000:]
    compiled = jit.compile(program)
    for got, inputs in zip(pickle.loads(done.stdout), calls, strict=True):
        want = compiled(*inputs).numpy()
        scale = np.abs(want).max(initial=1e-30)
        check(got / scale, want / scale, tolerance)


def call(exported, *inputs):
    with jax.enable_x64(True):
        return jax.tree.map(np.asarray, exported.call(*inputs))


def roi_inputs(counts, height, width):
    corners = np.abs(normal(sum(counts), 2)) * 9
    return normal(len(counts), 8, height, width), np.hstack([corners, corners * 2 + 5]), i32(counts)


ROI_SPECS = InputSpec([None, 8, None, None]), InputSpec([None, 4]), InputSpec([None], "int32")


@pytest.mark.slow
def test_the_roi_head_at_several_sizes_without_pirjax():
    program = jit.trace(
        lambda *inputs: F.relu(roi_align(*inputs, 7, 0.25)).mean(axis=[2, 3]), *ROI_SPECS
    )
    check_in_another_process(
        program,
        [
            roi_inputs([3], 8, 9),
            roi_inputs([70, 0, 2], 20, 5),
            roi_inputs([1, 1], 1, 1),
            roi_inputs([0], 4, 4),
        ],
    )


@pytest.mark.corpus
@pytest.mark.parametrize(
    ("name", "shapes"),
    [
        ("ppocrv5_mobile_det", [(1, 3, 32, 32), (2, 3, 96, 64), (1, 3, 64, 160)]),
        ("ppocrv5_mobile_rec", [(1, 3, 48, 32), (2, 3, 48, 75), (3, 3, 48, 18)]),
    ],
)
def test_public_models_at_three_sizes_without_pirjax(corpus, name, shapes):
    check_in_another_process(
        jit.load(corpus / name).program(), [(normal(*shape),) for shape in shapes], 1e-4
    )


@pytest.mark.parametrize("platforms", [["cpu"], ["cpu", "cuda"]], ids=str)
@pytest.mark.parametrize("op", [roi_align, roi_pool])
@pytest.mark.slow
def test_the_gradient_can_be_included(op, platforms):
    program = jit.trace(lambda *inputs: op(*inputs, 2, 0.25).square().sum(), *ROI_SPECS)
    exported = jax.export.deserialize(
        jit.export(program, platforms=platforms).serialize(vjp_order=1)
    )
    maps, *rest = roi_inputs([2, 3], 6, 7)
    x = leaf(maps)
    check(
        jax.grad(exported.call)(maps, *rest),
        paddle.grad(jit.compile(program)(x, *rest), x)[0].numpy(),
    )


def test_a_multiple_is_derived_and_checked_at_the_call():
    down = nn.Conv2D(1, 1, 3, stride=2, padding=1)

    def pyramid(x):
        fine = down(x)
        return fine + F.interpolate(down(down(fine)), scale_factor=4)

    program = jit.trace(pyramid, InputSpec([1, 1, "h", 16]))
    exported = jit.export(program)
    for height in (8, 24):
        check(call(exported, normal(1, 1, height, 16)), pyramid(normal(1, 1, height, 16)).numpy())
    with pytest.raises(ValueError, match="[Dd]ivision had remainder"):
        exported.call(normal(1, 1, 12, 16))


def test_same_padding_is_symbolic():
    layers = (
        nn.Conv2D(1, 1, 3, 2, "SAME"),
        nn.MaxPool2D(3, 2, "SAME"),
        nn.Conv2DTranspose(1, 1, 3, 2, "SAME"),
    )
    model = nn.Sequential(*layers)
    exported = jit.export(jit.trace(model, InputSpec([1, 1, None, None])))
    for shape in (1, 1, 9, 16), (1, 1, 14, 7):
        check(call(exported, normal(*shape)), model(normal(*shape)).numpy())


def test_bounds_on_sizes_are_derived_and_checked_at_the_call():
    table = paddle.to_tensor(normal(6))
    exported = jit.export(
        jit.trace(lambda x: x[2] * paddle.concat([x, table]).split([6, -1])[0], InputSpec(["n"]))
    )
    check(call(exported, f32([1, 1, 1])), np.concatenate([f32([1, 1, 1]), normal(6)[:3]]))
    with pytest.raises(ValueError, match="shape"):
        exported.call(normal(2))


def test_a_table_of_positions_limits_the_length():
    table = paddle.to_tensor(normal(6))
    with pytest.warns(UserWarning, match=r"n == min\(n,6\)"):
        exported = jit.export(jit.trace(lambda x: x + table[: x.shape[0]], InputSpec(["n"])))
    check(call(exported, f32([1, 1])), normal(6)[:2] + 1)
    with pytest.raises(ValueError, match="shape"):
        exported.call(normal(7))


def test_sizes_that_broadcast_are_taken_as_equal_aloud():
    program = jit.trace(paddle.add, InputSpec(["a"]), InputSpec(["b"]))
    with pytest.warns(
        UserWarning, match="must be equal in the export: a == b .needed by pd_op.add"
    ):
        exported = jit.export(program)
    check(call(exported, normal(3), normal(3)), 2 * normal(3))
    with pytest.raises(ValueError, match="shape"):
        exported.call(normal(3), normal(1))


def test_what_cannot_be_derived_is_asked_for():
    def function(x, y):
        return paddle.concat([x, y]).reshape([-1, 2])

    with pytest.raises(
        ShapeError, match=r"(?s)cannot make sure that a\+b multiple of 2.*InputSpec"
    ):
        jit.export(jit.trace(function, InputSpec(["a"]), InputSpec(["b"])))
    exported = jit.export(jit.trace(function, InputSpec(["2*a"]), InputSpec(["2*b"])))
    assert call(exported, normal(2), normal(4)).shape == (3, 2)


def test_a_bad_index_spoils_the_result_and_shows_in_the_status():
    exported = jit.export(
        jit.trace(paddle.gather, InputSpec([None]), InputSpec([2], "int64")), with_status=True
    )
    (good, good_status), (bad, bad_status) = (
        call(exported, f32([1, 2, 3]), i64([0, i])) for i in (2, 3)
    )
    check(good, f32([1, 3]))
    assert (good_status["ok"], bad_status["ok"], np.isnan(bad).all()) == (True, False, True)


def test_random_numbers_take_a_key_and_state_is_refused():
    exported = jit.export(jit.trace(nn.Dropout(), InputSpec([None])))
    one, again, other = (call(exported, normal(99), np.uint32([0, n])) for n in (1, 1, 2))
    assert (one == again).all()
    assert (one != other).any()
    check(call(jit.export(jit.trace(nn.Dropout().eval(), InputSpec([None]))), normal(3)), normal(3))
    with pytest.raises(ArgumentError, match=r"\.eval\(\)"):
        jit.export(jit.trace(nn.BatchNorm2D(1), InputSpec([None, 1, 2, 2])))


@pytest.mark.parametrize(
    "function", [control_flow.cases, control_flow.stable_loop, control_flow.nested]
)
def test_branches_and_loops_with_their_gradient(function):
    exported = jit.export(control_flow.traced(lambda x, n: function(x, n).sum()), platforms=["cpu"])
    exported = jax.export.deserialize(exported.serialize(vjp_order=1))
    x = leaf(normal(4))
    want = function(x, paddle.to_tensor(3)).sum()
    with jax.enable_x64(True):
        check(
            list(jax.value_and_grad(exported.call)(normal(4), i64(3))),
            [want.numpy(), paddle.grad(want, x)[0].numpy()],
        )


def test_a_growing_loop_exports_if_its_length_is_fixed():
    program = jit.trace(
        lambda x: while_loop(
            lambda i, y: i < 2, lambda i, y: [i + 1, paddle.concat([y, x])], [0, x]
        )[1],
        InputSpec([None]),
    )
    check(call(jit.export(program), normal(2)), np.tile(normal(2), 3))
    with pytest.raises(TracingError, match="keep the shapes of loop variables"):
        jit.export(control_flow.traced(control_flow.growing_loop))


def detect(x):
    boxes = paddle.concat([x[:, :2], x[:, :2] + 2], 1)[x[:, 2] > -1]
    scores = x[:, 2][x[:, 2] > -1]
    return boxes.gather(nms(boxes, 0.2, scores.gather(paddle.arange(boxes.shape[0])), top_k=3))


PADDED = {
    "nonzero": lambda x: paddle.nonzero(x > 0),
    "rows": lambda x: F.softmax(x[x[:, 0] > 0] @ paddle.ones([3, 2]), 0).flatten(),
    "log": lambda x: (x[0, 0] * paddle.log(x[x > 0])).sum(),
    "statistics": lambda x: paddle.stack(
        [(kept := x.masked_select(x > -2.5)).mean(), kept.max(), kept.min(), kept.prod()]
    ),
    "count": lambda x: x * x[x > 0].shape[0],
    "sorted": lambda x: paddle.sort(x[x > 0], descending=True)[1:4],
    "joined": lambda x: paddle.concat([x[x > 0], x[0], x[x < -1]]),
    "unique": lambda x: paddle.unique(x.round()),
    "detection": detect,
}


def trimmed(padded, status, value):
    return padded[tuple(slice(status.get(str(dim))) for dim in value.symbolic_shape.shape)]


@pytest.mark.parametrize("function", PADDED.values(), ids=PADDED)
def test_sizes_that_depend_on_data_are_padded_exactly(function):
    program = jit.trace(function, InputSpec(["n", 3]))
    exported, (fn, params) = jit.export(program, with_status=True), jit.to_jax(program, bounds={})
    for x in normal(1, 3), normal(9, 3), -np.abs(normal(2, 3)):
        want = function(paddle.to_tensor(x)).numpy()
        result, status = call(exported, x)
        assert status["ok"]
        check(trimmed(result, status, program.outputs[0]), want)
        with jax.enable_x64(True):
            check(
                trimmed(*jax.tree.map(np.asarray, jax.jit(fn)(params, x)), program.outputs[0]), want
            )


@pytest.mark.slow
def test_a_two_stage_detector_exports_for_any_number_of_boxes():
    specs = [2, 3, 12, 12], [2, 2, "n", 4], [2, 2, "n"], []
    program = jit.trace(detector, *map(InputSpec, specs))
    corners = np.abs(normal(2, 2, 4, 2)) * 2
    boxes = np.concatenate([corners, corners + np.abs(normal(2, 2, 4, 2, seed=1)) * 12], -1)
    inputs = normal(2, 3, 12, 12), boxes, normal(2, 2, 4), f32(-0.3)
    results, status = call(jit.export(program), *inputs)
    assert status["ok"]
    got = [trimmed(x, status, value) for x, value in zip(results, program.outputs)]
    check(got, [x.numpy() for x in detector(*map(paddle.to_tensor, inputs))])


def test_the_padding_leaves_gradients_alone():
    fn, params = jit.to_jax(jit.trace(PADDED["log"], InputSpec([None, 3])))
    x = leaf(normal(4, 3))
    check(
        jax.jit(jax.grad(lambda x: fn(params, x)))(normal(4, 3)),
        paddle.grad(PADDED["log"](x), x)[0].numpy(),
    )


def test_an_exceeded_bound_is_reported():
    program = jit.trace(lambda x: x[x > 0], InputSpec([None]))
    exported, (fn, params) = (
        jit.export(program, bounds={"S1": 2}),
        jit.to_jax(program, bounds={"S1": 2}),
    )
    result, status = call(exported, f32([-1, 5, -1]))
    assert (result.tolist(), status) == ([5, 0], {"ok": True, "S1": 1})
    result, status = call(exported, f32([1, 2, 3]))
    assert (np.isnan(result).all(), status) == (True, {"ok": False, "S1": 3})
    with pytest.raises(Exception, match="S1 is 3, over its bound of 2"):
        jax.block_until_ready(jax.jit(fn)(params, f32([1, 2, 3])))
    with pytest.raises(ArgumentError, match="those are: S1"):
        jit.export(program, bounds={"S7": 2})
    with pytest.raises(TracingError, match=r"pass bounds=\{\}"):
        jax.jit(jit.to_jax(program)[0])(params, f32([1]))


def test_a_tensor_as_a_size_needs_a_bound_unless_one_follows():
    specs = InputSpec(["rows"]), InputSpec([], "int64")
    program = jit.trace(lambda x, n: paddle.arange(2, n).sum() + x.sum(), *specs)
    with pytest.raises(TracingError, match=r'pass bounds=\{"S0": n\}'):
        jit.export(program)
    exported = jit.export(program, bounds={"S0": 6})
    assert call(exported, f32([0.5]), i64(5)) == (9.5, {"ok": True})
    assert not call(exported, f32([0.5]), i64(8))[1]["ok"]
    prefix = jit.export(jit.trace(lambda x, n: x[:n].sum(), *specs))
    assert [call(prefix, f32([1, 2, 4]), i64(n)) for n in (0, 2, 9)] == [0, 3, 7]


def test_padded_sizes_broadcast_against_each_other():
    exported = jit.export(jit.trace(lambda x: (x[x > 0] * x[x < 0]).sum(), InputSpec([5])))
    rows = [1, 2, -3, -4, 0], [1, 2, 3, -4, 0], [0, 0, 0, 0, -1], [1, 2, 3, -4, -5]
    check(f32([call(exported, f32(row)) for row in rows]), f32([-11, -24, 0, np.nan]))


def test_an_empty_selection_that_an_op_cannot_take_is_reported():
    assert np.isnan(
        call(jit.export(jit.trace(lambda x: x[x > 0].max(), InputSpec([3]))), f32([-1, -1, -1]))
    )


def test_a_padded_axis_is_read_from_its_true_end():
    exported = jit.export(jit.trace(lambda x: x[x > 0][::-1][0] + x[x > 0][-2], InputSpec([4])))
    assert call(exported, f32([1, 20, 300, -1])) == 320


def test_a_branch_takes_a_padded_size():
    def function(x):
        count = x[x > 0].numel()
        return cond(x[0] > 0, lambda: x[:count].sum(), lambda: x[0])

    exported = jit.export(jit.trace(function, InputSpec([4])))
    assert [call(exported, f32([first, -2, 4, 8])) for first in (1, -1)] == [3, -1]


@pytest.mark.parametrize(
    "function",
    [
        lambda x: x[x > 0].roll(1),
        lambda x: x[x > 0].tile([2]),
        lambda x: x[x > 0].expand_as(x[x < 0]),
        lambda x: cond(x[0] > 0, lambda: x[x > 0].sum(), lambda: x[0]),
    ],
)
def test_what_padding_would_change_is_refused(function):
    with pytest.raises(TracingError, match="jit.compile runs any program exactly"):
        jit.export(jit.trace(function, InputSpec([4])))


def test_inputs_and_outputs_keep_their_names():
    program = jit.trace(
        lambda y, key: (y - key, F.dropout(y, 0.0001)), InputSpec(["n"]), InputSpec(["n"])
    )
    first, second = (op.label for op in program.ops_with("output"))
    assert re.search(
        r'loc\("y"\).*loc\("key"\).*loc\("key_"\)', jit.export(program).mlir_module(), re.S
    )
    exported = jax.export.deserialize(jit.export(program, by_name=True).serialize())
    result = exported.call(y=f32([5]), key=f32([3]), key_=np.uint32([0, 0]))
    assert (result.keys(), result[first].tolist()) == ({first, second}, [2])


@pytest.mark.parametrize("platforms", [["cpu"], ["cpu", "cuda"]], ids=str)
def test_the_passes_run_and_the_weights_are_folded_and_stored_once(platforms):
    model = nn.Sequential(nn.Conv2D(40, 40, 3, 2, 1), nn.BatchNorm2D(40), nn.MaxPool2D(2)).eval()
    program = jit.trace(model, InputSpec([None, 40, None, None]))
    exported = jit.export(program, platforms=platforms)
    assert "rsqrt" not in exported.mlir_module()
    assert len(exported.mlir_module_serialized) < 1.5 * model[0].weight.numpy().nbytes
    for shape in (2, 40, 7, 10), (0, 40, 4, 4):
        check(call(exported, normal(*shape)), model(normal(*shape)).numpy())


def test_the_passes_do_not_rename_sizes_that_depend_on_data():
    program = jit.trace(lambda x: (paddle.nonzero(x), paddle.nonzero(x)), InputSpec([3]))
    (first, second), status = call(jit.export(program, bounds={"S1": 2}), f32([0, 7, 0]))
    assert (len(first), len(second), status) == (3, 2, {"ok": True, "S0": 1, "S1": 1})


def test_sizes_after_strided_windows_have_one_division():
    model = nn.Sequential(*(nn.Conv1D(1, 1, 3, 2, 1) for _ in range(3)))
    exported = jit.export(jit.trace(model, InputSpec([1, 1, "n"])))
    assert str(exported.out_avals[0].shape[2]) == "floordiv(n + 7, 8)"
    check(call(exported, normal(1, 1, 17)), model(normal(1, 1, 17)).numpy())


@pytest.mark.slow
@pytest.mark.parametrize("padding", [1, "SAME"])
@pytest.mark.parametrize("stride", [1, 2])
def test_every_kind_of_window_serves_open_sizes(padding, stride):
    model = nn.Sequential(
        nn.Conv2D(3, 64, 3, stride, padding),
        nn.Conv2D(64, 64, 3, 1, padding, groups=64),
        nn.MaxPool2D(2, ceil_mode=True),
        nn.Conv2D(64, 8, 3, 1, padding),
        nn.Conv2DTranspose(8, 8, 3, 2, padding),
        nn.MaxPool2D(3, 2, padding),
        nn.Conv2D(8, 8, 3, stride, padding),
        nn.Conv2D(8, 4, 1, stride),
        nn.MaxPool2D(2),
    )
    program = jit.trace(lambda x: model(x).square().mean(), InputSpec([None, 3, None, None]))
    exported = jit.export(program)
    assert "[b, 0, 1, f]" in exported.mlir_module()
    # JAX cannot differentiate a strided convolution unless the stride is known to divide the size.
    exported = jax.export.deserialize(exported.serialize(vjp_order=int(stride == 1)))
    for shape in (1, 3, 41, 48), (2, 3, 46, 39):
        x = leaf(normal(*shape))
        want = model(x).square().mean()
        check(call(exported, normal(*shape)), want.numpy())
        if stride == 1:
            check(jax.grad(exported.call)(normal(*shape)), paddle.grad(want, x)[0].numpy())


@pytest.mark.corpus
def test_a_detector_exports_for_every_size_of_image(corpus):
    program = jit.load(corpus / "blazeface_fluid").program()
    exported, compiled = jit.export(program), jit.compile(program)
    for shape in (1, 3, 128, 128), (2, 3, 75, 90):
        result, status = call(exported, normal(*shape))
        check(trimmed(result, status, program.outputs[0]), compiled(normal(*shape)).numpy(), 1e-4)
