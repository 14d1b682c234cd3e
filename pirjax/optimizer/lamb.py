"""What Paddle has in `paddle.optimizer.lamb`.

Generated from pirjax/compat/module_paths.yaml by `make generate`. Do not edit.
"""

from pirjax.optimizer import Lamb as Lamb
from pirjax.optimizer import Optimizer as Optimizer
