"""A network of many kinds of layer, through the files that each library writes for the other."""

import numpy as np
import pytest

import pirjax
from tests.helpers import check, normal
from tests.oracle.runner import in_paddle

pytestmark = pytest.mark.oracle

X = normal(2, 3, 4)


def network(paddle):
    nn = paddle.nn

    class Network(nn.Layer):
        def __init__(self):
            super().__init__()
            self.norm = nn.BatchNorm1D(3)
            self.lstm = nn.LSTM(4, 2, 2, "bidirect")
            self.encoder = nn.TransformerEncoderLayer(4, 2, 3)
            self.head = nn.utils.weight_norm(nn.Linear(4, 2))
            self.register_buffer("offset", paddle.rand([2]))

        def forward(self, x):
            return self.head(self.encoder(self.lstm(self.norm(x))[0])) + self.offset

    made = Network()
    made.norm(paddle.to_tensor(X))  # It moves the running statistics.
    made.eval()
    return made


def exchange(paddle, folder):
    net, x = network(paddle), paddle.to_tensor(X)
    paddle.save(net.state_dict(), f"{folder}/theirs.pdparams")
    own = net(x).numpy()
    keys = net.set_state_dict(paddle.load(f"{folder}/ours.pdparams"))
    return own, keys, net(x).numpy(), paddle.jit.load(f"{folder}/model")(x).numpy()


def test_checkpoints_and_the_model_cross_over(tmp_path):
    net, x = network(pirjax), pirjax.to_tensor(X)
    ours = net(x)
    pirjax.save(net.state_dict(), tmp_path / "ours.pdparams")
    pirjax.jit.save(net, tmp_path / "model", [pirjax.static.InputSpec([None, 3, 4])])
    theirs, keys, *ours_there = in_paddle(exchange, str(tmp_path))
    assert keys == net.set_state_dict(pirjax.load(tmp_path / "theirs.pdparams")) == ([], [])
    for result in ours_there:
        check(ours, result)
    check(net(x), theirs)
    assert not np.allclose(ours, theirs)


def checkpoint(paddle):
    return {
        "w": paddle.to_tensor(X).astype("bfloat16"),
        "labels": np.array(["cat", "dog"]),
        "counts": np.uint16([1000]),
        "numpy": np.random.RandomState(0).get_state(),
    }


def write_every_format(paddle, prefix):
    x = paddle.to_tensor(X)
    paddle.save(checkpoint(paddle), f"{prefix}.pdparams")
    paddle.save({"x": x, "half": x.astype("bfloat16")}, f"{prefix}.safetensors", safetensors=True)
    paddle.save(x, f"{prefix}.bin", use_binary_format=True)


def read_every_format(paddle, prefix):
    state = paddle.load(f"{prefix}.pdparams")
    safe = paddle.load(f"{prefix}.safetensors", safetensors=True)
    tensors = state.pop("w"), safe["x"], safe["half"], paddle.load(f"{prefix}.bin")
    arrays = state["labels"], state["counts"], state["numpy"][1]
    return [
        *((str(x.dtype), x.astype("float32").tolist()) for x in tensors),
        *((x.dtype.name, x.tolist()) for x in arrays),
    ]


def exchange_formats(paddle, folder):
    write_every_format(paddle, f"{folder}/theirs")
    paddle.seed(7)
    x = paddle.rand([2, 3])
    own = {"x": x, "rng": paddle.get_rng_state(), "dtype": paddle.int16}
    paddle.save(own, f"{folder}/own")
    return [read_every_format(paddle, f"{folder}/{name}") for name in ("ours", "theirs")]


def test_every_format_crosses_over(tmp_path):
    write_every_format(pirjax, tmp_path / "ours")
    ours_there, want = in_paddle(exchange_formats, str(tmp_path))
    assert ours_there == read_every_format(pirjax, tmp_path / "theirs") == want
    own, draws = pirjax.load(tmp_path / "own"), []
    assert own["dtype"] is pirjax.int16
    for _ in range(2):
        pirjax.set_rng_state(own["rng"])
        draws.append(pirjax.rand([3]).tolist())
    assert draws[0] == draws[1]
