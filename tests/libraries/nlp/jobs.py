"""PaddleNLP's `Trainer` and `generate`, with tiny models that are built from their settings."""

import json
from pathlib import Path

import numpy as np

from tests.libraries.nlp.prompts import FAMILIES


def run_script(environment, name, *arguments):
    """The script's report."""
    script = Path(__file__).with_name(f"{name}.py")
    environment.run("python", script, *arguments, HF_HUB_OFFLINE="1")
    return json.loads((environment.home / f"{name}.json").read_text())


def timings(paddle, pirjax):
    runs = [run_script(each, "fine_tune", 50)["times"] for each in (paddle, pirjax)]
    yield "PaddleNLP, training step", *(np.median(np.diff(times)[-40:]) for times in runs)
    reports = [run_script(each, "generate", 120) for each in (paddle, pirjax)]
    for family in FAMILIES:
        seconds = (np.median(report[family]["times"][-15:]) for report in reports)
        yield f"PaddleNLP, {family} generating", *seconds
