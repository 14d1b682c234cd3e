"""PaddleScience trains, evaluates and exports a physics-informed network as it does on Paddle."""

import json
from pathlib import Path

import numpy as np
import pytest

from tests.libraries.environments import environments
from tests.libraries.science.jobs import run_script

pytestmark = pytest.mark.library

JOB = 5000, 20, 2
"""The points, and the steps of Adam and of L-BFGS."""


@pytest.fixture(scope="module")
def frameworks(tmp_path_factory):
    return environments("science", tmp_path_factory.mktemp("science"))


@pytest.fixture(scope="module")
def reports(frameworks):
    return [run_script(environment, *JOB) for environment in frameworks]


def assert_like(found, expected):
    for optimizer in ("adam", "lbfgs"):
        for key in ("losses", "error"):
            np.testing.assert_allclose(found[optimizer][key], expected[optimizer][key], 1e-3)


def test_losses_and_errors_are_paddles(reports):
    theirs, ours = reports
    assert_like(ours, theirs)
    assert ours["lbfgs"]["losses"][-1] < ours["adam"]["losses"][0] / 10


def test_to_static_gives_the_same(frameworks, reports):
    """Paddle's own `to_static` fails in the library's derivatives, so its eager run stands in."""
    static = frameworks[1]._replace(home=frameworks[1].home.with_name("static"))
    assert_like(run_script(static, *JOB, "to_static"), reports[0])


def test_paddle_loads_the_export(frameworks, reports):
    paddle, pirjax = frameworks
    script = Path(__file__).with_name("load_export.py")
    output = paddle.run("python", script, pirjax.home / "export" / "model")
    np.testing.assert_allclose(json.loads(output.splitlines()[-1]), reports[1]["diagonal"], 0, 1e-5)
