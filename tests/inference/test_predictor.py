import jax
import numpy as np
import pytest

import pirjax as paddle
from pirjax.errors import ArgumentError, DeviceError
from pirjax.inference import Config, create_predictor
from tests.formats import models
from tests.helpers import check, normal


@pytest.fixture
def config(tmp_path):
    return Config(*map(str, models.save(tmp_path)))


def test_handles(config):
    config.enable_mkldnn()
    config.switch_ir_optim(False)
    config.delete_pass("any_pass")
    assert config.hints["switch_ir_optim"] == (False,)
    predictor = create_predictor(config)
    assert (predictor.get_input_names(), predictor.get_output_names()) == (["x"], ["y"])
    output = predictor.get_output_handle("y")
    for rows in (3, 1):
        predictor.get_input_handle("x").copy_from_cpu(normal(rows, 2))
        predictor.run()
        check(output.copy_to_cpu(), models.expected(normal(rows, 2)))


def test_a_list_of_inputs(config):
    check(
        create_predictor(config).run([paddle.to_tensor(normal(2, 2))]),
        [models.expected(normal(2, 2))],
    )


def test_mistakes(config):
    predictor = create_predictor(config)
    with pytest.raises(ArgumentError, match="`x` has no value yet"):
        predictor.run()
    with pytest.raises(ArgumentError, match="no input named 'image'; it has x"):
        predictor.get_input_handle("image")


@pytest.mark.skipif(jax.default_backend() != "cpu", reason="this machine has an accelerator")
def test_the_device_is_honoured(config):
    config.enable_use_gpu(100, 0)
    with pytest.raises(DeviceError, match="gpu:0"):
        create_predictor(config)


@pytest.mark.corpus
@pytest.mark.parametrize("name", ["ppocrv5_mobile_det", "ppocrv5_mobile_rec"])
def test_public_models_match_paddles_recorded_outputs(corpus, name):
    predictor = create_predictor(Config(corpus / name))
    for path in sorted((corpus / name).glob("case*.npz")):
        case = np.load(path)
        (got,) = predictor.run([case["in/x"]])
        np.testing.assert_allclose(
            got, case["out/0"], atol=1e-4 * case["out/0"].max(), rtol=0, strict=True
        )


@pytest.mark.corpus
@pytest.mark.parametrize("name", ["ppocrv5_mobile_det", "ppocrv5_mobile_rec", "slanet_pir"])
def test_public_models_print_and_parse_back(corpus, name):
    program = paddle.jit.load(corpus / name).program()
    program.verify()
    text = str(program)
    assert str(paddle.pir.parse(text)) == text
