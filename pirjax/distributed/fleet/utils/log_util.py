"""What Paddle has in `paddle.distributed.fleet.utils.log_util`.

Generated from pirjax/compat/module_paths.yaml by `make generate`. Do not edit.
"""

from pirjax.distributed.fleet.base.log import logger as logger
