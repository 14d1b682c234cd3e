"""Networks with weights, and the public models with an input for each."""

import numpy as np

import pirjax as paddle
from pirjax import nn
from pirjax.static import InputSpec

MODELS = [
    *("blazeface_fluid", "db_det_fluid", "faster_rcnn_fpn_fluid", "lac_bigru_crf"),
    *("ppocr_mobile_v2_cls", "ppocrv3_det", "ppocrv3_rec", "ppocrv5_mobile_det"),
    *(
        "ppocrv5_mobile_rec",
        "rumor_lstm_fluid",
        "shufflenetv2_fluid",
        "slanet_legacy",
        "slanet_pir",
    ),
]


class Residual(nn.Layer):
    def __init__(self, activation=nn.functional.relu):
        super().__init__()
        self.stem = nn.Sequential(nn.Conv2D(4, 4, 3, padding=1), nn.BatchNorm2D(4))
        self.branch = nn.Sequential(nn.Conv2D(4, 4, 1, bias_attr=False), nn.BatchNorm2D(4))
        self.head = nn.Linear(8, 3)
        self.activation = activation

    def forward(self, x):
        x = self.activation(self.stem(x))
        x = paddle.concat([(self.branch(x) + x).tanh(), x], axis=1)
        return self.head(x.mean(axis=[2, 3]))


def residual(**options):
    """Each has the same weights, under other names. Its images are cubes, as in any layout."""
    network, rng = Residual(**options), np.random.default_rng(0)
    for name, weight in network.state_dict().items():
        low = 0.5 if "variance" in name else -1
        weight.set_value(rng.uniform(low, 1, weight.shape).astype(np.float32))
    network.eval()
    return network


def traced(network):
    return paddle.jit.trace(network, InputSpec(["n", 4, "h", "w"]))


def public_model(folder):
    """Its program, its inputs by name, and Paddle's outputs for them."""
    case = dict(np.load(folder / "case0.npz"))

    def part(prefix):
        return {key.removeprefix(prefix): x for key, x in case.items() if key.startswith(prefix)}

    lengths = {f"{name}_lengths": np.diff(x).astype(np.int32) for name, x in part("lod/").items()}
    return paddle.jit.load(folder).program(), part("in/") | lengths, part("out/")
