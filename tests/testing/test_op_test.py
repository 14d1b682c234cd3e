"""The harness, on a user's op: it passes a right one and catches each kind of wrong one."""

import jax
import numpy as np
import pytest

from pirjax.compiler import ops
from pirjax.errors import OpDefError
from pirjax.testing import OpCase, OpTest, missing_pieces
from tests.compiler.ops.table import references
from tests.helpers import f32, i32, normal

ENTRY = "- {{op: acme.{}, summary: Cube x, operands: {{x: FloatTensor}}, results: {{out: Tensor}}, infer: {}}}"


def cube_test(name, lowering, rule="same_as_input"):
    ops.declare(ENTRY.format(name, rule), "acme.yaml")
    ops.lowering(f"acme.{name}")(lowering)
    return OpTest.of(OpCase(f"acme.{name}", [normal(2, 3)], want=lambda x: x**3))


def test_a_right_op_passes():
    test = cube_test("right", lambda x: x * x * x)
    test.check_output()
    test.check_grad()
    assert "acme.right has no row" not in missing_pieces([test.row], "acme")


def test_a_wrong_lowering_is_caught():
    with pytest.raises(AssertionError, match="eager"):
        cube_test("wrong_value", lambda x: x * x * x + 1e-3).check_output()


def test_a_wrong_gradient_is_caught():
    test = cube_test("wrong_gradient", lambda x: x * x * jax.lax.stop_gradient(x))
    test.check_output()
    with pytest.raises(AssertionError, match="the gradient of x"):
        test.check_grad()


def test_a_wrong_shape_rule_is_caught():
    ops.rule("reversed")(lambda dims, x: x.like(x.shape[::-1]))
    with pytest.raises(OpDefError, match="the shape rule says"):
        cube_test("wrong_shape", lambda x: x**3, "reversed").check_output()


def test_a_rule_that_is_wrong_only_on_symbols_is_caught():
    ops.rule("guess")(lambda dims, x: x.like(n if isinstance(n, int) else 3 for n in x.shape))
    with pytest.raises(AssertionError, match="the rule gives"):
        cube_test("wrong_symbols", lambda x: x**3, "guess").check_output()


def test_an_unfinished_op_is_reported():
    ops.declare(ENTRY.format("unfinished", "nowhere"), "unfinished.yaml")
    pieces = ("shape rule", "lowering", "row")
    assert missing_pieces([], "unfinished") == [
        f"acme.unfinished has no {piece}" for piece in pieces
    ]


class TestRoIAlignWithLoD(OpTest):
    """Written as Paddle's op tests are, with the boxes' split given only as their LoD."""

    def setUp(self):
        maps, boxes = normal(2, 2, 6, 6), f32([[0, 1, 4, 5], [1, 1, 3, 2], [2, 0, 5, 5]])
        self.op_type = "roi_align"
        self.inputs = {"X": maps, "ROIs": (boxes, [[1, 2]])}
        self.attrs = {"pooled_height": 2, "pooled_width": 2}
        self.outputs = {"Out": references.roi_align(maps, boxes, [1, 2], (2, 2))}

    def test_output(self):
        self.check_output(check_pir=True)

    def test_grad(self):
        self.check_grad(["X"], "Out", check_pir=True)

    def test_lengths_may_be_given_twice_if_they_agree(self):
        self.inputs["RoisNum"] = i32([1, 2])
        self.check_output()
        self.inputs["RoisNum"] = np.int32([2, 1])
        with pytest.raises(ValueError, match="disagrees with boxes_num"):
            self.check_output()
