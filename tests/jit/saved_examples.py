"""Functions and layers that test what saving must rewrite. Each comes with specs and inputs."""

import numpy as np

import pirjax as paddle
from pirjax import nn
from pirjax.static import InputSpec
from pirjax.static.nn import cond, while_loop
from tests.helpers import f32, normal


def network():
    layers = nn.Conv2D(3, 4, 3, padding=1), nn.BatchNorm2D(4), nn.ReLU(), nn.AdaptiveAvgPool2D(1)
    model = nn.Sequential(*layers, nn.Flatten(), nn.Dropout(), nn.Linear(4, 2))
    model(paddle.to_tensor(normal(2, 3, 4, 4)))  # This moves the running statistics.
    return (
        model.eval(),
        [InputSpec(["batch", 3, None, None], name="image")],
        [[normal(2, 3, 4, 6)], [normal(1, 3, 5, 5)]],
    )


def in_place():
    def function(x):
        y = x * 2
        z = y.clone()
        z[0] = 5
        return y, z, z, x, paddle.where(x > 0, x, paddle.full([1], np.nan))

    return function, [InputSpec([None, 2])], [[normal(3, 2)]]


def lenient_forms():
    """Forms that our ops take, but Paddle's kernels do not."""

    def function(x):
        row = x[0]
        return (
            x.narrow(-1, 1, 2),
            paddle.split(x, [1, 2], -1)[1],
            paddle.searchsorted(x, x + 0.1, sorter=x.argsort()),
            nn.functional.cosine_similarity(x, row),
            paddle.einsum("i,Ai,Aj,j", row, x, x, row)[...],
            x.clone().transpose_([1, 0]),
            paddle.copysign(x, -0.0),
            nn.functional.interpolate(x[None, None], scale_factor=paddle.full([], 2, "float64")),
        )

    return function, [InputSpec([None, 3])], [[normal(2, 3)]]


def control_flow():
    def function(x):
        rows = paddle.tensor.create_array("float32")

        def step(i, y):
            paddle.tensor.array_write(y, i, rows)
            return i + 1, cond(y.sum() > 4, lambda: y - 1, lambda: y * 2)

        _, y = while_loop(lambda i, y: i < 3, step, [paddle.zeros([1], "int64"), x])
        return y, paddle.tensor.tensor_array_to_tensor(rows, 0)[0]

    return function, [InputSpec([None])], [[f32([1, 2])], [f32([9])]]


class Counter(nn.Layer):
    def __init__(self):
        super().__init__()
        self.register_buffer("total", paddle.zeros([1]))

    def forward(self, x):
        before = self.total + 0
        self.total.add_(x)
        return before


def stateful():
    return Counter(), [InputSpec([1])], [[f32([2])], [f32([3])], [f32([1])]]


EXAMPLES = [network, in_place, lenient_forms, control_flow, stateful]


def saved_outputs(make, prefix):
    """Save an example. Return its calls, and the outputs that each should give."""
    function, specs, calls = make()
    paddle.jit.save(function, prefix, specs)
    results = [function(*map(paddle.to_tensor, inputs)) for inputs in calls]
    return calls, [[y.numpy() for y in (r if isinstance(r, tuple) else [r])] for r in results]
