"""`pirjax check` lists every problem of a model at once."""

import json

import numpy as np
import pytest

import pirjax as paddle
from pirjax.cli import main
from pirjax.cli.common import Exit
from tests.compiler.formats.descs import Desc, linear_model
from tests.helpers import normal


@pytest.fixture
def check(capsys):
    def run(path, status):
        assert main(["check", str(path)]) == status
        text = capsys.readouterr().out
        assert main(["check", str(path), "--json"]) == status
        problems = json.loads(capsys.readouterr().out)["problems"]
        assert all(each["subject"] in text and each["reason"] in text for each in problems)
        return [(o["kind"], o["subject"], o["count"]) for o in problems], text

    return run


def test_a_legacy_model(check, tmp_path):
    desc = Desc()
    x = desc.feed("x", [-1, 2])
    for name in "abcdef":
        desc.var(name, [-1, 2])
    desc.apply("odd", "a", x)
    desc.apply("relu", "b", "a", fuse_activation="tanh")
    desc.apply("relu", "c", "b", fuse_activation="tanh")
    desc.apply("fused_softplus", "d", "c", fuse_activation="odder")
    desc.apply("mul", "e", "d", desc.weight("w", normal(3, 2)))
    desc.fetch(desc.apply("oddest", "f", "e", desc.weight("v", normal(2))))
    desc.weight("u", normal(2))
    desc.weights |= {"u": normal(5), "w": np.int32([1])}
    found, text = check(desc.save(tmp_path), Exit.UNSUPPORTED)
    assert found == [
        ("op", "unmapped.odd", 1),
        ("op", "unmapped.oddest", 1),
        ("option", "fused_softplus", 1),
        ("option", "relu", 2),
        ("program", "mul", 1),
        ("weight", "u", 1),
        ("weight", "w", 1),
    ]
    assert "fuse_activation is 'tanh'" in text


def test_an_error_that_only_follows_from_another_is_left_out(check, tmp_path):
    desc = Desc()
    untyped = desc.apply("odd", "a", desc.feed("x", [-1, 2]))
    desc.fetch(desc.apply("mul", "b", untyped, desc.weight("w", normal(2, 2))))
    assert check(desc.save(tmp_path), Exit.UNSUPPORTED)[0] == [("op", "unmapped.odd", 1)]


def test_a_pir_model(check, tmp_path):
    def forward(x):
        y = paddle.nn.functional.pad(
            x.exp().sin().cos(), [1] * 6, mode="reflect", data_format="NCDHW"
        )
        return paddle.nn.functional.avg_pool3d(y, 2).tanh().sqrt()

    paddle.jit.save(forward, tmp_path / "m", [paddle.static.InputSpec([1, 1, 2, 2, 2])])
    text = (tmp_path / "m.json").read_text()
    for old, new in (("1.exp", "1.odd"), ("1.cos", "1.fc"), ("reflect", "odd"), ('"avg"', '"odd"')):
        assert old in text
        text = text.replace(old, new)
    document = json.loads(text)
    ops = document["program"]["regions"][0]["blocks"][0]["ops"]
    next(op for op in ops if op["#"] == "1.tanh")["O"][0]["TT"]["#"] = "1.t_selected_rows"
    (tmp_path / "m.json").write_text(json.dumps(document))
    assert check(tmp_path, Exit.UNSUPPORTED)[0] == [
        ("op", "pd_op.odd", 1),
        ("option", "pd_op.fc", 1),
        ("option", "pd_op.pad3d", 1),
        ("option", "pd_op.pool3d", 1),
        ("type", "selected_rows", 1),
    ]


def test_weights_in_files_of_their_own(check, tmp_path):
    desc = linear_model()
    desc.weights["b"] = normal(3)
    desc.save(tmp_path, "__model__", None)
    (tmp_path / "w").unlink()
    assert check(tmp_path, Exit.BAD_FILE)[0] == [("weight", "b", 1), ("weight", "w", 1)]


def test_weights_that_are_named_in_a_missing_folder(tmp_path, capsys):
    model, weights = linear_model().save(tmp_path), tmp_path / "missing" / "m.pdiparams"
    assert main(["check", str(model), "--params", str(weights)]) == Exit.BAD_FILE
    assert "No such file" in capsys.readouterr().out


def test_weights_before_the_point_where_their_file_is_cut(check, tmp_path):
    desc = linear_model()
    desc.weights["b"] = normal(3)
    path = desc.save(tmp_path) / "inference.pdiparams"
    path.write_bytes(path.read_bytes()[:-1])
    found, text = check(tmp_path, Exit.BAD_FILE)
    assert found == [("weight", str(path), 1), ("weight", "b", 1)]
    assert "weight 'w' (3 of 3): the file is cut short" in text
