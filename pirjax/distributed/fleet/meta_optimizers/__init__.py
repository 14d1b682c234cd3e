"""What Paddle has in `paddle.distributed.fleet.meta_optimizers`.

Generated from pirjax/compat/module_paths.yaml by `make generate`. Do not edit.
"""

from pirjax.distributed.fleet.hybrid.optimizers import (
    DygraphShardingOptimizer as DygraphShardingOptimizer,
)
from pirjax.distributed.fleet.hybrid.optimizers import (
    HybridParallelOptimizer as HybridParallelOptimizer,
)
from pirjax.distributed.fleet.meta_optimizers import dygraph_optimizer as dygraph_optimizer
