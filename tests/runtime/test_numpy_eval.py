"""Each of the evaluator's rules against XLA, on the data where NumPy's own rules differ."""

import itertools
import warnings
from functools import partial

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from jax import lax

from pirjax.runtime.numpy_eval import QUIET, Budget, Evaluator, Unsupported, subnormals

FLOATS = "float32", "float64"
INTEGERS = "int8", "uint8", "int32", "int64", "uint64"
MODES = "clip", "fill", "promise_in_bounds"


@pytest.fixture(autouse=True)
def _x64_and_no_warning():
    with jax.enable_x64(True), warnings.catch_warnings():
        warnings.simplefilter("error", RuntimeWarning)
        yield


def evaluated(function, *arguments, budget=np.inf):
    evaluator = Evaluator(jax.make_jaxpr(function)(*arguments), Budget(budget))
    return evaluator.evaluate(jax.tree.leaves(arguments))


def agree(function, *arguments, ulps=0):
    """The same types, and the same elements, down to the sign of a zero if `ulps` is 0."""
    wanted = jax.tree.leaves(jax.jit(function)(*arguments))
    for number, (got, want) in enumerate(zip(evaluated(function, *arguments), wanted, strict=True)):
        want, what = np.asarray(want), f"result {number}"
        assert (got.dtype, got.shape) == (want.dtype, want.shape), what
        if not jnp.issubdtype(want.dtype, jnp.floating):
            np.testing.assert_array_equal(got, want, what)
            continue
        info = jnp.finfo(want.dtype)
        got, want = got.astype(float), want.astype(float)
        np.testing.assert_allclose(
            got, want, ulps * float(info.eps), ulps * float(info.tiny), err_msg=what
        )
        if not ulps:
            np.testing.assert_array_equal(
                np.signbit(got)[want == 0], np.signbit(want)[want == 0], what
            )


def edges(dtype):
    if dtype == "bool":
        return np.array([False, True])
    if dtype in INTEGERS:
        low, high = np.iinfo(dtype).min, np.iinfo(dtype).max
        small = [n for n in (-7, -2, -1, 0, 1, 2, 7, 8, 31, 32, 63, 64) if n >= low]
        return np.array([low, *small, high - 1, high], dtype)
    info = jnp.finfo(dtype)
    sizes = [0, info.tiny, 1e-4, 0.5, 1, 1.5, 2, 2.5, 3, 127.9, 300, 2**31, 2**63, info.max, np.inf]
    with np.errstate(over="ignore"):
        return np.array([*sizes, *(-float(size) for size in sizes), np.nan], float).astype(dtype)


def pairs(dtype):
    return np.meshgrid(edges(dtype), edges(dtype))


def counting(*shape, dtype="float32"):
    """Small whole numbers, whose sums and products are exact in any order."""
    return np.random.default_rng(0).integers(1, 9, shape).astype(dtype)


def each(*functions):
    return lambda *operands: [function(*operands) for function in functions]


@pytest.mark.parametrize("dtype", FLOATS + INTEGERS)
def test_arithmetic(dtype):
    binary = lax.add, lax.sub, lax.mul, lax.div, lax.rem, lax.max, lax.min, lax.eq, lax.ne, lax.lt
    agree(each(*binary, lax.le, lambda x, y: lax.clamp(y, x, x.dtype.type(2))), *pairs(dtype))
    powers = [partial(lax.integer_pow, y=y) for y in (0, 1, 2, 3, 6)]
    agree(each(lax.neg, lax.sign, lax.square, jnp.abs, *powers), edges(dtype))


@pytest.mark.parametrize("dtype", INTEGERS)
def test_bits(dtype):
    shifts = lax.shift_left, lax.shift_right_logical, lax.shift_right_arithmetic
    agree(each(*shifts, lax.bitwise_and, lax.bitwise_or, lambda x, y: ~x ^ y), *pairs(dtype))


@pytest.mark.parametrize("dtype", FLOATS)
def test_rounding(dtype):
    rounds = [partial(lax.round, rounding_method=method) for method in lax.RoundingMethod]
    x = np.append(edges(dtype), np.nextafter(np.array(0.5, dtype), 0))
    agree(each(lax.floor, lax.ceil, lax.is_finite, *rounds, lambda x: x**-2), x)


