import numpy as np
import pytest

import pirjax as paddle
from pirjax import pir, static
from pirjax.compiler import ops
from pirjax.compiler.ops import compat
from pirjax.errors import ArgumentError, FormatError, MissingOpsError, ShapeError, UnsupportedError
from tests.compiler.formats import legacy_programs
from tests.compiler.formats.descs import Desc, Typed, linear_model
from tests.helpers import check, f32, i32, i64, normal, op_names


def translate(desc):
    program = pir.translate_to_pir(bytes(desc))
    program.verify()
    program.weights.update(desc.weights)
    return program


def run(desc, *inputs):
    return paddle.jit.compile(translate(desc)).run(inputs)


@pytest.fixture
def own_table(monkeypatch):
    monkeypatch.setattr(compat._table(), "entries", dict(compat.entries()))


@pytest.mark.parametrize("make", legacy_programs.CONTROL_FLOW)
def test_control_flow(make):
    desc, calls = make()
    reparsed = paddle.jit.compile(pir.parse(str(translate(desc))))
    for inputs, expected in calls:
        check(reparsed.run(inputs), expected)


def test_a_cond_becomes_one_branch_and_a_loop_carries_only_what_it_must():
    (branch,) = (op for op in translate(legacy_programs.branch()[0]).walk() if op.regions)
    assert [value.shape for value in branch.results()] == [[-1]]
    (loop,) = (op for op in translate(legacy_programs.loop()[0]).walk() if op.regions)
    assert loop.num_results() == 3


def test_a_placeholder_takes_the_type_of_the_other_branch():
    desc = Desc()
    x, flag = desc.feed("x", [-1, 2], "int64"), desc.feed("flag", [1], "bool")
    desc.fetch(legacy_programs.cond(desc, flag, lambda: x, lambda: desc.constant("none", -1), "y"))
    check(run(desc, i64([[1, 2]]), [False]), [i64([[-1]])])


def test_an_assertion():
    desc = Desc()
    desc.op("assert", {"Cond": desc.feed("ok", [1], "bool")}, {})
    desc.fetch("ok")
    check(run(desc, [True]), [np.array([True])])
    with pytest.raises(ArgumentError, match="assertion"):
        run(desc, [False])


def test_feeds_and_fetches_go_by_their_columns():
    desc = Desc()
    desc.fetch(desc.apply("elementwise_sub", "gap", desc.feed("a", [1]), desc.feed("b", [1])), "a")
    for op in desc.block.ops:
        for attr in op.attrs:
            attr.i = 1 - attr.i
    check(run(desc, f32([1]), f32([5])), [f32([5]), f32([4])])


def test_single_numbers_have_the_shape_that_the_file_declares():
    desc = Desc()
    x = desc.feed("x", [-1])
    old, new = (
        desc.apply("mean", desc.var("old", [1]), x),
        desc.apply("mean", desc.var("new", []), x),
    )
    desc.fetch(old, new, desc.apply("concat", "both", [old, new]))
    check(run(desc, f32([1, 3])), [f32([2]), f32(2), f32([2, 2])])


def test_integers_divide_as_in_c_also_inside_a_trace(tmp_path):
    desc = Desc()
    desc.fetch(
        desc.apply(
            "elementwise_div", "q", desc.feed("x", [2], "int32"), desc.feed("y", [2], "int32")
        )
    )
    model, inputs = paddle.jit.load(desc.save(tmp_path)), (i32([7, -7]), i32([2, 2]))
    check(paddle.jit.compile(paddle.jit.trace(model, *inputs))(*inputs), i32([3, -3]))


