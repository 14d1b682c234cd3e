"""What Paddle has in `paddle.distributed.fleet.layers.mpu`.

Generated from pirjax/compat/module_paths.yaml by `make generate`. Do not edit.
"""

from pirjax.distributed.fleet.layers.mpu import mp_layers as mp_layers
from pirjax.distributed.fleet.layers.mpu import mp_ops as mp_ops
from pirjax.distributed.fleet.layers.mpu import random as random
