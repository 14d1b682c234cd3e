"""ResNet-18, written with pirjax's layers, with weights that were trained in PyTorch."""

import json
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest

import pirjax as paddle
import pirjax.nn.functional as F
from pirjax import nn
from tests.helpers import check, f32

pytestmark = pytest.mark.slow


class Block(nn.Layer):
    def __init__(self, inputs, outputs):
        super().__init__()
        stride = outputs // inputs
        self.conv1 = nn.Conv2D(inputs, outputs, 3, stride, padding=1, bias_attr=False)
        self.bn1 = nn.BatchNorm2D(outputs)
        self.conv2 = nn.Conv2D(outputs, outputs, 3, padding=1, bias_attr=False)
        self.bn2 = nn.BatchNorm2D(outputs)
        self.downsample = nn.Identity()
        if stride > 1:
            projection = nn.Conv2D(inputs, outputs, 1, stride, bias_attr=False)
            self.downsample = nn.Sequential(projection, nn.BatchNorm2D(outputs))

    def forward(self, x):
        y = F.relu(self.bn1(self.conv1(x)))
        return F.relu(self.bn2(self.conv2(y)) + self.downsample(x))


def resnet18():
    widths = [64, 64, 128, 256, 512]
    return nn.Sequential(
        ("conv1", nn.Conv2D(3, 64, 7, 2, padding=3, bias_attr=False)),
        ("bn1", nn.BatchNorm2D(64)),
        ("relu", nn.ReLU()),
        ("pool", nn.MaxPool2D(3, 2, padding=1)),
        *(
            (f"layer{n}", nn.Sequential(Block(inputs, outputs), Block(outputs, outputs)))
            for n, (inputs, outputs) in enumerate(pairwise(widths), 1)
        ),
        ("mean", nn.AdaptiveAvgPool2D(1)),
        ("flatten", nn.Flatten()),
        ("fc", nn.Linear(512, 1000)),
    )


def in_paddles_terms(state):
    renamed = {
        key.replace("running_mean", "_mean").replace("running_var", "_variance"): array
        for key, array in state.items()
        if not key.endswith("num_batches_tracked")
    }
    return renamed | {"fc.weight": state["fc.weight"].T}


def photographs():
    """Two that come with scikit-image: a cat, and a cup of espresso."""
    data = pytest.importorskip("skimage.data")
    images = [paddle.to_tensor(f32([image])) / 255 for image in (data.chelsea(), data.coffee())]
    small = paddle.concat(
        [F.interpolate(x.transpose([0, 3, 1, 2]), [224, 336], mode="area") for x in images]
    )
    mean, spread = f32([[0.485, 0.456, 0.406], [0.229, 0.224, 0.225]])[:, :, None, None]
    return (small[..., 56:280] - mean) / spread


def test_it_names_the_subjects_of_photographs():
    download = pytest.importorskip("huggingface_hub").hf_hub_download
    weights = download("timm/resnet18.a1_in1k", "model.safetensors")
    labels = json.loads(Path(download("microsoft/resnet-50", "config.json")).read_text())[
        "id2label"
    ]
    model, images = resnet18(), photographs()
    state = in_paddles_terms(pytest.importorskip("safetensors.numpy").load_file(weights))
    assert model.set_state_dict(state) == ([], [])
    model.eval()
    eager = model(images).numpy()
    program = paddle.jit.trace(model, paddle.static.InputSpec(["batch", 3, "h", "w"]))
    traced = paddle.jit.compile(program)(images).numpy()
    for logits in eager, traced:
        cat, coffee = (labels[str(best)] for best in np.argmax(logits, 1))
        assert (cat.split()[-1], coffee) == ("cat", "espresso")
    check(traced, eager)
