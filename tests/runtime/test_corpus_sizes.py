"""Under default settings, each public model gives exact code's results on random input sizes.

`PIRJAX_CORPUS_SIZES` says how many sizes are compared. Each needs exact code of its own.
"""

import os
from functools import partial

import numpy as np
import pytest

import pirjax as paddle
from pirjax import jit
from pirjax.compiler.nests import leaves

pytestmark = pytest.mark.corpus

SIZES = int(os.environ.get("PIRJAX_CORPUS_SIZES", "2"))
TOLERANCE = 1e-4
"""Of an output's largest magnitude."""


def images(rng, batch, height, width):
    return [rng.random((batch, 3, height, width), np.float32)]


def pictures(step):
    return lambda rng, n: images(rng, n(1, 2), *(step * n(64 // step, 160 // step) for _ in "hw"))


def lines(rng, n):
    return images(rng, n(1, 4), 48, n(32, 160))


def photographs(rng, n):
    (x,) = pictures(32)(rng, n)
    info = np.tile(np.float32([*x.shape[2:], 1]), (len(x), 1))
    return [x, info, info]


def sentences(rng, n):
    batch, steps = n(1, 6), n(2, 30)
    return [rng.integers(0, 4000, (batch, steps)), rng.integers(1, steps + 1, batch)]


def packed_sentences(rng, n):
    lengths = rng.integers(1, 20, n(1, 6)).astype(np.int32)
    return [rng.integers(0, 4000, (lengths.sum(), 1)), lengths]


MODELS = {
    "blazeface_fluid": pictures(1),
    "db_det_fluid": pictures(32),
    "faster_rcnn_fpn_fluid": photographs,
    "lac_bigru_crf": sentences,
    "ppocr_mobile_v2_cls": lines,
    "ppocrv3_det": pictures(32),
    "ppocrv3_rec": lines,
    "ppocrv5_mobile_det": pictures(32),
    "ppocrv5_mobile_rec": lines,
    "rumor_lstm_fluid": packed_sentences,
    "shufflenetv2_fluid": lambda rng, n: images(rng, n(1, 12), 224, 224),
    "slanet_legacy": pictures(1),
    "slanet_pir": pictures(1),
}


@pytest.mark.parametrize("name", MODELS)
def test_code_for_a_range_of_sizes_gives_the_results_of_exact_code(corpus, name):
    rng, layer = np.random.default_rng(0), jit.load(corpus / name)
    draw = partial(MODELS[name], rng, lambda low, high: int(rng.integers(low, high + 1)))
    with paddle.no_grad():
        for _ in range(2):  # The first sizes get exact code.
            layer(*draw())
        for inputs in (draw() for _ in range(SIZES)):
            exact = leaves(jit.load(corpus / name)(*inputs))
            for got, want in zip(leaves(layer(*inputs)), exact, strict=True):
                got, want = got.numpy(), want.numpy()
                assert got.shape == want.shape, inputs[0].shape
                scale = np.abs(want).max(initial=0)
                assert np.abs(got - want).max(initial=0) <= TOLERANCE * scale, inputs[0].shape
    assert any(" up to " in each.cause or "for any " in each.cause for each in layer.compile_log)
