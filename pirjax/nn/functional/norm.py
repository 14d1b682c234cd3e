"""What Paddle has in `paddle.nn.functional.norm`.

Generated from pirjax/compat/module_paths.yaml by `make generate`. Do not edit.
"""

from pirjax.nn.functional import batch_norm as batch_norm
from pirjax.nn.functional import group_norm as group_norm
from pirjax.nn.functional import instance_norm as instance_norm
from pirjax.nn.functional import layer_norm as layer_norm
from pirjax.nn.functional import local_response_norm as local_response_norm
from pirjax.nn.functional import normalize as normalize
from pirjax.nn.functional import rms_norm as rms_norm
