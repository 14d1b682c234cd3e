"""Attention on a GPU: the pass that finds it, its blocks, and the way in which it calls cuDNN."""

from functools import partial

import jax
import jax.numpy as jnp
import numpy as np
import pytest

import pirjax as paddle
import pirjax.nn.functional as F
from pirjax import nn
from pirjax.compiler.ops import Options
from pirjax.compiler.ops.families import attention
from pirjax.nn.functional import attention as api
from pirjax.runtime import Compiler
from pirjax.static import InputSpec
from tests.gpu_forms import executable_for, run_for, with_gradients
from tests.helpers import check, check_recorded, leaf, normal

slow = partial(pytest.param, marks=pytest.mark.slow)
sdpa = F.scaled_dot_product_attention
causal = partial(sdpa, is_causal=True)
H100 = 9, 0


def operands(queries=5, keys=5, size=8, dtype=np.float32):
    lengths = queries, keys, keys
    return [normal(2, n, 2, size, seed=i).astype(dtype) for i, n in enumerate(lengths)]


def fused_ops(function, *arrays):
    """Check a GPU's results against a CPU's, and give the ops that attention has become."""
    program = paddle.jit.trace(function, *arrays)
    got, names = run_for("gpu", program, *arrays)
    check(got, run_for("cpu", program, *arrays)[0])
    return [name for name in names if "attention" in name or "softmax" in name]


def spelled_out(q, k, v, bias):
    """As models are written: the keys are transposed first, and the scores are scaled."""
    return F.softmax(bias + paddle.scale(q @ k.transpose([0, 2, 1]), 0.25)) @ v


FLAT = normal(2, 3, 4), normal(2, 5, 4), normal(2, 5, 6), normal(3, 5)
BOTH = ["gpu.attention", "gpu.attention_grad"]


@pytest.mark.parametrize(
    ("function", "arrays", "count"),
    [
        (causal, operands(3, 5), 3),
        (spelled_out, FLAT, 4),
        slow(causal, operands(5, 3), 1),
        slow(spelled_out, [FLAT[0], normal(1, 5, 4), normal(3, 1, 5, 6), FLAT[3]], 4),
        slow(causal, [*operands(), normal(2, 1, 5, 5)], 4),
        slow(sdpa, [*operands(), normal(5, 5) > -1], 3),
    ],
)
def test_the_pass_fuses_forward_and_grad_ops(function, arrays, count):
    assert fused_ops(with_gradients(function, count), *arrays) == BOTH


def test_the_pass_fuses_either_direction_alone():
    def gradient(q, k, v, bias, seed):
        q.stop_gradient = False
        return paddle.grad(spelled_out(q, k, v, bias), q, seed)

    assert fused_ops(spelled_out, *FLAT) == BOTH[:1]
    assert fused_ops(gradient, *FLAT, normal(2, 3, 6)) == BOTH[1:]


def test_a_query_whose_earlier_keys_are_all_masked_sees_later_ones():
    """A causal mask is only a large bias, so beside another it must stay one."""
    assert fused_ops(causal, *operands(), np.arange(5) > 1) == BOTH[:1]


def returns_weights(q, k, v, bias):
    weights = F.softmax(paddle.matmul(q, k, transpose_y=True))
    return weights @ v, weights


def scores_without_gradient(q, k, v, bias):
    with paddle.no_grad():
        scores = paddle.matmul(q, k, transpose_y=True)
    return F.softmax(scores + bias) @ v


def through(change, axis=-1):
    return lambda q, k, v, b: F.softmax(change(paddle.matmul(q, k, transpose_y=True), b), axis) @ v


@pytest.mark.parametrize(
    "function",
    [
        returns_weights,
        scores_without_gradient,
        through(lambda scores, bias: scores, axis=1),
        through(lambda scores, bias: scores + scores),
        through(lambda scores, bias: paddle.scale(scores + bias, 2)),
        through(lambda scores, bias: scores.astype("float16").astype("float32")),
        slow(with_gradients(spelled_out, 3, order=2)),
    ],
)
def test_the_pass_leaves_what_is_not_just_attention(function):
    assert "gpu.attention" not in fused_ops(function, *FLAT)


def test_dropout_of_the_weights_is_fused_only_at_inference():
    for training in True, False:
        program = paddle.jit.trace(partial(sdpa, dropout_p=0.5, training=training), *operands())
        assert ("gpu.attention" in run_for("gpu", program, *operands())[1]) != training


@pytest.mark.slow
@pytest.mark.parametrize("precision", ["float32", "bfloat16"])
def test_a_transformer_with_open_sizes(precision):
    layer, x = nn.TransformerEncoderLayer(16, 2, 16, dropout=0.0), normal(2, 5, 16)
    mask = normal(2, 1, 5, 5)
    specs = InputSpec([None, None, 16]), InputSpec([None, 1, None, None])
    program = paddle.jit.trace(lambda x, mask: layer(x, mask), *specs)
    got, names = run_for("gpu", program, x, mask, precision=precision)
    assert "gpu.attention" in names
    check(
        got[0], layer(x, paddle.to_tensor(mask)).numpy(), 0.05 if precision == "bfloat16" else None
    )


