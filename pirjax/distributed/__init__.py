"""Training on several devices or processes, on `jax.distributed` and XLA's collectives."""

from pirjax._lazy import import_on_first_use as _import_on_first_use
from pirjax.distributed import fleet as fleet
from pirjax.distributed.auto_parallel import *
from pirjax.distributed.collectives import ReduceOp as ReduceOp
from pirjax.distributed.collectives import all_gather as all_gather
from pirjax.distributed.collectives import all_reduce as all_reduce
from pirjax.distributed.collectives import alltoall as alltoall
from pirjax.distributed.collectives import alltoall_single as alltoall_single
from pirjax.distributed.collectives import barrier as barrier
from pirjax.distributed.collectives import broadcast as broadcast
from pirjax.distributed.collectives import gather as gather
from pirjax.distributed.collectives import reduce as reduce
from pirjax.distributed.collectives import reduce_scatter as reduce_scatter
from pirjax.distributed.collectives import scatter as scatter
from pirjax.distributed.communication import stream as stream
from pirjax.distributed.environment import ParallelEnv as ParallelEnv
from pirjax.distributed.groups import destroy_process_group as destroy_process_group
from pirjax.distributed.groups import get_backend as get_backend
from pirjax.distributed.groups import get_group as get_group
from pirjax.distributed.groups import get_rank as get_rank
from pirjax.distributed.groups import get_world_size as get_world_size
from pirjax.distributed.groups import init_parallel_env as init_parallel_env
from pirjax.distributed.groups import is_available as is_available
from pirjax.distributed.groups import is_initialized as is_initialized
from pirjax.distributed.groups import new_group as new_group
from pirjax.distributed.objects import all_gather_object as all_gather_object
from pirjax.distributed.objects import broadcast_object_list as broadcast_object_list
from pirjax.distributed.objects import scatter_object_list as scatter_object_list
from pirjax.distributed.parallel import DataParallel as DataParallel
from pirjax.distributed.point_to_point import P2POp as P2POp
from pirjax.distributed.point_to_point import batch_isend_irecv as batch_isend_irecv
from pirjax.distributed.point_to_point import irecv as irecv
from pirjax.distributed.point_to_point import isend as isend
from pirjax.distributed.point_to_point import recv as recv
from pirjax.distributed.point_to_point import send as send
from pirjax.distributed.spawning import spawn as spawn
from pirjax.distributed.tasks import wait as wait

_import_on_first_use(__name__)  # The modules at Paddle's internal paths.