@pytest.mark.parametrize("dtype", FLOATS)
@pytest.mark.parametrize(
    "names",
    [
        "sqrt rsqrt exp expm1 log log1p logistic erf erfc",
        "sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh",
    ],
)
def test_transcendental_functions(names, dtype):
    x = edges(dtype)
    agree(each(*(getattr(lax, name) for name in names.split())), x, ulps=200)


@pytest.mark.parametrize("dtype", FLOATS)
def test_powers_and_angles(dtype):
    agree(each(lax.pow, lax.atan2), *pairs(dtype), ulps=4)
    agree(lax.pow, edges(dtype), np.array(0.5, dtype), ulps=4)


@pytest.mark.parametrize("dtype", FLOATS)
def test_functions_that_later_versions_of_jax_build_from_primitives_of_their_own(dtype):
    slopes = [jax.vmap(jax.grad(function)) for function in (lax.asin, lax.erf)]
    agree(each(jnp.log2, *slopes), edges(dtype), ulps=200)


def test_inverse_error_function():
    x = np.concatenate([np.linspace(-1, 1, 999), 1 - np.logspace(-7, -2), [2, np.nan]])
    agree(lax.erf_inv, np.float32(x), ulps=100)


@pytest.mark.parametrize("dtype", ["bool", "float16", "bfloat16", *FLOATS, *INTEGERS])
def test_conversions(dtype):
    targets = ["bool", *FLOATS, *INTEGERS]
    if dtype in ("bool", "int8", "float16", "bfloat16", "float32"):
        targets += ["float16", "bfloat16"]
    agree(lambda x: [lax.convert_element_type(x, target) for target in targets], edges(dtype))


@pytest.mark.parametrize("dtype", ["bool", "float32", "int8", "uint64"])
def test_extremes_and_orders(dtype):
    x = np.stack(pairs(dtype), -1).reshape(-1, 2)
    along = [partial(f, axis=1) for f in (jnp.argmax, jnp.argmin, jnp.any, jnp.all)]
    agree(lambda x: (x.max(1), x.min(1)), x, ulps=1)  # Of the two zeros, XLA may give either.
    agree(each(*along, jnp.sort, jnp.argsort, partial(lax.top_k, k=2)), x)
    agree(lambda x, y: lax.sort((x, y, jnp.arange(x.size)), num_keys=2), *x[::-1].T)
    if dtype != "bool":
        agree(each(partial(lax.cummax, axis=1), partial(lax.cummin, axis=1, reverse=True)), x)


@pytest.mark.skipif(
    not jax.__version__.startswith("0.10."), reason="later, a search is one primitive, left to XLA"
)
@pytest.mark.parametrize("dtype", ["float32", "uint64"])
def test_searches(dtype):
    sides = [partial(jnp.searchsorted, side=side) for side in ("left", "right")]
    agree(each(*sides), np.sort(edges(dtype)), edges(dtype))


@pytest.mark.parametrize("dtype", ["float32", "int8"])
def test_sums_and_products(dtype):
    x = np.stack(pairs(dtype), -1)
    sums = partial(lax.reduce_sum, axes=(2,)), partial(lax.cumsum, axis=2, reverse=True)
    products = partial(lax.reduce_prod, axes=(2,)), partial(lax.cumprod, axis=2)
    agree(each(*sums, *products), x, ulps=1)
    agree(each(*sums, *products, partial(lax.reduce_max, axes=(2,))), x[:, :, :0])


def test_a_long_sum_keeps_its_digits():
    (total,) = evaluated(lambda x: x.sum(0), np.full((2**17, 2), 0.1, np.float32))
    np.testing.assert_allclose(total, 2**17 * 0.1, 1e-6)


def test_layouts():
    def function(x):
        configs = itertools.product([-3, 0, 2], [-2, 1], [0, 2])
        padded = [lax.pad(x, np.float32(-1), [(0, 0, 0), (0, 0, 0), config]) for config in configs]
        return [
            *padded,
            lax.pad(x[:0], np.float32(7), [(1, 1, 3), (-3, 1, 0), (0, 0, 0)]),
            lax.reshape(x, (6, 5), (2, 0, 1)),
            lax.broadcast_in_dim(x[:, :1], (2, 4, 3, 5), (0, 2, 3)),
            jnp.stack(jnp.unstack(x[::-1, 1:, ::2], axis=1), 2),
            jnp.concatenate(jnp.split(jnp.tile(x, (2, 1, 2)), [1, 1, 4], 2)[::-1], 2),
            lax.select_n(jnp.arange(5, dtype=jnp.int32) % 3, *x[0]),
        ]

    agree(function, counting(2, 3, 5))


