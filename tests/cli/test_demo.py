import subprocess
import sys
from pathlib import Path

import pytest

from pirjax.cli import main

ROOT = Path(__file__).parents[2]


def test_the_demo_traces_prints_runs_and_differentiates(capsys):
    assert main(["demo"]) == 0
    out = capsys.readouterr().out
    for expected in (
        '"pd_op.roi_align"',
        "output   [5, 256]",
        "output   [32, 256]",
        "gradient [2, 256, 50, 76]",
    ):
        assert expected in out


def test_a_mistake_gets_no_traceback(capsys):
    assert main(["demo", "--device", "gpu:99"]) == 1
    assert capsys.readouterr().err.startswith("pirjax: gpu:99 was asked for")


@pytest.mark.slow
def test_the_demo_runs_from_a_wheel_outside_the_checkout(tmp_path):
    install = [
        sys.executable,
        "-m",
        "pip",
        "install",
        "-q",
        "--no-deps",
        "--target",
        tmp_path,
        ROOT,
    ]
    subprocess.run(install, check=True, timeout=300)
    script = "import pirjax.cli as cli; print(cli.__file__); cli.main(['demo'])"
    out = subprocess.check_output(
        [sys.executable, "-c", script], cwd=tmp_path, text=True, timeout=300
    )
    assert out.startswith(str(tmp_path))
    assert "XLA compiled 4 times" in out
