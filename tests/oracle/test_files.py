"""Models that Paddle saves, and programs that it prints."""

import numpy as np
import pytest

import pirjax
from tests.helpers import check, normal
from tests.oracle.runner import in_paddle

pytestmark = pytest.mark.oracle

INPUTS = [normal(2, 3, 8, 12), normal(1, 3, 16, 6)]


def network(paddle):
    nn = paddle.nn
    return nn.Sequential(
        nn.Conv2D(3, 6, 3, padding=1),
        nn.BatchNorm2D(6),
        nn.Hardswish(),
        nn.Conv2D(6, 6, 3, 2, 1, groups=6),
        nn.LeakyReLU(0.1),
        nn.Conv2DTranspose(6, 4, 2, 2),
        nn.Upsample(scale_factor=2, mode="bilinear"),
        nn.MaxPool2D(2),
        nn.AdaptiveAvgPool2D(2),
        nn.Flatten(),
        nn.LayerNorm(16),
        nn.Dropout(),
        nn.Linear(16, 5),
        nn.Softmax(),
    )


def save(paddle, prefix):
    model = network(paddle)
    model(paddle.to_tensor(INPUTS[0]))  # This moves the running statistics.
    model.eval()
    outputs = [model(paddle.to_tensor(x)).numpy() for x in INPUTS]
    state = {name: tensor.numpy() for name, tensor in model.state_dict().items()}
    paddle.jit.save(model, prefix, [paddle.static.InputSpec([None, 3, None, None], name="image")])
    paddle.enable_static()
    program, _, _ = paddle.static.load_inference_model(prefix, paddle.static.Executor())
    return outputs, state, str(program)


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    prefix = tmp_path_factory.mktemp("model") / "inference"
    return prefix, *in_paddle(save, str(prefix))


def test_a_saved_model_gives_paddles_outputs(saved):
    prefix, outputs, _, _ = saved
    model = pirjax.jit.load(prefix)
    model.program().verify()
    check([model(x).numpy() for x in INPUTS], outputs)


def test_the_same_layers_take_paddles_state_dict(saved):
    _, outputs, state, _ = saved
    model = network(pirjax).eval()
    assert list(model.state_dict()) == list(state)
    model.set_state_dict(state)
    check([model(x).numpy() for x in INPUTS], outputs)


def test_paddles_text_parses_and_runs(saved):
    prefix, outputs, _, text = saved
    program = pirjax.pir.parse(text)
    program.weights = pirjax.jit.load(prefix).program().weights
    value = [op for op in program.walk() if op.name() == "pd_op.softmax"][-1].result(0)
    (got,) = pirjax.static.Executor().run(program, {"image": INPUTS[0]}, [value])
    check(got, outputs[0])


def roi_head_text(paddle):
    paddle.enable_static()
    with paddle.static.program_guard(main := paddle.static.Program()):
        x, boxes = paddle.static.data("x", [-1, 4, 8, 8]), paddle.static.data("boxes", [-1, 4])
        pooled = paddle.vision.ops.roi_align(x, boxes, paddle.static.data("n", [-1], "int32"), 2)
        paddle.nn.functional.softmax(pooled.transpose([0, 2, 3, 1]))
    return str(main)


def test_text_is_the_same_as_paddles():
    np.testing.assert_equal(roi_head_text(pirjax).split(), in_paddle(roi_head_text).split())
