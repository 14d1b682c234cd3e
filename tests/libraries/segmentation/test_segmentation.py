"""PaddleSeg trains, predicts, evaluates and exports."""

import numpy as np
import pytest
from PIL import Image

from tests.libraries.environments import environments
from tests.libraries.segmentation import jobs

pytestmark = pytest.mark.library

RUN_EXPORT = """
import sys, numpy, paddle
image = numpy.random.default_rng(0).standard_normal((1, 3, 96, 160), "float32")
numpy.save(sys.argv[2], paddle.jit.load(sys.argv[1])(paddle.to_tensor(image)).numpy())
"""


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    sides = environments("segmentation", tmp_path_factory.mktemp("segmentation"))
    # At a third step, Paddle's own losses move by 0.5% if the first weights move by one last bit.
    return {side: jobs.run_script(side, 2) for side in sides}


def predictions(side):
    folder = side.home / "output" / "pseudo_color_prediction"
    return np.array([Image.open(file) for file in sorted(folder.rglob("*.png"))])


def test_training_gives_paddles_losses(runs):
    wanted, found = (report["losses"] for report in runs.values())
    assert len(wanted) == 6
    np.testing.assert_allclose(found, wanted, rtol=1e-3)


def test_predictions_are_paddles(runs):
    wanted, found = map(predictions, runs)
    assert wanted.shape == (4, 256, 256)
    assert np.mean(found == wanted) > 0.999


def test_paddle_runs_our_export_as_it_does_its_own(runs):
    paddle, _ = runs
    for side in runs:
        paddle.run("python", "-c", RUN_EXPORT, side.home / "export/model", side.home / "out.npy")
    wanted, found = (np.load(side.home / "out.npy") for side in runs)
    np.testing.assert_allclose(found, wanted, atol=1e-3)


def test_what_paddle_3_refuses_runs_under_the_old_rules(runs):
    """The usual losses, the library's log, and its evaluation."""
    _, pirjax = runs
    losses = "OhemCrossEntropyLoss", "CrossEntropyLoss", "CrossEntropyLoss"
    report = jobs.run_script(pirjax, 2, losses, FLAGS_set_to_1d="1")
    assert sum(report["losses"][3:]) < sum(report["losses"][:3])
    labels = [Image.open(file) for file in sorted(pirjax.home.parent.glob("*_labels.png"))]
    assert report["accuracy"] == pytest.approx(np.mean(predictions(pirjax) == np.array(labels)))
