import json

import numpy as np
import pytest

import pirjax as paddle
from pirjax.compiler.formats import messages
from pirjax.compiler.ir import TensorType
from pirjax.errors import FormatError
from tests.compiler.formats import models
from tests.helpers import check, f32

X = f32([[1, 2], [-9, -9]])


@pytest.mark.parametrize("version", [1, 2, 3, 4])
def test_each_version_loads_and_runs(tmp_path, version):
    models.save(tmp_path, version)
    model = paddle.jit.load(tmp_path)
    model.program().verify()
    check(model(X), models.expected(X))


@pytest.mark.parametrize("name", ["", "inference", "inference.json", "inference.pdiparams"])
def test_each_way_to_name_a_model(tmp_path, name):
    models.save(tmp_path)
    (tmp_path / "config.json").write_text("{}")
    check(paddle.jit.load(str(tmp_path / name))(x=X), models.expected(X))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_json_as_an_editor_saves_it(tmp_path, encoding):
    graph, _ = models.save(tmp_path)
    graph.write_text(json.dumps(models.document(), indent=2), encoding=encoding, newline="\r\n")
    check(paddle.jit.load(graph)(X), models.expected(X))


def test_a_loaded_model_is_a_layer(tmp_path):
    models.save(tmp_path)
    model = paddle.jit.load(tmp_path)
    model(X).sum().backward()
    check(model.state_dict()["w_10"].grad, f32([1.5, 2]))
    check(paddle.jit.to_static(lambda x: model(x) + 1)(X), models.expected(X) + 1)


def test_a_loop_that_updates_an_outer_value_and_carries_a_placeholder(tmp_path):
    """`while x.max() < 10: x += x; unused = x`, where x is not among the loop's variables."""

    def typed(op, mnemonic, *shape):
        op["O"][0]["TT"] = {"#": "0.t_dtensor", "D": [{"#": f"0.t_{mnemonic}"}, list(shape)]}
        return op

    def is_small(result):
        return [
            typed(models.op("1.max", [3], result - 1, axis=("1.a_intarray", [])), "f32"),
            typed(models.op("1.less_than", [result - 1, 4], result), "bool"),
        ]

    document = models.document()
    (block,) = document["program"]["regions"][0]["blocks"]
    ten = typed(
        models.op("1.full", [], 4, shape=("1.a_intarray", []), value=("0.a_f64", 10)), "f32"
    )
    body = [
        models.op("1.add_", [3, 3], 8),
        *is_small(10),
        models.op("2.yield", [10, 8], 0) | {"O": []},
    ]
    inner = {"args": [{"#": -1, "TT": models.tensor_type(-1, 2)}], "ops": body}
    loop = models.op("1.while", [6, 4], 7) | {"regions": [{"blocks": [inner]}]}
    fetch = models.op("1.fetch", [3], 11, name=("0.a_str", "y"), col=("0.a_i32", 0))
    block["ops"] = [block["ops"][2], ten, *is_small(6), loop, fetch]
    (tmp_path / "loop.json").write_text(json.dumps(document))
    model = paddle.jit.load(tmp_path)
    model.program().verify()
    check(model(f32([[1, 3]])), f32([[4, 12]]))


def test_a_custom_op_that_the_user_declares(tmp_path):
    graph, _ = models.save(tmp_path)
    graph.write_text(graph.read_text().replace("1.leaky_relu", "3.leak"))
    paddle.ops.declare("""
    - op: custom_op.leak
      summary: Scale the negative elements
      operands: {x: Tensor}
      attrs: {negative_slope: float}
      results: {out: Tensor}
      infer: same_as_input
    """)
    paddle.ops.lowering("custom_op.leak")(lambda x, negative_slope: x * negative_slope ** (x < 0))
    check(paddle.jit.load(graph)(X), models.expected(X))


def test_a_type_that_paddle_recorded_wrongly_is_corrected(tmp_path):
    graph, _ = models.save(tmp_path)
    document = models.document()
    *_, activation, _ = document["program"]["regions"][0]["blocks"][0]["ops"]
    activation["O"][0]["TT"] = models.tensor_type()
    graph.write_text(json.dumps(document))
    program = paddle.jit.load(graph).program()
    program.verify()
    assert program.outputs[0].shape == [-1, 2]


def test_an_unknown_op_loads_and_prints(tmp_path):
    graph, _ = models.save(tmp_path)
    graph.write_text(graph.read_text().replace("leaky_relu", "mystery"))
    model = paddle.jit.load(graph)
    assert '"pd_op.mystery" (%4) {negative_slope:0.5}' in str(model.program())
    with pytest.raises(NotImplementedError, match="pd_op.mystery"):
        model(X)


@pytest.mark.parametrize(
    ("suffix", "damage", "message"),
    [
        ("json", lambda data: data[:-9], "not PIR JSON"),
        ("json", lambda data: b'{"a":' + b"[" * 10**6, "not PIR JSON"),
        ("json", lambda data: b'{"a": 1}', "not a Paddle program"),
        (
            "json",
            lambda data: data.replace(b'"version": 4', b'"version": 9'),
            "version 9 is not supported",
        ),
        (
            "json",
            lambda data: data.replace(b'[{"%": 4}]', b'[{"%": 44}]'),
            "value 44 is used but not defined",
        ),
        ("pdiparams", lambda data: data[:-1], "weight 'w_2' .2 of 2.: the file is cut short"),
        ("pdiparams", lambda data: data + b"\0", "1 bytes follow"),
        (
            "pdiparams",
            lambda data: models.record(np.zeros(3, np.float32)),
            "has tensor<3xf32>, but the program needs tensor<2xf32>",
        ),
        ("pdiparams", lambda data: b"weights", "not a Paddle tensor"),
    ],
)
def test_a_bad_file_is_named_with_the_cause(tmp_path, suffix, damage, message):
    models.save(tmp_path)
    path = tmp_path / f"inference.{suffix}"
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(FormatError, match=f"inference.{suffix}: .*{message}"):
        paddle.jit.load(tmp_path)


def test_missing_files(tmp_path):
    with pytest.raises(FileNotFoundError, match="holds no model"):
        paddle.jit.load(tmp_path)
    models.save(tmp_path)[1].unlink()
    with pytest.raises(FileNotFoundError, match="inference.pdiparams"):
        paddle.jit.load(tmp_path)


@pytest.mark.parametrize("shape", [(), (0,), (127, 128), (1, 300, 2**14, 2**40)])
def test_a_tensors_description_is_encoded_as_protobuf_does(shape):
    for dtype, code in messages.ELEMENT_CODES.items():
        wanted = messages.message_class("TensorDesc")(data_type=code, dims=shape)
        assert messages.encode_tensor_type(TensorType(shape, dtype)) == wanted.SerializeToString()
