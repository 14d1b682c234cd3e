"""Being `paddle`: under `install_as_paddle`, and in the process tree of `pirjax exec`."""

import signal
import subprocess
import sys
import textwrap

import pytest

from pirjax.cli import main

EXEC = [sys.executable, "-m", "pirjax", "exec"]
PROBES = """
import importlib.metadata, importlib.util
assert importlib.util.find_spec("paddle") and importlib.metadata.version("paddlepaddle") == "3.3.1"
import paddle.nn.functional as F
from paddle.static import InputSpec
import paddle, pirjax
assert (paddle, F, InputSpec) == (pirjax, pirjax.nn.functional, pirjax.static.InputSpec)
assert paddle.nn.__spec__.name == "pirjax.nn" and paddle.__version__ == "3.3.1"
assert importlib.util.find_spec("paddle.base.dygraph.base")
for package in "paddle", "paddle.distributed.fleet":
    assert importlib.util.find_spec(f"{package}.absent") is None
    assert not hasattr(importlib.import_module(package), "absent")
try:
    import paddle.absent
except ModuleNotFoundError as error:
    print(error)
"""


@pytest.mark.parametrize(
    "command",
    [
        [sys.executable, "-c", f"import pirjax; pirjax.install_as_paddle()\n{PROBES}"],
        [*EXEC, "python", "-c", PROBES],
    ],
    ids=["install_as_paddle", "exec"],
)
def test_probes_get_true_answers(command):
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.stdout == "No module named 'paddle.absent'\n", done.stderr


@pytest.mark.slow
def test_children_get_pirjax_however_they_are_started(tmp_path):
    script = """
        import multiprocessing, subprocess, sys

        def name():
            import paddle
            return paddle.__name__

        if __name__ == "__main__":
            with multiprocessing.get_context("spawn").Pool(1) as pool:
                print(pool.apply(name), flush=True)
            subprocess.run('PYTHONPATH=. python -c "import main; print(main.name())"', shell=True)
            subprocess.run([sys.executable, "-I", "-c", "import paddle; print(paddle.__name__)"])
    """
    (tmp_path / "main.py").write_text(textwrap.dedent(script))
    done = subprocess.run([*EXEC, "python", "main.py"], cwd=tmp_path, capture_output=True)
    assert done.stdout.split() == [b"pirjax"] * 3, done.stderr


def test_the_command_gets_its_arguments_and_signals_and_gives_its_status():
    script = 'trap "exit 7" TERM; echo "$@"; while :; do sleep 0.05; done'
    command = [*EXEC, "--", "sh", "-c", script, "sh", "--help", "--", "a b"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        assert process.stdout.readline() == b"--help -- a b\n"
        process.terminate()
        assert process.wait(30) == 7


@pytest.mark.slow
def test_signals_that_python_ignores_reach_the_command():
    assert subprocess.run([*EXEC, "sh", "-c", "kill -PIPE $$"]).returncode == -signal.SIGPIPE


@pytest.mark.slow
def test_a_command_that_is_missing_is_named():
    done = subprocess.run([*EXEC, "no-such-command"], capture_output=True, text=True)
    assert (done.returncode, "cannot run no-such-command" in done.stderr) == (127, True)


def test_exec_needs_a_command(capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["exec"])
    assert "name a command" in capsys.readouterr().err