@pytest.mark.parametrize("mode", MODES)
def test_gathers_and_scatters_out_of_range(mode):
    def function(x, i):
        at, options = x.at[i, 1:, i[::-1]], {"mode": mode, "wrap_negative_indices": False}
        taken = at.get(**options)
        updates = jnp.arange(taken.size, dtype=x.dtype).reshape(taken.shape)
        written = [f(updates, **options) for f in (at.set, at.add, at.multiply, at.min, at.max)]
        rows = jax.vmap(lambda row, j: row.at[j].add(1, **options).at[j - 1].get(**options), (1, 1))
        return taken, written, rows(x, i), x.at[i[0, 0]].get(**options), x[i[:0]]

    agree(function, counting(4, 3, 5), np.array([[1, -1, 4], [1, 0, 9], [3, 2, 2], [1, 0, 1]]))


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("dtype", ["int8", "uint8", "int64"])
@pytest.mark.parametrize("last", [2, 3, 4, -1])
def test_gathers_of_whole_rows(mode, dtype, last):
    def function(x, i):
        options = {"mode": mode, "wrap_negative_indices": False}
        indices = i, (i, i[::-1]), (i, i, i), i[0, 1], (slice(None), i)
        return [x.at[index].get(**options) for index in indices]

    agree(function, counting(4, 3, 5), np.array([[1, last], [0, 2]]).astype(dtype))


def test_straight_line_code_with_folded_constants_gives_what_the_evaluator_does():
    def function(x, i, scale):
        *parts, last = jnp.split(x * jnp.exp(scale), 2)
        return [
            *parts,
            last.sum(),
            x[i],
            x * 1e-20 * 1e-20,
            lax.cond(i > 0, jnp.sin, jnp.cos, last),
            scale,
        ]

    arguments = counting(4, 3) / 8, np.array(3), np.array(0.5, "float32")
    evaluator = Evaluator(jax.make_jaxpr(function)(*arguments), Budget(np.inf))
    folded = evaluator.with_constants({1: arguments[1], 2: arguments[2]})
    assert folded.cost < evaluator.cost
    got = QUIET.copy().run(folded.as_function([0]), arguments[0])
    for one, want in zip(got, evaluator.evaluate(arguments), strict=True):
        np.testing.assert_array_equal(one, want, strict=True)
    assert not got[3].any()


@pytest.mark.parametrize("dtype", FLOATS)
@pytest.mark.parametrize("size", [1, 37, 2**16 + 5])
def test_every_subnormal_is_found(dtype, size):
    info = np.finfo(dtype)
    powers = [np.ldexp(info.smallest_subnormal, n) for n in range(info.nmant)]
    for number in *powers, -np.nextafter(info.tiny, 0, dtype=dtype):
        x = np.zeros(size, dtype)
        x[-1] = number
        assert not subnormals.flushed(x).any()
        with pytest.raises(Unsupported, match="subnormal"):
            subnormals.require_normal(x)
    assert subnormals.require_normal(subnormals.flushed(np.full(size, info.tiny))).all()


def test_scattered_extremes_order_the_zeros():
    x, y = (part.ravel() for part in pairs("float32"))
    agree(lambda x, y, i: (x.at[i].max(y), x.at[i].min(y)), x, y, np.arange(x.size))


def test_dynamic_slices_stay_inside():
    def function(x, starts):
        options = {"allow_negative_indices": False}
        return [
            (lax.dynamic_slice(x, i, (2, 3), **options), lax.dynamic_update_slice(x, -x[1:, 2:], i))
            for i in starts
        ]

    agree(function, counting(4, 5), np.array([[-9, 1], [3, 2**40], [1, -1]]))


