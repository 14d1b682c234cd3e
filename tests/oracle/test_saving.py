"""Whole models and state dicts, from pirjax to Paddle and back."""

import numpy as np
import pytest

import pirjax
from tests.compiler.formats import legacy_programs
from tests.helpers import check, check_recorded, f32, normal
from tests.jit.saved_examples import EXAMPLES, saved_outputs
from tests.oracle.paddle_side import predict
from tests.oracle.runner import in_paddle

pytestmark = pytest.mark.oracle

MODELS = {make.__name__: make for make in (*EXAMPLES, *legacy_programs.CONTROL_FLOW)}
UPGRADABLE = [
    "blazeface_fluid",
    "db_det_fluid",
    "lac_bigru_crf",
    "ppocr_mobile_v2_cls",
    "ppocrv3_det",
    "ppocrv3_rec",
    "ppocrv5_mobile_rec",
    "shufflenetv2_fluid",
    "slanet_legacy",
    "slanet_pir",
]


def upgraded_outputs(make, prefix):
    desc, cases = make()
    pirjax.jit.save(pirjax.pir.translate_to_pir(bytes(desc)), prefix)
    return [inputs for inputs, _ in cases], [outputs for _, outputs in cases]


def run_everywhere(paddle, jobs):
    def as_layer(prefix, *calls):
        layer = paddle.jit.load(prefix)
        results = [layer(*map(paddle.to_tensor, inputs)) for inputs in calls]
        return [[y.numpy() for y in (r if isinstance(r, list) else [r])] for r in results]

    return {
        name: {"predictor": predict(paddle, *job), "layer": as_layer(*job)}
        for name, job in jobs.items()
    }


@pytest.fixture(scope="module")
def round_trips(tmp_path_factory):
    folder, jobs, expected = tmp_path_factory.mktemp("saved"), {}, {}
    for name, make in MODELS.items():
        calls, expected[name] = (saved_outputs if make in EXAMPLES else upgraded_outputs)(
            make, folder / name
        )
        jobs[name] = str(folder / name), *calls
    return in_paddle(run_everywhere, jobs), expected


# Paddle's predictor folds weights into constants, so it never sees what a program writes to them.
@pytest.mark.parametrize(
    ("name", "how"),
    [
        (n, how)
        for n in MODELS
        for how in ("predictor", "layer")
        if (n, how) != ("stateful", "predictor")
    ],
)
def test_paddle_runs_what_we_save(name, how, round_trips):
    paddles, expected = round_trips
    check(paddles[name][how], expected[name])


@pytest.mark.corpus
@pytest.mark.parametrize("name", UPGRADABLE)
def test_paddle_runs_an_upgraded_public_model(name, corpus, tmp_path):
    model, case = pirjax.jit.load(corpus / name), np.load(corpus / name / "case0.npz")
    pirjax.jit.save(model, tmp_path / name)
    inputs = [case[f"in/{value.name}"] for value in model.program().inputs]
    (outputs,) = in_paddle(predict, str(tmp_path / name), inputs)
    check_recorded(corpus / name, case, outputs)


def exchange_states(paddle, folder):
    """Read ours, then write the same for us to read, in each protocol."""
    layer, ours = paddle.nn.Linear(2, 3), paddle.load(f"{folder}/ours.pdparams")
    layer.set_state_dict(ours)
    nested = paddle.load(f"{folder}/nested.pdparams")
    for protocol in (2, 3, 4):
        paddle.save(layer.state_dict(), f"{folder}/theirs{protocol}.pdparams", protocol)
        paddle.save(nested, f"{folder}/nested{protocol}.pdparams", protocol)
    paddle.save(layer.weight.get_tensor(), f"{folder}/bare.pdtensor")
    return layer.weight.numpy(), str(nested["model"]["half"].dtype)


def test_state_dicts_in_both_directions(tmp_path):
    state = {"weight": pirjax.to_tensor(normal(2, 3)), "bias": pirjax.to_tensor(normal(3))}
    half = pirjax.to_tensor([1.5], "bfloat16")
    pirjax.save(state, tmp_path / "ours.pdparams")
    pirjax.save({"model": {"half": half}, "epoch": 3}, tmp_path / "nested.pdparams")
    weight, dtype = in_paddle(exchange_states, str(tmp_path))
    check([weight, pirjax.load(tmp_path / "bare.pdtensor")], [normal(2, 3)] * 2)
    assert dtype == "paddle.bfloat16"
    for protocol in (2, 3, 4):
        check(pirjax.load(tmp_path / f"theirs{protocol}.pdparams")["bias"], normal(3))
        nested = pirjax.load(tmp_path / f"nested{protocol}.pdparams")
        check(nested["model"]["half"].astype("float32"), f32([1.5]))
        assert nested["epoch"] == 3
