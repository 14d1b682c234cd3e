"""What Paddle has in `paddle.distributed.fleet.meta_parallel.parallel_layers`.

Generated from pirjax/compat/module_paths.yaml by `make generate`. Do not edit.
"""

from pirjax.distributed.fleet.hybrid.pipeline import LayerDesc as LayerDesc
from pirjax.distributed.fleet.hybrid.pipeline import PipelineLayer as PipelineLayer
from pirjax.distributed.fleet.hybrid.pipeline import SharedLayerDesc as SharedLayerDesc
from pirjax.distributed.fleet.hybrid.random import RNGStatesTracker as RNGStatesTracker
from pirjax.distributed.fleet.hybrid.random import get_rng_state_tracker as get_rng_state_tracker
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
from pirjax.distributed.fleet.meta_parallel.parallel_layers import random as random
