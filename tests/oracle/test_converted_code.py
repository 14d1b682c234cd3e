"""Paddle loads what converted control flow saves, and gives eager's results on every path."""

import pytest

import pirjax
from tests.frontend.conversion import models
from tests.frontend.conversion.functions import FUNCTIONS, INPUTS
from tests.frontend.conversion.test_functions import SPECS
from tests.helpers import check
from tests.oracle.runner import in_paddle, selected

pytestmark = pytest.mark.oracle
MODELS = {"detector": models.Detector, "decoder": models.Decoder}


def run_saved(paddle, folder, inputs_by_name):
    def outputs(name, inputs):
        try:
            loaded = paddle.jit.load(f"{folder}/{name}")
            with paddle.no_grad():
                results = [loaded(*map(paddle.to_tensor, each)) for each in inputs]
            return [[y.numpy() for y in paddle.utils.flatten(result)] for result in results]
        except Exception as error:
            return str(error)

    return {name: outputs(name, inputs) for name, inputs in inputs_by_name.items()}


@pytest.fixture(scope="module")
def results(request, tmp_path_factory):
    folder, wanted, inputs = tmp_path_factory.mktemp("converted"), {}, {}
    for name in selected(request, "name"):
        if name in MODELS:
            wanted[name], inputs[name] = (
                models.saved(MODELS[name], folder / name),
                MODELS[name].inputs,
            )
            continue
        function, inputs[name] = FUNCTIONS[name], INPUTS
        pirjax.jit.save(function, folder / name, SPECS)
        wanted[name] = [[function(*map(pirjax.to_tensor, each)).numpy()] for each in INPUTS]
    return in_paddle(run_saved, str(folder), inputs), wanted


@pytest.mark.parametrize("name", [*FUNCTIONS, *MODELS])
def test_our_file_in_paddle(results, name):
    got, want = (each[name] for each in results)
    assert not isinstance(got, str), got
    check(got, want)
