import subprocess
import sys

import pytest

import pirjax as paddle
from pirjax.amp.auto_cast import amp_global_state, amp_state


@pytest.mark.slow
def test_a_function_still_hides_its_module_once_that_is_imported():
    script = """if True:
        import pirjax
        pirjax.install_as_paddle()
        import paddle.amp.auto_cast as autocast
        from paddle.amp.auto_cast import amp_state
        with autocast(), pirjax.amp.auto_cast():
            assert amp_state()
    """
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.slow
def test_python_runs_a_module_by_paddles_name():
    script = """if True:
        import runpy, pirjax
        pirjax.install_as_paddle()
        runpy.run_module("paddle.distributed.launch", run_name="__main__")
    """
    done = subprocess.run([sys.executable, "-c", script, "--help"], capture_output=True, text=True)
    assert "--nproc_per_node" in done.stdout, done.stderr


def test_libraries_read_the_state_of_auto_cast():
    assert (amp_state(), amp_global_state().amp_dtype) == (None, "float32")
    with paddle.amp.auto_cast(dtype="bfloat16"):
        assert amp_state()
        assert amp_global_state().amp_dtype == "bfloat16"
