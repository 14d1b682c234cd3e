"""What Paddle has in `paddle.optimizer.asgd`.

Generated from pirjax/compat/module_paths.yaml by `make generate`. Do not edit.
"""

from pirjax.optimizer import ASGD, Optimizer

__all__ = [
    "ASGD",
    "Optimizer",
]