@pytest.mark.parametrize("precision", ["float32", "bfloat16"])
def test_every_layer_of_a_training_step_is_fused(precision):
    network = nn.TransformerEncoder(nn.TransformerEncoderLayer(16, 2, 16, dropout=0.0), 2)
    optimizer = paddle.optimizer.SGD(0.1, network.parameters())

    def step(x):
        network(x).square().mean().backward()
        optimizer.step()
        optimizer.clear_grad()

    executable = executable_for("gpu", paddle.jit.trace(step, normal(2, 5, 16)), precision)
    names = [op.op_name for op in executable.optimized.program.walk()]
    assert sorted(name for name in names if "attention" in name or "softmax" in name) == sorted(
        2 * BOTH
    )


@pytest.mark.corpus
def test_a_public_model(corpus):
    folder = corpus / "ppocrv5_mobile_rec"
    case = np.load(min(folder.glob("case*.npz")))
    got, names = run_for("gpu", paddle.jit.load(folder).program(), case["in/x"])
    assert names.count("gpu.attention") == 2
    check_recorded(folder, case, got)


@pytest.mark.slow
@pytest.mark.parametrize("queries", [6, 7])
def test_blocks_of_queries(queries, monkeypatch):
    monkeypatch.setattr(attention, "MOST_SCORES_AT_ONCE", 0)
    monkeypatch.setattr(attention, "SCORES_PER_BLOCK", 2 * 2 * 3 * 5)
    arrays = operands(queries, 5)
    assert fused_ops(with_gradients(causal, 3), *arrays) == BOTH
    assert fused_ops(with_gradients(sdpa, 4), *arrays, normal(queries, 5)) == BOTH
    exported = paddle.jit.export(paddle.jit.trace(causal, *arrays), platforms=["cuda"])
    assert "stablehlo.while" in exported.mlir_module()


@pytest.mark.slow
def test_a_loaded_model(tmp_path):
    layer, x = nn.MultiHeadAttention(16, 2), normal(2, 5, 16)
    layer.eval()
    paddle.jit.save(layer, str(tmp_path / "model"), [InputSpec([None, None, 16])])
    got, names = run_for("gpu", paddle.jit.load(str(tmp_path / "model")).program(), x)
    assert "gpu.attention" in names
    check(got[0], layer(paddle.to_tensor(x)).numpy())


# cuDNN


def flash(query, key, value, bias, scale, is_causal):
    """As cuDNN computes: in float32, with the weights recovered from each row's log-sum-exp."""
    query, key, value = (x.astype("float32") for x in (query, key, value))
    scores = jnp.einsum("bqhd,bkhd->bhqk", query, key) * scale + (0 if bias is None else bias)
    if is_causal:
        scores = jnp.where(np.tri(*scores.shape[2:], dtype=bool), scores, -jnp.inf)
    return jnp.einsum(
        "bhqk,bkhd->bqhd", jnp.exp(scores - jax.nn.logsumexp(scores, -1, keepdims=True)), value
    )


@jax.custom_jvp
def final(x):
    return x


@final.defjvp
def _(*_):
    raise AssertionError("cuDNN has no second derivatives")


@pytest.fixture
def calls(monkeypatch):
    """Puts a model of cuDNN in its place, with its limits. It lists whether each had a bias."""
    seen = []

    def stand_in(query, key, value, *, bias=None, scale, is_causal=False, implementation):
        assert query.dtype == key.dtype == value.dtype != np.float32
        assert bias is None or bias.shape[2:] == (query.shape[1], key.shape[1])
        assert not is_causal or query.shape == key.shape
        seen.append(bias is not None)

        def plain(*operands):
            return flash(*operands, scale, is_causal).astype(query.dtype)

        def backward(operands, cotangent):
            return *map(final, jax.vjp(plain, *operands)[1](cotangent)[:3]), None

        function = jax.custom_vjp(plain)
        function.defvjp(lambda *operands: (plain(*operands), operands), backward)
        return function(query, key, value, bias)

    monkeypatch.setattr(jax.nn, "dot_product_attention", stand_in)
    return seen


def in_float16(function):
    return lambda *x: function(*(y.astype("float16") if y.dtype.is_inexact else y for y in x))


def check_close(got, want):
    """To within float16's rounding of the largest element. NaN must be where it is wanted."""
    for ours, exact in zip(got, want, strict=True):
        np.testing.assert_allclose(ours, exact, 0, 4e-3 * np.nanmax(np.abs(exact)))


def check_cudnn(function, arrays, count=3):
    narrow, wide = (with_gradients(f, count) for f in (in_float16(function), function))
    got, _ = run_for("gpu", paddle.jit.trace(narrow, *arrays), *arrays, compute_capability=H100)
    check_close(got, run_for("cpu", paddle.jit.trace(wide, *arrays), *arrays)[0])


