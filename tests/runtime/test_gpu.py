"""What only a GPU can show. `python -m benchmarks.gpu` runs it first."""

import json
import os
from functools import partial
from pathlib import Path

import jax
import numpy as np
import pytest

import pirjax as paddle
import pirjax.nn.functional as F
from pirjax import jit, nn
from pirjax.inference import Config, create_predictor
from tests.gpu_forms import with_gradients
from tests.helpers import check, check_recorded, normal

pytestmark = pytest.mark.skipif("jax.default_backend() != 'gpu'", reason="JAX has no GPU")
MODELS = Path(os.environ.get("PIRJAX_CORPUS", os.devnull)).glob("*/model_files.json")


@pytest.mark.corpus
@pytest.mark.parametrize("name", sorted(path.parent.name for path in MODELS))
def test_public_models_match_paddles_recorded_outputs(corpus, name):
    files = json.loads((corpus / name / "model_files.json").read_text())
    config = Config(corpus / name / files["graph"], corpus / name / files["weights"])
    config.enable_use_gpu()
    predictor = create_predictor(config)
    for case in map(np.load, sorted((corpus / name).glob("case*.npz"))):
        inputs = predictor.get_input_names()
        for each in (each for each in inputs if f"lod/{each}" in case):
            predictor.get_input_handle(each).set_lod([case[f"lod/{each}"]])
        outputs = predictor.run([case[f"in/{each}"] for each in inputs])
        assert {output.place.kind for output in outputs} == {"gpu"}
        check_recorded(corpus / name, case, [output.numpy() for output in outputs])


def test_weights_stay_on_the_card_even_when_they_change():
    network = nn.Sequential(nn.Conv2D(3, 4, 3), nn.BatchNorm2D(4))
    network.eval()
    x = paddle.to_tensor(normal(1, 3, 8, 8))
    run = jit.compile(jit.trace(network, x))
    run(x)
    for _ in range(2):
        network[0].weight.set_value(network[0].weight * 2)
        with jax.transfer_guard("disallow_explicit"):
            out = run(x)
        check(out, network(x).numpy())


def test_float32_is_exact_unless_tf32_is_asked_for():
    x = normal(256, 256)
    program, want = jit.trace(paddle.matmul, x, x), x.astype(float) @ x
    exact, rounded = (
        np.abs(jit.compile(program, precision=precision)(x, x).numpy() - want).max()
        for precision in ("float32", "tf32")
    )
    assert exact < 1e-4 < rounded < 0.1


PADDED = np.arange(128) < np.array([128, 70]).reshape(2, 1, 1, 1)
ONE_ROW_HIDDEN = np.where(np.arange(128)[:, None] == 3, np.float32(-1e4), normal(128, 128))


@pytest.mark.parametrize("is_compiled", [False, True])
@pytest.mark.parametrize("dtype", ["float16", "bfloat16"])
@pytest.mark.parametrize(
    ("keys", "mask", "is_causal"),
    [
        (128, None, True),
        (192, None, True),
        (77, None, False),
        (128, PADDED, False),
        (128, PADDED, True),
        (128, ONE_ROW_HIDDEN, False),
    ],
    ids=["causal", "more-keys", "odd", "padded", "padded-causal", "hidden-row"],
)
def test_cudnn_attends_as_float32_does(keys, mask, is_causal, dtype, is_compiled):
    def attend(dtype, *tensors):
        bias = None if mask is None else paddle.to_tensor(mask)
        bias = bias if bias is None or mask.dtype == bool else bias.astype(dtype)
        narrow = (x.astype(dtype) for x in tensors)
        return F.scaled_dot_product_attention(*narrow, bias, is_causal=is_causal).astype("float32")

    arrays = [normal(2, length, 4, 64, seed=i) for i, length in enumerate((128, keys, keys))]
    narrow, wide = (with_gradients(partial(attend, each), 3) for each in (dtype, "float32"))
    narrow = jit.compile(jit.trace(narrow, *arrays)) if is_compiled else narrow
    results = (function(*map(paddle.to_tensor, arrays)) for function in (narrow, wide))
    for got, want in zip(*results, strict=True):
        np.testing.assert_allclose(got.numpy(), want.numpy(), 0, 0.03 * float(want.abs().max()))
