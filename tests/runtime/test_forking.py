"""In a user's own forked child, an op works or raises at once."""

import subprocess
import sys

import pytest

SCRIPT = """
import multiprocessing, sys, jax.numpy as jnp, numpy as np, pirjax as paddle

calls = {"op": lambda: paddle.ones([300, 300]).sum().item(), "to_tensor": lambda: paddle.to_tensor(np.ones(10**6)).size}
if sys.argv[1] == "jax":
    jnp.ones(2).block_until_ready()
if sys.argv[1] == "pirjax":
    x, static = paddle.ones([2]), paddle.jit.to_static(lambda x: x + 1)
    static(x).numpy()
    calls |= {"compiled": lambda: static(x).tolist(), "read": x.tolist}

def attempt(name):
    try:
        return calls[name]()
    except paddle.errors.DeviceError as error:
        return "forked" in str(error) and "raises"

with multiprocessing.get_context("fork").Pool(1) as pool:
    print(pool.map_async(attempt, list(calls)).get(120))
"""


@pytest.mark.parametrize(
    ("used", "outcomes"),
    [
        ("nothing", [90000.0, 10**6]),
        ("jax", ["raises"] * 2),
        ("pirjax", [*["raises"] * 3, [1.0, 1.0]]),
    ],
)
def test_what_a_child_can_do_depends_on_what_its_parent_has_used(used, outcomes):
    done = subprocess.run([sys.executable, "-c", SCRIPT, used], capture_output=True, text=True)
    assert done.stdout.strip() == str(outcomes), done.stderr
