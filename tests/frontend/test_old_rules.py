"""Code that predates 0-D tensors runs under `FLAGS_set_to_1d`."""

import os
import subprocess
import sys

import pytest

SCRIPT = """
import pirjax as paddle
total, labels = paddle.ones([2]).sum(), paddle.to_tensor([1, 2])
halves = paddle.full([2], 0.5)
print(total.numpy().shape, paddle.concat([total, total]).tolist(), (halves * labels).tolist())
print((labels * halves.ceil()).dtype, paddle.get_flags("FLAGS_set_to_1d"))
"""


@pytest.mark.slow
def test_a_sum_counts_as_a_vector_and_the_left_operand_decides_the_type():
    environment = os.environ | {"FLAGS_set_to_1d": "1"}
    done = subprocess.run([sys.executable, "-c", SCRIPT], env=environment, capture_output=True)
    assert done.stdout.decode().splitlines() == [
        "(1,) [2.0, 2.0] [0.5, 1.0]",
        "paddle.int64 {'FLAGS_set_to_1d': True}",
    ], done.stderr
