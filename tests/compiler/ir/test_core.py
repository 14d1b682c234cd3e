"""Inspecting, editing, cloning and verifying programs."""

import copy

import pytest

import pirjax as paddle
from pirjax import pir
from pirjax.errors import IRError, ShapeError
from pirjax.static import InputSpec
from tests.helpers import check, f32, op_names


@pytest.fixture
def program():
    return paddle.jit.trace(lambda x: paddle.exp(x) - x, InputSpec([None, 2]))


def test_paddles_inspection_methods(program):
    data, exp, subtract, _ = program.global_block().ops
    x = data.result(0)
    assert subtract.operand_source(1).is_same(x)
    assert subtract.operand(0).source().get_defining_op() is exp
    assert x.all_used_ops() == [exp, subtract]
    assert (x.name, x.shape, x.dtype) == ("x", [-1, 2], paddle.float32)
    assert exp.result(0).has_one_use()
    assert data.attrs()["shape"] == [-1, 2]
    assert subtract.get_input_names() == ["x", "y"]
    assert (program.inputs, program.outputs) == ([x], subtract.results())
    assert exp.location.file == __file__


def test_all_parameters():
    layer = paddle.nn.Linear(2, 3)
    program = paddle.jit.trace(layer, InputSpec([None, 2]))
    found = {value.name: value.shape for value in program.global_block().all_parameters()}
    assert found == {layer.weight.name: [2, 3], layer.bias.name: [3]}


def test_replacing_an_op_rewires_its_users_and_erases_what_dies(program):
    data, _, subtract, _ = program.global_block().ops
    (square,) = pir.Builder(program.global_block(), before=subtract).emit(
        "pd_op.square", data.result(0)
    )
    pir.replace_op(subtract, [square])
    program.verify()
    assert op_names(program) == ["data", "square", "builtin.shadow_output"]
    check(paddle.jit.compile(program)(f32([[2, 3]])), f32([[4, 9]]))


def test_an_edit_leaves_no_stale_shape():
    program = paddle.jit.trace(lambda x: x.transpose([0, 1]), InputSpec(["a", "b"]))
    program.global_block().ops[1].set_attr("perm", [1, 0])
    assert str(program.outputs[0].symbolic_shape) == "[b,a]_[nullopt]"


def test_an_op_in_use_cannot_be_erased(program):
    with pytest.raises(IRError, match=r"still used by pd_op\.exp, pd_op\.subtract"):
        program.global_block().ops[0].erase()


def test_a_replacement_must_have_the_same_type(program):
    data, exp, *_ = program.global_block().ops
    (total,) = pir.Builder(program.global_block(), before=exp).emit("pd_op.sum", data.result(0))
    with pytest.raises(IRError, match="tensor<f32>"):
        pir.replace_op(exp, [total])


@pytest.mark.parametrize("clone", [pir.Program.clone, copy.deepcopy])
def test_a_clone_is_independent(program, clone):
    text, cloned = str(program), clone(program)
    assert str(cloned) == text
    cloned.global_block().ops[2].set_operand(0, cloned.inputs[0])
    assert str(program) == text != str(cloned)


def test_the_verifier_finds_a_use_before_its_definition(program):
    _, exp, subtract, _ = program.global_block().ops
    subtract.move_before(exp)
    with pytest.raises(IRError, match="operand 0 of pd_op.subtract is not defined before"):
        program.verify()


DATA = '(%0) = "pd_op.data" () {dtype:float32,name:"x",shape:[2]} : () -> tensor<2xf32>\n'


@pytest.mark.parametrize(
    ("line", "error", "message"),
    [
        (
            '(%1) = "pd_op.exp" (%0) {} : (tensor<2xf32>) -> tensor<3xf32>',
            IRError,
            "make it tensor<2xf32>",
        ),
        (
            '(%1) = "pd_op.add" (%0) {} : (tensor<2xf32>) -> tensor<2xf32>',
            IRError,
            r"2 operands \(x, y\)",
        ),
        (
            '(%1) = "pd_op.transpose" (%0) {} : (tensor<2xf32>) -> tensor<2xf32>',
            ValueError,
            "perm is missing",
        ),
        (
            '(%1) = "pd_op.transpose" (%0) {perm:[0,1]} : (tensor<2xf32>) -> tensor<2xf32>',
            ShapeError,
            "<text>:2",
        ),
        ('() = "cf.yield" () {} : () ->', IRError, "last op of a region"),
        (DATA.replace("%0", "%1"), IRError, "2 inputs are named 'x'"),
    ],
)
def test_the_verifier_checks_ops(line, error, message):
    with pytest.raises(error, match=message):
        pir.parse(f"{{{DATA}{line}}}").verify()


def test_flagging_one_result_leaves_the_others_passing_gradients():
    text = '{ (%0, %1, %2) = "acme.three" () {} : () -> tensor<f32>, tensor<f32>, tensor<i64> }'
    first, second, integer = pir.parse(text).global_block().ops[0].results()
    first.stop_gradient = True
    assert (first.stop_gradient, second.stop_gradient, integer.stop_gradient) == (True, False, True)
