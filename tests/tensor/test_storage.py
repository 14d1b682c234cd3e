"""What libraries do to load large checkpoints without a second copy of the weights."""

import numpy as np

import pirjax as paddle


def test_a_lazy_weight_takes_over_an_array_of_any_type():
    with paddle.LazyGuard():
        layer = paddle.nn.Linear(1, 2)
    paddle.seed(0)
    before = paddle.get_rng_state()
    loaded = paddle.Tensor(np.array([[1, 2]], "float16"), zero_copy=True)
    assert loaded.place._equals(paddle.CPUPlace())
    assert not loaded.place.is_cuda_pinned_place()
    layer.weight.get_tensor()._share_data_with(loaded.value().get_tensor())
    assert loaded._is_initialized()
    loaded.get_tensor()._clear()
    assert not loaded._is_initialized()
    assert (layer.weight.tolist(), layer.weight.dtype) == ([[1, 2]], paddle.float16)
    assert not layer.weight.stop_gradient
    assert paddle.get_rng_state() == before


def test_clearing_a_view_leaves_its_base():
    base = paddle.ones([2, 2])
    base[0]._clear_data()
    assert base.tolist() == [[1, 1], [1, 1]]
