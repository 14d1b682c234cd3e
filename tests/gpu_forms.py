"""Running a GPU's passes and lowerings on whatever device is here."""

import jax
import jax.numpy as jnp
import numpy as np

import pirjax as paddle
from pirjax.runtime import Compiler, Executable, options_for


def executable_for(platform, program, precision="float32", compute_capability=None):
    options = options_for(platform, precision)._replace(compute_capability=compute_capability)
    return Executable(program, Compiler(options))


def run_for(platform, program, *arrays, **options):
    """The outputs, and the names of the ops that the passes left."""
    executable = executable_for(platform, program, **options)
    weights = [program.weights[value.name].payload for value in executable.weights]
    with jax.enable_x64(True):
        results = executable([*map(jnp.asarray, arrays), *weights], np.uint32([1, 2]))
    names = [op.op_name.removeprefix("pd_op.") for op in executable.optimized.program.walk()]
    return list(map(np.asarray, results)), names


def with_gradients(function, count=1, order=1):
    """The result, and then its gradients by the first `count` inputs, up to some order."""

    def both(*inputs):
        for x in inputs[:count]:
            x.stop_gradient = False
        results = latest = [function(*inputs)]
        for remaining in reversed(range(order)):
            seeds = [_seed(y) for y in latest]
            latest = paddle.grad(latest, inputs[:count], seeds, create_graph=bool(remaining))
            results = results + latest
        return results

    return both


def _seed(like):
    """It differs from element to element, and does not depend on their values."""
    return (
        paddle.ones_like(like, "float32")
        .flatten()
        .cumsum()
        .cos()
        .reshape(paddle.shape(like))
        .astype(like.dtype)
    )
