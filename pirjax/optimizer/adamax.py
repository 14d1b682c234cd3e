"""What Paddle has in `paddle.optimizer.adamax`.

Generated from pirjax/compat/module_paths.yaml by `make generate`. Do not edit.
"""

from pirjax.optimizer import Adamax as Adamax
from pirjax.optimizer import Optimizer as Optimizer
