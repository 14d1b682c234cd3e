"""Forward, backward and update as one compiled program."""

import copy
import signal

import jax
import jax.numpy as jnp
import numpy as np
import pytest

import pirjax as paddle
from pirjax.errors import OutOfRangeError
from pirjax.runtime.kernel import Kernel
from tests.helpers import check, f32, i64, leaf

W = f32([1, 2, 3])


def make_step(weight):
    def step(index):
        loss = (paddle.gather(weight, index) ** 2).sum()
        loss.backward()
        with paddle.no_grad():
            weight.subtract_(0.25 * weight.grad)
        weight.clear_grad()
        return loss

    return step


def test_a_step_compiles_once_and_donates_its_weights():
    weight = leaf(W)
    step = paddle.jit.to_static(make_step(weight), full_graph=True)
    losses, addresses = [], []
    for _ in range(3):
        losses.append(float(step(i64([0, 2]))))
        addresses.append(weight.exclusive.unsafe_buffer_pointer())
    assert losses == [10, 2.5, 0.625]
    assert len(set(addresses)) == 1
    assert step.concrete_program.compiled.compilations == 1
    check(weight.grad, f32([0, 0, 0]))


def test_a_weight_that_is_held_elsewhere_or_fails_to_update_stays():
    weight = leaf(W)
    step = paddle.jit.compile(paddle.jit.trace(make_step(weight), i64([0])))
    step(i64([0]))
    held = [weight.payload, np.asarray(weight.payload)]
    step(i64([1]))
    for array in held:
        check(np.array(array), f32([0.5, 2, 3]))
    with pytest.raises(OutOfRangeError):
        step(i64([3]))
    check(weight, f32([0.5, 1, 3]))


def test_a_weight_may_also_be_an_input():
    weight = leaf(W)
    update = make_step(weight)
    step = paddle.jit.compile(paddle.jit.trace(lambda x: update(i64([0])) + x.detach()[0], W))
    assert [float(step(weight)) for _ in range(3)] == [2, 0.75, 0.3125]


def test_gradients_pass_into_and_out_of_each_call():
    weight, x = leaf(W), leaf(W)
    accumulate = paddle.jit.to_static(lambda y: (weight * y).sum().backward(), full_graph=True)
    for _ in range(3):
        accumulate(x * 2)
    check(weight.grad, 6 * W)
    check(x.grad, 6 * W)
    check(paddle.jit.to_static(lambda: weight.grad + 1, full_graph=True)(), 6 * W + 1)
    paddle.jit.to_static(lambda: weight.clear_grad(False), full_graph=True)()
    assert weight.grad is None
    weight.stop_gradient = True
    accumulate(x * 2)
    assert weight.grad is None


def test_grad_is_one_tensor_until_it_is_dropped():
    x = leaf(W)
    (x * 2).backward()
    first = x.grad
    (x * 2).backward()
    check(first, f32([4, 4, 4]))
    x.grad = None
    (x * 3).backward()
    check(first, f32([4, 4, 4]))
    x.clear_grad()
    check(x.grad, f32([0, 0, 0]))


COPIES = {
    "to_tensor": lambda w: paddle.to_tensor(w, place="cpu"),
    "Tensor": paddle.Tensor,
    "detach": lambda w: w.detach().clone(),
    "deepcopy": copy.deepcopy,
    "set_value": lambda w: (other := paddle.zeros([3])).set_value(w) or other,
    "another array on its buffer": lambda w: jax.device_put(jnp.asarray(w), jax.devices()[0]),
    "NumPy's view": np.asarray,
    "dlpack": lambda w: jnp.from_dlpack(w.detach()),
}


def test_every_kind_of_copy_outlives_later_steps():
    weight = leaf(W)
    step = paddle.jit.compile(paddle.jit.trace(make_step(weight), i64([0])))
    for name, take in COPIES.items():
        step(i64([0]))
        kept, want = take(weight), weight.numpy()
        step(i64([0])), step(i64([0]))
        assert np.array_equal(np.asarray(kept), want), name


def test_a_result_that_is_the_new_weight_and_a_view_of_it_stay_right():
    weight, plain = leaf(W), leaf(W)
    updates = make_step(weight), make_step(plain)
    step = paddle.jit.compile(
        paddle.jit.trace(lambda i: [u(i) for u in updates] and plain.detach(), i64([0]))
    )
    with paddle.no_grad():
        view = weight[:1]
    results = [step(i64([0])) for _ in range(3)]
    assert [result.tolist()[0] for result in results] == [0.5, 0.25, 0.125]
    assert view.tolist() == [0.125]


def test_an_interrupted_step_keeps_its_weights(monkeypatch):
    weight, launch = leaf(W), Kernel.launch
    step = paddle.jit.compile(paddle.jit.trace(make_step(weight), i64([0])))
    step(i64([0]))

    def interrupted(*arguments):
        results = launch(*arguments)
        signal.raise_signal(signal.SIGINT)
        return results

    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    with monkeypatch.context() as patch:
        patch.setattr(Kernel, "launch", interrupted)
        with pytest.raises(KeyboardInterrupt):
            step(i64([0]))
    assert signal.signal(signal.SIGINT, handler) is signal.default_int_handler
    check(weight, f32([0.25, 2, 3]))
