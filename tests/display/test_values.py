import numpy as np
import pytest

from pirjax import display, jit
from pirjax.errors import ArgumentError
from pirjax.static import InputSpec
from tests.display.parsed import Parsed
from tests.display.programs import with_regions
from tests.helpers import check, f32


def test_values_point_at_the_first_nan():
    def function(x):
        shifted = x - 2
        return shifted.sqrt() * 3

    program = jit.trace(function, InputSpec([None]))
    assert display.values(program, f32([3, 6])).first_nan is None
    run = display.values(program, f32([1, 6]))
    assert (run.first_nan.op, run.first_nan.location.function.rpartition(".")[2]) == (
        "sqrt",
        "function",
    )
    check(run[run.first_nan.name], f32([np.nan, 2]))
    assert Parsed(run).count("marked") == 1
    with pytest.raises(ArgumentError, match="no tensor named '%99'"):
        run["%99"]


def test_values_follow_each_iteration_and_the_branch_that_is_taken():
    ops = [record.op for record in display.values(with_regions(), f32([[1, 2, 3]])).records]
    assert [ops.count(name) for name in ("multiply", "sin", "cos")] == [2, 1, 0]
