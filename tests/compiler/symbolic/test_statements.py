import pytest

from pirjax.compiler.symbolic import Requirement, parse_dim
from pirjax.compiler.symbolic.statements import statement
from pirjax.errors import ShapeError


@pytest.mark.parametrize(
    ("left", "relation", "right", "expected"),
    [
        ("h+2", ">=", "3", "h >= 1"),
        ("40", ">=", "(h+1)//2", "h <= 80"),
        ("3*h", "==", "12", "h == 4"),
        ("h//4", "==", "5", "20 <= h <= 23"),
        ("h", "==", "32*(h//32)", "h % 32 == 0"),
        ("6*h", "multiple of", "4", "h % 2 == 0"),
        ("h//2", "multiple of", "4", "h % 8 <= 1"),
        ("h", "multiple of", "1000", "h % 1000 == 0"),
        ("h*h", "multiple of", "4", "(h*h) % 4 == 0"),
        ("h", "broadcasts with", "7", "h == 7 or h == 1"),
        ("h", "broadcasts with", "w", "h == w or h == 1 or w == 1"),
        ("(h+3)//4", "broadcasts with", "2*((h+7)//8)", "h % 8 == 0 or h % 8 >= 5 or 1 <= h <= 4"),
        ("h+w", ">=", "4", "h+w >= 4"),
    ],
)
def test_a_statement_is_plain_and_holds_where_its_requirement_does(left, relation, right, expected):
    requirement = Requirement(parse_dim(left), relation, parse_dim(right), "", None)
    assert statement(requirement.left, relation, requirement.right) == expected
    for sizes in ({"h": h, "w": w} for h in range(100) for w in range(3)):
        if eval(expected, {}, sizes):
            requirement.check(sizes)
        else:
            with pytest.raises(ShapeError):
                requirement.check(sizes)
