"""The generated functions: that they are fresh, and what they do with each kind of argument."""

import inspect
from pathlib import Path

import numpy as np
import pytest

import pirjax as paddle
from pirjax import _C_ops
from pirjax.codegen import regenerate, stale_files
from pirjax.codegen.functions import function_source
from pirjax.compiler.ops import OPS
from pirjax.compiler.ops.schema import read_opdefs
from pirjax.errors import OpDefError
from tests.helpers import RUNNERS, check, f32, i32, i64, normal, op_names

NODES, SRC, DST = f32([[1], [2], [4]]), i64([0, 1, 2]), i64([1, 1, 0])
every_mode = pytest.mark.parametrize("run", RUNNERS)


def test_the_checkout_is_fresh():
    assert stale_files(Path(__file__).parents[2]) == []


def test_edited_and_left_over_files_are_stale(tmp_path):
    regenerate(tmp_path)
    for name in ("_roi.py", "_gone.py"):
        (tmp_path / "pirjax/_C_ops" / name).write_text("")
    assert stale_files(tmp_path) == ["pirjax/_C_ops/_gone.py", "pirjax/_C_ops/_roi.py"]
    regenerate(tmp_path)
    assert stale_files(tmp_path) == []


def declared(doc):
    text = "- {op: a.f, summary: Do it, operands: {x: Tensor}, attrs: {k: int}, infer: same, "
    return read_opdefs(text + f"results: {{out: Tensor}}, doc: {doc}}}", "mine.yaml")[0]


def test_an_entry_gives_the_docstring():
    written = function_source(declared("{out: Sums., k: A count., x: Rows.}"))
    assert inspect.cleandoc(written.split('"""')[1]) == (
        "Do it.\n\nArgs:\n    x: Rows.\n    k: A count.\n\nReturns:\n    Sums."
    )
    assert '"""Do it."""' in function_source(declared("{}"))


@pytest.mark.parametrize(
    ("doc", "message"),
    [
        ("{y: Rows.}", "'y' is not one of x, k, out"),
        ("{x: [rows, columns]}", "expected text for x"),
        ("Rows.", "expected a mapping"),
    ],
)
def test_a_wrong_doc_is_refused(doc, message):
    with pytest.raises(OpDefError, match=f"mine.yaml: op a.f: field doc: {message}"):
        declared(doc)


def test_an_op_with_a_public_function_explains_its_arguments():
    for opdef in filter(lambda opdef: opdef.api, OPS.values()):
        assert {part.name for part in opdef.tensors + opdef.attrs} <= opdef.doc.keys(), opdef


def test_a_public_function_explains_arguments_under_its_own_names():
    assert "    min: Smaller elements" in paddle.nn.functional.hardtanh_.__doc__


def test_paddles_argument_order():
    assert list(inspect.signature(_C_ops.send_u_recv).parameters) == [
        "x",
        "src_index",
        "dst_index",
        "reduce_op",
        "out_size",
    ]


@every_mode
def test_a_mutable_attribute_as_a_value_or_a_tensor(run):
    want = f32([[4], [3], [0], [0]])
    check(run(lambda *inputs: _C_ops.send_u_recv(*inputs, "SUM", [4]), NODES, SRC, DST), want)
    check(
        run(lambda x, s, d, n: _C_ops.send_u_recv(x, s, d, "SUM", n), NODES, SRC, DST, i32(4)), want
    )


def test_out_size_is_read_at_every_call():
    def gather(x, size):
        return paddle.geometric.send_u_recv(x, SRC, DST, out_size=size)

    compiled = paddle.jit.compile(paddle.jit.trace(gather, NODES, i32(0)))
    assert [compiled(NODES, i32(size)).shape for size in (2, 5, 0, -1)] == [
        [2, 1],
        [5, 1],
        [3, 1],
        [3, 1],
    ]


@pytest.mark.parametrize(
    ("function", "ops"),
    [
        (lambda x, n: _C_ops.scale(x, 2.0), "full scale"),
        (lambda x, n: _C_ops.scale(x, n), "scale"),
        (lambda x, n: _C_ops.reshape(x, [3, 2]), "full_int_array reshape"),
        (lambda x, n: _C_ops.reshape(x, [n, -1]), "cast full builtin.combine stack reshape"),
        (lambda x, n: _C_ops.concat([x, x]), "builtin.combine full concat"),
        (lambda x, n: _C_ops.split_with_num(x, 2, 0)[0], "full split_with_num builtin.split"),
    ],
)
def test_the_ops_that_arguments_become(function, ops):
    assert op_names(paddle.jit.trace(function, normal(2, 3), i32(3)))[2:-1] == ops.split()


@every_mode
def test_a_list_that_mixes_numbers_and_tensors(run):
    check(
        run(lambda x, n: _C_ops.reshape(x, [n, -1]), normal(2, 3), i32([3])),
        normal(2, 3).reshape(3, 2),
    )


def test_optional_operands_and_results():
    program = paddle.jit.trace(
        lambda x, m: _C_ops.batch_norm(x, m, m, None, None), normal(2, 3), np.ones(3, np.float32)
    )
    assert "<<NULL VALUE>>, <<NULL VALUE>>)" in str(program)
    assert paddle.jit.compile(program)(normal(2, 3), np.ones(3, np.float32))[5] is None


@every_mode
def test_an_in_place_variant_updates_its_argument(run):
    def function(x):
        y = x + 0
        assert _C_ops.add_(y, x) is y
        return y * 10

    check(run(function, f32([1, 2])), f32([20, 40]))
