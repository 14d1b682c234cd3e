import jax
import numpy as np
import pytest

import pirjax as paddle
from pirjax import jit
from pirjax.errors import ArgumentError, DTypeError, OutOfRangeError, ShapeError, TracingError
from pirjax.static import InputSpec
from pirjax.static.nn import case, cond, switch_case, while_loop
from pirjax.tensor import (
    array_length,
    array_read,
    array_write,
    create_array,
    tensor_array_to_tensor,
)
from pirjax.testing import check_shapes
from tests.helpers import RUNNERS, check, f32, i32, i64, leaf, normal, op_names

X = f32([1, -2, 3])


def branches(x, n):
    picked = cond(
        n > 1, lambda: {"a": x * x, "b": (x.sum(), 1.0)}, lambda: {"b": (x.max(), 2.0), "a": -x}
    )
    return picked["a"] * picked["b"][0] * picked["b"][1]


def branches_of_two_sizes(x, n):
    return cond(n > 1, lambda: x[1:] ** 2, lambda: paddle.concat([x, x])) * 2


def cases(x, n):
    first = case([(n < 1, lambda: x + 1), (n < 3, lambda: x * x)], default=lambda: -x)
    return switch_case(n, {0: lambda: first * 2, 2: lambda: first * x, 1: lambda: first})


def stable_loop(x, n):
    return while_loop(
        lambda i, y: i < n, lambda i, y: [i + 1, paddle.sin(y) + x * y[i % 3]], [0, x]
    )[1]


def growing_loop(x, n):
    return while_loop(
        lambda y: y.shape[0] < 3 + 2 * n, lambda y: paddle.concat([y, y[-2:] * x[0] + 1]), [x]
    )[0]


def nested(x, n):
    def body(i, y):
        inner = while_loop(lambda j, z: j < i, lambda j, z: [j + 1, z * 0.5 + x], [0, y])[1]
        return [i + 1, cond(i % 2 == 0, lambda: inner * x, lambda: inner + 1)]

    return while_loop(lambda i, y: i < n, body, [0, x])[1]


def selecting_in_a_loop(x, n):
    return while_loop(lambda i, y: i < n, lambda i, y: [i + 1, y + x[x > i].sum()], [0, x])[1]


def arrays(x, n):
    array = create_array("float32", [x])

    def body(i):
        array_write(array_read(array, i) * x, i + 1, array)
        return i + 1

    while_loop(lambda i: i < n, body, [paddle.zeros([], "int64")])
    length = paddle.cast(array_length(array), "float32")
    return tensor_array_to_tensor(array, 0, use_stack=True)[0] * length


def writes_to_outer_tensors(x, n):
    total, i = x * 1, paddle.zeros([], "int64")

    def body(i):
        cond(i > 0, lambda: total[1:].multiply_(x[:2]).sum(), lambda: total.sum())
        return paddle.increment(i)

    while_loop(lambda i: i < n, body, [i])
    return total


FUNCTIONS = [
    branches,
    branches_of_two_sizes,
    cases,
    stable_loop,
    growing_loop,
    nested,
    selecting_in_a_loop,
    arrays,
    writes_to_outer_tensors,
]
every_function = pytest.mark.parametrize("function", FUNCTIONS)


def traced(function):
    return jit.trace(function, InputSpec([None]), InputSpec([], "int64"))


@every_function
def test_values_and_gradients_match_eager_python(function):
    program = traced(function)
    parsed = paddle.pir.parse(str(program))
    parsed.verify()
    assert parsed.text(symbolic_shapes=True) == program.text(symbolic_shapes=True)
    compiled = jit.compile(parsed)
    inlined = jit.to_static(lambda x, n: compiled(x, n), full_graph=True)
    for n in (0, 2, 3):
        x = leaf(X)
        outs = [run(x, paddle.to_tensor(n)) for run in (function, compiled, inlined)]
        want, *others = ([out.numpy(), paddle.grad(out, x)[0].numpy()] for out in outs)
        check(others, [want, want])
    assert check_shapes(program, X, i64(3)) > 3


def test_the_eager_results_are_the_expected_ones():
    x, n = paddle.to_tensor(X), paddle.to_tensor(2)
    check(
        [f(x, n) for f in (branches, cases, growing_loop, arrays, writes_to_outer_tensors)],
        [
            f32([2, 8, 18]),
            X**3,
            f32([1, -2, 3, -1, 4, 0, 5]),
            3 * f32([X, X**2, X**3]),
            f32([1, -2, -6]),
        ],
    )


@pytest.mark.parametrize(
    "function", [branches, cases, stable_loop, nested, writes_to_outer_tensors]
)
def test_stable_shapes_compile_once_and_work_under_jax(function):
    program = traced(function)
    compiled, (fn, params) = jit.compile(program), jit.to_jax(program)
    for n in (1, 4):
        x = leaf(X / 4)
        out = function(x, paddle.to_tensor(n))
        check(compiled(X / 4, n), out.numpy())
        gradient = jax.jit(jax.grad(lambda x, n: fn(params, x, n).sum()))(X / 4, n)
        check(gradient, paddle.grad(out, x)[0].numpy())
    assert compiled.compilations == 1


