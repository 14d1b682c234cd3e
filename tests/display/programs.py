"""Programs to look at."""

import pirjax as paddle
from pirjax.static import InputSpec
from pirjax.static.nn import cond, while_loop

HOSTILE = '<img src=x onerror="alert(1)">&lt;\\N"\x1b[2J</script>'


def with_regions():
    def function(x):
        doubled = x + x
        _, y = while_loop(lambda i, y: i < 2, lambda i, y: [i + 1, y * doubled], [0, x])
        return cond(y.sum() > 0, lambda: paddle.sin(y), lambda: paddle.cos(doubled))

    return paddle.jit.trace(function, InputSpec(["batch", 3]))


def with_hostile_names():
    program = paddle.jit.trace(lambda x: x.exp().reshape([-1]), InputSpec([2], name=HOSTILE))
    program.global_block().ops[1].set_attr(HOSTILE, HOSTILE)
    return program


def chain(length):
    layer = paddle.nn.Linear(4, 4)

    def function(x):
        for _ in range(length):
            x = paddle.tanh(x)
        return layer(x)

    return paddle.jit.trace(function, InputSpec(["n", 4]))


class Block(paddle.nn.Layer):
    def __init__(self, channels):
        super().__init__()
        self.conv = paddle.nn.Conv2D(channels, channels, 3, padding=1)
        self.norm = paddle.nn.BatchNorm2D(channels)

    def forward(self, x):
        return paddle.nn.functional.relu(self.norm(self.conv(x)) + x)


class Network(paddle.nn.Layer):
    """A stem, three stages of four residual blocks, and a head."""

    def __init__(self):
        super().__init__()
        self.stem = paddle.nn.Conv2D(3, 4, 3, padding=1)
        self.stages = paddle.nn.LayerList(
            paddle.nn.Sequential(*(Block(4) for _ in range(4))) for _ in range(3)
        )
        self.head = paddle.nn.Linear(4, 7)
        self.eval()

    def forward(self, image):
        x = self.stem(image)
        for stage in self.stages:
            x = stage(x)
        pooled = x.mean(axis=[2, 3])
        return self.head(pooled)


IMAGES = InputSpec(["batch", 3, "h", "w"])
