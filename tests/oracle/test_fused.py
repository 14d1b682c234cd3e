"""The fused functions that Paddle can run on a CPU: all results, and gradients where it has them."""

import importlib

import numpy as np
import pytest

import pirjax
from tests.oracle.runner import for_each_selected

pytestmark = pytest.mark.oracle

CALLS = {
    "rms": "fused.fused_rms_norm(x, w, None, 1e-3, 2)[:1]",
    "rms_with_residual": "fused.fused_rms_norm(x, w, b, 1e-3, -1, b, y)",
    "rms_with_bias_alone": "fused.fused_rms_norm(x, w, b, 1e-3, 2, b)[:1]",
    "layer": "fused.fused_layer_norm(x, w, b, 1e-3, begin_norm_axis=2)[:1]",
    "layer_with_residual": "fused.fused_layer_norm(x, w, b, 1e-3, 0.5, 2, b, y)[:2]",
    "layer_only_adds": "fused.fused_layer_norm(x, None, None, 1e-3, 1.0, 2, b, y)[:1]",
    "swiglu": "with_gradient(fused.swiglu(x, y))",
    "masked_softmax": "with_gradient(paddle.incubate.softmax_mask_fuse(x[None], y[None, :1]))",
    "attention": "with_gradient(*flash_attention(x[None], y[None], x[None], 0, True, True))",
    "balance": "with_gradient(*balance(x[0], y[0] > 0, None, None, 16, True, 2, 1e-6))",
    "balance_of_more_tokens": "with_gradient(*balance(x[0], y[0] > 0, y[0, :, 0] < 9, b < 9,"
    " 16, False, 2, 1e-6))",
    "viterbi": "paddle.text.ViterbiDecoder(w[:, None] * b)(x, paddle.to_tensor([3, 2]))",
}


def results(paddle, name):
    rng = np.random.default_rng(0)
    shapes = (2, 3, 16), (2, 3, 16), 16, 16
    x, y, w, b = (paddle.to_tensor(rng.standard_normal(shape, np.float32)) for shape in shapes)
    x.stop_gradient = False
    fused = importlib.import_module(f"{paddle.__name__}.incubate.nn.functional")
    if paddle is pirjax:
        balance = fused.cal_aux_loss
    else:  # Its kernel needs a GPU, and this is what it runs on other accelerators.
        balance = importlib.import_module(f"{fused.__name__}.cal_aux_loss").math_cal_aux_loss

    def with_gradient(first, *others):
        return first, *others, *paddle.grad(first.square().sum(), x)

    flash_attention = paddle.nn.functional.flash_attention.flash_attention
    return [tensor.numpy() for tensor in eval(CALLS[name], locals())]


@pytest.fixture(scope="module")
def paddles(request):
    return for_each_selected(request, results)


@pytest.mark.parametrize("name", CALLS)
def test_results_are_paddles(name, paddles):
    for got, want in zip(results(pirjax, name), paddles[name], strict=True):
        np.testing.assert_allclose(got, want, rtol=1e-4, atol=1e-5, strict=True)
