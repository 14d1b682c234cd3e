"""Each form of mask against attention in NumPy, given which keys each query sees."""

import numpy as np
import pytest

import pirjax as paddle
from pirjax.errors import ArgumentError, ShapeError, UnsupportedError
from pirjax.nn.functional import flash_attention as flash

T = paddle.to_tensor
Q, K, V = np.random.default_rng(0).standard_normal((3, 1, 4, 2, 3), np.float32)
K, V = K[:, :, :1], V[:, :, :1]
QKV = Q, K, V


def check(got, seen):
    """`seen` has a word of 0s and 1s for each query."""
    seen = np.array([list(map(int, row)) for row in seen.split()])
    scores = np.einsum("qhs,ks->hqk", Q[0, : len(seen)], K[0, :, 0]) / 3**0.5
    powers = np.exp(scores) * seen
    weights = powers / powers.sum(-1, keepdims=True).clip(1e-30)
    np.testing.assert_allclose(got.numpy(), (weights @ V[0, :, 0]).swapaxes(0, 1), atol=1e-5)


def test_the_last_query_is_level_with_the_last_key():
    check(flash.flash_attention(*map(T, QKV), causal=True)[0][0], "1000 1100 1110 1111")
    check(flash.flash_attention(T(Q[:, :2]), T(K), T(V), causal=True)[0][0], "1110 1111")


@pytest.mark.parametrize(
    ("causal", "bounds", "seen"),
    [
        (True, [[2], [2], [4], [4]], "1000 1100 0010 0011"),
        (True, [[0, 2], [2, 3], [4, 4], [4, 4]], "0000 0100 1010 1111"),
        (False, [[2, 0], [2, 0], [4, 2], [4, 2]], "1100 1100 0011 0011"),
        (False, [[3, 4, 0, 0], [2, 3, 0, 1], [4, 4, 1, 2], [4, 4, 0, 0]], "1011 1101 1011 0111"),
    ],
)
def test_a_key_is_hidden_from_ranges_of_queries(causal, bounds, seen):
    query = T(Q, stop_gradient=False)
    out = flash.flashmask_attention(query, T(K), T(V), T([[bounds]], "int32"), causal=causal)
    check(out[0], seen)
    assert paddle.grad(out.sum(), query)[0].isfinite().all()


def test_a_window_reaches_back_and_ahead():
    check(flash.flashmask_attention(*map(T, QKV), window_size=(1, 2))[0], "1110 1111 0111 0011")
    check(
        flash.flashmask_attention(*map(T, QKV), window_size=1, causal=True)[0],
        "1000 1100 0110 0011",
    )


def test_packed_sequences_stay_apart():
    packed = *(T(x[0]) for x in QKV), T([0, 2, 4], "int32"), T([0, 3, 4], "int32")
    check(flash.flash_attn_unpadded(*packed, 2, 3, 3**-0.5)[0], "1110 1110 0001 0001")
    check(flash.flash_attn_unpadded(*packed, 2, 3, 3**-0.5, causal=True)[0], "1100 1110 0000 0001")
    with pytest.raises(ArgumentError, match="max_seqlen"):
        flash.flash_attn_unpadded(*packed, 2, 2, 1.0)


def test_what_cannot_be_done_is_refused():
    with pytest.raises(UnsupportedError, match="return_softmax_lse"):
        flash.flashmask_attention(*map(T, QKV), return_softmax_lse=True)
    with pytest.raises(ShapeError, match="2 or 4 bounds, not 1"):
        flash.flashmask_attention(*map(T, QKV), paddle.ones([1, 1, 4, 1], "int32"))
    with pytest.raises(ArgumentError, match="no attention kernel"), flash.sdp_kernel(0, 0, 0):
        pass