@pytest.mark.parametrize(
    ("function", "arrays", "has_bias"),
    [
        (causal, operands(64, 64), False),
        slow(causal, operands(64, 66), True),
        slow(causal, operands(66, 64), True),
        slow(sdpa, [*operands(64, 66), normal(2, 1, 1, 66) > 0], True),
        slow(causal, [*operands(64, 64), normal(64, 64) > -2 - 9 * np.eye(64)], True),
        slow(spelled_out, [*(normal(2, 64, 8, seed=i) for i in range(3)), normal(64, 64)], True),
    ],
)
def test_cudnn_gives_values_and_gradients(function, arrays, has_bias, calls):
    check_cudnn(function, arrays)
    assert set(calls) == {has_bias}


@pytest.mark.slow
def test_cudnn_with_a_bias_that_is_trained(calls):
    check_cudnn(sdpa, [*operands(64, 64), normal(2, 1, 64, 64)], count=4)
    assert calls


@pytest.mark.slow
@pytest.mark.parametrize("hiding", [-1e4, -1e9, -np.inf])
def test_cudnn_with_a_row_that_is_all_masked(hiding, calls):
    mask = np.where(np.arange(64)[:, None] == 3, hiding, normal(64, 64)).astype(np.float32)

    def narrowed(q, k, v, mask):
        q, k, v = (x.astype("float16") for x in (q, k, v))
        weights = F.softmax(paddle.matmul(q, k, transpose_y=True).astype("float32") + mask)
        return weights.astype("float16") @ v

    arrays = [*(x.swapaxes(1, 2) / 2 for x in operands(64, 64)), mask]
    program = paddle.jit.trace(with_gradients(narrowed, 3), *arrays)
    got, want = (run_for(p, program, *arrays, compute_capability=H100)[0] for p in ("gpu", "cpu"))
    assert calls
    check_close(got[:1], want[:1])
    if hiding > -np.inf:  # A row whose scores are rounded away has no gradient by them.
        check_close(*(x[3 if hiding < -1e4 else 1 :] for x in (got, want)))


@pytest.mark.slow
def test_second_derivatives_of_a_compiled_program_do_without_cudnn(calls):
    arrays = operands(64, 64)

    def second(platform, function):
        executable = executable_for(platform, paddle.jit.trace(function, *arrays), "float32", H100)
        twice = executable.pullback((0, 1, 2), (True,)).pullback((0, 1, 2), (True, False, False))
        seed = jnp.asarray(arrays[1], executable.results[0].dtype.numpy)
        with jax.enable_x64(True):
            return twice([*map(jnp.asarray, arrays), seed, jnp.asarray(arrays[2])], None)

    check_close(second("gpu", in_float16(causal)), second("cpu", causal))
    assert calls


@pytest.mark.parametrize(
    ("arrays", "compute_capability"),
    [
        (operands(64, 64, dtype=np.float16), None),
        (operands(64, 64, dtype=np.float16), (7, 5)),
        (operands(64, 64), H100),
        (operands(64, 64, 12, np.float16), H100),
        (operands(64, 64, 136, np.float16), H100),
        (operands(1, 64, dtype=np.float16), H100),
        ([*operands(64, 65, dtype=np.float16), np.ones(65, bool)], H100),
    ],
)
def test_cudnn_is_not_called_beyond_its_limits(arrays, compute_capability, calls):
    run = executable_for("gpu", paddle.jit.trace(sdpa, *arrays), "float32", compute_capability)
    assert jax.eval_shape(lambda *x: run(x, None), *arrays)[0].shape == arrays[0].shape
    assert not calls


def test_xla_takes_over_where_jax_refuses_cudnn(monkeypatch):
    def refuse(*_, **__):
        raise NotImplementedError("this card needs a newer cuDNN")

    monkeypatch.setattr(jax.nn, "dot_product_attention", refuse)
    check_cudnn(sdpa, operands(64, 64))


@pytest.mark.parametrize(
    ("capabilities", "want"),
    [(["9.0"], H100), (["10.3"], (10, 3)), (["gfx90a"], None), (["9.0"] * 2, None)],
)
def test_only_code_for_one_nvidia_card_knows_its_compute_capability(capabilities, want):
    class Cards:
        mesh = None
        devices = [type("Card", (), {"compute_capability": each}) for each in capabilities]  # noqa: RUF012

    assert Compiler(Options("gpu"), Cards()).options.compute_capability == want


@pytest.mark.slow
@pytest.mark.parametrize("mask", [None, normal(5, 5) > -1 - 9 * np.eye(5)], ids=["plain", "masked"])
def test_eager_attention_on_a_gpu_is_one_op(mask, monkeypatch):
    function = with_gradients(
        in_float16(partial(causal, attn_mask=None if mask is None else paddle.to_tensor(mask))),
        3,
        order=2,
    )
    want = [x.numpy() for x in function(*map(leaf, operands()))]
    monkeypatch.setattr(api, "default_options", lambda: Options("gpu"))
    monkeypatch.setattr(F, "softmax", None)
    check_close([x.numpy() for x in function(*map(leaf, operands()))], want)
