"""Ops of PIR files that are read as others. `tests/oracle/legacy/table` checks their arithmetic."""

import numpy as np
import pytest

import pirjax
from pirjax.errors import GradientError, MissingOpsError
from tests.compiler.formats.descs import Desc, Typed
from tests.helpers import check, leaf, normal

X, TYPE = normal(2, 2), "tensor<2x2xf32>"


def load(folder, *ops):
    """Each op is its name, its operands and its attributes. %0 is the input, and %n op n's result."""
    flag = "stop_gradient:[false]"
    lines = [f'(%0) = "pd_op.data" () {{name:"x",shape:[2,2],dtype:float32,{flag}}} : () -> {TYPE}']
    fetch = ("pd_op.fetch", [len(ops)], 'name:"y",col:0')
    for number, (name, operands, attrs) in enumerate((*ops, fetch), 1):
        values, types = ", ".join(f"%{i}" for i in operands), ", ".join([TYPE] * len(operands))
        lines.append(f'(%{number}) = "{name}" ({values}) {{{attrs}}} : ({types}) -> {TYPE}')
    (folder / "model.pir").write_text("\n".join(["{", *lines, "}"]))
    return pirjax.jit.load(folder / "model.pir")


def test_the_ops_of_onednn_are_read_as_ours(tmp_path):
    model = load(
        tmp_path,
        ("onednn_op.fc", [0, 0], 'fuse_activation:"relu",mkldnn_data_type:"float32"'),
        ("onednn_op.add", [1, 0], "scale_x:1.0,use_quantizer:false"),
    )
    check(model(X), np.maximum(X @ X, 0) + X)


def test_a_fused_op_that_was_saved_under_no_grad_passes_no_gradient(tmp_path):
    model = load(tmp_path, ("pd_op.fc", [0, 0], "stop_gradient:[true]"), ("pd_op.add", [1, 0], ""))
    model(x := leaf(X)).sum().backward()
    check(x.grad, np.ones_like(X))


def test_a_fused_op_on_a_list_that_was_saved_under_no_grad_passes_no_gradient(tmp_path):
    wanted, vector = "stop_gradient:[false]", f"vec[{TYPE}]"
    fused = "trans_axis:[0,1],flatten_axis:1,concat_axis:0,stop_gradient:[true]"
    (tmp_path / "model.pir").write_text(f"""{{
        (%0) = "pd_op.data" () {{name:"x",shape:[2,2],dtype:float32,{wanted}}} : () -> {TYPE}
        (%1) = "builtin.combine" (%0) {{{wanted}}} : ({TYPE}) -> {vector}
        (%2) = "pd_op.fusion_transpose_flatten_concat" (%1) {{{fused}}} : ({vector}) -> {TYPE}
        (%3) = "pd_op.add" (%2, %0) {{}} : ({TYPE}, {TYPE}) -> {TYPE}
        (%4) = "pd_op.fetch" (%3) {{name:"y",col:0}} : ({TYPE}) -> {TYPE}
    }}""")
    pirjax.jit.load(tmp_path / "model.pir")(x := leaf(X)).sum().backward()
    check(x.grad, np.ones_like(X))


@pytest.mark.parametrize(
    ("op", "reason"),
    [
        (("onednn_op.add", [0, 0], "scale_x:2.0"), "scale_x"),
        (("pd_op.softmax", [0], 'fuse_activation:"relu"'), "fuse_activation"),
        (("pd_op.fc", [0, 0], "odd:1"), "odd is 1, which is not supported"),
        (("pd_op.fc", [0, 0], 'activation_type:"odd"'), "the fused activation 'odd'"),
        (("pd_op.fc", [0], ""), "w is missing"),
        (("pd_op.fused_bias_act", [0, 0, 0], ""), "only the operands x, bias"),
    ],
)
def test_an_op_that_would_lose_part_of_its_meaning_stays_and_says_why(op, reason, tmp_path):
    model = load(tmp_path, op)
    assert len(model.program().global_block().ops) == 3
    with pytest.raises(MissingOpsError, match=reason):
        model(X)


def test_a_legacy_py_layer_runs_forward_and_refuses_a_gradient():
    desc = Desc()
    x, y = desc.feed("x", [2, 2]), desc.var("y", [2, 2])
    outer, desc.block = desc.block, desc.message.blocks.add(index=1, parent=0)
    desc.apply("scale", y, x, scale=2.0)
    desc.block = outer
    desc.op("pylayer", {"Input": x}, {"Out": y}, blocks=Typed("blocks", [1]))
    desc.fetch(y)
    model = pirjax.jit.compile(pirjax.pir.translate_to_pir(bytes(desc)))
    out = model(leaf(X))
    check(out, 2 * X)
    with pytest.raises(GradientError, match="PyLayer, whose backward Paddle does not save"):
        out.sum().backward()


def test_a_legacy_program_may_use_data_and_fetch_v2():
    desc = Desc()
    desc.op("data", {}, {"out": desc.var("x", [2, 2])}, name="x", shape=[2, 2], dtype=5, place=1)
    desc.op("fetch_v2", {"X": desc.apply("abs", "y", "x")}, {"Out": "fetch"}, col=0, deepcopy=True)
    check(pirjax.jit.compile(pirjax.pir.translate_to_pir(bytes(desc)))(X), abs(X))


def test_padded_weights_need_no_declared_type(tmp_path):
    desc = Desc()
    desc.var("w", (), "bool", persistable=True)
    desc.weights["w"] = np.pad(X, (0, 4))
    inputs = {"Input": desc.feed("x", [-1, 2]), "W": "w"}
    desc.op("fc", inputs, {"Out": desc.var("y", [-1, 2])}, padding_weights=True)
    desc.fetch("y")
    check(pirjax.jit.load(desc.save(tmp_path))(X), X @ X)
