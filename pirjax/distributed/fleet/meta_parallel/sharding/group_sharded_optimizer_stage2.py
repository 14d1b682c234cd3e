"""What Paddle has at this path.

Generated from pirjax/compat/module_paths.yaml by `make generate`. Do not edit.
"""

from pirjax.distributed.fleet.hybrid.optimizers import (
    GroupShardedOptimizerStage2 as GroupShardedOptimizerStage2,
)
