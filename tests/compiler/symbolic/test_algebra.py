"""The canonical form, and the property that simplifying never changes a value."""

import operator

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from pirjax.compiler.symbolic import (
    Interval,
    bounds,
    broadcast,
    maximum,
    minimum,
    parse_dim,
    substitute,
    symbol,
)
from pirjax.errors import ArgumentError

a, b, h = symbol("a"), symbol("b"), symbol("h")

ON_INTS = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "//": operator.floordiv,
    "%": operator.mod,
    "min": min,
    "max": max,
}
ON_DIMS = ON_INTS | {"min": minimum, "max": maximum}
TREES = st.recursive(
    st.sampled_from("abc") | st.integers(-4, 12),
    lambda children: st.tuples(st.sampled_from(list(ON_INTS)), children, children),
    max_leaves=9,
)
SIZES = st.fixed_dictionaries({name: st.integers(0, 3) | st.integers(0, 70) for name in "abc"})


def build(tree, functions, leaf):
    if isinstance(tree, tuple):
        return functions[tree[0]](*(build(child, functions, leaf) for child in tree[1:]))
    return leaf(tree) if isinstance(tree, str) else tree


def value_and_dim(tree, sizes):
    try:
        value = build(tree, ON_INTS, sizes.get)
    except ZeroDivisionError:
        assume(False)
    return value, build(tree, ON_DIMS, symbol)


@settings(max_examples=1500)
@given(TREES, SIZES)
def test_simplifying_keeps_the_value_and_the_bounds_hold(tree, sizes):
    value, dim = value_and_dim(tree, sizes)
    assert substitute(dim, sizes) == value
    low, high = bounds(dim)
    assert low <= value <= high


@settings(max_examples=500)
@given(TREES, SIZES, st.integers(0, 5))
def test_simplifying_under_ranges_keeps_the_value(tree, sizes, slack):
    value, dim = value_and_dim(tree, sizes)
    ranges = {name: Interval(max(size - slack, 0), size + slack) for name, size in sizes.items()}
    assert substitute(substitute(dim, {}, ranges), sizes) == value
    low, high = bounds(dim, ranges)
    assert low <= value <= high


@settings(max_examples=300)
@given(TREES, SIZES)
def test_text_parses_back(tree, sizes):
    value, dim = value_and_dim(tree, sizes)
    assume(len(str(dim)) <= 120)
    assert substitute(parse_dim(str(dim)), sizes) == value


@pytest.mark.parametrize(
    ("dim", "text"),
    [
        (32 * h // 32, "h"),
        (h // 2 // 2, "h//4"),
        ((h - 1) // 2 + 1, "(h+1)//2"),
        (((h + 1) // 2 + 1) // 2, "(h+3)//4"),
        ((a + b) * (a - b), "a*a-b*b"),
        ((a * b + a) // (b + 1), "a"),
        (6 * a * b // (4 * b), "a+a//2"),
        (h % 4 + 4 * (h // 4), "h"),
        (32 * h % 8, "0"),
        (minimum(a, a), "a"),
        (minimum(a, a // 2), "a//2"),
        (maximum(maximum(a - 2, 0) - 2, 0), "max(a-4,0)"),
        (broadcast(broadcast(b, a), a, 1), "broadcast(a,b)"),
        (broadcast(a, 2 * h), "2*h"),
    ],
)
def test_canonical_form(dim, text):
    assert str(dim) == text


def test_bounds_see_terms_that_move_together():
    assert bounds(h % 4) == (0, 3)
    assert bounds(h - h // 2).low == 0


@pytest.mark.parametrize(
    "text", ["", "a +", "a / 2", "1.5", "__import__('os')", "a // 0", "a ** 9", "a+" * 99 + "a"]
)
def test_bad_text_is_refused(text):
    with pytest.raises(ArgumentError, match="dimension"):
        parse_dim(text)
