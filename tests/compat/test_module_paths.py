import functools
import importlib
from collections import namedtuple
from pathlib import Path

import pytest
import yaml

import pirjax as paddle
from pirjax.errors import UnsupportedError

TABLE = yaml.safe_load(Path(paddle.compat.__file__).with_name("module_paths.yaml").read_text())


@pytest.mark.parametrize(
    ("path", "name", "wanted"),
    [
        ("base.framework", "EagerParamBase", paddle.nn.Parameter),
        ("base.core", "is_compiled_with_cuda", paddle.is_compiled_with_cuda),
        ("nn.layer", "Conv2D", paddle.nn.Conv2D),
        ("nn.layer.norm", "_BatchNormBase", paddle.nn.BatchNorm2D.__base__),
        ("nn.functional.loss", "cross_entropy", paddle.nn.functional.cross_entropy),
        ("tensor.manipulation", "concat", paddle.concat),
        ("optimizer.adamw", "AdamW", paddle.optimizer.AdamW),
        ("tensor.linalg", "matmul", paddle.matmul),
    ],
)
def test_paddles_inner_modules_can_be_imported(path, name, wanted):
    module = importlib.import_module(f"pirjax.{path}")
    assert getattr(module, name) is wanted
    assert not hasattr(module, "absent")


@pytest.mark.parametrize("path", TABLE)
def test_an_inner_module_is_a_file_and_an_attribute(path):
    module = functools.reduce(getattr, path.split("."), paddle)
    assert Path(module.__file__).is_file()
    for home, names in TABLE[path].items():
        for name in names.split():
            assert vars(module)[name] is getattr(importlib.import_module(home), name)


def test_an_inner_module_lacks_the_names_of_its_neighbours():
    assert not hasattr(paddle.nn.layer.norm, "Conv2D")
    assert not hasattr(paddle.optimizer.adamw, "SGD")


def test_only_flags_that_change_no_result_are_taken():
    paddle.set_flags({"FLAGS_max_inplace_grad_add": 8})
    assert paddle.get_flags("FLAGS_max_inplace_grad_add") == {"FLAGS_max_inplace_grad_add": 8}
    with pytest.raises(UnsupportedError, match="check_nan_inf"):
        paddle.set_flags({"FLAGS_check_nan_inf": True})


def test_nests_sort_their_keys_and_keep_their_form():
    pair = namedtuple("pair", "a b")
    nest = {"b": 1, "a": [None, pair(3, "xy")]}
    assert paddle.utils.flatten(nest) == [None, 3, "xy", 1]
    mapped = paddle.utils.map_structure(str, nest)
    assert repr(mapped) == repr({"b": "1", "a": ["None", pair("3", "xy")]})


def test_kinds_of_place_and_of_tensor_serve_isinstance():
    assert isinstance(paddle.CPUPlace(), paddle.CPUPlace)
    assert not isinstance(paddle.CPUPlace(), paddle.CUDAPlace)
    assert isinstance(paddle.ones([1]), paddle.static.Variable)


def test_private_names_that_model_libraries_use():
    layer = paddle.nn.Linear(1, 1, bias_attr=False)
    assert layer._helper.get_default_dtype() == "float32"
    layer.weight.value().get_tensor().set([[3.0]], paddle.CPUPlace())
    optimizer = paddle.optimizer.SGD(1.0, layer.parameters())
    optimizer._grad_clip = paddle.nn.ClipGradByValue(0.5)
    layer(paddle.full([1], 2.0)).backward()
    optimizer.step()
    assert (layer.weight._grad_ivar().item(), layer.weight.item()) == (2, 2.5)
