import numpy as np
import pytest

import pirjax as paddle
from pirjax.errors import UnsupportedError

ROW = [0.125, 0.5, 0.125, 0.25]


@pytest.mark.parametrize(
    ("p", "threshold", "shares"),
    [
        (0.0, 0.0, [0, 1, 0, 0]),
        (0.75, 0.0, [0, 2 / 3, 0, 1 / 3]),
        (1.0, 0.0, ROW),
        (1.0, 0.2, [0, 2 / 3, 0, 1 / 3]),
        (1.0, 0.9, [0, 1, 0, 0]),
    ],
)
def test_draws_come_from_the_nucleus(p, threshold, shares):
    paddle.seed(0)
    x, ones = paddle.to_tensor([ROW] * 2000), paddle.ones([2000])
    values, ids = paddle.tensor.top_p_sampling(x, ones * p, ones * threshold)
    counts = np.bincount(ids.numpy()[:, 0], minlength=4)
    np.testing.assert_allclose(counts / 2000, shares, rtol=0.15)
    np.testing.assert_array_equal(values, np.take(ROW, ids))


def test_the_likeliest_are_returned_and_seeds_are_refused():
    x, p = paddle.to_tensor([ROW]), paddle.ones([1])
    *_, values, ids = x.top_p_sampling(p, k=2, return_top=True)
    assert (values.tolist(), ids.tolist()) == ([[0.5, 0.25]], [[1, 3]])
    with pytest.raises(UnsupportedError, match="seeds"):
        x.top_p_sampling(p, seed=1)
