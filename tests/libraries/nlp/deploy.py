"""Runs exported models greedily, with the inference API alone: `deploy.py FOLDER...`."""

import json
import sys
from pathlib import Path

import numpy as np
import prompts
from paddle import inference

INPUTS = prompts.INPUTS | {"max_new_tokens": np.array([prompts.NEW_TOKENS]), "top_k": np.array([1])}

report = {}
for folder in sys.argv[1:]:
    config = inference.Config(f"{folder}/model.json", f"{folder}/model.pdiparams")
    config.disable_mkldnn()
    predictor = inference.create_predictor(config)
    for name in predictor.get_input_names():
        predictor.get_input_handle(name).copy_from_cpu(INPUTS[name])
    predictor.run()
    tokens = predictor.get_output_handle(predictor.get_output_names()[0])
    report[folder] = tokens.copy_to_cpu().tolist()
Path("deploy.json").write_text(json.dumps(report))
