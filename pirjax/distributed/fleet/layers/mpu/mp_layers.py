"""What Paddle has in `paddle.distributed.fleet.layers.mpu.mp_layers`.

Generated from pirjax/compat/module_paths.yaml by `make generate`. Do not edit.
"""

from pirjax.distributed.fleet.hybrid.tensor_parallel import (
    ColumnParallelLinear as ColumnParallelLinear,
)
from pirjax.distributed.fleet.hybrid.tensor_parallel import (
    ParallelCrossEntropy as ParallelCrossEntropy,
)
from pirjax.distributed.fleet.hybrid.tensor_parallel import RowParallelLinear as RowParallelLinear
from pirjax.distributed.fleet.hybrid.tensor_parallel import (
    VocabParallelEmbedding as VocabParallelEmbedding,
)
