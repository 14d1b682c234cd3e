import pytest

from pirjax.compiler.symbolic import Constraints, symbol
from pirjax.errors import ShapeError

a, b = symbol("a"), symbol("b")
RULE = "{} against {}"


@pytest.fixture
def facts():
    constraints = Constraints()
    constraints.declare(a, b)
    return constraints


def test_an_equality_eliminates_the_younger_symbol(facts):
    facts.equal(b, 2 * a, RULE)
    assert facts.simplify(b // 2 + a) == 2 * a
    assert facts.proves_same_shape([b, 3], [a + a, 3])
    assert facts.proves_same_count([b, 3], [6, a])
    assert not facts.proves_same_count([b], [a])


def test_a_contradiction_names_both_sizes(facts):
    facts.equal(a, 5, RULE)
    with pytest.raises(ShapeError, match="a = 5 against 7"):
        facts.equal(a, 7, RULE)


@pytest.mark.parametrize("pair", [(2 * a, 2 * b + 1), (a + 1, a), (a + 3, 2)])
def test_sizes_that_can_never_be_equal(facts, pair):
    with pytest.raises(ShapeError):
        facts.equal(*pair, RULE)


def test_a_lower_bound_reaches_the_symbol(facts):
    facts.at_least((a + 1) // 2, 3, RULE)
    assert facts.bounds(a).low == 5
    assert facts.max(a - 4, 0) == a - 4
    with pytest.raises(ShapeError):
        facts.at_least(4, a, RULE)


def test_an_inequality_between_symbols_is_remembered(facts):
    assert not facts.proves_at_least(a + 1, b)
    facts.at_least(a, b, RULE)
    assert facts.proves_at_least(a + 1, b)


def test_divisibility_is_remembered_and_checked(facts):
    assert facts.divide(a, 4, RULE) == a // 4
    assert facts.proves_divisible(a, 4)
    assert facts.proves_equal(4 * (a // 4), a)
    (requirement,) = facts.requirements
    requirement.check({"a": 8})
    with pytest.raises(ShapeError, match="a = 6 against 4"):
        requirement.check({"a": 6})


def test_broadcasting_does_not_assume_equality(facts):
    assert str(facts.broadcast(a, b, RULE)) == "broadcast(a,b)"
    assert facts.proves_broadcastable(b, a)
    assert not facts.proves_equal(a, b)


def test_code_that_may_not_run_teaches_nothing(facts):
    with facts.hypothetically():
        facts.equal(a, 3, RULE)
    assert not facts.requirements
    assert facts.simplify(a) == a
