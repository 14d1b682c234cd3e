"""The part of Paddle's `fleet` that data parallel scripts use."""

from pirjax.distributed.fleet import utils as utils
from pirjax.distributed.fleet.collective import barrier_worker as barrier_worker
from pirjax.distributed.fleet.collective import distributed_model as distributed_model
from pirjax.distributed.fleet.collective import distributed_optimizer as distributed_optimizer
from pirjax.distributed.fleet.collective import (
    get_hybrid_communicate_group as get_hybrid_communicate_group,
)
from pirjax.distributed.fleet.collective import init as init
from pirjax.distributed.fleet.collective import is_first_worker as is_first_worker
from pirjax.distributed.fleet.collective import is_server as is_server
from pirjax.distributed.fleet.collective import is_worker as is_worker
from pirjax.distributed.fleet.collective import local_rank as local_rank
from pirjax.distributed.fleet.collective import worker_endpoints as worker_endpoints
from pirjax.distributed.fleet.collective import worker_index as worker_index
from pirjax.distributed.fleet.collective import worker_num as worker_num
from pirjax.distributed.fleet.strategy import DistributedStrategy as DistributedStrategy

rank = worker_index
nranks = world_size = worker_num
