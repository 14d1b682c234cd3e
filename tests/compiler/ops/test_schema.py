import pytest

from pirjax.compiler.ops import OPS, declare
from pirjax.errors import OpDefError

GOOD = {
    "op": "acme.twice",
    "summary": "Double x",
    "operands": "{x: Tensor}",
    "results": "{out: Tensor}",
    "infer": "same_as_input",
}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"summary": None}, "field summary: is required"),
        ({"infer": None}, "field infer: is required"),
        ({"operand": "{}"}, "field operand: 'operand' is not one of op, summary"),
        ({"operands": "{x: Tenser}"}, "field operands.x: 'Tenser' is not one of Tensor"),
        ({"operands": "[x]"}, "field operands: expected a mapping"),
        (
            {"operands": "{class: Tensor}"},
            "field operands.class: 'class' is not a Python identifier",
        ),
        ({"attrs": "{k: integer}"}, "field attrs.k: 'integer' is not one of bool, int"),
        ({"attrs": "{k: {type: int, default: two}}"}, "field attrs.k: k must be of type int"),
        (
            {"attrs": "{k: {type: str, default: c, choices: [a, b]}}"},
            "field attrs.k: k must be one of 'a', 'b'",
        ),
        (
            {"attrs": "{k: {type: str, mutable: size}}"},
            "field attrs.k: an attribute of type str cannot be",
        ),
        ({"attrs": "{x: int}"}, "field attrs: x is already an operand"),
        ({"inplace": "{y: out}"}, "field inplace.y: 'y' is not one of x"),
        ({"traits": "[fast]"}, "field traits: 'fast' is not one of pure"),
        ({"backward": "acme.nothing"}, "field backward: 'acme.nothing' is not declared"),
    ],
)
def test_errors_name_the_file_the_op_and_the_field(change, message):
    text = "- " + "\n  ".join(f"{key}: {value}" for key, value in (GOOD | change).items() if value)
    with pytest.raises(OpDefError) as caught:
        declare(text, "mine.yaml")
    assert str(caught.value).startswith("mine.yaml: op ")
    assert f"twice: {message}" in str(caught.value)
    assert "acme.twice" not in OPS


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("- op: [", "not valid YAML"),
        ("op: relu", "expected a list"),
        ("- {op: a, op: b}", "op is given twice"),
        (
            "- {op: relu, summary: Again, infer: same_as_input}",
            "op relu: field op: already declared",
        ),
    ],
)
def test_errors_about_the_whole_file(text, message):
    with pytest.raises(OpDefError, match=f"mine.yaml: .*{message}"):
        declare(text, "mine.yaml")
