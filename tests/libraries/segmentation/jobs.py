"""PaddleSeg's PP-LiteSeg, on small pictures."""

import json
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from tests.libraries.shapes import picture

LOSSES = "DiceLoss", "LovaszSoftmaxLoss", "DiceLoss"
"""One for each head. Its cross entropy multiplies floats by integers, which Paddle 3 refuses."""


def write_dataset(folder):
    rng, names = np.random.default_rng(0), range(4)  # One batch, so its order does not matter.
    for name in names:
        image, shapes = picture(rng, 256, 256)
        labels = Image.new("L", image.size)
        for label, corners in shapes:
            ImageDraw.Draw(labels).polygon(corners, label + 1)
        image.save(folder / f"{name}.png")
        labels.save(folder / f"{name}_labels.png")
    (folder / "all.txt").write_text("".join(f"{n}.png {n}_labels.png\n" for n in names))


def run_script(environment, iterations, losses=LOSSES, **variables):
    """The script's report: the losses, and when each forward pass began."""
    write_dataset(environment.home.parent)
    script = Path(__file__).with_name("script.py")
    environment.run("python", script, iterations, *losses, **variables)
    return json.loads((environment.home / "report.json").read_text())


def timings(paddle, pirjax):
    gaps = [np.diff(run_script(environment, 30)["times"]) for environment in (paddle, pirjax)]
    yield "PaddleSeg, training step", *(np.median(each[19:29]) for each in gaps)
    yield "PaddleSeg, predicting an image", *(np.median(each[-5:]) for each in gaps)
