"""What an export for CUDA holds, which shows without a card."""

import re

import jax
import numpy as np
import pytest

import pirjax as paddle
from pirjax.testing.gradients import has_gradient
from pirjax.testing.rules import _trace as trace_resized
from tests.compiler.ops.table import ROWS
from tests.gpu_forms import with_gradients
from tests.helpers import check, i32, normal

PRODUCT = re.compile(r"stablehlo\.(dot_general|convolution)\b")


def inexact_products(text):
    return [line for line in text.splitlines() if PRODUCT.search(line) and "HIGHEST" not in line]


@pytest.mark.slow
@pytest.mark.parametrize("row", [r for r in ROWS if not r.op.startswith("cpu.")], ids=str)
def test_every_op_exports_with_exact_products_in_its_gradient_too(row):
    exported = paddle.jit.export(trace_resized(row, lambda size: size), platforms=["cuda"])
    assert not inexact_products(exported.mlir_module())
    if has_gradient(row):
        assert not inexact_products(exported.vjp().mlir_module())


@pytest.mark.parametrize("shape", [(4, 3), (3, 4)])
def test_the_gradient_of_qr_is_exact_however_it_is_taken(shape):
    x = normal(*shape)
    function = lambda x: paddle.linalg.qr(x)[0]  # noqa: E731
    program = paddle.jit.trace(function, x)
    fn, params = paddle.jit.to_jax(program)
    texts = [
        paddle.jit.export(program).vjp().mlir_module(),
        paddle.jit.export(paddle.jit.trace(with_gradients(function, order=2), x)).mlir_module(),
        jax.jit(jax.grad(lambda x: jax.jit(fn)(params, x).sum())).lower(x).as_text(),
    ]
    assert all(PRODUCT.search(text) and not inexact_products(text) for text in texts)


def test_eigenvalues_export_for_all_the_default_platforms():
    x = normal(3, 3)
    exported = paddle.jit.export(paddle.jit.trace(paddle.linalg.eigvals, x))
    assert exported.platforms == ("cpu", "cuda")
    check(np.asarray(exported.call(x)), paddle.linalg.eigvals(x).numpy())


def test_a_jax_function_raises_when_it_is_jitted_and_gives_nan_when_it_is_exported():
    layer, good, bad = paddle.nn.Embedding(5, 3), i32([0, 4]), i32([0, 5])
    fn, params = paddle.jit.to_jax(paddle.jit.trace(layer, good))
    jitted = jax.jit(fn)
    exported = jax.export.deserialize(jax.export.export(jitted)(params, good).serialize(1))
    check(np.asarray(exported.call(params, good)), layer.weight.numpy()[good])
    assert np.isnan(exported.call(params, bad)).all()
    for call in (
        lambda: jitted(params, bad),
        lambda: jax.vmap(fn, (None, 0))(params, np.stack([good, bad])),
        lambda: jax.jit(jax.vmap(fn, (None, 1)))(params, np.stack([good, bad], 1)),
        lambda: jax.jit(jax.grad(lambda params: fn(params, bad).sum()))(params),
    ):
        with pytest.raises(Exception, match="5 is out of range"):
            jax.block_until_ready(call())
