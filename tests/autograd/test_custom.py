"""Gradients that users write or watch: PyLayer, hooks, jacobian and hessian."""

import numpy as np
import pytest

import pirjax as paddle
from pirjax.autograd import PyLayer, hessian, jacobian
from pirjax.errors import ArgumentError, GradientError, ShapeError, TracingError
from tests.helpers import RUNNERS, check, f32, leaf

X = f32([0.4, -1.6, 2.5])


class RoundStraightThrough(PyLayer):
    @staticmethod
    def forward(ctx, x, gain, offset):
        ctx.save_for_backward(x)
        ctx.gain = gain
        mask = (x > 0).astype(x.dtype)
        ctx.mark_non_differentiable(mask)
        return x.round() + offset, "label", mask

    @staticmethod
    def backward(ctx, dy, dmask):
        (x,) = ctx.saved_tensor()
        return dy * ctx.gain * x + dmask, None


def rounded(x):
    y, label, mask = RoundStraightThrough.apply(x, 2.0, x.detach())
    assert (label, mask.stop_gradient) == ("label", True)
    return y * 3


def hooked(x):
    y = x * x
    y.register_hook(lambda gradient: gradient * 3)
    return y


CUSTOM = pytest.mark.parametrize("function", [rounded, hooked])


@CUSTOM
@pytest.mark.parametrize("run", RUNNERS)
def test_a_custom_gradient_inside_the_function(function, run):
    def gradient(x):
        x.stop_gradient = False
        return paddle.grad(function(x), x)[0]

    check(run(gradient, X), 6 * X)


@CUSTOM
def test_a_custom_gradient_through_compiled_and_nested_calls(function):
    program = paddle.jit.trace(function, paddle.static.InputSpec([None]))
    inner = paddle.jit.compile(paddle.pir.parse(str(program)))
    for call in (
        paddle.jit.to_static(function, full_graph=True),
        paddle.jit.to_static(lambda x: inner(x)),
    ):
        x = leaf(X)
        call(x).sum().backward()
        check(x.grad, 6 * X)


def test_saving_keeps_both_functions(tmp_path):
    paddle.jit.save(paddle.jit.to_static(rounded, [paddle.static.InputSpec([3])]), tmp_path / "m")
    loaded, x, y = paddle.jit.load(tmp_path / "m"), leaf(X), leaf(X)
    check(loaded(X), 3 * (X.round() + X))
    check(paddle.grad(loaded(x), x), [paddle.grad(rounded(y), y)[0].numpy()])


def test_a_py_layer_has_second_derivatives_and_takes_lists():
    class Product(PyLayer):
        @staticmethod
        def forward(ctx, factors):
            ctx.save_for_backward(*factors)
            return factors[0] * factors[1]

        @staticmethod
        def backward(ctx, dy):
            return [dy * factor for factor in reversed(ctx.saved_tensor())]

    x = leaf(X)
    (first,) = paddle.grad(Product.apply([x, x * x]), x, create_graph=True)
    check(paddle.grad(first, x)[0], 6 * X)


@pytest.mark.parametrize(
    ("gradients", "error", "message"),
    [
        (lambda dy: dy, ArgumentError, "took 2 tensors, but its backward returned 1"),
        (lambda dy: (dy, dy[:1]), ShapeError, r"an input of Faulty is \[3\] float32"),
    ],
)
def test_a_backward_function_is_checked(gradients, error, message):
    class Faulty(PyLayer):
        forward = staticmethod(lambda ctx, x, y: x + y)
        backward = staticmethod(lambda ctx, dy: gradients(dy))

    with pytest.raises(error, match=message):
        Faulty.apply(leaf(X), leaf(X)).backward()


def test_hooks_run_in_order_and_can_be_removed():
    x, seen = leaf(X), []
    y = x * 2
    y.retain_grads()
    y.register_hook(lambda gradient: gradient * 3)
    handle = x.register_hook(seen.append)
    (y + y).backward(retain_graph=True)
    check(y.grad, f32([2, 2, 2]))
    check(seen[0], f32([12, 12, 12]))
    assert (handle.remove(), handle.remove()) == (True, False)
    y.backward()
    assert len(seen) == 1
    with pytest.raises(GradientError, match="cannot have a hook"):
        paddle.to_tensor(X).register_hook(print)


def test_to_static_calls_a_hook_that_only_looks():
    seen = []

    @paddle.jit.to_static
    def watched(x):
        y = x * 2
        y.register_hook(lambda gradient: seen.append(gradient.shape))
        return y

    watched(leaf(X)).backward()
    assert seen == [[3]]
    with pytest.raises(TracingError, match="only looks at the gradient"):
        paddle.jit.trace(watched, leaf(X))


def test_saved_tensors_go_through_the_hooks():
    x = leaf(X)
    with paddle.autograd.saved_tensors_hooks(
        lambda t: t.numpy(), lambda a: paddle.to_tensor(a * 2)
    ):
        y = x * x
    y.backward()
    check(x.grad, 4 * X)


@pytest.mark.parametrize("run", RUNNERS[:2])
def test_jacobian_and_hessian(run):
    def derivatives(x):
        x.stop_gradient = False
        return [jacobian(x[:2] * x[1:], x)[:], hessian((x**3).sum(), x)[:]]

    first, second = run(derivatives, X)
    check(first, f32([[X[1], X[0], 0], [0, X[2], X[1]]]))
    check(second, np.diag(6 * X))
