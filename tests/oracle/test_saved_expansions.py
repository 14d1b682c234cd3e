"""Ops that are expanded on loading, in files that Paddle wrote."""

import numpy as np
import pytest

import pirjax
from pirjax.errors import GradientError
from tests.helpers import check, leaf, normal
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


def variants(paddle, x):
    """In-place and second versions of ops, and the ops behind some of Paddle's functions."""
    ops, F, square = paddle._C_ops, paddle.nn.functional, x[:, :2, :2, 0] + 1
    kept, chosen, filled = x * 2, x * 3, x * 4
    dropped = F.dropout(kept, 0.25, training=False, mode="downscale_in_infer", inplace=True)
    written = ops.where_(x > 0, chosen, x) + ops.fill_(filled, 7.0)
    return [
        dropped,
        written,
        chosen + 0,
        filled + 0,
        *paddle.compat.slogdet(square),
        ops.lu_(square * 2, True)[0],
        ops.rint_(x * 5),
        paddle.incubate.identity_loss(x, "mean"),
        paddle.incubate.softmax_mask_fuse(x[:, :, :2], x[:, :1, 2:]),
    ]


def save_py_layer(paddle, folder):
    class Product(paddle.autograd.PyLayer):
        @staticmethod
        def forward(ctx, x, y):
            ctx.save_for_backward(y)
            return paddle.tanh(x * y), x + y

        @staticmethod
        def backward(ctx, first, second):
            return first * 7, second * ctx.saved_tensor()[0]

    def forward(x, gain):
        first, second = Product.apply(x + 1, x * 2)
        return (first + second) * gain

    specs = [paddle.static.InputSpec(X.shape, name=name) for name in ("x", "gain")]
    paddle.jit.save(paddle.jit.to_static(forward, specs, full_graph=True), f"{folder}/py_layer")


def save_all(paddle, folder):
    save_py_layer(paddle, folder)
    paddle.enable_static()
    results = {}
    executor = paddle.static.Executor()
    for function in (samples, quantizers, variants):
        with paddle.static.program_guard(program := paddle.static.Program()):
            x = paddle.static.data("x", [None, *X.shape[1:]])
            outputs = list(function(paddle, x))
            paddle.static.save_inference_model(
                f"{folder}/{function.__name__}", x, outputs, executor
            )
        results[function.__name__] = executor.run(program, {"x": X.copy()}, outputs)
    return results


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("expanded")
    return folder, in_paddle(save_all, str(folder))


def run(saved, name):
    return [y.numpy() for y in pirjax.jit.load(saved[0] / name)(X)]


def test_quantizers_give_paddles_results(saved):
    levels, _, *others = saved[1]["quantizers"]  # Paddle's dequantize_linear quantises again.
    restored = levels * np.float32([1, 1.5, 2])[:, None, None] / 127
    check(run(saved, "quantizers"), [levels, restored, *others])


def test_gumbel_softmax_draws_in_proportion(saved):
    hard, soft = run(saved, "samples")
    assert {*hard.flat} == {0, 1}
    for sample in (hard, soft):
        assert np.allclose(sample.sum(0), 1)
        assert abs((sample[1] > 0.5).mean() - 0.75) < 0.05


def test_variants_give_paddles_results(saved):
    check(run(saved, "variants"), saved[1]["variants"])


def test_a_py_layer_runs_forward_and_has_no_gradient(saved):
    """Paddle raises too, unless the process that loads the model is the one that saved it."""
    model, gain = pirjax.jit.load(saved[0] / "py_layer"), leaf(X)
    inner = np.tanh((X + 1) * X * 2) + 3 * X + 1
    (out := model(X, gain)).sum().backward()
    check([out, gain.grad], [inner * X, inner])
    with pytest.raises(GradientError, match="PyLayer"):
        model(leaf(X), X).sum().backward()
