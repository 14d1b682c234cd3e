import pytest

import pirjax as paddle
from pirjax import pir
from pirjax.errors import ArgumentError, ShapeError
from tests.compiler.formats import legacy_programs
from tests.compiler.formats.descs import linear_expected, linear_model
from tests.helpers import check, f32, op_names

X = f32([[1, 1]])


@pytest.fixture
def program(tmp_path):
    return paddle.jit.load(linear_model().save(tmp_path)).program()


def test_any_value_is_fetched_by_name_by_number_or_itself(program):
    (line,) = (line for line in str(program).splitlines() if "pd_op.add" in line)
    number, product = line.split()[0].strip("()"), pir.find_value(program, "product")
    part = pir.extract(program, ["product", number, product, "y"])
    assert [op.label for op in part.ops_with("output")] == ["product", "output_1", "output_2", "y"]
    check(
        paddle.jit.compile(part)(X),
        [f32([[4, 2]]), f32([[14, -18]]), f32([[4, 2]]), linear_expected(X)],
    )


def test_a_subgraph(program):
    before = str(program)
    part = pir.extract(program, "total", inputs="product")
    assert [value.name for value in part.inputs] == ["product"]
    assert op_names(part) == ["data", "builtin.parameter", "add", "builtin.shadow_output"]
    check(paddle.jit.compile(part)(f32([[1, 2], [3, 4]])), f32([[11, -18], [13, -16]]))
    check(paddle.jit.compile(pir.extract(program, inputs="total"))(f32([[-1, 1]])), f32([[0, 1]]))
    assert str(program) == before


def test_input_sizes_are_fixed_or_named(program):
    fixed = pir.with_input_shapes(program, {"x": [5, 2]})
    fixed.verify()
    assert fixed.outputs[0].shape == [5, 2]
    named = pir.with_input_shapes(fixed, {"x": ["2*n", None]})
    assert str(pir.parse(str(named)).outputs[0].symbolic_shape) == "[2*n,2]_[nullopt]"


def test_mistakes(program):
    with pytest.raises(ArgumentError, match="(?s)no top-level value named 'prodct'.*are product"):
        pir.extract(program, "prodct")
    with pytest.raises(ArgumentError, match="no input named 'z'; the program takes x"):
        pir.with_input_shapes(program, {"z": [1]})
    with pytest.raises(ShapeError, match="has rank 2"):
        pir.with_input_shapes(program, {"x": [1]})
    with pytest.raises(ShapeError, match="matmul"):
        pir.with_input_shapes(program, {"x": [1, 3]})
    looping = pir.translate_to_pir(bytes(legacy_programs.loop()[0]))
    with pytest.raises(ArgumentError, match="a region of this one"):
        pir.extract(looping, looping.blocks[1].arguments[0])
