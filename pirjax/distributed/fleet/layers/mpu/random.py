"""What Paddle has in `paddle.distributed.fleet.layers.mpu.random`.

Generated from pirjax/compat/module_paths.yaml by `make generate`. Do not edit.
"""

from pirjax.distributed.fleet.hybrid.random import RNGStatesTracker as RNGStatesTracker
from pirjax.distributed.fleet.hybrid.random import get_rng_state_tracker as get_rng_state_tracker
