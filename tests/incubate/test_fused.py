"""The fused functions against their formulas in NumPy. Paddle has most of them only for a GPU."""

import numpy as np
import pytest

import pirjax as paddle
import pirjax.incubate.nn.functional as fused
from pirjax.errors import ArgumentError, ShapeError, UnsupportedError
from pirjax.incubate.tensor.manipulation import async_offload, async_reload, create_async_load

T = paddle.to_tensor


def draws(*shapes):
    rng = np.random.default_rng(0)
    return [rng.standard_normal(shape, np.float32) for shape in shapes]


def close(got, want):
    np.testing.assert_allclose(got.numpy(), want, rtol=1e-5, atol=1e-5)


def test_products_take_their_transposes_and_activations():
    x, weight, bias = draws((2, 3), (4, 3), 4)
    want = x @ weight.T + bias
    close(fused.fused_linear(T(x), T(weight), T(bias), transpose_weight=True), want)
    close(fused.fused_matmul_bias(T(x.T), T(weight.T), transpose_x=True), want - bias)
    relu = fused.fused_linear_activation(T(x), T(weight), T(bias), False, True, "relu")
    close(relu, want.clip(0))
    layer = paddle.incubate.nn.FusedLinear(3, 4, transpose_weight=True)
    layer.set_state_dict({"weight": weight, "bias": bias})
    close(layer(T(x)), want)


def test_the_first_half_gates_the_second():
    x, bias = draws((2, 4), 4)
    gate, value = np.split(x + bias, 2, axis=1)
    want = gate / (1 + np.exp(-gate)) * value
    close(fused.fused_bias_act(T(x), T(bias), act_method="swiglu", compute_dtype="fp32"), want)


def test_dropout_spares_the_residual():
    layer, ones = paddle.incubate.nn.FusedDropoutAdd(0.5), paddle.ones([64])
    assert set(layer(ones, ones).tolist()) == {1, 3}
    assert set(layer.eval()(ones, ones).tolist()) == {2}


def test_rms_norm_has_the_type_of_its_scale():
    x, scale = draws((2, 4), 4)
    x = x.astype("float16")
    out, reciprocal = fused.fused_rms_norm_ext(T(x), T(scale), 0.1)
    want = (np.mean(x.astype("float32") ** 2, axis=1) + 0.1) ** -0.5
    close(reciprocal, want)
    close(out, x * want[:, None] * scale)


def turned(x, angles, pairs_neighbours):
    """Each pair is a complex number. The angles are [batch, length, pairs]."""
    first, second = (np.s_[::2], np.s_[1::2]) if pairs_neighbours else (np.s_[:2], np.s_[2:])
    pairs = (x[..., first] + 1j * x[..., second]) * np.exp(1j * angles[:, :, None])
    out = np.empty_like(x)
    out[..., first], out[..., second] = pairs.real, pairs.imag
    return out


@pytest.mark.parametrize("neox", [True, False])
def test_rotary_embedding_turns_pairs(neox):
    q, k = draws((2, 3, 2, 4), (2, 3, 1, 4))
    angles, ids = np.arange(5)[:, None] * [1, 0.1], np.array([[4, 0, 2], [1, 1, 3]])
    wide = (angles.repeat(2, axis=1) if neox else np.tile(angles, 2)).astype("float32")
    tables = {"sin": T(np.sin(wide)[None, :, None]), "cos": T(np.cos(wide)[None, :, None])}
    for source in (tables, {"rotary_emb_base": 100}):
        options = source | {"use_neox_rotary_style": neox}
        got = fused.fused_rotary_position_embedding(T(q), T(k), position_ids=T(ids), **options)
        close(got[0], turned(q, angles[ids], neox))
        close(got[1], turned(k, angles[ids], neox))
        assert got[2] is None
        got = fused.fused_rotary_position_embedding(T(q.swapaxes(0, 1)), time_major=True, **options)
        close(got[0], turned(q, angles[None, :3], neox).swapaxes(0, 1))


def test_rotary_embedding_is_traced_with_any_length_and_keeps_norms():
    def squares(q):
        return fused.fused_rotary_position_embedding(q)[0].square().sum()

    spec = [paddle.static.InputSpec([None, None, 1, 4])]
    q = T(draws((1, 3, 1, 4))[0], stop_gradient=False)
    paddle.jit.to_static(squares, spec, full_graph=True)(q).backward()
    close(q.grad, 2 * q.numpy())


def test_a_causal_softmax_hides_later_keys():
    got = paddle.incubate.softmax_mask_fuse_upper_triangle(paddle.zeros([1, 1, 2, 2]))
    close(got, [[[[1, 0], [0.5, 0.5]]]])


def test_a_tensor_goes_to_the_host_and_back():
    loader = create_async_load()
    on_host, task = async_offload(T([1, 2]), loader)
    assert task.wait()
    assert on_host.place.is_cpu_place()
    back, _ = async_reload(on_host, loader)
    assert (back.tolist(), back.dtype) == ([1, 2], paddle.int64)


def test_what_cannot_be_done_is_refused():
    x, q = paddle.ones([2, 4]), paddle.ones([1, 3, 1, 4])
    with pytest.raises(UnsupportedError, match="cannot quantise"):
        fused.fused_rms_norm(x, x[0], None, 1e-5, quant_scale=0.5)
    with pytest.raises(UnsupportedError, match="shift"):
        fused.fused_bias_act(x, shift=x[0])
    with pytest.raises(ArgumentError, match="act_method"):
        fused.fused_bias_act(x, act_method="tanh")
    with pytest.raises(ShapeError, match="a row for each position"):
        fused.fused_rotary_position_embedding(q, sin=x, cos=x)
