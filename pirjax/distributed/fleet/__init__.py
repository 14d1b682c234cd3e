"""Paddle's `fleet`: data parallelism, and the layers of its other kinds."""

from pirjax._lazy import import_on_first_use as _import_on_first_use
from pirjax.distributed.fleet import utils as utils
from pirjax.distributed.fleet.base.topology import HybridCommunicateGroup as HybridCommunicateGroup
from pirjax.distributed.fleet.fleet import Fleet as Fleet
from pirjax.distributed.fleet.fleet import barrier_worker as barrier_worker
from pirjax.distributed.fleet.fleet import distributed_model as distributed_model
from pirjax.distributed.fleet.fleet import distributed_optimizer as distributed_optimizer
from pirjax.distributed.fleet.fleet import (
    get_hybrid_communicate_group as get_hybrid_communicate_group,
)
from pirjax.distributed.fleet.fleet import init as init
from pirjax.distributed.fleet.fleet import is_first_worker as is_first_worker
from pirjax.distributed.fleet.fleet import is_server as is_server
from pirjax.distributed.fleet.fleet import is_worker as is_worker
from pirjax.distributed.fleet.fleet import local_rank as local_rank
from pirjax.distributed.fleet.fleet import worker_endpoints as worker_endpoints
from pirjax.distributed.fleet.fleet import worker_index as worker_index
from pirjax.distributed.fleet.fleet import worker_num as worker_num
from pirjax.distributed.fleet.strategy import DistributedStrategy as DistributedStrategy

rank = worker_index
nranks = world_size = worker_num

_import_on_first_use(__name__)  # The modules at Paddle's internal paths.
