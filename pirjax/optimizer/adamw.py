"""What Paddle has in `paddle.optimizer.adamw`.

Generated from pirjax/compat/module_paths.yaml by `make generate`. Do not edit.
"""

from pirjax.optimizer import AdamW as AdamW
from pirjax.optimizer import Optimizer as Optimizer
