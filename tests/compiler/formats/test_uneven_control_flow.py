"""Branches and loops as detectors have them, whose two ways give unlike values."""

import numpy as np
import pytest

import pirjax as paddle
from pirjax import inference, pir
from pirjax.errors import MissingOpsError
from tests.compiler.formats.descs import Desc
from tests.compiler.formats.legacy_programs import cond, counting_loop
from tests.helpers import check, f32, i32, i64

X = f32([[1, 2], [3, 4], [5, 6]])


def compiled(desc):
    return paddle.jit.compile(pir.parse(str(pir.translate_to_pir(bytes(desc)))))


def test_later_ops_get_the_rank_of_the_branch_taken():
    desc = Desc()
    x, flag = desc.feed("x", [-1, 2]), desc.feed("flag", [1], "bool")
    y = cond(desc, flag, lambda: x, lambda: desc.apply("unsqueeze", "deep", x, axes=[1]), "y")
    desc.op("shape", {"Input": y}, {"Out": "sizes"})
    desc.fetch(desc.apply("scale", "twice", y, scale=2.0), "sizes")
    model = compiled(desc)
    check(model.run([X, [True]]), [2 * X, i32([3, 2])])
    check(model.run([X, [False]]), [2 * X[:, None], i32([3, 1, 2])])


def test_a_loop_variable_may_start_with_another_rank():
    desc = Desc()
    x = desc.feed("x", [-1, 2])
    desc.apply("assign", "last", x)
    advance = counting_loop(desc, desc.feed("n", [1], "int64"))
    with desc.while_("going"):
        desc.apply("unsqueeze", "last", x, axes=[0])
        advance()
    desc.fetch("last")
    model = compiled(desc)
    check(model.run([X, i64([0])]), [X])
    check(model.run([X, i64([2])]), [X[None]])


@pytest.mark.parametrize("is_stored", [False, True])
def test_a_switch_gives_the_rank_and_the_lod_of_its_case(is_stored, tmp_path):
    desc = Desc()
    x, flag = desc.feed("x", [-1, 2]), desc.feed("flag", [1], "bool")
    y = desc.weight("y", f32([0])) if is_stored else desc.var("y", [1])
    desc.apply("logical_not", desc.var("default", [1], "bool"), flag)
    with desc.if_(flag):
        desc.apply("lod_reset", y, x, target_lod=[0, 3])
    with desc.if_("default"):
        deep = desc.apply("unsqueeze", "deep", x, axes=[1])
        desc.apply("lod_reset", y, deep, target_lod=[0, 1, 3])
    desc.fetch(y)
    predictor = inference.create_predictor(inference.Config(str(desc.save(tmp_path))))
    for holds, expected, lod in [(False, X[:, None], [0, 1, 3]), (True, X, [0, 3])]:
        predictor.get_input_handle("x").copy_from_cpu(X)
        predictor.get_input_handle("flag").copy_from_cpu(np.array([holds]))
        predictor.run()
        check(predictor.get_output_handle(y).copy_to_cpu(), expected)
        assert predictor.get_output_handle(y).lod() == [lod]


def parse(*lines):
    """A program of `%x` and `%i` that gives `%y`."""
    head = [
        '(%x) = "pd_op.feed" () {name:"x",col:0} : () -> tensor<2xf32>',
        '(%i) = "pd_op.feed" () {name:"i",col:1} : () -> tensor<1xi32>',
    ]
    tail = '(%out) = "pd_op.fetch" (%y) {name:"y",col:0} : (tensor<2xf32>) -> tensor<2xf32>'
    return pir.parse("\n".join(["{", *head, *lines, tail, "}"]))


ARRAY, PAIR, INDEX = "pd_op.tensor_array<f32>", "tensor<2xf32>", "tensor<1xi32>"


def test_an_array_from_an_empty_list_takes_the_type_of_its_result():
    program = parse(
        f'(%a) = "pd_op.create_array" () {{dtype:Undefined}} : () -> {ARRAY}',
        f'(%b) = "pd_op.array_write_" (%a, %x, %i) {{}} : ({ARRAY}, {PAIR}, {INDEX}) -> {ARRAY}',
        f'(%c) = "pd_op.assign_array_" (%b) {{}} : ({ARRAY}) -> {ARRAY}',
        f'(%d) = "pd_op.create_array_like" (%c) {{val:10.0}} : ({ARRAY}) -> {ARRAY}',
        f'(%e) = "pd_op.array_read" (%c, %i) {{}} : ({ARRAY}, {INDEX}) -> {PAIR}',
        f'(%f) = "pd_op.array_read" (%d, %i) {{}} : ({ARRAY}, {INDEX}) -> {PAIR}',
        f'(%y) = "pd_op.add" (%e, %f) {{}} : ({PAIR}, {PAIR}) -> {PAIR}',
    )
    check(paddle.jit.compile(program).run([f32([1, 2]), i32([0])]), [f32([11, 12])])


def test_select_input_chooses_by_position():
    program = parse(
        f'(%a) = "pd_op.print" (%x) {{message:"x"}} : ({PAIR}) -> {PAIR}',
        f'(%b) = "pd_op.square" (%a) {{}} : ({PAIR}) -> {PAIR}',
        f'() = "pd_op.share_var" (%a, %b) {{}} : ({PAIR}, {PAIR}) -> ',
        f'(%y) = "pd_op.select_input" (%i, %a, %b) {{}} : ({INDEX}, {PAIR}, {PAIR}) -> {PAIR}',
    )
    model = paddle.jit.compile(program)
    check(model.run([f32([2, 3]), i32([0])]), [f32([2, 3])])
    check(model.run([f32([2, 3]), i32([1])]), [f32([4, 9])])


def test_a_select_input_without_choices_stays_unknown():
    program = parse(f'(%y) = "pd_op.select_input" (%i) {{}} : ({INDEX}) -> {PAIR}')
    with pytest.raises(MissingOpsError, match="select_input"):
        paddle.jit.compile(program).run([f32([2, 3]), i32([0])])
