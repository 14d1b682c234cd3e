"""Where JAX's own answer looks right and is not."""

import jax
import numpy as np
import pytest

import pirjax as paddle
from pirjax import jit
from pirjax.errors import OutOfRangeError
from pirjax.static import InputSpec
from tests.helpers import check, f32, i32, i64, leaf, run_compiled, run_eager

FLOATS = f32([-1, 256, 300.9, -129, 70000, 3e9, np.nan, -np.inf])
LOW32, LOW64 = -(2**31), -(2**63)
CASTS = {
    "uint8": [255, 0, 44, 127, 112, 0, 0, 0],
    "int8": [-1, 0, 44, 127, 112, 0, 0, 0],
    "int16": [-1, 256, 300, -129, 4464, 0, 0, 0],
    "int32": [-1, 256, 300, -129, 70000, LOW32, LOW32, LOW32],
    "int64": [-1, 256, 300, -129, 70000, 3 * 10**9, LOW64, LOW64],
}
"""As Paddle 3.3.1 gives them."""


@pytest.mark.parametrize("dtype", CASTS)
def test_every_way_from_a_float_to_an_integer_wraps(dtype):
    x = paddle.to_tensor(FLOATS)
    written = paddle.zeros([8], dtype)
    written[:] = x
    for got in (
        x.astype(dtype),
        x.astype("complex64").astype(dtype),
        run_compiled(lambda x: x.astype("float64").astype(dtype), FLOATS),
        paddle.to_tensor(x, dtype),
        x[None].sum(0, dtype),
        written,
    ):
        assert got.tolist() == CASTS[dtype]


def test_uint16_data_with_a_type_of_its_own_are_numbers():
    assert [paddle.to_tensor(np.uint16([1000]), t).item() for t in ("int32", "float32")] == [
        1000
    ] * 2


def test_an_integer_power_uses_the_whole_exponent():
    bases, exponents = [2, 3, -1, 0], [64, 70, 65, 128]
    want = [(pow(x, y, 2**64) - LOW64) % 2**64 + LOW64 for x, y in zip(bases, exponents)]
    assert run_eager(paddle.pow, i64(bases), i64(exponents)).tolist() == want


def test_of_repeated_indices_the_last_wins_and_gets_the_gradient():
    rng = np.random.default_rng(0)
    rows, columns = rng.integers(-3, 3, (2, 4096))
    x, values, want = paddle.zeros([3, 3]), leaf(f32(range(4096))), np.zeros((3, 3), np.float32)
    for row, column, value in zip(rows, columns, range(4096)):
        want[row, column] = value
    x[paddle.to_tensor(rows), paddle.to_tensor(columns)] = values
    check(x, want)
    assert paddle.grad(x, values)[0].nonzero().flatten().tolist() == sorted(want.ravel())


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_subnormal_data_are_not_taken_for_zero(dtype):
    x = np.array([3, -2, 0, 1, 3], dtype) * np.finfo(dtype).smallest_subnormal
    pairs = {
        "comparisons": (lambda x: [x > 0, x == x[::-1], x <= x[0]], [x > 0, x == x[::-1], x <= x[0]]),
        "truth": (lambda x: [x.astype("bool"), x.any(), x.logical_not()], [x != 0, x.any(), x == 0]),
        "nonzero": (lambda x: [x.nonzero()], [np.argwhere(x)]),
        "sign": (lambda x: [x.sign(), x.abs()], [np.sign(x), abs(x)]),
        "order": (lambda x: [x.sort(), x.unique()], [np.sort(x), np.unique(x)]),
        "widening": (lambda x: [x.astype("float64")], [x.astype(np.float64)]),
    }  # fmt: skip
    for name, (function, wanted) in pairs.items():
        for got, want in zip(run_compiled(function, x), wanted, strict=True):
            np.testing.assert_array_equal(got.numpy(), want, name, strict=True)
    logarithms = run_compiled(lambda x: [x.log(), x.log2(), x.log10()], x[:1])
    check(logarithms, [np.log(x[:1]), np.log2(x[:1]), np.log10(x[:1])])


OVERFLOWS = {
    "a weight": lambda x: x + paddle.to_tensor(i64([2**40])),
    "a literal": lambda x: x % 2**40,
    "a large literal": lambda x: x + paddle.full([100], 2**40, "int64"),
    "a product": lambda x: x * x,
    "a sum": lambda x: x.tile([2**12]).sum(),
    "a shift": lambda x: x << 20,
    "a cast": lambda x: (x.astype("float32") * 1e6).astype("int64"),
}


@pytest.mark.parametrize("name", OVERFLOWS)
def test_to_jax_raises_for_an_int64_that_needs_64_bits(name):
    program, x = jit.trace(OVERFLOWS[name], InputSpec([1], "int64")), [2**20]

    def call(x):
        function, params = jit.to_jax(program)
        return np.asarray(function(params, x))

    with pytest.raises(OutOfRangeError, match="needs 64 bits"):
        call(i32(x))
    with jax.enable_x64(True):
        check(call(i64(x)), run_eager(OVERFLOWS[name], i64(x)).numpy())


def test_to_jax_takes_the_int64_that_fit():
    program = jit.trace(lambda x: (x[1:] * 2 + 1).cumsum(), InputSpec([None], "int64"))
    function, params = jit.to_jax(program)
    assert jax.jit(function)(params, i64([0, 2**30 - 1])).tolist() == [2**31 - 1]
    with pytest.raises(OutOfRangeError, match="`x` holds 2147483648"):
        function(params, i64([0, 2**31]))


@pytest.mark.parametrize("dtype", ["bool", "uint8"])
def test_an_export_whose_outputs_cannot_show_a_failure_returns_its_status(dtype):
    specs = InputSpec([3]), InputSpec([1], "int32")
    exported = jit.export(jit.trace(lambda x, i: paddle.gather(x, i).astype(dtype), *specs))
    statuses = [exported.call(f32([1, 1, 1]), i32([i]))[1] for i in (2, 3)]
    assert [bool(status["ok"]) for status in statuses] == [True, False]
