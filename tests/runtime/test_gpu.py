"""What only a GPU can show. `python -m benchmarks.gpu` runs it with the op table."""

import json
import os
from pathlib import Path

import jax
import numpy as np
import pytest

import pirjax as paddle
from pirjax import jit, nn
from pirjax.inference import Config, create_predictor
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
