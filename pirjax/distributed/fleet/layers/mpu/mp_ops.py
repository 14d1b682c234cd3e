"""What Paddle has in `paddle.distributed.fleet.layers.mpu.mp_ops`.

Generated from pirjax/compat/module_paths.yaml by `make generate`. Do not edit.
"""

from pirjax.distributed.fleet.hybrid.exchanges import _c_concat as _c_concat
from pirjax.distributed.fleet.hybrid.exchanges import _c_identity as _c_identity
from pirjax.distributed.fleet.hybrid.exchanges import _c_lookup_table as _c_lookup_table
from pirjax.distributed.fleet.hybrid.exchanges import (
    _c_softmax_with_cross_entropy as _c_softmax_with_cross_entropy,
)
from pirjax.distributed.fleet.hybrid.exchanges import _c_split as _c_split
from pirjax.distributed.fleet.hybrid.exchanges import _mp_allreduce as _mp_allreduce
