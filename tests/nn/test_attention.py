import numpy as np

import pirjax as paddle
from pirjax.nn import functional as F
from tests.helpers import check, normal


def test_a_mask_holds_in_causal_attention_too():
    x, only_first = paddle.to_tensor(normal(1, 3, 1, 2)), paddle.to_tensor([True, False, False])
    out = F.scaled_dot_product_attention(x, x, x, only_first, is_causal=True)
    check(out, np.repeat(x.numpy()[:, :1], 3, 1))


def test_a_scale_of_zero_weighs_all_keys_alike():
    x = paddle.to_tensor(normal(1, 3, 1, 2))
    out = F.scaled_dot_product_attention(x, x, x, scale=0.0)
    check(out, np.repeat(x.numpy().mean(1, keepdims=True), 3, 1))


def test_need_weights_may_be_none():
    layer = paddle.nn.MultiHeadAttention(2, 1, need_weights=None)
    assert layer(paddle.ones([1, 3, 2])).shape == [1, 3, 2]
