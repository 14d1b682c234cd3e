"""Models are found and read in the forms that people have them in."""

import json
import os
import pickle

import pytest

import pirjax as paddle
from pirjax.errors import FormatError, MissingFileError
from tests.compiler.formats import models
from tests.compiler.formats.descs import linear_expected, linear_model
from tests.helpers import check, f32

X = f32([[1, -6], [2, 9]])


@pytest.mark.parametrize(
    ("graph", "weights", "names"),
    [
        (
            "inference.pdmodel",
            "inference.pdiparams",
            ["", "inference", "inference.pdmodel", "inference.pdiparams"],
        ),
        ("model.v1.2.pdmodel", "model.v1.2.pdiparams", ["", "model.v1.2", "model.v1.2.pdiparams"]),
        ("__model__", "__params__", ["", "__model__", "__params__"]),
        ("model", "params", ["", "model", "params"]),
        ("__model__", None, ["", "__model__"]),
        ("net.pdmodel", None, ["", "net"]),
        ("inference.json", "inference.pdiparams", ["", "inference"]),
    ],
)
def test_layouts(tmp_path, graph, weights, names):
    folder = linear_model().save(tmp_path / "模型 1", graph, weights)
    (folder / "config.json").write_text('{"name": "not a program"}')
    for name in names:
        for path in (folder / name, str(folder / name)):
            assert sorted(paddle.jit.load(path).state_dict()) == ["b", "unused", "w"]
    check(paddle.jit.load(folder)(X), linear_expected(X))


def test_files_with_other_names(tmp_path):
    linear_model().save(tmp_path, "graph.bin", "weights.bin")
    model = paddle.jit.load(tmp_path, model_filename="graph.bin", params_filename="weights.bin")
    check(model(X), linear_expected(X))


def test_a_checkpoint_serves_as_the_weights(tmp_path):
    desc = linear_model()
    (tmp_path / "step.pdmodel").write_bytes(bytes(desc))
    (tmp_path / "step.pdopt").write_bytes(pickle.dumps({"unused": desc.weights.pop("unused")}))
    (tmp_path / "step.pdparams").write_bytes(pickle.dumps(desc.weights))
    check(paddle.jit.load(tmp_path / "step")(X), linear_expected(X))
    program = paddle.pir.translate_to_pir(bytes(desc))
    paddle.static.load(program, tmp_path / "step")
    check(paddle.static.Executor().run(program, {"x": X}, ["y"]), [linear_expected(X)])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_json_that_an_editor_has_saved(tmp_path, encoding):
    graph, _ = models.save(tmp_path)
    text = "\n" + json.dumps(models.document(), indent=4, sort_keys=True) + "\n"
    graph.write_bytes(text.replace("\n", "\r\n").encode(encoding))
    check(paddle.jit.load(tmp_path)(X), models.expected(X))


def test_a_folder_with_several_models(tmp_path):
    linear_model().save(tmp_path, "a.pdmodel", "a.pdiparams")
    linear_model().save(tmp_path, "b.pdmodel", "b.pdiparams")
    with pytest.raises(FormatError, match=r"several models \(a.pdmodel, b.pdmodel\)"):
        paddle.jit.load(tmp_path)


def test_what_is_missing_is_named(tmp_path):
    with pytest.raises(
        MissingFileError, match="nothing: there is no such file or folder, nor nothing.json"
    ):
        paddle.jit.load(tmp_path / "nothing")
    (tmp_path / "model.tar").touch()
    with pytest.raises(MissingFileError, match="unpack the archive model.tar"):
        paddle.jit.load(tmp_path)
    (tmp_path / "alone.pdiparams").touch()
    with pytest.raises(MissingFileError, match="holds only weights"):
        paddle.jit.load(tmp_path / "alone.pdiparams")
    folder = linear_model().save(tmp_path / "fluid", "__model__", None)
    (folder / "w").unlink()
    with pytest.raises(MissingFileError, match="fluid.w: No such file"):
        paddle.jit.load(folder)


@pytest.mark.parametrize(
    "name", ["../secret", "{root}/secret", "..\\secret", "link/secret", "alias", "a\0b", ""]
)
def test_a_weight_cannot_name_a_file_outside_the_folder(tmp_path, name):
    desc = linear_model()
    folder = desc.save(tmp_path / "model", "__model__", None)
    (tmp_path / "secret").write_bytes((folder / "unused").read_bytes())
    (folder / "link").symlink_to(tmp_path)
    (folder / "alias").symlink_to(tmp_path / "secret")
    desc.var(name.format(root=tmp_path), [1], persistable=True)
    (folder / "__model__").write_bytes(bytes(desc))
    with pytest.raises(FormatError, match="names a file outside the model's folder"):
        paddle.jit.load(folder)


def test_files_that_are_all_links_into_one_store(tmp_path):
    store, folder = (
        linear_model().save(tmp_path / "store", "__model__", None),
        tmp_path / "snapshot",
    )
    folder.mkdir()
    for file in store.iterdir():
        (folder / file.name).symlink_to(file)
    check(paddle.jit.load(folder)(X), linear_expected(X))


def test_a_pipe_is_not_waited_for(tmp_path):
    os.mkfifo(tmp_path / "inference.pdmodel")
    with pytest.raises(FormatError, match="not a regular file"):
        paddle.jit.load(tmp_path / "inference.pdmodel")
