"""`jit.trace`, `jit.compile` and `jit.to_jax`."""

import collections
import dataclasses
import threading

import jax
import numpy as np
import pytest

import pirjax as paddle
from pirjax import jit
from pirjax.errors import (
    ArgumentError,
    DeviceError,
    DTypeError,
    OutOfRangeError,
    ShapeError,
    TracingError,
)
from pirjax.static import InputSpec
from tests.helpers import check, f32, i64, normal, op_names

Pair = collections.namedtuple("Pair", "low high")


@dataclasses.dataclass
class Report:
    total: object
    note: str


def test_inputs_and_results_keep_their_nesting():
    def function(batch, factor, extra):
        return {"z": Pair(batch["b"] * factor, None), "a": [Report(batch["a"] + extra[0], "hello")]}

    spec = InputSpec([None])
    run = jit.compile(jit.trace(function, {"b": spec, "a": spec}, 3, [spec]))
    result = run(extra=[f32([10])], batch={"a": f32([1]), "b": f32([2])})
    assert list(result) == ["z", "a"]
    assert (result["z"].low.item(), result["z"].high) == (6, None)
    assert (result["a"][0].total.item(), result["a"][0].note) == (11, "hello")


def test_one_compile_for_each_shape_in_a_bounded_cache():
    run = jit.compile(jit.trace(paddle.exp, InputSpec([None])), cache_size=2, optimize=False)
    counts = []
    for size in (1, 2, 1, 3, 1, 2):
        check(run(normal(size)), np.exp(normal(size)))
        counts.append(run.compilations)
    assert counts == [1, 2, 2, 3, 3, 4]


@pytest.mark.parametrize(
    ("args", "kwargs", "error", "message"),
    [
        ([normal(5, 2), normal(7)], {}, ShapeError, "`y` has 7 rows, but `batch` is 5 in `x`"),
        (
            [normal(5, 3), normal(5)],
            {},
            ShapeError,
            "`x` has size 3 on axis 1, but the program takes 2",
        ),
        ([normal(5), normal(5)], {}, ShapeError, "takes rank 2"),
        (
            [normal(5, 2), np.zeros(5)],
            {},
            DTypeError,
            "`y` is float64, but the program takes float32",
        ),
        ([normal(5, 2)], {}, ArgumentError, "no value is given for y"),
        ([normal(5, 2)], {"x": 1}, ArgumentError, "'x' is given twice"),
        ([], {"z": 1}, ArgumentError, "no input named 'z'; the program takes x, y"),
    ],
)
def test_bad_calls(args, kwargs, error, message):
    run = jit.compile(
        jit.trace(lambda x, y: x.sum(1) + y, InputSpec(["batch", 2]), InputSpec(["batch"]))
    )
    with pytest.raises(error, match=message):
        run(*args, **kwargs)
    assert run.compilations == 0


def test_python_lists_take_the_inputs_type():
    run = jit.compile(jit.trace(lambda x: x * 2, InputSpec([None], "float64")))
    check(run([1, 0.1]), np.array([2, 0.2]))


@pytest.mark.skipif(jax.default_backend() != "cpu", reason="this machine has an accelerator")
def test_a_missing_gpu_is_a_clear_error():
    program = jit.trace(paddle.exp, normal(2))
    assert str(jit.compile(program, device="cpu")(normal(2)).place) == "Place(cpu)"
    with pytest.raises(DeviceError, match="gpu:0 was asked for, but JAX has only cpu:0"):
        jit.compile(program, device="gpu")
    with pytest.raises(DeviceError, match="not a device"):
        jit.compile(program, device="toaster")


@pytest.mark.parametrize(
    "read", [bool, int, float, np.asarray, paddle.Tensor.numpy, paddle.Tensor.item]
)
def test_reading_a_traced_value_says_what_to_write_instead(read):
    with pytest.raises(
        TracingError, match=r"(?s)needs a tensor's value.*test_compile.py.*cond.*while_loop"
    ):
        jit.trace(jit.not_to_static(lambda x: read(x.sum())), InputSpec([2]))
    assert paddle.in_dynamic_mode()


def test_a_traced_tensor_cannot_leave_its_trace():
    kept = []
    jit.trace(kept.append, InputSpec([2]))
    with pytest.raises(TracingError, match="outside the program"):
        kept[0] + 1
    with pytest.raises(TracingError, match="outside the program"):
        jit.trace(lambda x: x + kept[0], InputSpec([2]))


