import pytest

from pirjax.testing import OpTest, missing_pieces
from pirjax.testing.gradients import has_gradient
from tests.compiler.ops.table import ROWS


@pytest.mark.parametrize("row", ROWS, ids=str)
def test_output(row):
    OpTest.of(row).check_output()


@pytest.mark.parametrize("row", list(filter(has_gradient, ROWS)), ids=str)
def test_gradient(row):
    OpTest.of(row).check_grad()


@pytest.mark.parametrize("row", {row.op: row for row in reversed(ROWS)}.values(), ids=str)
def test_lowers_for_cuda(row):
    OpTest.of(row).check_platform("cuda")


def test_every_op_has_a_rule_a_lowering_and_a_row():
    """A row needs a result, and one op only ever raises."""
    assert missing_pieces(ROWS, "opdefs/") == ["builtin.unsaved_gradient has no row"]
