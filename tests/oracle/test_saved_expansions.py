"""Ops that are expanded on loading, in files that Paddle wrote."""

import numpy as np
import pytest

import pirjax
from tests.helpers import check, normal
from tests.oracle.runner import in_paddle

pytestmark = pytest.mark.oracle

X = normal(2, 3, 4, 2)


def quantizers(paddle, x):
    ops, one, each = paddle._C_ops, paddle.full([1], 1.5), paddle.linspace(1, 2, 3)

    def linear(op, x, scale, axis, round_type=0, only_observer=False):
        attrs = axis, 8, -128, 127, round_type, True, only_observer
        return op(x, scale, scale * 0, one * 0, one * 0, *attrs)[0]

    levels = linear(ops.quantize_linear, x, each, 1)
    return [
        levels,
        linear(ops.dequantize_linear, levels, each, 1),
        linear(ops.quantize_linear, x, one, -1, round_type=1),
        linear(ops.quantize_linear, x, one, -1, only_observer=True),
        ops.fake_quantize_dequantize_abs_max(x, 4, 1)[0],
        ops.fake_channel_wise_quantize_dequantize_abs_max(x, 4, 0, 1)[0],
        ops.fake_quantize_dequantize_moving_average_abs_max(x, one, None, None, 0.9, 4, True, 1)[0],
    ]


def samples(paddle, x):
    logits = paddle.to_tensor([[1.0], [3.0]]).log() + x.sum() * paddle.zeros([2000])
    return [paddle.nn.functional.gumbel_softmax(logits, 0.5, hard, 0) for hard in (True, False)]


def save_all(paddle, folder):
    paddle.enable_static()
    executor = paddle.static.Executor()
    for function in (samples, quantizers):
        with paddle.static.program_guard(program := paddle.static.Program()):
            x = paddle.static.data("x", [None, *X.shape[1:]])
            outputs = list(function(paddle, x))
            paddle.static.save_inference_model(
                f"{folder}/{function.__name__}", x, outputs, executor
            )
    return executor.run(program, {"x": X}, outputs)


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("expanded")
    return folder, in_paddle(save_all, str(folder))


def run(saved, name):
    return [y.numpy() for y in pirjax.jit.load(saved[0] / name)(X)]


def test_quantizers_give_paddles_results(saved):
    levels, _, *others = saved[1]  # Paddle's dequantize_linear quantises again.
    restored = levels * np.float32([1, 1.5, 2])[:, None, None] / 127
    check(run(saved, "quantizers"), [levels, restored, *others])


def test_gumbel_softmax_draws_in_proportion(saved):
    hard, soft = run(saved, "samples")
    assert {*hard.flat} == {0, 1}
    for sample in (hard, soft):
        assert np.allclose(sample.sum(0), 1)
        assert abs((sample[1] > 0.5).mean() - 0.75) < 0.05