@pytest.mark.parametrize("dtype", ["float32", "int8"])
def test_matrix_products(dtype):
    products = "bik,kbj->bij", "bik,kbi->", "bik,lmj->bikljm"
    x, y = counting(2, 3, 4, dtype=dtype), counting(4, 2, 3, dtype=dtype)
    agree(each(*(partial(jnp.einsum, product) for product in products)), x, y)
    agree(jnp.matmul, x[:, :, :0], y[0, :0])


def test_a_product_of_zero_and_infinity_is_nan():
    x, y = np.float32([[0, 0], [np.inf, 1]]), np.float32([[np.inf, 0], [1, 0]])
    agree(lambda x, y: (x @ y, x[0] @ y, x @ y[:, 1], x[:, :1] @ y[:1], x[0] @ y[0]), x, y, ulps=1)


@pytest.mark.parametrize(
    "options",
    [
        {"window_strides": (2, 1), "padding": [(1, 2), (-1, 0)]},
        {"rhs_dilation": (2, 1), "lhs_dilation": (1, 2)},
        {"feature_group_count": 2},
    ],
    ids=["strided", "dilated", "grouped"],
)
def test_convolutions_and_their_gradients(options):
    defaults = {"window_strides": (1, 1), "padding": [(1, 1), (0, 1)]}
    layouts = "NHWC", "OIHW", "NCHW"
    convolve = partial(lax.conv_general_dilated, dimension_numbers=layouts, **defaults | options)

    def function(x, filter):
        out, pull_back = jax.vjp(convolve, x, filter)
        return out, pull_back(out)

    agree(
        function,
        counting(4, 5, 6, 4),
        counting(6, 4 // options.get("feature_group_count", 1), 2, 3),
    )


def test_pooling():
    windows = (2, 3), (2, 1), [(1, 0), (2, 1)], (1, 2), (2, 1)
    kinds = (0.0, lax.add), (-np.inf, lax.max), (np.inf, lax.min)
    agree(lambda x: [lax.reduce_window(x, *kind, *windows) for kind in kinds], counting(5, 6))


def test_loops_and_branches():
    def function(x):
        scanned = lax.scan(lambda total, row: (total + row, total * x[0]), x[1], x, reverse=True)
        doubled = lax.while_loop(lambda y: y.sum() < 99 * x[0, 0], lambda y: y + x, x)
        chosen = [lax.switch(i, [jnp.negative, jax.nn.relu], x) for i in jnp.arange(-1, 3)]
        return scanned, doubled, chosen, lax.map(jnp.negative, x[:0])

    agree(function, counting(3, 2))


def test_random_bits():
    def function(words):
        key = jax.random.fold_in(jax.random.wrap_key_data(words), 2**32 - 5)
        keys = jax.random.split(key, 3)
        bits = [jax.random.bits(keys[1], (2, 3), f"uint{width}") for width in (8, 32, 64)]
        return bits, jax.random.key_data(keys), jax.vmap(jax.random.uniform)(keys)

    agree(function, np.uint32([2**32 - 1, 12345]))


def test_an_unused_equation_needs_no_rule():
    x = counting(2, 2)
    np.testing.assert_array_equal(evaluated(lambda x: (lax.lgamma(x), -x)[1], x), [-x])


@pytest.mark.parametrize(
    ("function", "x", "reason"),
    [
        (lax.lgamma, np.float32(1), "no rule for lgamma"),
        (jnp.cumsum, np.float16([1, 2]), "the type float16"),
        (jnp.negative, np.float32([0, 1e-40]), "subnormal"),
        (lambda x: x.view(jnp.float32), np.int32([1]), "subnormal"),
        (lambda x: x.astype(jnp.float16), np.float64(0.1), "round twice"),
        (lambda x: lax.mul(x, x, out_dtype=np.int32), np.int8(99), "out_dtype"),
        (lambda x: x.at[0].apply(jnp.sin), np.float32([1]), "kind of scatter"),
        (lambda x: lax.sort((x, -x), is_stable=False), np.int32([1]), "equal keys"),
        (lambda x: jax.debug.print("{}", x), np.int32(1), "effects"),
        (lambda x: lax.while_loop(lambda y: y > 0, jnp.abs, x), np.int32(1), "less time"),
        (lambda x: jnp.zeros(2**40) + x, np.int32(1), "less time"),
    ],
)
def test_what_is_left_to_xla(function, x, reason):
    with pytest.raises(Unsupported, match=reason):
        evaluated(function, x, budget=1e6)
