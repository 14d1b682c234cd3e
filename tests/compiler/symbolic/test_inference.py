"""Shapes and elements through whole programs, each held against real runs by the checker."""

import numpy as np
import pytest

import pirjax as paddle
import pirjax.nn.functional as F
from pirjax import jit
from pirjax.compiler import ops
from pirjax.errors import ShapeError, UnknownSizeError
from pirjax.frontend import bind
from pirjax.static import InputSpec
from pirjax.testing import check_shapes
from tests.helpers import check, normal
from tests.jit.test_full_graph import counted


def sizes(x):
    return paddle.shape(x)


@pytest.mark.parametrize(
    ("function", "want"),
    [
        (lambda x: x[1:], "[max(a-1,0),b]_[nullopt]"),
        (lambda x: x[1:-1][1:-1, :3], "[max(a-4,0),min(b,3)]_[nullopt]"),
        (lambda x: x[::2, ::-1], "[(a+1)//2,b]_[nullopt]"),
        (lambda x: x[: x.shape[0] // 2], "[a//2,b]_[nullopt]"),
        (lambda x: paddle.concat([x, x]).flatten(), "[2*a*b]_[nullopt]"),
        (lambda x: x + x.T, "[broadcast(a,b),broadcast(a,b)]_[nullopt]"),
        (lambda x: x.reshape(sizes(x)[::-1]), "[b,a]_[nullopt]"),
        (
            lambda x: sizes(x).gather(paddle.to_tensor([1, 1])).astype("int32") * 2 - 1,
            "[2]_[2*b-1,2*b-1]",
        ),
        (
            lambda x: paddle.concat([sizes(x).split(2)[1], sizes(x).prod(keepdim=True) % 4]),
            "[2]_[b,a*b-4*((a*b)//4)]",
        ),
        (lambda x: paddle.maximum(sizes(x)[0], x.numel() // 3), "[]_[max((a*b)//3,a)]"),
        (
            lambda x: paddle.full(paddle.stack([sizes(x)[1], sizes(x)[0] + 1]), 1),
            "[b,a+1]_[nullopt]",
        ),
        (
            lambda x: x.expand([sizes(x)[1], -1, -1]).tile([1, 2, sizes(x)[0]]),
            "[b,2*a,a*b]_[nullopt]",
        ),
        (lambda x: paddle.arange(1, x.shape[0] + 4, 2), "[a//2+2]_[nullopt]"),
        (lambda x: F.interpolate(x[None, None], size=sizes(x) * 3), "[1,1,3*a,3*b]_[nullopt]"),
        (
            lambda x: paddle.ones((sizes(x).astype("float32") * 1.5).astype("int64")),
            "[a+a//2,b+b//2]_[nullopt]",
        ),
        (
            lambda x: paddle.ones((sizes(x) / 32).ceil().astype("int32") * 32),
            "[32*((a+31)//32),32*((b+31)//32)]_[nullopt]",
        ),
        (lambda x: F.max_pool2d(F.max_pool2d(x[None, None], 2), 2), "[1,1,a//4,b//4]_[nullopt]"),
        (lambda x: paddle.ones(sizes(x[x > 0])), "[S0]_[nullopt]"),
        (
            lambda x: paddle.static.nn.cond(x.sum() > 0, lambda: sizes(x), lambda: sizes(-x)),
            "[2]_[a,b]",
        ),
        (
            lambda x: paddle.static.nn.cond(x.sum() > 0, lambda: x, lambda: x[:1]),
            "[S0,b]_[nullopt]",
        ),
        (
            lambda x: paddle.static.nn.while_loop(
                lambda i, n: i < 2, lambda i, n: [i + 1, n], [0, sizes(x)]
            )[1],
            "[2]_[a,b]",
        ),
    ],
)
def test_nothing_is_lost(function, want):
    program = jit.trace(function, InputSpec(["a", "b"]))
    parsed = paddle.pir.parse(str(program))
    assert [str(each.outputs[0].symbolic_shape) for each in (program, parsed)] == [want, want]
    for side in (4, 7):
        assert check_shapes(program, normal(side, side)) > 0


def test_a_shape_rebuilt_piece_by_piece_in_the_older_text_form():
    tensor = "pd_op.tensor<-1x256xf32>"
    lines = [
        f'(%0) = "pd_op.data" () {{dtype:(pd_op.DataType)float32,name:"x",shape:(pd_op.IntArray)[-1,256]}} : () -> {tensor}'
    ]
    lines += [f'(%1) = "pd_op.shape" (%0) {{}} : ({tensor}) -> pd_op.tensor<2xi32>']
    lines += [
        f'(%n{n}) = "pd_op.full_int_array" () {{value:[(Int64){n}]}} : () -> pd_op.tensor<1xi64>'
        for n in range(3)
    ]
    for n in range(2):
        lines += [
            f'(%s{n}) = "pd_op.slice" (%1, %n{n}, %n{n + 1}) {{axes:[0],decrease_axis:[0]}} : (tensor<2xi32>, tensor<1xi64>, tensor<1xi64>) -> tensor<i32>'
        ]
        lines += [f'(%c{n}) = "pd_op.cast" (%s{n}) {{dtype:int64}} : (tensor<i32>) -> tensor<i64>']
    lines += [
        '(%2) = "builtin.combine" (%c0, %c1) {} : (tensor<i64>, tensor<i64>) -> vec[tensor<i64>,tensor<i64>]',
        '(%3) = "pd_op.stack" (%2) {axis:(Int32)0} : (vec[tensor<i64>,tensor<i64>]) -> tensor<2xi64>',
        f'(%4, %5) = "pd_op.reshape" (%0, %3) {{}} : ({tensor}, tensor<2xi64>) -> tensor<-1x-1xf32>, tensor<0x-1x256xi64>',
        '() = "builtin.shadow_output" (%4) {output_name:"y"} : (tensor<-1x-1xf32>) ->',
    ]
    program = paddle.pir.parse("\n".join(["{", *lines, "}"]))
    assert [str(op.result(0).symbolic_shape) for op in program.global_block().ops[5:-1]] == [
        "[]_[S0]",
        "[]_[S0]",
        "[]_[256]",
        "[]_[256]",
        "[[]_[S0],[]_[256]]",
        "[2]_[S0,256]",
        "[S0,256]_[nullopt]",
    ]


def test_the_checker_catches_a_wrong_shape_and_wrong_elements():
    entry = "- {{op: acme.{0}, summary: Copy, operands: {{x: Tensor}}, results: {{out: Tensor}}, infer: {0}}}"
    ops.declare(entry.format("off_by_one") + "\n" + entry.format("miscounts"), "acme.yaml")
    ops.rule("off_by_one")(
        lambda dims, x: x.like(n if isinstance(n, int) else n + 1 for n in x.shape)
    )
    ops.rule("miscounts")(lambda dims, x: x)
    ops.lowering("acme.off_by_one", "acme.miscounts")(lambda x: x * 2)
    with pytest.raises(
        AssertionError, match=r"(?s)\[n\+1\]_.* but the value is \[3\].*acme.off_by_one"
    ):
        check_shapes(jit.trace(lambda x: bind("acme.off_by_one", x), InputSpec(["n"])), normal(3))
    with pytest.raises(AssertionError, match=r"the elements are \[6\], not \[3\]"):
        check_shapes(
            jit.trace(lambda x: bind("acme.miscounts", sizes(x)), InputSpec(["n"])), normal(3)
        )


def test_a_contradiction_names_both_sizes_and_the_line():
    def function(x):
        x @ paddle.ones([4, 1])
        return x @ paddle.ones([5, 1])

    with pytest.raises(
        ShapeError,
        match=rf"(?s)\(4\).*\(5\).*test_inference.py:{function.__code__.co_firstlineno + 2}",
    ):
        jit.trace(function, InputSpec(["n"]))


@pytest.mark.parametrize(
    ("function", "shapes", "message"),
    [
        (
            lambda x, y, z: x @ y,
            [(3,), (4,), (32,)],
            r"(?s)\(a = 3\).*\(b = 4\).*`x` has 3 rows.*`y` has 4 rows.*pd_op.matmul at .*test_inference",
        ),
        (
            lambda x, y, z: x.reshape([-1, 2]),
            [(3,), (4,), (32,)],
            "a = 3 elements cannot be split into rows of 2",
        ),
        (
            lambda x, y, z: z,
            [(3,), (4,), (48,)],
            "in `z`, the size on axis 0 must be a multiple of 32; it is 48",
        ),
    ],
)
def test_inputs_that_break_a_constraint_never_reach_xla(function, shapes, message):
    run = jit.compile(jit.trace(function, InputSpec(["a"]), InputSpec(["b"]), InputSpec(["32*h"])))
    with pytest.raises(ShapeError, match=message):
        run(*(normal(*shape) for shape in shapes))
    assert run.compilations == 0


NEEDS_THE_SIZE = {
    "if": lambda x: x + 1 if x.shape[0] > 2 else x,
    "equal": lambda x: x + 1 if x.shape[0] == 3 else x,
    "range": lambda x: sum(x[i] for i in range(x.shape[0])),
    "len": lambda x: x * len(x),
    "float": lambda x: x[: int(x.shape[0] * 0.7)],
    "attribute": lambda x: paddle.stack(x.tile([1, len(x)]).chunk(len(x), 1)),
    "squeeze": lambda x: x.squeeze(),
}


@pytest.mark.parametrize("function", NEEDS_THE_SIZE.values(), ids=NEEDS_THE_SIZE)
def test_python_that_needs_a_size(function):
    with pytest.raises(UnknownSizeError, match="rows"):
        jit.trace(jit.not_to_static(lambda x: function(x)), InputSpec(["rows", 2]))
    for full_graph in False, True:
        static = jit.to_static(function, [InputSpec(["rows", 2])], full_graph=full_graph)
        for rows in (1, 3, 4, 3):
            x = paddle.to_tensor(normal(rows, 2))
            check(static(x), function(x).numpy())


def test_only_the_needed_size_is_specialised():
    static, runs = counted(
        jit.not_to_static(lambda x: x * int(x.shape[1])), input_spec=[InputSpec([None, None])]
    )
    for rows in (1, 2, 3):
        check(static(normal(rows, 5)), normal(rows, 5) * 5)
    assert len(runs) == 2
    assert static.main_program.inputs[0].shape == [-1, 5]


def test_what_the_constraints_decide_needs_no_specialising():
    def function(x, y):
        x @ y
        assert x.shape[0] == y.shape[0]
        assert x.shape[0] % 8 == 0
        return x

    assert (
        str(jit.trace(function, InputSpec(["32*h"]), InputSpec([None])).inputs[1].symbolic_shape)
        == "[32*h]_[nullopt]"
    )


def test_to_static_retraces_when_an_assumption_fails():
    static = jit.to_static(lambda x: x.squeeze(0), [InputSpec([None, 2])], full_graph=True)
    assert [static(normal(rows, 2)).shape for rows in (1, 3)] == [[2], [3, 2]]


@pytest.mark.corpus
@pytest.mark.parametrize(
    ("name", "shapes"),
    [
        ("ppocrv5_mobile_det", [(1, 3, 32, 64), (2, 3, 96, 32), (1, 3, 63, 95)]),
        ("ppocrv5_mobile_rec", [(1, 3, 48, 32), (2, 3, 48, 75), (3, 3, 48, 18)]),
    ],
)
def test_every_size_of_a_public_model_follows_from_its_input(corpus, name, shapes):
    program = jit.load(corpus / name).program()
    assert not program.constraints.ceilings
    for shape in shapes:
        assert check_shapes(program, np.zeros(shape, np.float32)) > 300
