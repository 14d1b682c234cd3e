"""What Paddle has in `paddle.distributed.communication.group`.

Generated from pirjax/compat/module_paths.yaml by `make generate`. Do not edit.
"""

from pirjax.distributed.groups import Group as Group
from pirjax.distributed.groups import _get_global_group as _get_global_group
from pirjax.distributed.groups import destroy_process_group as destroy_process_group
from pirjax.distributed.groups import get_backend as get_backend
from pirjax.distributed.groups import get_group as get_group
from pirjax.distributed.groups import is_initialized as is_initialized