@pytest.mark.parametrize(
    ("x_shape", "x_rows", "y_shape", "y_rows", "reshapes"),
    [
        ((2, 4), 1, (4, 5), 1, 0),
        ((2, 3, 4), 2, (4, 5), 1, 0),
        ((2, 3, 4), 2, (4, 5, 6), 1, 0),
        ((2, 3, 4), 1, (3, 4, 5), 2, 0),
        ((2, 3, 4), 1, (12, 5), 1, 1),
        ((2, 3, 12), 2, (3, 4, 5, 2), 2, 1),
        ((2, 3, 4), 1, (2, 6, 5), 2, 2),
    ],
)
def test_mul_and_its_gradient_take_the_fewest_reshapes(x_shape, x_rows, y_shape, y_rows, reshapes):
    x, y = normal(*x_shape), normal(*y_shape)
    seed = normal(*x_shape[:x_rows], *y_shape[y_rows:], seed=1)
    desc, attrs = Desc(), {"x_num_col_dims": x_rows, "y_num_col_dims": y_rows}
    inputs = {
        "X": desc.feed("x", [-1] * x_rows + list(x_shape[x_rows:])),
        "Y": desc.feed("y", y_shape),
    }
    desc.op("mul", inputs, {"Out": "out"}, **attrs)
    inputs["Out@GRAD"] = desc.feed("out@GRAD", [-1] * seed.ndim)
    desc.op("mul_grad", inputs, {"X@GRAD": "dx", "Y@GRAD": "dy"}, **attrs)
    desc.fetch("out", "dx", "dy")
    names = op_names(translate(desc))
    assert [names.count("flatten"), names.count("flatten_grad")] == [reshapes, reshapes]
    assert "reshape" not in names
    a, b = x.reshape(np.prod(x_shape[:x_rows]), -1), y.reshape(np.prod(y_shape[:y_rows]), -1)
    g = seed.reshape(len(a), -1)
    want = [(a @ b).reshape(seed.shape), (g @ b.T).reshape(x_shape), (a.T @ g).reshape(y_shape)]
    check(run(desc, x, y, seed), want)


def test_a_training_program_trains(tmp_path):
    folder = legacy_programs.training().save(tmp_path)
    executor = static.Executor()
    program, feeds, fetches = static.load_inference_model(folder, executor)
    assert (feeds, fetches) == (["x", "y"], [])
    losses = [
        executor.run(program, {"x": x, "y": y}, ["loss"])[0] for x, y in legacy_programs.BATCHES
    ]
    assert losses[0].shape == (1,)
    check([program.weights["w"], program.weights["b"]], list(legacy_programs.trained_weights()))


def test_a_startup_program_makes_the_weights():
    desc = Desc()
    desc.constant(desc.var("w", [2], persistable=True), 3, shape=[2])
    startup = translate(desc)
    static.Executor().run(startup)
    check(startup.weights["w"], f32([3, 3]))


def test_lod_becomes_an_input_only_where_it_is_needed():
    program = translate(legacy_programs.sequence_model())
    assert [value.name for value in program.inputs] == ["words", "words_lengths"]
    sums, _ = paddle.jit.compile(program)(f32([[1], [2], [4]]), words_lengths=i32([2, 1]))
    check(sums, f32([[6], [8]]))
    desc = Desc()
    desc.fetch(desc.apply("relu", "y", desc.feed("x", [-1, 1], lod_level=1)))
    assert len(translate(desc).inputs) == 1


def test_an_op_without_the_lod_that_it_needs():
    desc = Desc()
    desc.apply("sequence_pool", "y", desc.feed("x", [-1, 1]))
    with pytest.raises(UnsupportedError, match="needs the LoD of 'x'"):
        translate(desc)


def test_unmapped_ops_print_and_are_all_named():
    desc = Desc()
    desc.apply(
        "first_mystery", desc.var("y", [-1, 3]), desc.feed("x", [-1, 2]), gain=2.5, use_cudnn=True
    )
    desc.fetch(desc.apply("second_mystery", "z", desc.apply("relu", "r", "y")))
    assert '"unmapped.first_mystery" (%0) {gain:2.5}' in str(translate(desc))
    with pytest.raises(MissingOpsError, match="unmapped.first_mystery, unmapped.second_mystery"):
        run(desc, f32([[1, 2]]))
    desc.apply(
        "transpose2", "t", "z", axis=[1, 0]
    )  # It fails on the type that `z` was declared with.
    with pytest.raises(MissingOpsError, match="unmapped.first_mystery, unmapped.second_mystery"):
        translate(desc)


