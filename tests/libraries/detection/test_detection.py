"""Mask R-CNN, PP-YOLOE and RT-DETR, through PaddleDetection's own commands."""

import json

import numpy as np
import pytest

from tests.libraries.detection import jobs
from tests.libraries.environments import environments

pytestmark = [
    pytest.mark.library,
    pytest.mark.skipif(not jobs.CHECKOUT, reason="PIRJAX_PADDLEDETECTION names no checkout"),
]


@pytest.fixture(
    scope="module",
    params=[pytest.param(name, marks=pytest.mark.xdist_group(name)) for name in jobs.MODELS],
)
def job(request, tmp_path_factory):
    paddle, pirjax = environments("detection", tmp_path_factory.mktemp(request.param))
    return paddle, pirjax, jobs.prepare(paddle, request.param)


def test_training_gives_paddles_losses(job):
    *sides, config = job
    epochs = 1 if config.stem == "mask_rcnn" else 2  # Four steps, and both of PP-YOLOE's assigners.
    logs = [jobs.run_tool(side, "train", config, "-o", f"epoch={epochs}") for side in sides]
    wanted, found = (jobs.logged(log, "loss") for log in logs)
    assert len(wanted) == 4
    np.testing.assert_allclose(found, wanted, rtol=1e-3)


def test_evaluation_finds_paddles_boxes(job):
    *sides, config = job
    for side in sides:
        jobs.run_tool(side, "eval", config)
    wanted, found = (
        [[x["image_id"], x["category_id"], 1e3 * x["score"], *x["bbox"]] for x in json.loads(text)]
        for text in ((side.home / "bbox.json").read_text() for side in sides)
    )
    assert_same_rows(found, wanted)
    if config.stem == "mask_rcnn":
        wanted, found = (json.loads((side.home / "mask.json").read_text()) for side in sides)
        same = [a["segmentation"] == b["segmentation"] for a, b in zip(found, wanted, strict=True)]
        assert np.mean(same) > 0.9  # A pixel at the threshold may fall on either side.


def test_both_deploy_our_export_as_paddle_does_its_own(job):
    paddle, pirjax, config = job
    for side in paddle, pirjax:
        jobs.run_tool(side, "export_model", config)
    theirs, ours = (side.home / "output_inference" / config.stem for side in (paddle, pirjax))
    wanted = jobs.detections(paddle, theirs)
    for side, exported in (paddle, ours), (pirjax, ours), (pirjax, theirs):
        assert_same_rows(jobs.detections(side, exported), wanted)


def assert_same_rows(found, wanted):
    """In any order, since scores may be nearly equal. Corners are printed with two decimals."""
    assert len(found) == len(wanted) >= 5
    distances = np.abs(np.array(found)[:, None] - np.array(wanted)).max(2)
    assert max(distances.min(0).max(), distances.min(1).max()) < 0.021
