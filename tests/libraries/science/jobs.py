"""PaddleScience's physics-informed network, at the size of its own example for Laplace's equation."""

import json
from pathlib import Path

import numpy as np

POINTS = 10_000


def run_script(environment, points, adam_steps, lbfgs_steps, *options):
    """The script's report: for each optimizer the losses, their times and the final error."""
    script = Path(__file__).with_name("script.py")
    environment.run("python", script, points, adam_steps, lbfgs_steps, *options)
    return json.loads((environment.home / "report.json").read_text())


def timings(paddle, pirjax):
    """An op that a step calls once is compiled after 200 steps, and L-BFGS remembers 100 moves."""
    for points in (POINTS, POINTS // 10):
        reports = [run_script(environment, points, 260, 16) for environment in (paddle, pirjax)]
        for key, job in [("adam", "Adam step"), ("lbfgs", "L-BFGS evaluation")]:
            seconds = (np.median(np.diff(report[key]["times"])[-40:]) for report in reports)
            yield f"PaddleScience, {job}, {points:,} points", *seconds
