"""What Paddle has in `paddle.distributed.communication.reduce`.

Generated from pirjax/compat/module_paths.yaml by `make generate`. Do not edit.
"""

from pirjax.distributed.collectives import ReduceOp as ReduceOp
from pirjax.distributed.collectives import _get_reduce_op as _get_reduce_op
from pirjax.distributed.collectives import reduce as reduce
