"""What Paddle has in `paddle.distributed.fleet.meta_parallel.sharding`.

Generated from pirjax/compat/module_paths.yaml by `make generate`. Do not edit.
"""

from pirjax.distributed.fleet.meta_parallel.sharding import (
    group_sharded_optimizer_stage2 as group_sharded_optimizer_stage2,
)
