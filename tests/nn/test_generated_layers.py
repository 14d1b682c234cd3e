"""Layers have constructors in source, and generated ones behave like those written by hand."""

import ast
import copy
import inspect
import pickle
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

import pirjax as paddle
from pirjax import nn
from pirjax.codegen.definitions import Sources
from pirjax.errors import ArgumentError

LAYERS = {
    item for item in vars(nn).values() if isinstance(item, type) and issubclass(item, nn.Layer)
}


def test_every_constructor_shows_the_signature_that_its_source_has():
    for layer in LAYERS:
        (written,) = ast.parse(textwrap.dedent(inspect.getsource(layer.__init__))).body
        names = [node.arg for node in ast.walk(written.args) if isinstance(node, ast.arg)]
        parameters = inspect.signature(layer.__init__).parameters
        assert sorted(names) == sorted(parameters), layer
        if "data_format" in parameters and not layer.__name__.startswith("_"):
            assert repr(parameters["data_format"].default) in ast.unparse(written.args), layer


def test_a_setting_has_several_names():
    layer = nn.GLU(dim=0)
    assert (layer.axis, layer._axis, layer.dim) == (0, 0, 0)
    layer._axis = 1
    assert layer(paddle.ones([2, 4])).shape == [2, 2]
    assert repr(layer) == "GLU(axis=1)"
    with pytest.raises(ArgumentError, match="same argument"):
        nn.GLU(axis=0, dim=0)


@pytest.mark.parametrize("keyword", ["x", "input"])
@pytest.mark.parametrize("layer", [nn.ReLU(), nn.Dropout(0.0)], ids=repr)
def test_the_input_has_two_names(layer, keyword):
    assert layer(**{keyword: paddle.ones([1])}).item() == 1


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda layer: pickle.loads(pickle.dumps(layer))])
def test_a_copy_keeps_the_settings(clone):
    layer = clone(nn.ReflectionPad1D(1, name="edge"))
    assert (layer.padding, layer._mode, layer.name) == ([1, 1], "reflect", "edge")


def test_entries_are_read_through_imports_and_relatives():
    family = 'ARGS = """Args:\n    a: Shared,\n        at length.\n    b: Replaced.\n"""'
    member = """
from family import ARGS

@args_from(ARGS)
def f(a, b):
    '''Summary.

    Args:
        b: Its own.

    Returns:
        c: No entry.
    '''
"""
    sources = Sources({"family.py": family, "member.py": member})
    entries = sources.entries(sources.find("member", "f"))
    assert entries == {"a": "Shared, at length.", "b": "Its own."}


def test_the_generator_needs_none_of_its_outputs(tmp_path):
    root = Path(paddle.__file__).parents[1]
    for folder in ("pirjax", "opdefs"):
        shutil.copytree(root / folder, tmp_path / folder)
    outputs = [p for p in tmp_path.rglob("*.py") if "by `make generate`" in p.read_text()[:300]]
    outputs = {path: path.read_text() for path in outputs if path.parent.name != "codegen"}
    for path in outputs:
        path.unlink()
    subprocess.run([sys.executable, tmp_path / "pirjax/codegen"], check=True)
    assert {path: path.read_text() for path in outputs} == outputs