def test_the_text_has_paddles_form():
    text = str(
        traced(
            lambda x, n: while_loop(
                lambda i: i < n, lambda i: cond(i > 0, lambda: i + 2, lambda: i + 1), [n * 0]
            )
        )
    )
    assert '(%5) = "pd_op.while" (cond=%4, inputs=%3) {\n    ^%arg_0\n' in text
    assert '(%8) = "pd_op.if" (%7) {} -> tensor<i64> {' in text
    assert "        } else {" in text


def test_the_gradient_of_a_loop_longer_than_its_checkpoints_allow_for():
    steps = 40_000
    power = jit.to_static(
        lambda x, n: while_loop(lambda i, y: i < n, lambda i, y: [i + 1, y * x], [0, x])[1],
        full_graph=True,
    )
    x = leaf(np.float64(1.00001))
    check(paddle.grad(power(x, i64(steps)), x), [np.float64((steps + 1) * 1.00001**steps)])


def test_higher_orders_through_a_loop():
    def power(x, n):
        return while_loop(lambda i, y: i < n, lambda i, y: [i + 1, y * x], [0, x])[1]

    x = leaf(2.0)
    y, seen = jit.to_static(power, full_graph=True)(x, i64(3)), []
    for _ in range(3):
        (y,) = paddle.grad(y, x, create_graph=True)
        seen.append(y.item())
    assert seen == [32, 48, 48]


def test_a_host_loop_does_not_compile_for_each_iteration():
    compiled = jit.compile(traced(arrays))
    compiled(X, 2)
    before = compiled.compilations
    compiled(X, 12)
    assert compiled.compilations == before + 1  # For what follows the longer stack.


@pytest.mark.parametrize("run", RUNNERS)
def test_a_branch_that_is_not_taken_need_not_fit(run):
    def function(x, n):
        return cond(
            x.shape[0] > 5, lambda: x[5], lambda: cond(n > 5, lambda: x.gather(n), lambda: x[0])
        )

    if run.__name__ != "run_compiled":  # With a fixed size, Python decides the first condition.
        check(run(function, X, i64(4)), f32(1))
    with pytest.raises(OutOfRangeError, match="index 6"):
        run(function, X, i64(6))


def test_a_branch_that_does_not_fit_raises_only_when_taken():
    compiled = jit.compile(traced(lambda x, n: cond(n > 0, lambda: x[5], lambda: x[0])))
    check(compiled(X, 0), f32(1))
    with pytest.raises(OutOfRangeError, match="index 5"):
        compiled(X, 1)


def test_a_bad_index_ends_a_loop():
    endless = traced(
        lambda x, n: while_loop(lambda i, y: y < 99, lambda i, y: [i + 1, x[i]], [n, 0.0])
    )
    with pytest.raises(OutOfRangeError, match="index 3"):
        jit.compile(endless)(X, 0)


def test_each_iteration_draws_anew_and_backward_does_not():
    def function(x, n):
        return while_loop(
            lambda i, y: i < n, lambda i, y: [i + 1, paddle.nn.functional.dropout(y)], [0, x]
        )[1]

    x = leaf(np.ones(800, np.float32))
    out = jit.to_static(function, full_graph=True)(x, i64(3))
    assert 60 < np.count_nonzero(out.numpy()) < 140
    check(paddle.grad(out, x), [out.numpy()])


def test_weights_are_written_only_on_the_path_taken():
    norm = paddle.nn.BatchNorm2D(1)
    function = jit.to_static(lambda x, n: cond(n > 0, lambda: norm(x), lambda: x), full_graph=True)
    for n in (0, 1, 0):
        function(np.ones((2, 1, 1, 1), np.float32), i64(n))
    check(norm._mean, f32([0.1]))


def test_in_a_static_program():
    with paddle.static.program_guard(main := paddle.static.Program()):
        out = growing_loop_for_static(paddle.static.data("x", [3]))
    main.verify()
    assert (out.shape, op_names(main).count("while")) == ([-1], 1)
    check(paddle.static.Executor().run(main, {"x": X}, [out]), [np.tile(X, 4)])


def growing_loop_for_static(x):
    return while_loop(lambda y: paddle.shape(y)[0] < 9, lambda y: paddle.concat([y, y]), [x])[0]


