"""What Paddle has in `paddle.distributed.fleet.meta_optimizers.dygraph_optimizer`.

Generated from pirjax/compat/module_paths.yaml by `make generate`. Do not edit.
"""

from pirjax.distributed.fleet.hybrid.optimizers import (
    DygraphShardingOptimizer as DygraphShardingOptimizer,
)
from pirjax.distributed.fleet.hybrid.optimizers import (
    HybridParallelOptimizer as HybridParallelOptimizer,
)
from pirjax.distributed.fleet.meta_optimizers.dygraph_optimizer import (
    dygraph_sharding_optimizer as dygraph_sharding_optimizer,
)
from pirjax.distributed.fleet.meta_optimizers.dygraph_optimizer import (
    hybrid_parallel_optimizer as hybrid_parallel_optimizer,
)
