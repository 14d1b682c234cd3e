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