@pytest.mark.parametrize(
    ("inputs", "outputs", "message", "line"),
    [
        (
            {"Data": "x"},
            {"Out": "y"},
            "operand x of pd_op.relu; its inputs in the file are: Data",
            "inputs: {x: Data}",
        ),
        (
            {"X": "x"},
            {"Res": "y"},
            "result out of pd_op.relu; its outputs in the file are: Res",
            "outputs: {out: Res}",
        ),
        (
            {"X": "x", "Gain": "x"},
            {"Out": "y"},
            "Gain of relu is not mapped.*are: X, Gain",
            "inputs: {<its name in pd_op.relu>: Gain}",
        ),
        (
            {"X": "x"},
            {"Out": "z", "Extra": "y"},
            "Extra of relu is not mapped.*are: Out, Extra",
            "outputs: {<its name in pd_op.relu>: Extra}",
        ),
    ],
)
def test_a_missing_mapping_says_what_to_add(inputs, outputs, message, line):
    desc = Desc()
    desc.feed("x", [2])
    desc.op("relu", inputs, outputs)
    desc.fetch("y")
    with pytest.raises(UnsupportedError, match=message) as raised:
        translate(desc)
    assert f"add `{line}` under `- op: relu (relu)` in opdefs/op_compat.yaml" in str(raised.value)
    assert "in op 1 of block 0, relu" in str(raised.value)


def test_an_unknown_attribute_gets_a_warning():
    desc = Desc()
    desc.apply("relu", "y", desc.feed("x", [2]), leak=0.5)
    with pytest.warns(UserWarning, match="attribute leak of relu"):
        translate(desc)


def test_a_user_adds_a_mapping_a_special_case_or_an_op(own_table, monkeypatch):
    monkeypatch.setitem(pir.legacy.operation.SPECIAL_CASES, "twice", None)
    compat.declare("- {op: leaky_relu (lrelu), inputs: {x: Data}, attrs: {negative_slope: leak}}")
    pir.special_case("twice")(
        lambda op: op.give("Out", op.emit("add", op.input("X"), op.input("X")))
    )
    ops.declare("""
    - {op: shop.shift, summary: Add, operands: {x: Tensor}, attrs: {by: float}, results: {out: Tensor}, infer: same_as_input}
    """)
    ops.lowering("shop.shift")(lambda x, *, by: x + by)
    desc = Desc()
    desc.op("lrelu", {"Data": desc.feed("x", [2])}, {"Out": "a"}, leak=0.5)
    desc.fetch(desc.apply("shift", "c", desc.apply("twice", "b", "a"), by=10.0))
    check(run(desc, f32([-2, 2])), [f32([8, 14])])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("op: relu", "expected a list"),
        ("- {op: relu, input: {}}", "op relu: there is no field input"),
        ("- {op: relu, inputs: [X]}", "field inputs: expected a mapping"),
        ("- {op: 'relu ('}", "field op"),
    ],
)
def test_a_wrong_entry(text, message, own_table):
    with pytest.raises(paddle.errors.OpDefError, match=message):
        compat.declare(text)


def test_errors_say_which_op():
    desc = linear_model()
    desc.apply("mul", "bad", "y", desc.weight("v", normal(3, 3)))
    with pytest.raises(ShapeError, match="in op 5 of block 0, mul"):
        translate(desc)
    desc = linear_model()
    desc.apply("relu", "z", "nowhere")
    with pytest.raises(FormatError, match="'nowhere' is read before anything writes it"):
        translate(desc)


def test_blocks_must_form_a_shallow_tree():
    desc = Desc()
    desc.op(
        "while", {"Condition": desc.feed("going", [1], "bool")}, {}, sub_block=Typed("block", 0)
    )
    with pytest.raises(FormatError, match="block 0 does not exist, or belongs to another op"):
        translate(desc)

    def nest(depth):
        with desc.while_("going"):
            nest(depth - 1) if depth else None

    desc = Desc()
    desc.feed("going", [1], "bool")
    nest(9)
    with pytest.raises(FormatError, match="nested more than 32 deep, or loops 8"):
        translate(desc)
