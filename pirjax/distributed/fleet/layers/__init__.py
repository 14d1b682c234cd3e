"""What Paddle has in `paddle.distributed.fleet.layers`.

Generated from pirjax/compat/module_paths.yaml by `make generate`. Do not edit.
"""

from pirjax.distributed.fleet.layers import mpu as mpu
