"""Layers whose saved copies must agree with them, written for either library."""

import numpy as np

X = np.float32([[1, 2], [3, 5], [-2, 0.5], [0.5, -1]])


def frozen_backbone(paddle, net, x):
    with paddle.no_grad():
        features = paddle.tanh(net.a(x))
    return net.b(features) + x


def detached(paddle, net, x):
    return net.b(net.a(x).detach()) + x


def flagged(paddle, net, x):
    features = net.a(x)
    features.stop_gradient = True
    return net.b(features) + x


def one_of_several_results_flagged(paddle, net, x):
    first, second = paddle.split(net.a(x), 2, axis=1)
    first.stop_gradient = True
    return net.b(paddle.concat([first, second], axis=1))


def frozen_weight(paddle, net, x):
    return net.b(net.frozen(net.a(x)))


def normalised(paddle, net, x):
    return net.b(net.norm(net.a(x)))


def dropout_that_is_off(paddle, net, x):
    return net.b(paddle.nn.functional.dropout(net.a(x), 0.9, training=False))


def branch(paddle, net, x):
    y = net.a(x)
    return paddle.static.nn.cond(x.sum() > 0, lambda: net.b(y), lambda: y * 2)


def loop_from_a_constant(paddle, net, x):
    def step(count, state):
        return count + 1, paddle.tanh(state * 0.5 + net.a(x))

    start = [paddle.zeros([1], "int64"), paddle.zeros([4, 2])]
    return net.b(paddle.static.nn.while_loop(lambda count, _: count < 3, step, start)[1])


def eigenvalues(paddle, net, x):
    y = net.a(x)
    return paddle.linalg.eigvalsh(paddle.matmul(y, y, transpose_x=True))


FORWARDS = [
    frozen_backbone,
    detached,
    flagged,
    one_of_several_results_flagged,
    frozen_weight,
    normalised,
    dropout_that_is_off,
    branch,
    loop_from_a_constant,
    eigenvalues,
]


def network(paddle, compute):
    nn, rng = paddle.nn, np.random.default_rng(0)

    class Network(nn.Layer):
        def __init__(self):
            super().__init__()
            self.a, self.b, self.frozen = (nn.Linear(2, 2) for _ in range(3))
            self.norm = nn.BatchNorm1D(2)
            self.compute, self.paddle = compute, paddle

        def forward(self, x):
            return self.compute(self.paddle, self, x)

    net = Network()
    for weight in net.parameters():
        weight.set_value(rng.uniform(0.2, 1, weight.shape).astype("float32"))
    net.frozen.weight.stop_gradient = True
    net.eval()
    return net


def observed(paddle, layer):
    """The output and the gradients that are not 0. Weights are known by their first elements."""
    x = paddle.to_tensor(X, stop_gradient=False)
    out = layer(x)
    (out**2).sum().backward()
    tensors = sorted([x, *layer.parameters()], key=lambda each: each.numpy().flat[0])
    gradients = [each.grad.numpy() for each in tensors if each.grad is not None]
    return [out.numpy(), *(gradient for gradient in gradients if gradient.any())]


def save(paddle, forward, prefix):
    paddle.jit.save(network(paddle, forward), str(prefix), [paddle.static.InputSpec([4, 2])])


LEGACY = [detached, frozen_weight, dropout_that_is_off]


def save_legacy(paddle, folder):
    for forward in LEGACY:
        save(paddle, forward, f"{folder}/{forward.__name__}")


def observed_in_copy(paddle, prefix):
    copy = paddle.jit.load(str(prefix))
    copy.train()  # Paddle records no gradient otherwise.
    return observed(paddle, copy)


def with_two_methods(paddle):
    spec = paddle.static.InputSpec([None, 2])
    by_key = {"scale": spec, "image": paddle.static.InputSpec([None, 1])}

    class Network(paddle.nn.Layer):
        def __init__(self):
            super().__init__()
            self.body, self.top = (
                paddle.nn.Linear(2, 2, paddle.nn.initializer.Constant(n)) for n in (1.0, 2.0)
            )

        @paddle.jit.to_static(input_spec=[by_key], full_graph=True)
        def forward(self, given):
            return {"mask": self.body(given["scale"]), "box": given["image"] * 2}

        @paddle.jit.to_static(input_spec=[spec], full_graph=True)
        def head(self, x):
            return self.top(self.body(x))

    return Network()


def from_both_methods(paddle, prefix):
    copy, x = paddle.jit.load(str(prefix)), paddle.to_tensor(X)
    return [out.numpy() for out in (*copy(paddle.to_tensor(X[:, :1]), x), copy.head(x))]


BOTH_METHODS = [2 * X[:, :1], X @ np.ones((2, 2), "f4"), X @ np.full((2, 2), 4, "f4")]
