"""What Paddle has in `paddle.distributed.fleet.utils.sequence_parallel_utils`.

Generated from pirjax/compat/module_paths.yaml by `make generate`. Do not edit.
"""

from pirjax.distributed.fleet.hybrid.sequence_parallel import AllGatherOp as AllGatherOp
from pirjax.distributed.fleet.hybrid.sequence_parallel import (
    ColumnSequenceParallelLinear as ColumnSequenceParallelLinear,
)
from pirjax.distributed.fleet.hybrid.sequence_parallel import GatherOp as GatherOp
from pirjax.distributed.fleet.hybrid.sequence_parallel import ReduceScatterOp as ReduceScatterOp
from pirjax.distributed.fleet.hybrid.sequence_parallel import (
    RowSequenceParallelLinear as RowSequenceParallelLinear,
)
from pirjax.distributed.fleet.hybrid.sequence_parallel import ScatterOp as ScatterOp
from pirjax.distributed.fleet.hybrid.sequence_parallel import all_gather as all_gather
from pirjax.distributed.fleet.hybrid.sequence_parallel import (
    is_sequence_parallel_parameter as is_sequence_parallel_parameter,
)
from pirjax.distributed.fleet.hybrid.sequence_parallel import (
    mark_as_sequence_parallel_parameter as mark_as_sequence_parallel_parameter,
)
from pirjax.distributed.fleet.hybrid.sequence_parallel import reduce_scatter as reduce_scatter
from pirjax.distributed.fleet.hybrid.sequence_parallel import scatter as scatter
