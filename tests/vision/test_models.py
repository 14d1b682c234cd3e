"""Published weights, bad arguments, and what importing the models costs."""

import subprocess
import sys

import numpy as np
import pytest

import pirjax
from pirjax.errors import PirjaxError
from pirjax.vision import models

IMPORTS = """
import sys, pirjax
pirjax.install_as_paddle()
import paddle.vision.ops
assert not {"PIL", "pirjax.vision.models", "pirjax.vision.transforms"} & sys.modules.keys()
from paddle.vision.models.alexnet import AlexNet
assert callable(paddle.vision.models.alexnet) and paddle.vision.AlexNet is AlexNet
assert not {"cv2", "scipy.io"} & sys.modules.keys()
"""


@pytest.mark.slow
def test_imports():
    subprocess.run([sys.executable, "-c", IMPORTS], check=True)


@pytest.mark.filterwarnings("ignore:.*_conv9")
def test_pretrained_weights_under_a_new_head(tmp_path, monkeypatch):
    published, asked = models.squeezenet1_1().state_dict(), []
    pirjax.save(published, path := str(tmp_path / "weights.pdparams"))
    monkeypatch.setattr(
        "pirjax.utils.download.get_weights_path_from_url", lambda *file: asked.append(file) or path
    )
    state = models.squeezenet1_1(pretrained=True, num_classes=3).state_dict()
    assert asked == [models.weights.WEIGHTS["SqueezeNet1_1"]]
    assert state.pop("_conv9.bias").shape == state.pop("_conv9.weight").shape[:1] == [3]
    for key, value in state.items():
        np.testing.assert_array_equal(value.numpy(), published[key].numpy())


@pytest.mark.slow
def test_each_published_file_has_one_constructor(monkeypatch):
    asked = []
    monkeypatch.setattr(models.weights, "load", lambda _: {})
    monkeypatch.setattr(pirjax.nn.Layer, "set_state_dict", lambda *_: None)
    monkeypatch.setattr(
        "pirjax.utils.download.get_weights_path_from_url", lambda *file: asked.append(file)
    )
    for name in set(filter(str.islower, models.__all__)) - {"vgg11", "vgg13"}:
        with pirjax.LazyGuard():
            getattr(models, name)(pretrained=True)
        assert name.replace("_", "") in asked[-1][0].lower().replace("_", "")
    assert sorted(asked) == sorted(models.weights.WEIGHTS.values())


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("vgg16(True, True)", "no weights for vgg16_bn"),
        ("mobilenet_v1(True, 0.5)", "no weights for mobilenetv1_0.5"),
        ("ResNet(resnet.BasicBlock, 20)", r"depth must be one of \[18, "),
        ("resnet18(groups=2)", "use BottleneckBlock"),
        ("SqueezeNet(1.0)", "version must be one of"),
        ("ShuffleNetV2(act='gelu')", "act must be one of"),
    ],
)
def test_bad_arguments(call, message):
    with pirjax.LazyGuard(), pytest.raises(PirjaxError, match=message):
        eval(call, dict(vars(models)))
