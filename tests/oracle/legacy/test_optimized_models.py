"""Whole models that Paddle's passes have rewritten, as Paddle saved them."""

from pathlib import Path

import pytest

import pirjax
from tests.helpers import check, i64, normal
from tests.oracle.legacy import optimizers
from tests.oracle.legacy.paddle_side import pack, unpack
from tests.oracle.runner import in_paddle

pytestmark = pytest.mark.oracle

IDS, IMAGES = i64([[1, 7, 3], [0, 2, 9]]), normal(4, 3, 8, 8)
INPUTS = {"image": IMAGES[:2], "words": IDS, "places": 9 - IDS, "mask": normal(2, 2, 3, 3)}
PACKED = {name: pack(array) for name, array in INPUTS.items()}


def require_words(folder, words):
    (graph,) = (path for path in folder.iterdir() if path.suffix in (".json", ".pdmodel"))
    assert not [word for word in words.split() if word.encode() not in graph.read_bytes()]


@pytest.fixture(scope="module")
def from_paddle3(tmp_path_factory):
    folder = tmp_path_factory.mktemp("paddle3")
    return folder, in_paddle(optimizers.optimized, str(folder), PACKED)


@pytest.fixture(scope="module")
def from_paddle2(tmp_path_factory):
    folder = tmp_path_factory.mktemp("paddle2")
    return folder, *in_paddle(optimizers.both, str(folder), PACKED, pack(IMAGES), version=2)


@pytest.mark.parametrize(
    ("writer", "target", "words"),
    [
        ("from_paddle3", "onednn", "onednn_op.fused_conv2d onednn_op.fc onednn_op.fused_matmul"),
        ("from_paddle3", "gpu", "fused_conv2d_add_act multihead_matmul eltwise_layernorm"),
        ("from_paddle2", "onednn", "fuse_with_relu fused_elementwise_add fused_matmul"),
    ],
)
def test_fused_ops_give_the_plain_models_results(writer, target, words, request):
    folder, expected, *_ = request.getfixturevalue(writer)
    require_words(Path(folder, target), words)
    check(pirjax.jit.load(folder / target)(*INPUTS.values()), list(map(unpack, expected)))


def test_an_int8_mobilenet_gives_the_results_of_onednn(from_paddle2):
    """On an x86 processor without VNNI, oneDNN's own sums may saturate."""
    cpuinfo = Path("/proc/cpuinfo")
    if not cpuinfo.exists() or "vnni" not in cpuinfo.read_text():
        pytest.skip("oneDNN's int8 kernels are exact only with VNNI")
    folder, _, (expected,) = from_paddle2
    require_words(folder / "int8", "quantize fuse_activation fuse_residual_connection Scale_in")
    check(pirjax.jit.load(folder / "int8")(IMAGES), unpack(expected))
