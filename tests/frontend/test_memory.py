"""Views, exchange with JAX, and the choice of a device: what Paddle cannot be the oracle for."""

import os
import subprocess
import sys

import jax.numpy as jnp
import numpy as np
import pytest

import pirjax as paddle
from pirjax.errors import ExchangeError, GradientError, OutOfRangeError, UnsupportedError
from pirjax.tensor.indexing import setitem
from tests.helpers import check, f32, i64


def test_overlapping_windows_add_their_gradients_and_refuse_writes():
    x = paddle.to_tensor(f32([1, 2, 3]), stop_gradient=False)
    x.unfold(0, 2, 1).sum().backward()
    check(x.grad, f32([1, 2, 1]))
    for view in x.detach().unfold(0, 2, 1), x.detach().as_strided([2, 2], [1, 1]):
        with pytest.raises(UnsupportedError, match="twice"):
            view.zero_()


def test_strides_may_not_leave_the_memory():
    with pytest.raises(ValueError, match="there are 3 elements, but the strides reach 5"):
        paddle.to_tensor(f32([1, 2, 3])).as_strided([2], [4])


def test_a_view_that_is_a_leaf_stays_one():
    base = paddle.to_tensor(f32([1, 2]))
    leaf = base.unsqueeze(0).requires_grad_()
    base[0] = 5
    assert (leaf.tolist(), leaf.is_leaf, leaf.requires_grad) == ([[5, 2]], True, True)
    with pytest.raises(GradientError, match="leaf"):
        leaf.zero_()


def test_none_before_an_array_index_is_as_in_numpy():
    x = f32([[1, 2, 3], [4, 5, 6]])
    check(paddle.to_tensor(x)[None, [-1]], x[None, [-1]])


@pytest.mark.parametrize(
    "function",
    [lambda x, at: x[at], lambda x, at: setitem(x.clone(), at, 0)],
    ids=["read", "write"],
)
def test_a_compiled_index_out_of_range_raises(function):
    with pytest.raises(OutOfRangeError, match="index 2 is out of range"):
        paddle.jit.to_static(function, full_graph=True)(
            paddle.to_tensor(f32([1, 2])), paddle.to_tensor(i64([0, 2]))
        )


def test_exchange_with_jax():
    x = paddle.to_tensor(f32([1, 2]))
    for array in jnp.asarray(x), jnp.from_dlpack(x):
        check(paddle.to_tensor(array), f32([1, 2]))
        check(paddle.from_dlpack(array), f32([1, 2]))
    assert jnp.asarray(paddle.to_tensor([1, 2])).tolist() == [1, 2]


def test_dlpack_never_shares_what_may_change():
    source = np.arange(2)
    capsule = source.__dlpack__()
    tensor = paddle.from_dlpack(capsule)
    source[0] = 9
    check(tensor, i64([0, 1]))
    with pytest.raises(ExchangeError, match="cannot reach"):
        tensor[0] = 1
    with pytest.raises(ExchangeError, match="used up"):
        paddle.from_dlpack(capsule)
    with pytest.raises(ExchangeError, match="cannot share"):
        paddle.from_dlpack(source, copy=False)


def test_a_write_to_an_imported_tensor_reaches_its_source():
    ours, theirs = paddle.to_tensor(f32([1, 2])), f32([1, 2])
    for source in paddle.to_dlpack(ours), theirs:
        paddle.from_dlpack(source)[0] = 7
    for source in ours, theirs:
        paddle.from_dlpack(source, copy=True)[1] = 8
        check(source, f32([7, 2]))


_ON_TWO_DEVICES = """
import jax, pirjax as paddle
first = paddle.to_tensor([1.0], stop_gradient=False)
paddle.set_device("cpu:1")
weight = paddle.nn.Linear(1, 1).weight
moved = first.to("cpu:1")
moved.backward()
made = [paddle.to_tensor(1), paddle.ones([1]), weight, moved, moved + first]
made.append(paddle.jit.to_static(lambda x: x + 1, full_graph=True)(first))
made += [first.exp(), *paddle.jit.to_static(lambda x: [x.exp(), x + weight])(first), first + weight]
paddle.device.synchronize()
print([x.place.index for x in made], first.grad.tolist(), moved.cpu().place.index)
print(paddle.get_device(), jax.numpy.ones(1).device.id)
"""


@pytest.mark.slow
def test_set_device_places_tensors_parameters_and_programs():
    flags = {"JAX_PLATFORMS": "cpu", "JAX_NUM_CPU_DEVICES": "2"}
    command = [sys.executable, "-c", _ON_TWO_DEVICES]
    printed = subprocess.check_output(command, env=os.environ | flags, text=True)
    assert printed.splitlines() == ["[1, 1, 1, 1, 1, 1, 0, 0, 0, 0] [1.0] 0", "cpu:1 0"]
