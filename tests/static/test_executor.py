import numpy as np
import pytest

import pirjax as paddle
from pirjax import static
from pirjax.errors import ArgumentError, DTypeError, TracingError
from tests.helpers import check, f32, i32, i64, normal


@pytest.fixture
def main():
    paddle.enable_static()
    with static.program_guard(program := static.Program(), static.Program()):
        yield program


def test_feed_and_fetch(main):
    x, y = static.data("x", [None, 2]), static.data("y", [])
    doubled = x * 2
    assert (x.shape, doubled.get_defining_op().name()) == ([-1, 2], "pd_op.multiply")
    executor = static.Executor(paddle.CPUPlace())
    assert executor.run(static.default_startup_program()) == []
    check(executor.run(main, {"x": normal(3, 2)}, [doubled]), [2 * normal(3, 2)])
    check(
        executor.run(feed={"x": normal(1, 2), "y": 0.5}, fetch_list=[doubled + y, "y"]),
        [2 * normal(1, 2) + 0.5, f32(0.5)],
    )


def test_an_intermediate_result_can_be_fetched(main):
    pooled = paddle.vision.ops.roi_pool(
        static.data("x", [1, 1, 2, 2]), f32([[0, 0, 1, 1]]), i32([1]), 1
    )
    arg_max = pooled.get_defining_op().result(1)
    assert isinstance(arg_max, paddle.pir.Value)
    assert isinstance(2 * arg_max, paddle.pir.Value)
    check(
        static.Executor().run(main, {"x": f32([[[[1, 2], [9, 3]]]])}, [arg_max]), [i64([[[[2]]]])]
    )


def test_state_carries_over_from_run_to_run(main):
    norm = paddle.nn.BatchNorm2D(1)
    out, executor = norm(static.data("x", [None, 1, 1, 1])), static.Executor()
    for _ in range(2):
        executor.run(main, {"x": np.ones((2, 1, 1, 1), np.float32)}, [out])
    check(norm._mean, f32([0.19]))
    norm._mean.set_value(f32([2]))
    executor.run(main, {"x": np.ones((2, 1, 1, 1), np.float32)}, [out])
    check(norm._mean, f32([1.9]))


def test_wrong_feeds_and_fetches(main):
    x, run = static.data("x", [2]), static.Executor().run
    with pytest.raises(ArgumentError, match="no value is given for x"):
        run(main, {}, [x + 1])
    with pytest.raises(ArgumentError, match="no input named 'z'"):
        run(main, {"x": normal(2), "z": 1}, [x])
    with pytest.raises(DTypeError, match="`x` is int64"):
        run(main, {"x": i64([1, 2])}, [x])
    with pytest.raises(ArgumentError, match="no top-level value named 'nothing'"):
        run(main, {"x": normal(2)}, ["nothing"])
    with pytest.raises(ArgumentError, match="another program"):
        run(static.Program(), {}, [x])
    with pytest.raises(ArgumentError, match="already has an input named 'x'"):
        static.data("x", [1])


def test_data_needs_a_program():
    with pytest.raises(TracingError, match="program_guard"):
        static.data("x", [1])


def test_weights_are_saved_loaded_and_reached_by_name(tmp_path):
    layer = paddle.nn.Linear(2, 1)
    with static.program_guard(program := static.Program()):
        y = layer(static.data("x", [-1, 2]))
    executor, feed = static.Executor(), {"x": f32([[1, 2]])}
    with static.scope_guard(static.Scope()):
        (before,) = executor.run(static.CompiledProgram(program), feed, [y])
        static.save(program, tmp_path / "checkpoint")
        weight = static.global_scope().find_var(layer.weight.name).get_tensor()
    assert static.global_scope().find_var(layer.weight.name) is None
    weight.set(f32([[3], [4]]), paddle.CPUPlace())
    check(executor.run(program, feed, [y, layer.weight]), [f32([[11]]), np.array(weight)])
    static.load(program, tmp_path / "checkpoint")
    check(executor.run(program, feed, [y]), [before])


@pytest.mark.parametrize(
    ("name", "arguments", "shape", "layer"),
    [
        ("conv2d", (3, 2, 2), (2, 4, 5, 5), lambda nn: nn.Conv2D(4, 3, 2, 2)),
        ("conv3d_transpose", (3, None, 2), (1, 2, 2, 2, 2), lambda nn: nn.Conv3DTranspose(2, 3, 2)),
        ("layer_norm", (True, False, 2), (2, 3, 4), lambda nn: nn.LayerNorm(4, bias_attr=False)),
        ("group_norm", (2,), (2, 4, 3, 3), lambda nn: nn.GroupNorm(2, 4)),
        ("instance_norm", (), (2, 4, 3), lambda nn: nn.InstanceNorm1D(4)),
    ],
)
def test_a_function_of_static_nn_is_its_layer(name, arguments, shape, layer):
    with static.program_guard(program := static.Program()):
        y = getattr(static.nn, name)(static.data("x", [-1, *shape[1:]]), *arguments)
    paddle.seed(0)
    check(
        static.Executor().run(program, {"x": normal(*shape)}, [y])[0],
        layer(paddle.nn)(normal(*shape)).numpy(),
    )