@pytest.mark.parametrize("run", RUNNERS)
def test_items_of_different_sizes(run):
    def function(x):
        array = array_write(x[:1], 1, array_write(x, 0))
        return [*tensor_array_to_tensor(array, 0), paddle.concat(array), array_read(array, 1)]

    check(run(function, X), [f32([1, -2, 3, 1]), i32([3, 1]), f32([1, -2, 3, 1]), f32([1])])
    with pytest.raises(OutOfRangeError, match="index 2 is out of range for an array of 1"):
        run(lambda x: array_read(array_write(x, 0), 2), X)


def test_paddles_text_updates_an_array_in_place_even_from_a_loop():
    array, i = "pd_op.tensor_array<i64>", "tensor<i64>"
    program = paddle.pir.parse(f"""{{
        (%0) = "pd_op.data" () {{dtype:int64,name:"n",shape:[]}} : () -> {i}
        (%1) = "pd_op.create_array" () {{dtype:int64}} : () -> {array}
        (%2) = "pd_op.full" () {{dtype:int64,shape:[],value:0}} : () -> {i}
        (%3) = "pd_op.less_than" (%2, %0) {{}} : ({i}, {i}) -> tensor<b>
        (%4) = "pd_op.while" (cond=%3, inputs=%2) {{
        ^%arg_0 {{stop_gradient:true}}
            (%5) = "pd_op.array_write_" (%1, %arg_0, %arg_0) {{}} : ({array}, {i}, {i}) -> {array}
            (%6) = "pd_op.array_length" (%1) {{}} : ({array}) -> tensor<1xi64>
            (%7) = "pd_op.max" (%6) {{axis:[]}} : (tensor<1xi64>) -> {i}
            (%8) = "pd_op.less_than" (%7, %0) {{}} : ({i}, {i}) -> tensor<b>
            () = "cf.yield" (%8, %7) {{}} : (tensor<b>, {i}) ->
        }}
        (%9, %10) = "pd_op.array_to_tensor" (%1) {{use_stack:true}} : ({array}) -> tensor<-1xi64>, tensor<-1xi32>
        () = "builtin.shadow_output" (%9) {{output_name:"y"}} : (tensor<-1xi64>) ->
    }}""")
    program.verify()
    check(jit.compile(program)(3), i64([0, 1, 2]))


def leaks(x, n):
    kept = []
    cond(n > 0, lambda: kept.append(x + 1), lambda: None)
    return kept[0] * 2


@pytest.mark.parametrize(
    ("function", "error", "message"),
    [
        (
            lambda x, n: cond(n, lambda: x, lambda: x),
            DTypeError,
            "must be a bool tensor, not int64",
        ),
        (
            lambda x, n: cond(paddle.ones([2]) > 0, lambda: x, lambda: x),
            ShapeError,
            "a condition has 2 elements",
        ),
        (
            lambda x, n: cond(n > 0, lambda: x, lambda: n),
            DTypeError,
            "result 0 differs between the branches: one is float32",
        ),
        (lambda x, n: cond(n > 0, lambda: x, lambda: x[0]), ShapeError, "differ in rank"),
        (
            lambda x, n: cond(n > 0, lambda: (x, x), lambda: x),
            ArgumentError,
            r"different structures: \[tensor, tensor\] and tensor",
        ),
        (
            lambda x, n: while_loop(lambda y: n > 0, lambda y: y[None], [x]),
            ShapeError,
            "the body changes loop variable 0",
        ),
        (
            lambda x, n: while_loop(lambda i, y: i < n, lambda i, y: [i], [n, x]),
            ArgumentError,
            "takes 2 variables, but returns 1",
        ),
        (lambda x, n: array_write(x, 0), TracingError, "stack or concatenate"),
        (leaks, TracingError, "outside the program, branch or loop"),
    ],
)
def test_mistakes(function, error, message):
    with pytest.raises(error, match=message):
        traced(function)
    check(paddle.to_tensor(normal(1)) + 0, normal(1))


def handed_on_by_a_branch(x):
    return paddle.static.nn.cond(x.sum() > 0, lambda: (x, x * 3), lambda: (x * 4, x * 3))


def handed_on_by_a_loop(x):
    return paddle.static.nn.while_loop(lambda y, _: y.sum() < 0, lambda y, z: (-y, z), [x, x])


@pytest.mark.parametrize("region", [handed_on_by_a_branch, handed_on_by_a_loop])
@pytest.mark.parametrize("start", [2.0, -2.0])
def test_under_no_grad_a_tensor_that_is_handed_on_keeps_its_gradient(region, start):
    def function(x):
        with paddle.no_grad():
            first, second = region(x)
        return (first + second) * x

    def gradient(function):
        x = paddle.to_tensor([start], stop_gradient=False)
        return paddle.grad(function(x), x)[0].numpy()

    def inside(x):
        return paddle.grad(function(x), x)[0]

    check(gradient(paddle.jit.to_static(function, full_graph=True)), gradient(function))
    x = paddle.to_tensor([start], stop_gradient=False)
    check(paddle.jit.to_static(inside, full_graph=True)(x), gradient(function))