def test_tracing_does_not_leak_into_other_threads():
    seen = []

    def function(x):
        thread = threading.Thread(target=lambda: seen.append(paddle.ones([]).item()))
        thread.start()
        thread.join()
        return x

    assert op_names(jit.trace(function, InputSpec([]))) == ["data", "builtin.shadow_output"]
    assert seen == [1]


def test_symbolic_sizes_work_in_arithmetic_and_as_sizes():
    def function(x):
        rows, columns = x.shape
        assert columns == 6
        assert rows + 1 > rows
        grid = x.reshape([rows * 2, columns // 2]) / rows
        return grid + paddle.arange(rows * 2, dtype="float32").unsqueeze(1), paddle.ones([rows + 1])

    program = jit.trace(function, InputSpec(["n", 6]))
    assert [str(value.symbolic_shape) for value in program.outputs] == [
        "[2*n,3]_[nullopt]",
        "[n+1]_[nullopt]",
    ]
    for rows in (1, 3):
        check(
            list(jit.compile(program)(normal(rows, 6))),
            [t.numpy() for t in function(paddle.to_tensor(normal(rows, 6)))],
        )


def test_a_compiled_program_can_be_called_inside_a_trace():
    layer = paddle.nn.Linear(2, 2)
    inner = jit.compile(
        jit.trace(lambda x: paddle.concat(layer(x).split(2, 1)), InputSpec([None, 2]))
    )
    outer = jit.trace(lambda x: inner(x) * 2, InputSpec([None, 2]))
    assert "matmul" in op_names(outer)
    check(jit.compile(outer)(normal(3, 2)), 2 * inner(normal(3, 2)).numpy())


def test_parsed_text_asks_for_its_weights():
    layer = paddle.nn.Linear(2, 1, bias_attr=False)
    program = paddle.pir.parse(str(jit.trace(layer, InputSpec([2]))))
    with pytest.raises(ArgumentError, match=layer.weight.name):
        jit.compile(program)
    program.weights[layer.weight.name] = f32([[1], [10]])
    check(jit.compile(program)(f32([2, 3])), f32([32]))


def test_to_jax_under_jit_grad_and_vmap():
    layer, x = paddle.nn.Linear(3, 2), normal(4, 3)
    fn, params = jit.to_jax(jit.trace(layer, InputSpec([None, 3])))
    check(jax.jit(fn)(params, x), layer(x).numpy())
    check(jax.vmap(fn, (None, 0))(params, x[:, None])[:, 0], layer(x).numpy())
    layer(x).square().sum().backward()
    gradients = jax.jit(jax.grad(lambda params: (fn(params, x) ** 2).sum()))(params)
    check(gradients[layer.weight.name], layer.weight.grad.numpy())


def test_to_jax_follows_the_callers_x64_mode():
    fn, _ = jit.to_jax(jit.trace(lambda x: x.argmax() + x.sum(), InputSpec([None], "int64")))
    check(jax.jit(fn)({}, i64([1, 5])), np.int32(7))
    with jax.enable_x64(True):
        check(jax.jit(fn)({}, i64([1, 2**40])), i64(2**40 + 2))


def test_to_jax_reports_a_bad_index():
    fn, _ = jit.to_jax(jit.trace(paddle.gather, normal(3), i64([0])))
    with pytest.raises(OutOfRangeError, match="index 9"):
        fn({}, normal(3), i64([9]))
    with pytest.raises(Exception, match="index 9 is out of range"):
        jax.block_until_ready(jax.jit(fn)({}, normal(3), i64([9])))


def test_to_jax_makes_state_and_randomness_explicit():
    layer, x = (
        paddle.nn.Sequential(paddle.nn.BatchNorm2D(1), paddle.nn.Dropout()),
        normal(4, 1, 5, 5) + 3,
    )
    program = jit.trace(layer, x)
    with pytest.raises(ArgumentError, match="with_state=True"):
        jit.to_jax(program)
    fn, params = jit.to_jax(program, with_state=True)
    with pytest.raises(ArgumentError, match="key="):
        fn(params, x)
    (one, after), (again, _), (other, _) = (fn(params, x, key=jax.random.key(n)) for n in (1, 1, 2))
    assert (one == again).all()
    assert (one != other).any()
    check(after[layer[0]._mean.name], f32([0.1 * x.mean()]))


def test_a_check_of_the_public_api_keeps_its_message_when_compiled():
    run = paddle.jit.compile(paddle.jit.trace(paddle.clip, f32([1]), f32(0), f32(1)))
    with pytest.raises(ValueError, match="min.*max"):
        run(f32([1]), f32(2), f32(1))
