"""Runs a script on Paddle 3.3.1, whose predictor fails for a PIR model if it is to save memory."""

import runpy
import sys
from pathlib import Path

from paddle.inference import Config

Config.enable_memory_optim = Config.disable_mkldnn  # Its default, oneDNN, fails on some ops too.
del sys.argv[0]
sys.path[0] = str(Path(sys.argv[0]).parent)
runpy.run_path(sys.argv[0], run_name="__main__")
